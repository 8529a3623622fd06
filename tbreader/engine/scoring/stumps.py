"""Regression stumps as plain arrays."""

import numpy as np

from tbreader.common.arrays import Array

FEATURE, CUT, BELOW, ABOVE = range(4)  # the columns of a table of stumps


def stump_sum(stumps: Array, rows: Array) -> Array:
    """GentleBoost's F, half the log odds, for (samples, features) rows."""
    above = rows.T[stumps[:, FEATURE].astype(int)] > stumps[:, CUT, None].astype(rows.dtype)
    steps = (stumps[:, ABOVE] - stumps[:, BELOW]).astype(np.float32)
    return np.asarray(steps @ above.astype(np.float32) + stumps[:, BELOW].sum())
