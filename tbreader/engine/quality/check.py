"""The picture check: is this a frontal chest, which way up, and is it a negative?

Headers lie, so a network looks at the picture itself.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import scipy

from tbreader.common.arrays import Array
from tbreader.common.errors import RefusedFilm
from tbreader.common.language import mark as tr
from tbreader.engine.networks import Models
from tbreader.engine.quality.light_box import is_on_light_box
from tbreader.films.film import Film
from tbreader.films.picture import Picture, standardised, working_picture

SIZE = 128
SMALLEST_SIDE = 200
SMALLEST_CONTENT = 140
FEWEST_GREYS = 24
FRONTAL_ABOVE = 0.7
MIRRORED_ABOVE = 0.9
# The network's outputs.
KIND, TURNS, NEGATIVE, MIRRORED = slice(0, 4), slice(4, 8), 8, 9


class Kind(IntEnum):
    FRONTAL = 0
    LATERAL = 1
    CUT_OFF = 2
    OTHER = 3


REASONS = {
    Kind.LATERAL: tr(
        "This looks like a side view, not a frontal chest X-ray. Open the front (PA or AP) view."
    ),
    Kind.CUT_OFF: tr(
        "Much of the lungs is missing from the picture. Use a film that shows both lungs whole."
    ),
    Kind.OTHER: tr("This does not look like a frontal chest X-ray. Open a front (PA or AP) chest film."),
}
UNSURE = tr("It is not clear which way up this picture is. Open the original film from the X-ray unit.")
PHOTOGRAPH = tr(
    "This looks like a photograph of a film, and those cannot be scored reliably. Use the X-ray "
    "unit's own file, or have a clinician read the film."
)
TURN_NAMES = {
    1: tr("rotated 90 degrees anticlockwise"),
    2: tr("rotated 180 degrees"),
    3: tr("rotated 90 degrees clockwise"),
}


@dataclass(frozen=True)
class Orientation:
    """What puts the file's picture right."""

    turns: int = 0  # right angles, anticlockwise
    negative: bool = False
    heart_on_right: bool = False  # noticed, never corrected: the patient may have dextrocardia

    @property
    def corrections(self) -> list[str]:
        return [tr("inverted")] * self.negative + ([TURN_NAMES[self.turns]] if self.turns else [])

    def applied_to(self, picture: Picture) -> Picture:
        return (picture.inverted() if self.negative else picture).turned(self.turns)


def _look(picture: Picture, models: Models) -> tuple[Array, Orientation]:
    logits = models.run("check", standardised(picture.resized(SIZE, SIZE).pixels))
    mirrored = bool(scipy.special.expit(logits[MIRRORED]) > MIRRORED_ABOVE)
    orientation = Orientation(int(logits[TURNS].argmax()), bool(logits[NEGATIVE] > 0), mirrored)
    return scipy.special.softmax(logits[KIND]), orientation


def checked_picture(film: Film, models: Models) -> tuple[Picture, Orientation]:
    """The working picture, upright and bone white. Raises RefusedFilm for anything else."""
    rows, columns = film.pixels.shape
    if min(rows, columns) < SMALLEST_SIDE:
        raise RefusedFilm(
            f"The picture is too small ({columns} x {rows} pixels; each side must be at least "
            f"{SMALLEST_SIDE}). Open the full-size film."
        )
    picture = working_picture(film)
    if len(np.unique(np.round(picture.pixels[::4, ::4] * 255))) < FEWEST_GREYS:
        raise RefusedFilm(tr("The picture is blank, or has almost no shades of grey. Export the film again."))
    if min(picture.file_box.width, picture.file_box.height) < SMALLEST_CONTENT:
        raise RefusedFilm(tr("Inside its borders the picture is too small. Open the full-size film."))
    kinds, first = _look(picture, models)
    second = first
    if first.corrections:
        picture = first.applied_to(picture)
        kinds, second = _look(picture, models)
    if kinds[Kind.FRONTAL] < FRONTAL_ABOVE:
        raise RefusedFilm(REASONS[Kind(1 + int(kinds[1:].argmax()))])
    if second.corrections:
        raise RefusedFilm(UNSURE)
    if film.tinted and is_on_light_box(picture.pixels):
        raise RefusedFilm(PHOTOGRAPH)
    return picture, Orientation(first.turns, first.negative, second.heart_on_right)
