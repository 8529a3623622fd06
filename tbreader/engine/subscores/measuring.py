"""Hogeweg's subscores, fed by the networks' maps. All but the asymmetries are logits."""

from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import SIDES, Side
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.anatomy.zones import ZONES, zone_borders
from tbreader.engine.findings.finding import Kind
from tbreader.engine.findings.lesion_maps import LesionMaps, strength
from tbreader.engine.findings.regions import Region
from tbreader.engine.subscores.names import MEANINGS

NOTHING = -6.0  # the value of a subscore that holds no lesion
HOLDER_OF_KIND = {Kind.CAVITY: "cavity", Kind.NODULE: "focal", Kind.EFFUSION: "shape"}
LARGE_MM = 40.0
EXTENT_QUANTILE = 0.95  # of the lungs' cells, as in the paper
ZONE_GRID = 72  # pixels across


@dataclass(frozen=True)
class PlacedLesion:
    region: Region
    side: Side
    zone: str

    @property
    def holder(self) -> str:
        """The one subscore through which this lesion reaches the score."""
        return HOLDER_OF_KIND.get(self.region.kind, f"texture_{self.zone}")


def place_lesions(lesions: list[Region], anatomy: Anatomy, maps: LesionMaps) -> list[PlacedLesion]:
    """Each in the zone of its peak."""
    grid = maps.lesion.resized(ZONE_GRID, ZONE_GRID)
    borders = zone_borders(anatomy.lung_masks(grid))
    placed = []
    for lesion in lesions:
        side = anatomy.side_of(lesion.peak)
        x, y = grid.from_file(lesion.peak)
        placed.append(PlacedLesion(lesion, side, ZONES[borders[side].numbers(x, y)]))
    return placed


def lesions_behind(name: str, lesions: list[PlacedLesion]) -> list[PlacedLesion]:
    """The lesions that a subscore is measured on."""
    if name in ("network", "texture"):
        return lesions
    if name == "texture_large":
        return [lesion for lesion in lesions if lesion.region.size_mm >= LARGE_MM]
    if name == "texture_small":
        return [lesion for lesion in lesions if lesion.region.size_mm < LARGE_MM]
    if name.endswith("_asymmetry"):
        return [lesion for lesion in lesions if name == f"texture_{lesion.zone}_asymmetry"]
    return [lesion for lesion in lesions if lesion.holder == name]


def _strongest(lesions: list[PlacedLesion]) -> float:
    return max([NOTHING, *(lesion.region.strength for lesion in lesions)])


def _asymmetry(lesions: list[PlacedLesion]) -> float:
    right, left = (_strongest([lesion for lesion in lesions if lesion.side == side]) for side in SIDES)
    return abs(right - left)


def subscore_values(lesions: list[PlacedLesion], anatomy: Anatomy, maps: LesionMaps) -> dict[str, float]:
    values = {}
    for name in MEANINGS:
        measure = _asymmetry if name.endswith("_asymmetry") else _strongest
        values[name] = measure(lesions_behind(name, lesions))
    right, left = anatomy.lung_masks(maps.lesion).values()
    in_lungs = np.sort(maps.lesion.pixels[right | left])
    values["texture"] = float(in_lungs[int(EXTENT_QUANTILE * len(in_lungs))])
    values["texture_consolidation"] = strength(maps.consolidation.pixels)
    return values
