"""The peaks of a map, each with the outline of its hill."""

from dataclasses import dataclass

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image, Mask, Points
from tbreader.common.geometry import logistic, outlines, smoothed
from tbreader.films.picture import Picture

ENLARGEMENT = 4
MOST_MARKS = 12
OUTLINE_CUTS = (0.5, 0.65, 0.8)  # shares of a peak's height
OUTLINE_SMOOTHING = 1.5


@dataclass(frozen=True)
class Mark:
    """Something found at one place. Points are in the file's pixels."""

    peak: Array
    likelihood: float
    contour: Points


def peaks(values: Image, floor: float, spacing: int = 1) -> Array:
    """(n, 2) whole [x, y] of the cells above `floor` that top all within `spacing`, highest first."""
    neighbourhood = np.ones((2 * spacing + 1, 2 * spacing + 1), np.uint8)
    found = np.flatnonzero((values >= cv2.dilate(values, neighbourhood)) & (values > floor))
    highest_first = found[np.argsort(-values.take(found), kind="stable")]
    rows, columns = np.unravel_index(highest_first, values.shape)
    return np.column_stack([columns, rows])


def likelihood_map(logits: Picture) -> Picture:
    """Smooth likelihoods from a network's coarse logits."""
    size = (logits.width * ENLARGEMENT, logits.height * ENLARGEMENT)
    return logits.showing(logistic(cv2.resize(logits.pixels, size, interpolation=cv2.INTER_CUBIC)))


def _hill(values: Image, x: int, y: int, claimed: Mask) -> Mask | None:
    """At the first cut that parts this peak from the stronger ones; None if it is only their shoulder."""
    for cut in OUTLINE_CUTS:
        _, parts = cv2.connectedComponents((values >= cut * values[y, x]).view(np.uint8))
        hill = parts == parts[y, x]
        if not (hill & claimed).any():
            return np.asarray(hill)
    return None


def marks(likelihood: Picture, floor: float) -> list[Mark]:
    """The hills higher than `floor`, strongest first."""
    values = likelihood.pixels
    claimed = np.zeros(values.shape, bool)
    found: list[Mark] = []
    for x, y in peaks(values, floor):
        hill = None if claimed[y, x] else _hill(values, x, y, claimed)
        if hill is None:
            continue
        claimed |= hill
        contour = likelihood.to_file(smoothed(outlines(hill)[0], OUTLINE_SMOOTHING))
        found.append(Mark(likelihood.to_file(np.array([x, y])), float(values[y, x]), contour))
        if len(found) == MOST_MARKS:
            break
    return found
