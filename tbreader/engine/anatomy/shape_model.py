"""Point distribution models (Cootes), and the search along an outline's normals."""

from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array, Image, Points
from tbreader.common.geometry import evenly_spaced, normals, sample


def principal_modes(rows: Array, variance_kept: float) -> tuple[Array, Array]:
    """PCA of centred rows: unit modes (k, features) and the standard deviation along each."""
    _, singular, modes = np.linalg.svd(rows, full_matrices=False)
    kept = int(np.searchsorted(np.cumsum(singular**2) / np.sum(singular**2), variance_kept)) + 1
    return modes[:kept], singular[:kept] / np.sqrt(len(rows) - 1)


def _complex(points: Points) -> Array:
    return np.asarray(points[:, 0] + 1j * points[:, 1])


def _points(values: Array) -> Points:
    return np.column_stack([values.real, values.imag])


def _pose(source: Array, target: Array, weights: Array) -> tuple[complex, complex]:
    """The scaled rotation and the shift that best carry complex `source` onto `target`."""
    shares = weights / weights.sum()
    start = shares @ source
    end = shares @ target
    weighted = shares * (source - start).conj()
    turn = (weighted @ (target - end)) / (weighted @ (source - start))
    return turn, end - turn * start


@dataclass(frozen=True)
class ShapeModel:
    mean: Points  # centred, with a root-mean-square radius of 1
    modes: Array  # (k, 2 n), each one standard deviation long

    @classmethod
    def learn(cls, shapes: list[Points], variance_kept: float) -> "ShapeModel":
        samples = [_complex(shape) for shape in shapes]
        mean = np.mean([(s - s.mean()) / s.std() for s in samples], axis=0)
        mean /= mean.std()
        poses = [_pose(mean, s, np.ones(len(s))) for s in samples]
        rows = [
            _points((s - shift) / turn - mean).ravel()
            for s, (turn, shift) in zip(samples, poses, strict=True)
        ]
        modes, deviations = principal_modes(np.array(rows), variance_kept)
        return cls(_points(mean), modes * deviations[:, None])

    def nearest(self, points: Points, weights: Array, noise: float) -> Points:
        """The likeliest shape, given weighted landmarks that err by `noise` of its radius."""
        target, shape = _complex(points), _complex(self.mean)
        weighted = self.modes * np.repeat(weights, 2)
        precision = weighted @ self.modes.T + noise**2 * np.eye(len(self.modes))
        for _ in range(2):
            turn, shift = _pose(shape, target, weights)
            departure = (_points((target - shift) / turn) - self.mean).ravel()
            amounts = np.linalg.solve(precision, weighted @ departure)
            shape = _complex(self.mean + (amounts @ self.modes).reshape(-1, 2))
        return _points(turn * shape + shift)


def landmarks(outline: Points, corners: list[Array], counts: tuple[int, ...]) -> Points:
    """Evenly spaced points on each stretch of a clockwise outline between successive corners."""
    at = [int(np.linalg.norm(outline - corner, axis=1).argmin()) for corner in corners]
    stretches = []
    for start, end, count in zip(at, at[1:] + at[:1], counts, strict=True):
        path = np.roll(outline, -start, axis=0)[: (end - start) % len(outline) + 1]
        stretches.append(evenly_spaced(path, count + 1, closed=False)[:-1])
    return np.vstack(stretches)


def profiles(image: Image, outline: Points, offsets: Array) -> Array:
    """(points, offsets) values along each outward normal of a clockwise outline."""
    return sample(image, outline[:, None] + normals(outline)[:, None] * offsets[:, None])


def nearest_edges(likelihood: Image, outline: Points, reach: int) -> tuple[Array, Array]:
    """How far out along each normal the likelihood falls most, and by how much (0 to 1)."""
    offsets = np.arange(-reach - 2, reach + 3.0)
    values = profiles(likelihood, outline, offsets)
    fall = values[:, :-4] - values[:, 4:]
    best = (fall - 0.002 * np.abs(offsets[2:-2])).argmax(axis=1)
    return offsets[2:-2][best], np.clip(fall[np.arange(len(best)), best], 0, 1)
