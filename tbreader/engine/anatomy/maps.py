"""The anatomy network's likelihood maps."""

from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import SIDES, Image, Points, Side
from tbreader.common.geometry import Box, area, logistic, outlines, resize
from tbreader.engine.networks import Models
from tbreader.films.picture import Picture, standardised

NETWORK = "anatomy"
SIZE = 288
OUTPUTS = (*SIDES, "clavicles")
SECOND_LOOK_MARGIN = 0.12
SMALLEST_LUNG = 0.008  # of the picture
BLIND_MARGIN = 0.1  # where the lungs are taken to begin when both cannot be seen


@dataclass(frozen=True)
class AnatomyMaps:
    grid: Picture  # the part of the film that the maps cover, at their resolution
    lungs: dict[Side, Image]
    clavicles: Image


def _logits(picture: Picture, models: Models, network: str) -> dict[str, Image]:
    return models.run(network, standardised(picture.resized(SIZE, SIZE).pixels))


def largest_lung(likelihood: Image) -> Points | None:
    parts = outlines(likelihood > 0.5)
    return parts[0] if parts and area(parts[0]) > SMALLEST_LUNG * likelihood.size else None


def _rough_lung_box(picture: Picture, models: Models, network: str) -> Box:
    """Around both lungs, from one look at the whole picture."""
    logits = _logits(picture, models, network)
    lungs = [largest_lung(logistic(logits[side])) for side in SIDES]
    seen = [lung for lung in lungs if lung is not None]
    if len(seen) < len(SIDES):
        return Box(0, 0, picture.width, picture.height).grown(-BLIND_MARGIN)
    grid = picture.showing(logits["right"])
    return Box.around(picture.from_file(grid.to_file(np.vstack(seen))))


def anatomy_maps(picture: Picture, models: Models, network: str = NETWORK) -> AnatomyMaps:
    """From a second, closer look, so that framing does not matter."""
    box = _rough_lung_box(picture, models, network)
    chest = picture.cropped(box.grown(SECOND_LOOK_MARGIN))
    logits = _logits(chest, models, network)
    grid = chest.resized(SIZE)
    maps = {name: logistic(resize(layer, grid.width, grid.height)) for name, layer in logits.items()}
    return AnatomyMaps(grid, {side: maps[side] for side in SIDES}, maps["clavicles"])
