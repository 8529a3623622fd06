"""Times the lessons' drags with their repainting, and the case sets: at the usual size and at ten times."""

import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtWidgets import QApplication
from trainer import turn_to

from tbreader.app.teach.case_set import CaseSet, read_case_set, write_case_set
from tbreader.app.teach.demo_set import demo_set
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.population import Population
from tbreader.gui.application import application
from tbreader.gui.teach.population_page import PopulationPage
from tbreader.gui.teach.ring_page import RingPage
from tbreader.gui.teach.signs_page import SignsPage
from tbreader.gui.teach.threshold_page import ThresholdPage
from tbreader.gui.window import Window

MOVES = 50
USUAL_CASES = 40


def teach(films=None):
    """A Markdown table of processor time. A drag's figure is the median of its moves. It needs no films."""
    application()
    columns = [_drags(times) | _packs(times) for times in (1, 10)]
    lines = ["| Step | Usual | Ten times the films, rings or cases |", "|---|---|---|"]
    for step in columns[0]:
        lines.append(f"| {step} | {' | '.join(f'{1000 * times[step]:.0f} ms' for times in columns)} |")
    return "\n".join(lines) + "\n\n"


def _seconds(work):
    start = time.process_time()
    work()
    QApplication.processEvents()
    return time.process_time() - start


def _drag(move, values):
    return np.median([_seconds(partial(move, value)) for value in values.tolist()])


def _drags(times):
    shipped = Population.shipped(default_models())
    many = shipped.rows(np.tile(np.arange(len(shipped.labels)), times))
    thresholds = np.linspace(0, 100, MOVES)
    with patch.object(Population, "shipped", return_value=many):
        window = Window("teach")
        window.show()
        timings = {
            "Lesson 1: the threshold": _drag(turn_to(window, ThresholdPage).hills.dragged.emit, thresholds)
        }
        timings["Lesson 2: a GICOV threshold"] = _ring_drag(turn_to(window, RingPage), times)
        timings["Lesson 3: the false alarms"] = _drag(
            turn_to(window, SignsPage).signs.allow, np.arange(MOVES)
        )
        timings["Population: the threshold"] = _drag(
            turn_to(window, PopulationPage).hills.dragged.emit, thresholds
        )
    window.shut_down()
    window.hide()
    return timings


def _ring_drag(page, times):
    evidence, chart = page.lab.evidence, page.charts["gicov"]
    search = replace(evidence.cavities, candidates=evidence.cavities.candidates * times)
    page.lab.show(replace(evidence, cavities=search), page.lab.known.reference)
    return _drag(chart.dragged.emit, np.linspace(*chart.plot.span, MOVES))


def _packs(times):
    built_in = demo_set().cases
    case_set = CaseSet("Timed", built_in * (USUAL_CASES * times // len(built_in)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "set.tbcases")
        return {
            f"Save a set of {USUAL_CASES} cases": _seconds(partial(write_case_set, case_set, path)),
            f"Open a set of {USUAL_CASES} cases": _seconds(partial(read_case_set, path)),
        }
