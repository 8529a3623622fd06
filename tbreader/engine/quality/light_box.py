"""Recognises a photograph of a film on a light box. Normal films score too high in those.

A collimator leaves a bright frame too, so this counts only for a picture with a camera's colour cast.
"""

import numpy as np

from tbreader.common.arrays import Image
from tbreader.common.geometry import blur

BRIGHT = 0.6
DROP = 0.25  # from the light box to the film, within EDGE_WIDTH
EDGE_WIDTH = 6
LEAST_MARGIN = 5  # pixels; scanners leave thinner white rims
LIT_SHARE = 0.18  # the geometric mean over the top, left and right


def _lit_share(rows: Image) -> float:
    """The share of rows that start in a bright margin, and step down from it into the film."""
    rows = rows[:, : rows.shape[1] // 3]
    steps = rows[:, :-EDGE_WIDTH] - rows[:, EDGE_WIDTH:] > DROP
    edge = steps.argmax(axis=1)  # 0 where there is none
    darkest = np.minimum.accumulate(rows, axis=1)[np.arange(len(rows)), edge]
    return float(np.mean((edge >= LEAST_MARGIN) & (darkest > BRIGHT)))


def is_on_light_box(upright: Image) -> bool:
    """For a working picture, whose even borders are already gone.

    The film's edge shows only where the film is dark: above and beside the shoulders.
    """
    upper = blur(upright, 1)[: len(upright) // 2]
    shares = [_lit_share(side) + 0.02 for side in (upper, upper[:, ::-1], upper.T)]
    return bool(np.cbrt(np.prod(shares)) > LIT_SHARE)
