"""Starting circles: Shen's, from dark clusters (III.A), and ours, from the network's maps."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image, Mask, Side
from tbreader.common.geometry import blur, disc
from tbreader.engine.cavities.preparation import Prepared

PUBLISHED_COEFFICIENTS = (10.977, -118.784, 389.359)  # equation 5
SMALLEST_RADIUS = 3.0
MOST_REGIONS = 16  # in one zone, largest first
CAVITY_FLOOR, JOINT_FLOOR = -5.0, -10.0  # logits
MOST_PEAKS = 2  # of one map, in one lung
PEAK_SPACING = 14
HOLLOW_WITHIN = 8


@dataclass(frozen=True)
class Seed:
    """On the prepared grid."""

    side: Side
    centre: Array
    radius: float
    reach: float  # how far from the centre its snake may go


def dark_regions(prepared: Prepared, zone: Mask, gamma: float, coefficients: tuple[float, ...]) -> Mask:
    """The clusters darker than the lung's adaptive threshold."""
    return np.asarray(zone & (prepared.clustered < np.polyval(coefficients, gamma)))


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


def _peaks(logits: Image, floor: float) -> Array:
    """(n, 2) points, strongest first."""
    square = np.ones((2 * PEAK_SPACING + 1,) * 2, np.uint8)
    found = np.flatnonzero((logits >= cv2.dilate(logits, square)) & (logits > floor))
    strongest = found[np.argsort(-logits.take(found), kind="stable")]
    return np.column_stack(np.unravel_index(strongest, logits.shape)[::-1])


def _beside(lung: Mask, points: Array) -> Iterator[Array]:
    for point in points:
        (left, top), (right, bottom) = np.maximum(point - PEAK_SPACING, 0), point + PEAK_SPACING + 1
        if lung[top:bottom, left:right].any():
            yield point


def map_seeds(prepared: Prepared, cavity: Image, joint: Image) -> list[Seed]:
    """At each peak of both maps of logits, a far-sighted snake, and a near-sighted one in a hollow."""
    smooth = blur(prepared.enhanced, 2.5)
    around = np.argwhere(disc(HOLLOW_WITHIN))[:, ::-1] - HOLLOW_WITHIN
    limits = np.array(smooth.shape[::-1]) - 1
    sources = ((_peaks(cavity, CAVITY_FLOOR), (20, 44)), (_peaks(joint, JOINT_FLOOR), (26, 32)))
    seeds = []
    for side, lung in prepared.lungs.items():
        for peaks, reaches in sources:
            for peak in islice(_beside(lung, peaks), MOST_PEAKS):
                near = np.clip(peak + around, 0, limits)
                hollow = near[smooth[near[:, 1], near[:, 0]].argmin()]
                for centre, reach in zip((hollow, peak), reaches, strict=True):
                    seeds.append(Seed(side, centre.astype(float), reach / 4.5, reach))
    return seeds
