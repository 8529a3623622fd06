"""What is measured on a contour, on the prepared grid."""

import numpy as np

from tbreader.common.arrays import Image, Points
from tbreader.common.geometry import centroid, normals, ray_lengths, sample
from tbreader.engine.anatomy.shape_model import profiles
from tbreader.engine.cavities.bayes import SAMPLES

WALL_STEP = 0.5
WALL_OFFSETS = np.arange(-5, 20, WALL_STEP)
CONTOUR_AT = int(np.searchsorted(WALL_OFFSETS, 0))


def gicov(gradient: tuple[Image, Image], contour: Points) -> float:
    """Equation 9: the mean outward gradient at 16 points, over its standard error."""
    chosen = np.s_[:: len(contour) // SAMPLES]
    outward = normals(contour)[chosen]
    gx, gy = (sample(part, contour[None, chosen])[0] for part in gradient)
    slopes = gx * outward[:, 0] + gy * outward[:, 1]
    return float(slopes.mean() * np.sqrt(SAMPLES) / (slopes.std(ddof=1) + 1e-6))


def circularity(contour: Points) -> float:
    """Equation 10: the variance of 16 radii over the longest. A circle gives 0."""
    radii = ray_lengths(contour, centroid(contour), SAMPLES)
    return float(radii.var(ddof=1) / max(radii.max(), 1e-6))


def wall(image: Image, contour: Points) -> tuple[float, float, float]:
    """The wall's thickness in pixels, and how much brighter it is than the inside and the outside.

    A shell's shadow is densest at its inner surface and falls most steeply at its outer one.
    """
    profile = profiles(image, contour, WALL_OFFSETS).mean(axis=0)
    crest = CONTOUR_AT + int(profile[CONTOUR_AT : CONTOUR_AT + 12].argmax())
    outer = crest + int(np.diff(profile[crest:]).argmin())
    thickness = (outer + 0.5 - CONTOUR_AT) * WALL_STEP
    return thickness, float(profile[crest] - profile[0]), float(profile[crest] - profile[crest:].min())
