"""Plain measurements of a picture's greys, of the lungs' detail, and of how near its edges they lie."""

from dataclasses import dataclass

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image, Mask
from tbreader.common.geometry import disc, resize
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.films.film import Film

WIDTH = 192  # pixels across both lungs: about 1.5 mm each, which a 224 px film still fills
RIM = 3  # pixels inside the lungs' outline that are left out
BLACK_BELOW = 0.025
WHITE_ABOVE = 0.96
CLIPPED_ABOVE = 0.995
STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))  # rows and columns, in each direction of blur
COARSE_STEP = 3
GRAIN_FILTER = np.array([1, -2, 1], np.float32) / np.float32(np.sqrt(6))  # keeps white noise's deviation
AT_THE_EDGE = 3  # pixels of the working picture
DARK_PERCENTILE = 10
SAMPLE_SIDE = 100
TINY = 1e-6


@dataclass(frozen=True)
class LungDetail:
    """Measured inside the lungs, on greys from 0 to 1."""

    black_share: float
    white_share: float
    clipped_share: float  # of the whole box around the lungs, where only the heart should be near white
    dark_grey: float  # that of the lungs' darkest parts
    sharpness: float  # fine detail over coarse, in the direction that has least
    grain: float  # the size of single pixels' noise, over the deviation of the lungs' greys


def thinned(pixels: Image) -> Image:
    """An even sample of the pixels, for quick statistics."""
    step = max(1, min(pixels.shape) // SAMPLE_SIDE)
    return pixels[::step, ::step]


def middle(pixels: Image) -> Image:
    """The central half of the rows and columns, which nearly always shows lung and heart."""
    rows, columns = pixels.shape
    return pixels[rows // 4 : rows - rows // 4, columns // 4 : columns - columns // 4]


def file_greys(film: Film, negative: bool) -> tuple[float, float] | None:
    """The chest's darkest and brightest greys before any stretching, bone white, from 0 to 1.

    None for a deep file, which has greys to spare wherever in its range they lie.
    """
    if film.pixels.dtype != np.uint8:
        return None
    greys = middle(thinned(film.pixels)) / 255
    darkest, brightest = np.percentile(1 - greys if negative else greys, (1, 99))
    return float(darkest), float(brightest)


def _bending(image: Image, inside: Mask, rows: int, columns: int) -> float:
    """The mean size of the second difference, between pixels this far apart."""
    shift = rows * image.shape[1] + columns
    greys = image.ravel()
    differences = greys[: -2 * shift] - 2 * greys[shift:-shift] + greys[2 * shift :]
    return float(cv2.mean(np.abs(differences), inside.ravel()[shift:-shift].view(np.uint8))[0])


def _sharpness(image: Image, inside: Mask) -> float:
    ratios = []
    for rows, columns in STEPS:
        fine = _bending(image, inside, rows, columns)
        coarse = _bending(image, inside, COARSE_STEP * rows, COARSE_STEP * columns)
        ratios.append(fine / (coarse + TINY))
    return min(ratios)


def lung_detail(anatomy: Anatomy) -> LungDetail:
    """The same for any size of file and any width of border, since the lungs set the scale."""
    crop = anatomy.picture.cropped(anatomy.lung_box(anatomy.picture))
    small = crop.resized(WIDTH)
    right, left = anatomy.lung_masks(small).values()
    lungs = (right | left).view(np.uint8)
    inside = cv2.erode(lungs, disc(RIM), borderValue=0).view(bool)
    if not inside.any():
        inside = lungs.view(bool)
    greys = small.pixels[inside]
    noise = np.abs(cv2.sepFilter2D(crop.pixels, -1, GRAIN_FILTER, GRAIN_FILTER))
    return LungDetail(
        black_share=float(np.mean(greys < BLACK_BELOW)),
        white_share=float(np.mean(greys > WHITE_ABOVE)),
        clipped_share=float(np.mean(small.pixels > CLIPPED_ABOVE)),
        dark_grey=float(np.percentile(greys, DARK_PERCENTILE)),
        sharpness=_sharpness(small.pixels, inside),
        grain=float(resize(noise, small.width, small.height)[inside].mean() / (greys.std() + TINY)),
    )


def outline_at_edges(anatomy: Anatomy) -> Array:
    """The largest share of one lung's outline that runs along the picture's top, bottom, left and right."""
    picture = anatomy.picture
    shares = []
    for lung in anatomy.lungs.values():
        x, y = picture.from_file(lung).T
        gaps = np.array([y, picture.height - 1 - y, x, picture.width - 1 - x])
        shares.append(np.mean(gaps < AT_THE_EDGE, axis=1))
    return np.asarray(np.max(shares, axis=0))
