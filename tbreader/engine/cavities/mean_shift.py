"""Mean-shift segmentation (Shen III.A, after Comaniciu and Meer)."""

import cv2
import numpy as np
import scipy

from tbreader.common.arrays import Array, Image, Mask

SPATIAL_BANDWIDTH = 3
RANGE_BANDWIDTH = 3
SMALLEST_CLUSTER = 50


def _components(count: int, first: Array, second: Array) -> Array:
    graph = scipy.sparse.coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return np.asarray(scipy.sparse.csgraph.connected_components(graph, directed=False)[1])


def _merge_small(labels: Array, values: Array, first: Array, second: Array) -> Array:
    """Joins every small cluster to its most similar neighbour, until none is left."""
    size, total = np.bincount(labels), np.bincount(labels, values)
    merged = np.arange(len(size))
    a, b = labels[first], labels[second]
    a, b = np.concatenate([a, b]), np.concatenate([b, a])
    while (open_edges := (a != b) & (size[a] < SMALLEST_CLUSTER)).any():
        a, b, mean = a[open_edges], b[open_edges], total / size
        difference = np.abs(mean[a] - mean[b])
        least = np.full(len(size), np.inf)
        np.minimum.at(least, a, difference)
        best = difference == least[a]
        joined = _components(len(size), a[best], b[best])
        a, b, merged = joined[a], joined[b], joined[merged]
        size, total = np.bincount(joined, size), np.bincount(joined, total)
    return np.asarray(merged[labels])


def mean_shift_segments(image: Image, mask: Mask) -> Image:
    """Each masked pixel's cluster mean, for greys from 0 to 255; 255 outside the mask."""
    result = np.full(image.shape, 255, np.float32)
    if not mask.any():
        return result
    # OpenCV's filter takes three channels, so its range distance is sqrt(3) times the grey's.
    colour = cv2.cvtColor(cv2.convertScaleAbs(image) * mask, cv2.COLOR_GRAY2BGR)
    filtered = cv2.pyrMeanShiftFiltering(colour, SPATIAL_BANDWIDTH, RANGE_BANDWIDTH * 3**0.5, maxLevel=0)
    modes = filtered[..., 0][mask].astype(float)
    number = np.cumsum(mask).reshape(mask.shape) - 1
    across, down = mask[:, 1:] & mask[:, :-1], mask[1:] & mask[:-1]
    first = np.concatenate([number[:, 1:][across], number[1:][down]])
    second = np.concatenate([number[:, :-1][across], number[:-1][down]])
    # Half the bandwidth, as in EDISON: at the whole of it, smooth slopes chain into one cluster.
    alike = np.abs(modes[first] - modes[second]) < RANGE_BANDWIDTH / 2
    labels = _components(len(modes), first[alike], second[alike])
    labels = _merge_small(labels, modes, first[~alike], second[~alike])
    result[mask] = (np.bincount(labels, modes) / np.bincount(labels))[labels]
    return result
