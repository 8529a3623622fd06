"""A chest's anatomy, and the views of the film that follow from it."""

from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import SIDES, Array, Mask, Points, Side
from tbreader.common.geometry import Box, area, depth_inside, fill
from tbreader.engine.anatomy.clavicles import find_clavicles
from tbreader.engine.anatomy.lungs import find_lungs
from tbreader.engine.anatomy.maps import anatomy_maps
from tbreader.engine.anatomy.shape_model import ShapeModel
from tbreader.engine.networks import Models
from tbreader.films.picture import Picture

COLLIMATION_MARGIN = 0.025  # on every side, so 5% on the width and on the height
NEAR_LUNG = 0.04  # of the chest's size; dense disease can lie this far outside a lung's outline
TYPICAL_CHEST_MM = 280.0  # across both lungs of an adult, on a PA film
PLAUSIBLE_CHEST_MM = (130.0, 400.0)


@dataclass(frozen=True)
class Scale:
    mm_per_pixel: float  # of the working picture
    estimated: bool  # from the chest's width, for want of a trustworthy pixel spacing

    def diameter_mm(self, outline: Points) -> float:
        """Of a circle with the area of this outline on the working picture."""
        return float(2 * np.sqrt(area(outline) / np.pi) * self.mm_per_pixel)


@dataclass(frozen=True)
class Anatomy:
    """Outlines are in the file's pixels."""

    picture: Picture  # the working picture, upright
    lungs: dict[Side, Points]
    clavicles: dict[Side, Points]
    unseen: tuple[Side, ...] = ()  # lungs placed by the shape model alone

    def lung_box(self, grid: Picture) -> Box:
        return Box.around(grid.from_file(np.vstack(list(self.lungs.values()))))

    def lung_masks(self, grid: Picture) -> dict[Side, Mask]:
        return {side: fill(grid.from_file(lung), grid.pixels.shape) for side, lung in self.lungs.items()}

    def clavicle_mask(self, grid: Picture) -> Mask:
        right, left = (fill(grid.from_file(bone), grid.pixels.shape) for bone in self.clavicles.values())
        return right | left

    def side_of(self, point: Array) -> Side:
        """The lung that holds this point of the file, or else the nearer one."""
        return max(SIDES, key=lambda side: depth_inside(self.lungs[side], point))

    def is_near_lung(self, point: Array) -> bool:
        reach = NEAR_LUNG * np.ptp(np.vstack(list(self.lungs.values())), axis=0).max()
        return any(depth_inside(lung, point) > -reach for lung in self.lungs.values())

    def collimated(self, margin: float = COLLIMATION_MARGIN) -> Picture:
        """Hogeweg's virtual collimation (II.B): the film cropped to the lungs."""
        return self.picture.cropped(self.lung_box(self.picture).grown(margin))

    def scale(self, spacing: tuple[float, float] | None) -> Scale:
        """The file's pixel spacing is trusted only if it gives the chest a human size."""
        width = self.lung_box(self.picture).width
        if spacing:
            stated = float(np.linalg.norm(self.picture.transform[:2, 0] * spacing))
            if PLAUSIBLE_CHEST_MM[0] < stated * width < PLAUSIBLE_CHEST_MM[1]:
                return Scale(stated, estimated=False)
        return Scale(TYPICAL_CHEST_MM / width, estimated=True)


def find_anatomy(picture: Picture, models: Models) -> Anatomy:
    maps = anatomy_maps(picture, models)
    lungs, unseen = find_lungs(maps, ShapeModel(**models.arrays("lung_shape")))
    apices = [min(maps.grid.from_file(lung), key=lambda point: point[1]) for lung in lungs.values()]
    midline = (apices[0][0] + apices[1][0]) / 2
    clavicles = find_clavicles(maps, round(midline), ShapeModel(**models.arrays("clavicle_shape")))
    return Anatomy(picture, lungs, clavicles, tuple(unseen))
