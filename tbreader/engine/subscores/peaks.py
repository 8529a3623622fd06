"""Peaks of a likelihood map, each with the outline of its hill."""

import cv2
import numpy as np
import scipy

from tbreader.common.geometry import outlines
from tbreader.engine.subscores.subsystem import Mark
from tbreader.films.picture import Picture

ENLARGEMENT = 4
MOST_MARKS = 12


def likelihood_map(logits: Picture) -> Picture:
    size = (logits.width * ENLARGEMENT, logits.height * ENLARGEMENT)
    return logits.showing(scipy.special.expit(cv2.resize(logits.pixels, size, interpolation=cv2.INTER_CUBIC)))


def marks(likelihood: Picture, floor: float, cuts: tuple[float, ...] = (0.5,)) -> list[Mark]:
    """Peaks above `floor`, strongest first.

    Each is outlined at the first of `cuts`, as shares of its height, that parts it from the stronger ones.
    If none does, it is only their shoulder.
    """
    values = likelihood.pixels
    rows, columns = np.nonzero((values >= cv2.dilate(values, np.ones((3, 3)))) & (values > floor))
    claimed = np.zeros(values.shape, bool)
    found: list[Mark] = []
    for y, x in sorted(zip(rows, columns, strict=True), key=lambda peak: -values[peak]):
        if claimed[y, x] or len(found) == MOST_MARKS:
            continue
        levels = (cv2.connectedComponents((values >= cut * values[y, x]).view(np.uint8))[1] for cut in cuts)
        hills = (labels == labels[y, x] for labels in levels)
        if (hill := next((hill for hill in hills if not (hill & claimed).any()), None)) is not None:
            contour = likelihood.to_file(
                scipy.ndimage.gaussian_filter1d(outlines(hill)[0], 1.5, axis=0, mode="wrap")
            )
            found.append(Mark(likelihood.to_file(np.array([x, y])), float(values[y, x]), contour))
            claimed |= hill
    return found
