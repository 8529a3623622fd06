"""The four zones of each lung (Hogeweg II.C.2, figure 2)."""

import numpy as np

from tbreader.common.arrays import Mask, Side
from tbreader.common.geometry import grid_of

ZONES = ("central", "upper", "middle", "lower")


def lung_zones(lungs: dict[Side, Mask]) -> dict[tuple[Side, str], Mask]:
    """Central is the quarter of a lung nearest the centre of both; the rest is cut in three."""
    y, x = grid_of(lungs["right"])
    both = lungs["right"] | lungs["left"]
    distance = np.hypot(x - x[both].mean(), y - y[both].mean())
    zones = {}
    for side, lung in lungs.items():
        central = lung & (distance <= np.quantile(distance[lung], 0.25))
        rest = lung & ~central
        third = np.digitize(y, np.quantile(y[rest], [1 / 3, 2 / 3]))
        for name, mask in zip(ZONES, (central, *(rest & (third == i) for i in range(3))), strict=True):
            zones[side, name] = mask
    return zones
