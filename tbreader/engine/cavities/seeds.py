"""Shen's starting circles, from dark clusters (III.A)."""

import cv2
import numpy as np

from tbreader.common.arrays import Mask, Side
from tbreader.engine.cavities.candidates import Seed
from tbreader.engine.cavities.preparation import Prepared

COEFFICIENTS = (10.977, -118.784, 389.359)  # equation 5
SMALLEST_RADIUS = 3.0
MOST_REGIONS = 16  # in one zone, largest first


def dark_regions(prepared: Prepared, zone: Mask, gamma: float) -> Mask:
    """The clusters darker than the lung's adaptive threshold."""
    return np.asarray(zone & (prepared.clustered < np.polyval(COEFFICIENTS, gamma)))


def circles(regions: Mask, side: Side) -> list[Seed]:
    """One for each region, of the same area (equation 6)."""
    left, top, width, height = cv2.boundingRect(regions.view(np.uint8))
    occupied = regions[top : top + height + 1, left : left + width + 1].view(np.uint8)
    _, _, statistics, centres = cv2.connectedComponentsWithStats(occupied, connectivity=4)
    centres += (left, top)
    areas = statistics[1:, cv2.CC_STAT_AREA]
    radii = np.maximum(SMALLEST_RADIUS, np.sqrt(areas / np.pi))
    largest = np.argsort(-areas, kind="stable")[:MOST_REGIONS]
    return [Seed(side, centres[1 + i], float(radii[i]), float(radii[i] * 1.6 + 14)) for i in largest]
