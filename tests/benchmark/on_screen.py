"""The window and Triage, driven in this process."""

import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from unittest import mock

import numpy as np
import psutil
from inputs import LARGE
from PySide6.QtCore import QEventLoop, QTimer
from register import SIZES, fill
from writing import write_dicom

from tbreader.films.reading import read_film
from tbreader.gui.launch import Launcher, tune_interpreter
from tbreader.register.lists import Todo
from tbreader.register.records import Tick
from tbreader.register.register import Register
from tbreader.research.evaluation.markdown import table

REPEATS = 5
QUEUED_FILMS = 20
PAGED_FILMS = 60
START = """
from tbreader.gui.launch import Launcher, application
window = Launcher("triage").window
while window.workspace.lists.busy:
    application().processEvents()
window.repaint()
print(flush=True)
window.close()
"""

_serial = itertools.count()


def _wait(condition):
    """Runs the event loop until the condition holds. Returns its longest stall, in ms."""
    loop, timer, beats = QEventLoop(), QTimer(interval=1), [time.perf_counter()]

    def beat():
        beats.append(time.perf_counter())
        if condition():
            loop.quit()

    timer.timeout.connect(beat)
    timer.start()
    loop.exec()
    return round(1000 * np.diff(beats).max())


def _ms(start, until):
    began = time.perf_counter()
    start()
    _wait(until)
    return round(1000 * (time.perf_counter() - began))


def _median(measure):
    return round(statistics.median(measure() for _ in range(REPEATS)))


def _start_up():
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", START], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        return 1000 * (time.perf_counter() - began)


def _new_patients(original, count):
    """That film under new IDs, since the register keeps a film only once."""
    pixels = read_film(original).pixels
    for number in itertools.islice(_serial, count):
        yield write_dicom(original.with_name(f"patient-{number}.dcm"), pixels, PatientID=f"B{number}")


@contextmanager
def _register_of(size):
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, TBREADER_DATA=folder):
        fill(Register(), size)
        yield


def _triage_times(shown, original):
    triage = shown.workspace
    desk, lists = triage.desk, triage.lists

    def open_film():
        (path,) = _new_patients(original, 1)
        _wait(lambda: not triage.is_busy())
        before = desk.film_id
        return _ms(
            lambda: shown.open_paths([path]),
            lambda: desk.film_id != before and triage.buttons.done.isEnabled(),
        )

    def listed(change):
        return _median(lambda: _ms(change, lambda: not lists.busy))

    open_film()  # the models load once
    times = {"From opening a 3000 px film to its answer, with registering": _median(open_film)}
    _wait(lambda: not triage.is_busy())
    cough = triage.form.ticks[Tick.COUGH]
    times["From a tick to the answer"] = _median(lambda: _ms(cough.click, lambda: desk.is_current))
    searches, views = itertools.cycle(("ba de", "ko")), itertools.cycle((Todo.NOT_TESTED, Todo.NOT_TREATED))
    times["A search, drawn"] = listed(lambda: lists.find(next(searches)))
    times["A to-do list, drawn"] = listed(lambda: lists.choose(next(views)))
    shown.open_paths(list(_new_patients(original, QUEUED_FILMS)))
    times[f"Longest stall while {QUEUED_FILMS} films are taken in (once)"] = _wait(
        lambda: not triage.is_busy() and all(row.model for row in lists.waiting if row.patient_id)
    )
    return times


def window(films):
    columns = []
    for size in SIZES:
        with _register_of(size):
            up = _median(_start_up)
            shown = Launcher("triage").window
            tune_interpreter()
            columns.append(
                {"From launch to the window with its queue": up} | _triage_times(shown, films[LARGE])
            )
            shown.close()
    header = (f"ms, median of {REPEATS}", *(f"{size:,} films" for size in SIZES))
    rows = [(what, *(times[what] for times in columns)) for what in columns[0]]
    return table("Triage, by the size of the register", header, rows)


def paging(films):
    with _register_of(0):
        shown, process, peak = Launcher("triage").window, psutil.Process(), 0
        tune_interpreter()
        for path in _new_patients(films[LARGE], PAGED_FILMS):
            shown.open_paths([path])
            _wait(lambda: not shown.workspace.is_busy())
            path.unlink()
            peak = max(peak, process.memory_info().rss)
        shown.close()
    return table("Opening 3000 px films in turn", ("Films", "Peak MB"), [(PAGED_FILMS, round(peak / 1e6))])
