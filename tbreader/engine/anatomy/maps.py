"""The anatomy network's likelihood maps."""

from dataclasses import dataclass

import numpy as np
import scipy

from tbreader.common.arrays import SIDES, Image, Points, Side
from tbreader.common.geometry import Box, area, outlines, resize
from tbreader.engine.networks import Models
from tbreader.films.picture import Picture, standardised

NETWORK = "anatomy"
SIZE = 288
SECOND_LOOK_MARGIN = 0.12
SMALLEST_LUNG = 0.008  # of the picture


@dataclass(frozen=True)
class AnatomyMaps:
    grid: Picture  # the part of the film that the maps cover, at their resolution
    lungs: dict[Side, Image]
    clavicles: Image


def _logits(picture: Picture, models: Models, network: str) -> Image:
    return models.run(network, standardised(picture.resized(SIZE, SIZE).pixels))


def largest_lung(likelihood: Image) -> Points | None:
    parts = outlines(likelihood > 0.5)
    return parts[0] if parts and area(parts[0]) > SMALLEST_LUNG * likelihood.size else None


def rough_lung_box(picture: Picture, models: Models, network: str = NETWORK) -> Box:
    """Around both lungs, from one look at the whole picture; all of it unless both are seen."""
    likelihood = scipy.special.expit(_logits(picture, models, network))
    grid = picture.showing(likelihood[0])
    lungs = [lung for side in likelihood[:2] if (lung := largest_lung(side)) is not None]
    if len(lungs) < 2:
        return Box(0, 0, picture.width, picture.height).grown(-0.1)
    return Box.around(picture.from_file(grid.to_file(np.vstack(lungs))))


def anatomy_maps(picture: Picture, models: Models, network: str = NETWORK) -> AnatomyMaps:
    """A second, closer look, plain and mirrored, so that framing does not matter."""
    grid = picture.cropped(rough_lung_box(picture, models, network).grown(SECOND_LOOK_MARGIN))
    mirrored = _logits(grid.showing(grid.pixels[:, ::-1].copy()), models, network)[[1, 0, 2], :, ::-1]
    logits = (_logits(grid, models, network) + mirrored) / 2
    grid = grid.resized(SIZE)
    *lungs, clavicles = (scipy.special.expit(resize(layer, grid.width, grid.height)) for layer in logits)
    return AnatomyMaps(grid, dict(zip(SIDES, lungs, strict=True)), clavicles)
