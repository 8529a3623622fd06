"""What is measured on a contour."""

import cv2
import numpy as np

from tbreader.common.arrays import Image, Points
from tbreader.common.geometry import blur, centroid, clockwise, evenly_spaced, normals, ray_lengths, sample
from tbreader.engine.anatomy.shape_model import profiles
from tbreader.engine.cavities.bayes import SAMPLES

WALL_POINTS = 32
CREST_WITHIN = 12  # steps outside the contour
WALL_STEP = 0.5
WALL_OFFSETS = np.arange(-5, 20, WALL_STEP)
CONTOUR_AT = int(np.searchsorted(WALL_OFFSETS, 0))


def gradient(image: Image) -> tuple[Image, Image]:
    """Derivatives of a Gaussian with sigma 1."""
    smooth = blur(image, 1.0)
    gx, gy = (cv2.Sobel(smooth, -1, x, 1 - x, ksize=1, scale=0.5) for x in (1, 0))
    return gx, gy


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


def wall_thickness(image: Image, contour: Points) -> float:
    """In pixels. A shell's shadow is densest at its inner surface and falls most steeply at its outer one."""
    around = evenly_spaced(clockwise(contour), WALL_POINTS)
    profile = profiles(image, around, WALL_OFFSETS).mean(axis=0)
    crest = CONTOUR_AT + int(profile[CONTOUR_AT : CONTOUR_AT + CREST_WITHIN].argmax())
    outer = crest + int(np.diff(profile[crest:]).argmin())
    return (outer + 0.5 - CONTOUR_AT) * WALL_STEP
