"""Labels that were burned into a picture's margin, in a grey far beyond the film's own.

Even in a corner, a white block moves the score. The analysis gets the picture without them.
"""

import cv2
import numpy as np

from tbreader.common.arrays import Image, Mask
from tbreader.films.levels import BLENDED_EDGE

FAR_BEYOND = 0.5  # of the film's range of greys
MARGIN = 0.1  # of each side; further in, a label may hide a lung, and the picture check must see that
LARGEST_SHARE = 0.05  # of the picture; more is a canvas


def marginal_labels(values: Image, black: float, white: float, hidden: Mask | None = None) -> Mask | None:
    """Where the labels are, given the film's own range. None if there is none, or one lies further in."""
    reach = FAR_BEYOND * (white - black)
    if black - reach <= values.min() and values.max() <= white + reach:
        return None
    labels = (values < black - reach) | (values > white + reach)
    if hidden is not None:
        labels &= ~hidden
    rows, columns = (round(MARGIN * side) for side in values.shape)
    if not 0 < labels.mean() <= LARGEST_SHARE or labels[rows:-rows, columns:-columns].any():
        return None
    return labels


def painted_out(pixels: Image, labels: Mask) -> Image:
    """The picture with each pixel under `labels`, a mask of any size, replaced by the nearest other."""
    shares = cv2.resize(labels.astype(np.float32), pixels.shape[::-1], interpolation=cv2.INTER_AREA)
    covered = cv2.dilate((shares > 0).view(np.uint8), BLENDED_EDGE)
    _, nearest = cv2.distanceTransformWithLabels(
        covered, cv2.DIST_L2, cv2.DIST_MASK_5, labelType=cv2.DIST_LABEL_PIXEL
    )
    others = pixels[covered == 0]
    return others[nearest - 1]  # OpenCV numbers them from 1, row by row
