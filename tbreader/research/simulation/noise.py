"""Random fields."""

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Image


def smooth_noise(rng: Generator, shape: tuple[int, ...], scale: float) -> Image:
    """About unit variance, with blotches about `scale` pixels across."""
    coarse = rng.standard_normal([int(side / scale) + 2 for side in shape], np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))
