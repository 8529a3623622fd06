"""Review and the film viewer: how long each action holds the window's thread."""

import os
import statistics
import tempfile
import time
from unittest import mock

import numpy as np
from inputs import LARGE
from nurse import wait_until
from register import fill

from tbreader.app.review.worklist import Column, Filter, Scope
from tbreader.app.viewing.greys import Preset
from tbreader.gui.launch import Launcher, tune_interpreter
from tbreader.register.reads import Impression
from tbreader.register.records import Source
from tbreader.register.register import Register
from tbreader.research.evaluation.markdown import table

ROWS = (1_000, 10_000)
REPEATS = 9


def reviewing(films):
    """A Markdown table of processor time on the window's thread, with the repaint."""
    columns = [_times(films[LARGE], rows) for rows in ROWS]
    header = (f"ms, median of {REPEATS}", *(f"{rows:,} rows" for rows in ROWS))
    rows = [(what, *(times[what] for times in columns)) for what in columns[0]]
    return table("Review at 1366 x 728, with a 3000 px film", header, rows)


def _times(film, rows):
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, TBREADER_DATA=folder):
        fill(Register(), rows - 1)
        film_id = Register().films.add(film, Source.COMMAND).film.id
        window = Launcher("review").window
        tune_interpreter()
        window.state.set_preferences(reader="Bench", reader_confirmed=True)
        review = window.workspace
        wait_until(lambda: not review.is_busy())
        review.session.select(
            next(entry for entry in review.session.worklist.rows if entry.film_id == film_id)
        )
        wait_until(lambda: not review.is_busy())
        times = {what: _median(step, drawn) for what, (step, drawn) in _steps(review).items()}
        window.close()
    return times


def _steps(review):
    """Each action, which is given its number, and the widget that it redraws."""
    session, view, listing = review.session, review.viewer.view, review.worklist.table
    worklist, entry = session.worklist, session.current.entry
    impressions = (Impression.ACTIVE_TB, Impression.OTHER)

    def list_again(number):
        worklist.fetch()
        wait_until(lambda: not worklist.is_busy)

    return {
        "Window and level": (lambda number: view.greys.drag(1, 1), view),
        "Zoom": (lambda number: view.viewport.zoom_by(1.15), view),
        "Pan": (lambda number: view.viewport.pan(np.array([9.0, 4])), view),
        "A preset": (lambda number: view.greys.use(list(Preset)[number % len(Preset)]), view),
        "Show a film that is loaded": (lambda number: (session.select(None), session.select(entry)), review),
        "Save a read": (
            lambda number: session.reading.choose_impression(session.current, impressions[number % 2]),
            review,
        ),
        "Scroll the list": (lambda number: listing.verticalScrollBar().setValue(100 * number), listing),
        "Sort the list": (lambda number: worklist.sort(list(Column)[number % len(Column)], True), listing),
        "Take the list from the register": (list_again, listing),
        "Search": (lambda number: worklist.show(Scope.REGISTER, Filter.ALL, f"p000{number}"), listing),
    }


def _median(step, drawn):
    times = []
    for number in range(REPEATS):
        began = time.thread_time()
        step(number)
        drawn.repaint()
        times.append(1000 * (time.thread_time() - began))
    return round(statistics.median(times))
