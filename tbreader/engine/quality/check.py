"""The picture check: is this a frontal chest, and which way up?

Headers lie, so a network looks at the picture itself.
"""

from dataclasses import dataclass, replace

import numpy as np

from tbreader.common.codes import PictureCode
from tbreader.common.errors import RefusedFilm
from tbreader.common.messages import Message
from tbreader.engine.networks import Models
from tbreader.engine.quality.look import Kind, Look, look_at
from tbreader.engine.quality.measures import file_greys
from tbreader.engine.quality.orientation import Orientation
from tbreader.engine.quality.photographs import cropped_to_film, is_photograph, shows_surroundings
from tbreader.films.film import Film
from tbreader.films.picture import Picture, working_picture

SMALLEST_SIDE = 200
SMALLEST_CONTENT = 140
FEWEST_GREYS = 24
CHEST_ABOVE = 0.75  # the likelihood of a frontal chest, whole or not
TURNED_CHEST_ABOVE = 0.93  # stricter, since a new pose gives anything else a second chance
CUT_OFF_ABOVE = 0.6


@dataclass(frozen=True)
class CheckedPicture:
    """A frontal chest, ready for analysis. The messages are the picture's, without the header's."""

    picture: Picture  # the working picture, upright and bone white
    orientation: Orientation
    corrections: tuple[Message, ...]
    notices: tuple[Message, ...]
    is_photograph: bool
    file_greys: tuple[float, float] | None  # see `measures.file_greys`
    look: Look  # at `picture`


def _refuse_empty(picture: Picture) -> None:
    greys = np.round(picture.pixels[::4, ::4] * 255).astype(np.uint8)
    if np.count_nonzero(np.bincount(greys.ravel())) < FEWEST_GREYS:
        raise RefusedFilm(PictureCode.BLANK())
    if min(picture.file_box.width, picture.file_box.height) < SMALLEST_CONTENT:
        raise RefusedFilm(PictureCode.MOSTLY_BORDER())


def _refuse_other_than_upright_chest(look: Look, least: float) -> None:
    kinds = look.kinds
    if kinds[Kind.CUT_OFF] > CUT_OFF_ABOVE:
        raise RefusedFilm(PictureCode.LUNGS_MISSING())
    if kinds[Kind.FRONTAL] + kinds[Kind.CUT_OFF] < least:
        is_lateral = kinds[Kind.LATERAL] > kinds[Kind.OTHER]
        raise RefusedFilm(PictureCode.SIDE_VIEW() if is_lateral else PictureCode.NOT_A_CHEST())
    if look.orientation.corrections:
        raise RefusedFilm(PictureCode.WAY_UP_UNCLEAR())


def checked_picture(film: Film, models: Models) -> CheckedPicture:
    """The film's working picture, put right. Raises RefusedFilm for anything but a frontal chest."""
    width, height = film.size
    if min(width, height) < SMALLEST_SIDE:
        raise RefusedFilm(PictureCode.TOO_SMALL(width=width, height=height, least=SMALLEST_SIDE))
    picture = working_picture(film)
    _refuse_empty(picture)
    look = look_at(picture, models)
    surrounded = shows_surroundings(picture, look)
    corrections = []
    if surrounded:
        picture = cropped_to_film(film, picture, look)
        _refuse_empty(picture)
        look = look_at(picture, models)
        corrections.append(PictureCode.CROPPED_TO_FILM())
    orientation = look.orientation
    if orientation.corrections:
        picture = orientation.applied_to(picture)
        look = look_at(picture, models)
        corrections.extend(orientation.corrections)
    _refuse_other_than_upright_chest(look, TURNED_CHEST_ABOVE if orientation.corrections else CHEST_ABOVE)
    orientation = replace(orientation, heart_on_right=look.orientation.heart_on_right)
    notices = (PictureCode.HEART_ON_RIGHT(),) if orientation.heart_on_right else ()
    return CheckedPicture(
        picture=picture,
        orientation=orientation,
        corrections=tuple(corrections),
        notices=notices,
        is_photograph=is_photograph(film, surrounded),
        file_greys=file_greys(film, orientation.negative),
        look=look,
    )
