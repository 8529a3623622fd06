"""Shen II: the film at 0.7 mm a pixel, equalised and smoothed, and its upper lung zones."""

from dataclasses import dataclass

import cv2
import numpy as np

from tbreader.common.arrays import Image, Mask, Side
from tbreader.common.geometry import blur
from tbreader.engine.anatomy.chest import Anatomy, Scale
from tbreader.engine.cavities.bayes import EdgeModel
from tbreader.engine.cavities.mean_shift import mean_shift_segments
from tbreader.engine.cavities.measures import gradient
from tbreader.films.picture import Picture

MM_PER_PIXEL = 0.7
WINDOW_WIDTH, WINDOW_HEIGHT = 400, 200
MARGIN = 0.06
SMOOTHING = 1.5


@dataclass(frozen=True)
class Region:
    mask: Mask
    edges: EdgeModel


@dataclass(frozen=True)
class Prepared:
    """Everything about a film that no parameter changes. All images are on one grid."""

    plain: Picture  # the collimated chest
    enhanced: Image  # 0 to 255
    clustered: Image  # each pixel's cluster mean; 255 outside the upper zones
    gradient: tuple[Image, Image]  # of `enhanced`, along x and y
    lungs: dict[Side, Mask]
    upper: dict[Side, Region]
    clavicular: dict[Side, Region]  # the upper half of each upper zone


def prepare(anatomy: Anatomy, scale: Scale) -> Prepared:
    crop = anatomy.collimated(MARGIN)
    plain = crop.resized(round(crop.width * scale.mm_per_pixel / MM_PER_PIXEL))
    top, middle = max(anatomy.lung_box(plain).top, 0), plain.width // 2
    half = WINDOW_WIDTH // 2
    window = np.s_[top : top + WINDOW_HEIGHT, max(middle - half, 0) : middle + half]

    # The window's histogram equalises the whole chest, since our seeds may lie below the window.
    greys = cv2.convertScaleAbs(plain.pixels, alpha=255)
    counts = np.bincount(greys[window].ravel(), minlength=256)
    enhanced = blur(cv2.LUT(greys, (255 * counts.cumsum() / counts.sum()).astype(np.float32)), SMOOTHING)
    gx, gy = gradient(enhanced)

    lungs = anatomy.lung_masks(plain)

    def regions(height: int) -> dict[Side, Region]:
        band = np.zeros(enhanced.shape, bool)
        band[top : top + height, window[1]] = True
        masks = {side: lung & band for side, lung in lungs.items()}
        return {side: Region(mask, EdgeModel.of(gx[mask], gy[mask])) for side, mask in masks.items()}

    upper = regions(WINDOW_HEIGHT)
    clustered = np.full_like(enhanced, 255)
    zones = upper["right"].mask | upper["left"].mask
    clustered[window] = mean_shift_segments(enhanced[window], zones[window])
    return Prepared(plain, enhanced, clustered, (gx, gy), lungs, upper, regions(WINDOW_HEIGHT // 2))
