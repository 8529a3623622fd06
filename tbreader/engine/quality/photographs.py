"""Whether a picture is a photograph of a film, and where in it the film lies."""

import cv2
import numpy as np

from tbreader.common.arrays import Image
from tbreader.common.geometry import Box
from tbreader.engine.quality.look import Look
from tbreader.engine.quality.measures import middle, thinned
from tbreader.films.film import Film
from tbreader.films.picture import Picture, working_picture

PHOTOGRAPH_ABOVE = -1.5  # log odds
CAMERA_GREYS = 256
CHEST_PERCENTILE = 85
THINNEST_FRAME = np.ones((3, 3), np.uint8)  # of a sample about 100 across; scanners leave thinner rims
SMALLEST_FILM = 0.2  # of the picture's area
RECTANGLE_SHARE = 0.93  # of the box around it; a pair of lungs fills less
FILM_MARGIN = 0.01  # on every side, for the error in the network's edges
RIM_SHARE = 0.04  # of the picture's short side
# As shares of the picture's range of greys: the least that a lit rim has, and the most that it varies by.
DIMMEST_RIM, MOST_RIM_SPREAD = 0.25, 0.25


def _has_lit_frame(pixels: Image) -> bool:
    """Whether light, brighter than the chest, runs all round a large rectangle.

    So does white padding, but that is all one grey.
    """
    sample = thinned(pixels)
    is_bright = sample > np.percentile(middle(sample), CHEST_PERCENTILE)
    lit = cv2.morphologyEx(is_bright.view(np.uint8), cv2.MORPH_OPEN, THINNEST_FRAME)
    # Flooding from outside leaves dark only what the light encloses.
    flooded = np.pad(lit, 1)
    cv2.floodFill(flooded, None, (0, 0), 1)
    if np.mean(flooded == 0) < SMALLEST_FILM:
        return False
    enclosed = cv2.findNonZero(1 - flooded)
    _, (width, height), _ = cv2.minAreaRect(enclosed)
    is_rectangle = cv2.contourArea(cv2.convexHull(enclosed)) > RECTANGLE_SHARE * width * height
    low, high = np.percentile(sample[lit > 0], (25, 75))
    return bool(is_rectangle and low < high)


def _has_lit_rim(pixels: Image) -> bool:
    """Whether one smooth grey, well above the film's black, runs round the picture: a dim box or a wall.

    A chest's own rim has both air and body in it, and padding is all one grey.
    """
    sample = thinned(pixels)
    width = max(1, round(RIM_SHARE * min(sample.shape)))
    is_rim = np.ones(sample.shape, bool)
    is_rim[width:-width, width:-width] = False
    black, white = np.percentile(sample, (1, 99))
    dimmest, low, high, brightest = np.percentile(sample[is_rim], (2, 25, 75, 98))
    is_lit = dimmest - black > DIMMEST_RIM * (white - black)
    is_smooth = brightest - dimmest < MOST_RIM_SPREAD * (white - black)
    return bool(is_lit and is_smooth and low < high)


def shows_surroundings(picture: Picture, look: Look) -> bool:
    """Whether the working picture still shows a light box or a room around the film."""
    return look.photograph > PHOTOGRAPH_ABOVE or _has_lit_frame(picture.pixels)


def is_photograph(film: Film, surrounded: bool) -> bool:
    """X-ray units give no colour. A collimator can leave a white frame too, but cameras give few greys.

    The file's own pixels count as well, since an even light box is no part of the working picture.
    """
    if film.tinted:
        return True
    if not (surrounded or _has_lit_rim(film.pixels) or _has_lit_frame(film.pixels)):
        return False
    return len(np.unique(thinned(film.pixels))) <= CAMERA_GREYS


def cropped_to_film(film: Film, picture: Picture, look: Look) -> Picture:
    """The working picture of the film alone, so that the surroundings set neither its greys nor its size."""
    left, top, right, bottom = look.film.grown(FILM_MARGIN)
    corners = np.clip([[left, top], [right - 1, bottom - 1]], 0, [picture.width - 1, picture.height - 1])
    return working_picture(film, within=Box.around(picture.to_file(corners)))
