"""The picture check: is this a frontal chest, which way up, and is it good enough to clear?

Headers lie, so a network looks at the picture itself.
"""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.codes import PictureCode
from tbreader.common.errors import RefusedFilm
from tbreader.common.messages import Message
from tbreader.engine.networks import Models
from tbreader.engine.quality.light_box import is_on_light_box
from tbreader.engine.quality.orientation import Orientation
from tbreader.films.film import Film
from tbreader.films.picture import Picture, standardised, working_picture

SIZE = 128
SMALLEST_SIDE = 200
SMALLEST_CONTENT = 140
FEWEST_GREYS = 24
FRONTAL_ABOVE = 0.7
MIRRORED_ABOVE = 2.2  # log odds
# The network's outputs.
KIND, TURNS, NEGATIVE, MIRRORED = slice(0, 4), slice(4, 8), 8, 9


class Kind(IntEnum):
    FRONTAL = 0
    LATERAL = 1
    CUT_OFF = 2
    OTHER = 3


REFUSALS = {
    Kind.LATERAL: PictureCode.SIDE_VIEW,
    Kind.CUT_OFF: PictureCode.LUNGS_MISSING,
    Kind.OTHER: PictureCode.NOT_A_CHEST,
}


@dataclass(frozen=True)
class CheckedPicture:
    """A frontal chest, ready for analysis. The messages are the picture's, without the header's."""

    picture: Picture  # the working picture, upright and bone white
    orientation: Orientation
    corrections: tuple[Message, ...]
    doubts: tuple[Message, ...]
    notices: tuple[Message, ...]


def _look(picture: Picture, models: Models) -> tuple[Array, Orientation]:
    outputs = models.run("check", standardised(picture.resized(SIZE, SIZE).pixels))
    logits = np.array(list(outputs.values()))
    mirrored = bool(logits[MIRRORED] > MIRRORED_ABOVE)
    orientation = Orientation(int(logits[TURNS].argmax()), bool(logits[NEGATIVE] > 0), mirrored)
    odds = np.exp(logits[KIND] - logits[KIND].max())
    return odds / odds.sum(), orientation


def checked_picture(film: Film, models: Models) -> CheckedPicture:
    """Raises RefusedFilm for anything but a frontal chest."""
    rows, columns = film.pixels.shape
    if min(rows, columns) < SMALLEST_SIDE:
        raise RefusedFilm(PictureCode.TOO_SMALL(width=columns, height=rows, least=SMALLEST_SIDE))
    picture = working_picture(film)
    if len(np.unique(np.round(picture.pixels[::4, ::4] * 255))) < FEWEST_GREYS:
        raise RefusedFilm(PictureCode.BLANK())
    if min(picture.file_box.width, picture.file_box.height) < SMALLEST_CONTENT:
        raise RefusedFilm(PictureCode.MOSTLY_BORDER())
    kinds, first = _look(picture, models)
    second = first
    if first.corrections:
        picture = first.applied_to(picture)
        kinds, second = _look(picture, models)
    if kinds[Kind.FRONTAL] < FRONTAL_ABOVE:
        raise RefusedFilm(REFUSALS[Kind(1 + int(kinds[1:].argmax()))]())
    if second.corrections:
        raise RefusedFilm(PictureCode.WAY_UP_UNCLEAR())
    orientation = replace(first, heart_on_right=second.heart_on_right)
    doubts = (PictureCode.PHOTOGRAPH(),) if film.tinted and is_on_light_box(picture.pixels) else ()
    notices = (PictureCode.HEART_ON_RIGHT(),) if orientation.heart_on_right else ()
    return CheckedPicture(picture, orientation, orientation.corrections, doubts, notices)
