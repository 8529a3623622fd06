"""Gaussian derivatives, and the 43 local features of a pixel (Hogeweg II.A.1)."""

from collections.abc import Iterator

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image

LOCAL_SCALES = (1, 2, 4, 8, 16)
ORDERS = ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2))
DIFFERENCES = [np.array(k, np.float32) for k in ([0, 1, 0], [-0.5, 0, 0.5], [1, -2, 1])]


def gaussian_derivatives(image: Image, scales: tuple[float, ...]) -> Iterator[list[Image]]:
    """L, Lx, Ly, Lxx, Lxy and Lyy at each of the rising scales, each smoothed from the last."""
    previous = 0.0
    for scale in scales:
        sigma = float(np.sqrt(scale**2 - previous**2))
        size = 2 * int(np.ceil(3 * sigma)) + 1
        image, previous = cv2.GaussianBlur(image, (size, size), sigma), scale
        yield [image, *(cv2.sepFilter2D(image, -1, DIFFERENCES[x], DIFFERENCES[y]) for x, y in ORDERS)]


def local_features(image: Image, step: int) -> Array:
    """(rows / step, columns / step, 43), at the centre of each block of `step` (odd) pixels."""
    grid = np.s_[step // 2 :: step, step // 2 :: step]
    y, x = np.indices(image.shape, np.float32)[:, grid[0], grid[1]] / image.shape[0]
    features = [image[grid], x, y]
    for derivatives in gaussian_derivatives(image, LOCAL_SCALES):
        sampled = [layer[grid] for layer in derivatives]
        xx, xy, yy = sampled[3:]
        middle, spread = np.abs(xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
        # The Hessian's eigenvalues have magnitudes middle + spread and abs(middle - spread).
        features += [*sampled, np.sqrt(4 * middle * spread), middle + spread]
    return np.stack(features, axis=-1)
