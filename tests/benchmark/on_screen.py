"""The window, driven in this process."""

import itertools
import statistics
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import psutil
from headless import median_ms
from inputs import LARGE, copies
from PySide6.QtCore import QEventLoop, Qt, QTimer

from tbreader.gui.application import application
from tbreader.gui.launch import open_window
from tbreader.research.evaluation.markdown import table

START = (
    "from tbreader.gui.launch import *; w = open_window('review'); application().processEvents(); "
    "w.repaint(); print(flush=True)"
)


def _wait(condition):
    """Runs the event loop until the condition holds. Returns its longest stall, in ms."""
    loop, timer, beats = QEventLoop(), QTimer(interval=2), [time.perf_counter()]
    timer.timeout.connect(lambda: (beats.append(time.perf_counter()), condition() and loop.quit()))
    timer.start()
    loop.exec()
    return round(1000 * np.diff(beats).max())


def _drawn(change):
    return lambda: (change(), application().processEvents())


def _start_up():
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", START], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        process.stdout.readline()
        return round(1000 * (time.perf_counter() - start))


def window(films):
    rows = {"Window up, from launch (3)": statistics.median(_start_up() for _ in range(3))}
    shown = open_window("review")
    session, review = shown.session, shown.workspace
    session.open([copies(films[LARGE], 20, distinct=True)])
    rows["Longest stall while 20 films are analysed"] = _wait(
        lambda: session.entries and not session.loader.waiting
    )
    times = []
    for _ in range(7):
        _wait(lambda: not session.loader.waiting)
        start = time.perf_counter()
        _drawn(lambda: session.step(1 if session.following() else -1))()
        times.append(round(1000 * (time.perf_counter() - start)))
    rows["Next analysed film (7)"] = statistics.median(times)
    _wait(lambda: not session.loader.waiting)
    view, turn = review.viewer.view, itertools.cycle(range(20, 80, 3))
    rows["Window and level (15)"] = median_ms(_drawn(lambda: view.set_levels(100 * next(turn), 60000)), 15)

    first, worklist = session.entries[0], review.worklist
    scores = np.random.default_rng(0).uniform(0, 100, 10_000).round(1).tolist()
    session.entries += [
        replace(first, number=n, summary=replace(first.summary, score=s)) for n, s in enumerate(scores, 21)
    ]
    session.loader.pause()
    orders = itertools.cycle(itertools.product((0, 2), Qt.SortOrder))
    rows["Sorting 10,000 rows (8)"] = median_ms(
        _drawn(lambda: worklist.table.horizontalHeader().setSortIndicator(*next(orders))), 8
    )
    rows["Scrolling them by a page (15)"] = median_ms(
        _drawn(lambda: worklist.table.verticalScrollBar().setValue(100 * next(turn))), 15
    )

    shown.switch("teach")
    teach = shown.workspace
    teach.sliders["r_v"].setSliderDown(True)
    rows["A parameter slider (15)"] = median_ms(_drawn(lambda: teach.sliders["r_v"].setValue(next(turn))), 15)
    rows["A Bayes threshold (15)"] = median_ms(
        _drawn(lambda: teach.cavities.charts["left", "gicov"].dragged.emit(next(turn) / 10)), 15
    )
    teach.setCurrentIndex(1)
    rows["The population's threshold (15)"] = median_ms(
        _drawn(lambda: teach.population.point.set_threshold(next(turn))), 15
    )
    shown.close()
    return table("The window, on 3000 px films", ("What (median of n)", "ms"), list(rows.items()))


def paging(films):
    shown, process, peak = open_window("review"), psutil.Process(), 0
    session = shown.session
    session.open([copies(films[LARGE], 500)])
    _wait(lambda: session.entries)
    shown.workspace.worklist.table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
    for entry in session.entries:
        session.select(entry)
        _wait(lambda: session.opened(session.current).finished)
        peak = max(peak, process.memory_info().rss)
    shown.close()
    return table(
        "Paging through 3000 px films", ("Films", "Peak MB"), [(len(session.entries), round(peak / 1e6))]
    )
