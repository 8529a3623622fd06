"""k-nearest-neighbour classification, on plain arrays."""

import numpy as np

from tbreader.common.arrays import Array


def neighbour_vote(points: Array, prototypes: Array, labels: Array, neighbours: int) -> Array:
    """The mean label of each point's nearest prototypes."""
    distance = points @ (-2 * prototypes.T)
    distance += (prototypes**2).sum(axis=1)
    rank = min(neighbours, len(prototypes)) - 1
    near = (distance <= np.partition(distance, rank, axis=1)[:, rank, None]).astype(np.float32)
    return np.asarray(near @ labels.astype(np.float32) / near.sum(axis=1))
