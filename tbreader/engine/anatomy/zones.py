"""The four zones of each lung (Hogeweg II.C.2, figure 2)."""

from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array, Mask, Side
from tbreader.common.geometry import grid_of

ZONES = ("central", "upper", "middle", "lower")
CENTRAL_SHARE = 0.25


@dataclass(frozen=True)
class ZoneBorders:
    """Central is the quarter of a lung nearest the centre of both; the rest is cut in three."""

    centre: tuple[float, float]
    radius: float
    heights: Array  # where the upper and the middle zone end

    def numbers(self, x: Array, y: Array) -> Array:
        """Each point's place in ZONES. The zones reach beyond the lung, as a lesion may."""
        is_central = np.hypot(x - self.centre[0], y - self.centre[1]) <= self.radius
        return np.where(is_central, 0, 1 + np.digitize(y, self.heights))


def zone_borders(lungs: dict[Side, Mask]) -> dict[Side, ZoneBorders]:
    rows, columns = np.nonzero(lungs["right"] | lungs["left"])
    centre = (float(columns.mean()), float(rows.mean()))
    borders = {}
    for side, lung in lungs.items():
        y, x = np.nonzero(lung)
        distance = np.hypot(x - centre[0], y - centre[1])
        radius = float(np.sort(distance)[int(CENTRAL_SHARE * len(distance))])
        rest = y[distance > radius]  # in rising order
        borders[side] = ZoneBorders(centre, radius, rest[[len(rest) // 3, 2 * len(rest) // 3]])
    return borders


def lung_zones(lungs: dict[Side, Mask]) -> dict[tuple[Side, str], Mask]:
    y, x = grid_of(lungs["right"])
    zones = {}
    for side, borders in zone_borders(lungs).items():
        numbers = borders.numbers(x, y)
        for number, name in enumerate(ZONES):
            zones[side, name] = lungs[side] & (numbers == number)
    return zones
