"""The picture check's CPU time, on a film of the usual size and one with ten times the pixels."""

import time
from functools import partial
from statistics import median

from tbreader.app.demo import demo_path
from tbreader.common.geometry import resize
from tbreader.engine.anatomy.chest import find_anatomy
from tbreader.engine.networks import default_models
from tbreader.engine.quality.check import checked_picture
from tbreader.engine.quality.doubts import picture_doubts
from tbreader.films.film import Film
from tbreader.films.picture import working_picture
from tbreader.films.reading import read_film
from tbreader.research.evaluation.markdown import table

SIDES = (512, 2000, 6300)
REPEATS = 15


def _milliseconds(step):
    times = []
    for _ in range(REPEATS):
        start = time.thread_time()
        step()
        times.append(time.thread_time() - start)
    return f"{1000 * median(times):.1f}"


def picture_check(films=None):
    """A Markdown table. It needs no films."""
    models, demo, rows = default_models(), read_film(demo_path()), []
    for side in SIDES:
        film = Film(resize(demo.pixels, side, side))
        checked = checked_picture(film, models)
        steps = (
            partial(working_picture, film),
            partial(checked_picture, film, models),
            partial(picture_doubts, checked, find_anatomy(checked.picture, models)),
        )
        rows.append((f"{side} px", *map(_milliseconds, steps)))
    header = ("Film", "Working picture", "That and the check", "Doubts")
    return table("Picture check, ms of CPU", header, rows)
