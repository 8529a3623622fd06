"""One look at a picture by the check network."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from tbreader.common.arrays import Array, Image
from tbreader.common.codes import PictureCode
from tbreader.common.geometry import Box, resize
from tbreader.engine.networks import Models
from tbreader.engine.quality.orientation import Orientation
from tbreader.films.picture import Picture, standardised

NETWORK = "check"
SIZE = 128
MIRRORED_ABOVE = 2.2  # log odds

# The picture's top, bottom, left and right.
EDGES = (PictureCode.TOP_HIDDEN, PictureCode.BASE_HIDDEN, PictureCode.RIGHT_HIDDEN, PictureCode.LEFT_HIDDEN)
FAULTS = (
    *EDGES,
    PictureCode.LUNG_COVERED,
    PictureCode.OVEREXPOSED,
    PictureCode.UNDEREXPOSED,
    PictureCode.BLURRED,
    PictureCode.LOOKS_LIKE_CHILD,
)


class Kind(IntEnum):
    FRONTAL = 0
    LATERAL = 1
    CUT_OFF = 2
    OTHER = 3


# The network's outputs, in order. All are log odds but the last four.
KIND_OUTPUTS = tuple(kind.name.lower() for kind in Kind)
TURN_OUTPUTS = tuple(f"turned_{90 * turns}" for turns in range(4))
PICTURE_OUTPUTS = ("negative", "mirrored", "photograph")
FAULT_OUTPUTS = tuple(fault.name.lower() for fault in FAULTS)
FILM_OUTPUTS = ("film_left", "film_top", "film_right", "film_bottom")
OUTPUT_GROUPS = (KIND_OUTPUTS, TURN_OUTPUTS, PICTURE_OUTPUTS, FAULT_OUTPUTS, FILM_OUTPUTS)


@dataclass(frozen=True)
class Look:
    """What the network makes of a picture."""

    kinds: Array  # the likelihood of each Kind
    orientation: Orientation
    photograph: float  # log odds
    film: Box  # where the film lies in the picture, if that is a photograph
    faults: dict[PictureCode, float]  # log odds; they hold only for an upright, bone-white chest


def network_input(pixels: Image) -> Image:
    """A picture of any size and shape, as the network takes it."""
    return standardised(resize(pixels, SIZE, SIZE))


def look_at(picture: Picture, models: Models) -> Look:
    """Runs the check network once."""
    outputs = models.run(NETWORK, network_input(picture.pixels))
    kinds, turns, whole, faults, edges = (
        np.array([outputs[name] for name in names]) for names in OUTPUT_GROUPS
    )
    negative, mirrored, photograph = whole.tolist()
    odds = np.exp(kinds - kinds.max())
    corners = np.clip(edges, 0, 1).reshape(2, 2) * [picture.width - 1, picture.height - 1]
    return Look(
        kinds=odds / odds.sum(),
        orientation=Orientation(int(turns.argmax()), negative > 0, mirrored > MIRRORED_ABOVE),
        photograph=photograph,
        film=Box.around(corners),
        faults=dict(zip(FAULTS, faults.tolist(), strict=True)),
    )
