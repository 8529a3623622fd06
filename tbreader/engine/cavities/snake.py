"""The directional GVF snake with Dirichlet boundary conditions (Ray and Acton; Shen III.A).

All of a film's snakes move together, each on its own small patch scaled to its reach.
"""

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image
from tbreader.common.geometry import directions, sample
from tbreader.engine.cavities.candidates import Seed

HALF = 20  # a patch is 2 HALF + 1 cells across
POINTS = 32
DIFFUSION = 0.2
FIELD_ITERATIONS = 20
SNAKE_ITERATIONS = 40
TENSION = 0.15
STEP = 0.6  # cells

_SIDE = 2 * HALF + 1
_CELLS = np.stack(np.meshgrid(*[np.arange(-HALF, HALF + 1, dtype=np.float32)] * 2), axis=-1)
_DISTANCE = np.linalg.norm(_CELLS, axis=-1)
_OUTWARD = _CELLS / np.maximum(_DISTANCE, 1e-6)[..., None]
_SMOOTHING = np.array([[0, 1, 0], [1, 1 / DIFFUSION - 4, 1], [0, 1, 0]], np.float32) * DIFFUSION


def _edge_maps(gradient: tuple[Image, Image], centres: Array, cell: Array) -> Array:
    """Only edges that brighten away from the centre count, as a cavity's inner wall does."""
    where = (centres[:, None, None] + _CELLS * cell[:, None, None, None]).reshape(-1, _SIDE, 2)
    gx, gy = (sample(part, where).reshape(-1, _SIDE, _SIDE) for part in gradient)
    edges = np.maximum(gx * _OUTWARD[..., 0] + gy * _OUTWARD[..., 1], 0) * (_DISTANCE < HALF - 1)
    return np.asarray(edges / (edges.max(axis=(1, 2), keepdims=True) + 1e-6))


def _flow(edges: Array, radii: Array) -> Image:
    """Gradient vector flow, held outward inside the circle and inward at the patch's rim.

    The patches are stacked into one tall image; the fixed rims keep them apart.
    """
    pull = np.stack([np.gradient(edges, axis=axis) for axis in (2, 1)], axis=-1)
    inside, rim = radii[:, None, None] >= _DISTANCE, _DISTANCE >= HALF - 0.5
    weight = np.minimum(8 * (pull[..., 0] ** 2 + pull[..., 1] ** 2), 1)
    weight = np.where(inside | rim, 1, weight)[..., None]
    pull = np.where(inside[..., None], 0.1 * _OUTWARD, np.where(rim[..., None], -0.02 * _OUTWARD, pull))
    field, source, kept = (
        np.ascontiguousarray(np.broadcast_to(part, pull.shape), np.float32).reshape(-1, _SIDE, 2)
        for part in (pull, weight * pull, 1 - weight)
    )
    for _ in range(FIELD_ITERATIONS):
        field = cv2.filter2D(field, -1, _SMOOTHING) * kept + source
    return field


def _internal_step(rigidity: float) -> Array:
    identity = np.eye(POINTS)
    bend = 2 * identity - np.roll(identity, 1, 0) - np.roll(identity, -1, 0)
    return np.linalg.inv(identity + TENSION * bend + rigidity * bend @ bend)


def converge(gradient: tuple[Image, Image], seeds: list[Seed], rigidity: float) -> Array:
    """(n, POINTS, 2) clockwise contours from n circles, in the gradient images' pixels."""
    if not seeds:
        return np.empty((0, POINTS, 2))
    centres = np.array([seed.centre for seed in seeds])
    radii = np.array([seed.radius for seed in seeds])
    cell = np.array([seed.reach for seed in seeds]) / HALF
    field = _flow(_edge_maps(gradient, centres, cell), radii / cell)
    origins = np.column_stack([np.full(len(cell), HALF), HALF + _SIDE * np.arange(len(cell))])[:, None]
    rays, internal = directions(POINTS), _internal_step(rigidity)
    # Points slide along their own rays, which keeps them evenly spread and the contour simple.
    lengths = np.repeat((radii / cell)[:, None], POINTS, axis=1)
    for _ in range(SNAKE_ITERATIONS):
        force = (sample(field, origins + lengths[..., None] * rays) * rays).sum(axis=-1)
        lengths = np.clip((lengths + STEP * force / (np.abs(force) + 0.01)) @ internal, 1, HALF - 1)
    return np.asarray(centres[:, None] + (lengths * cell[:, None])[..., None] * rays)
