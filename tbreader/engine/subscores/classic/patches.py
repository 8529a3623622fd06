"""The 100 patch features and 7 context features of texture analysis (Hogeweg II.C.2)."""

from dataclasses import dataclass

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image, Mask, Side
from tbreader.common.geometry import disc, resize, signed_distance
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.subscores.classic.features import gaussian_derivatives
from tbreader.films.picture import Picture, standardised

FINE_SCALES, COARSE_SCALES = (1,), (2, 4, 8)
STEPS_ACROSS = 128  # the paper samples every 8 pixels of 1024
PATCH_RADIUS = 4  # in steps
MAX_ASPECT = 2


@dataclass(frozen=True)
class Patches:
    grid: Picture  # one pixel a patch
    lungs: dict[Side, Mask]
    inside: Mask
    features: Array  # (patches inside the lungs, 107)


def patch_moments(image: Image, wanted: Mask) -> Array:
    """(4, n): mean, deviation, skew and kurtosis in a disc about each wanted block of the image."""
    weights = disc(PATCH_RADIUS).astype(np.float32)
    weights /= weights.sum()
    rows, columns = wanted.shape
    centre = float(cv2.mean(image)[0])
    first = image - np.float32(centre)  # raw fourth powers would lose precision
    second = first * first
    at = np.flatnonzero(wanted)
    m1, m2, m3, m4 = (
        cv2.filter2D(resize(resize(power, 2 * columns, 2 * rows), columns, rows), -1, weights).take(at)
        for power in (first, second, second * first, second * second)
    )
    square = m1 * m1
    variance = np.maximum(m2 - square, 1e-4 * m2 + 1e-12)
    deviation = np.sqrt(variance)
    skew = (m3 - m1 * (3 * m2 - 2 * square)) / (variance * deviation)
    kurtosis = (m4 - 4 * m1 * m3 + square * (6 * m2 - 3 * square)) / (variance * variance)
    return np.array([m1 + centre, deviation, skew, kurtosis])


def _context(anatomy: Anatomy, grid: Picture, inside: Mask) -> Array:
    y, x = np.nonzero(inside)
    box = anatomy.lung_box(grid)
    on_film = anatomy.picture.from_file(grid.to_file(np.column_stack([x, y]))) / anatomy.picture.height
    return np.array(
        [
            *on_film.T,
            (x - box.left) / box.width,
            (y - box.top) / box.height,
            -signed_distance(inside)[inside],
            np.hypot(x - x.mean(), y - y.mean()),
            signed_distance(anatomy.clavicle_mask(grid))[inside],
        ],
        np.float32,
    )


def lung_patches(anatomy: Anatomy, width: int) -> Patches:
    """On the collimated film at this working width, a multiple of twice STEPS_ACROSS."""
    crop, step = anatomy.collimated(), width // STEPS_ACROSS
    rows = round(STEPS_ACROSS * float(np.clip(crop.height / crop.width, 1 / MAX_ASPECT, MAX_ASPECT)))
    image = standardised(resize(crop.pixels, width, rows * step))
    grid = crop.resized(STEPS_ACROSS, rows)
    lungs = anatomy.lung_masks(grid)
    inside = lungs["right"] | lungs["left"]
    features = [patch_moments(image, inside)]
    halved = resize(image, width // 2, rows * step // 2)  # for speed
    for source, shrink, scales in ((image, 1, FINE_SCALES), (halved, 2, COARSE_SCALES)):
        for derivatives in gaussian_derivatives(source, tuple(scale / shrink for scale in scales)):
            features += [patch_moments(layer, inside) for layer in derivatives]
    return Patches(grid, lungs, inside, np.vstack([*features, _context(anatomy, grid, inside)]).T)
