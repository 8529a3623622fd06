"""This checkout against release 0.2.0, in turns, on the same films. It needs git, and pyqtgraph for 0.2.0."""

import compileall
import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from inputs import JPEG_2000, LARGE, copies

from tbreader.research.evaluation.markdown import table

RELEASE = "b166637"
ROOT = Path(__file__).resolve().parents[2]
REPEATS = 3
BATCH, JPEG_2000_BATCH, OPENED = 60, 12, 8
# Opens each film in a running Triage. Prints the median seconds to an answer, but for the first.
OPENING = """
import statistics, sys, time
from pathlib import Path
from PySide6.QtCore import QEventLoop, QTimer
from tbreader.gui import launch

def wait(condition):
    loop, timer = QEventLoop(), QTimer(interval=1)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()

if hasattr(launch, "open_window"):
    window = launch.open_window("triage")
    session = window.session
    open_film, shown = session.open, lambda: session.current
    answered = lambda: session.opened(session.current).finished
    idle = lambda: not session.loader.waiting
else:
    window = launch.Launcher("triage").window
    launch.tune_interpreter()
    triage = window.workspace
    open_film, shown = window.open_paths, lambda: triage.desk.film_id
    answered, idle = triage.buttons.done.isEnabled, lambda: not triage.is_busy()
times = []
for path in sys.argv[1:]:
    before, start = shown(), time.perf_counter()
    open_film([Path(path)])
    wait(lambda: shown() != before and answered())
    times.append(time.perf_counter() - start)
    wait(idle)
print(statistics.median(times[1:]))
window.close()
"""


def _unpack_release(folder):
    archive = subprocess.check_output(["git", "archive", RELEASE, "tbreader", "resources"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as stored:
        stored.extractall(folder, filter="data")
    return folder


def _python(tree, words):
    """Seconds by the clock and what was printed, with the package in `tree` and an empty data folder."""
    with tempfile.TemporaryDirectory() as data:
        environment = os.environ | {"TBREADER_DATA": data, "PYTHONPATH": str(tree)}
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, *words], cwd=tree, env=environment, capture_output=True, check=True
        )
        return time.perf_counter() - start, done.stdout


def _command(*words):
    return lambda tree: _python(tree, ["-m", "tbreader", *words])[0]


def released(films):
    large, out = films[LARGE], films[LARGE].parent
    batch = films.site or copies(large, BATCH, distinct=True)
    batch_films = sorted(batch.iterdir())
    trees = (_unpack_release(out / "released"), ROOT)
    for tree in trees:
        compileall.compile_dir(tree / "tbreader", quiet=1)
    measures = {
        f"`score --json`, {len(batch_films)} raw 3000 px films": _command("score", "--json", batch),
        "`score --json`, one film": _command("score", "--json", large),
        "Opening a film in Triage, to its answer": lambda tree: float(
            _python(tree, ["-c", OPENING, *batch_films[:OPENED]])[1]
        ),
        f"`score --json`, {JPEG_2000_BATCH} JPEG 2000 films": _command(
            "score", "--json", copies(films[JPEG_2000], JPEG_2000_BATCH)
        ),
        "`score --json`, one JPEG 2000 film": _command("score", "--json", films[JPEG_2000]),
        "`report --pdf`": _command("report", large, "--pdf", out / "report.pdf"),
        "`report --dicom`": _command("report", large, "--dicom", out / "results"),
    }
    rows = []
    for name, measure in measures.items():
        turns = [[measure(tree) for tree in trees] for _ in range(REPEATS)]
        before, now = map(statistics.median, zip(*turns, strict=True))
        rows.append((name, f"{before:.3f}", f"{now:.3f}", f"{before / now:.1f}"))
    return table(
        f"Against 0.2.0, seconds (median of {REPEATS})", ("What", "0.2.0", "Now", "Times as fast"), rows
    )
