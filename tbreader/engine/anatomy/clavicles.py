"""Clavicles (Hogeweg II.A.3): likelihood map, shape model, then dynamic programming."""

import numpy as np

from tbreader.common.arrays import SIDES, Array, Image, Points, Side
from tbreader.common.geometry import area, evenly_spaced, normals, outlines, smoothed
from tbreader.engine.anatomy.maps import AnatomyMaps
from tbreader.engine.anatomy.shape_model import ShapeModel, landmarks, nearest_edges, profiles

STRETCHES = (9, 1, 9, 1)  # upper border, outer end, lower border, sternal end
SMALLEST = 40  # pixels of the map
LANDMARK_NOISE = 0.04
BORDER_POINTS = 80
BORDER_OFFSETS = np.arange(-4, 4.1, 0.5)
EDGE_WEIGHT = 0.15  # of the film's own edge, against the map's
BEND_COST = 0.06


def cheapest_path(cost: Array, bend_cost: float) -> Array:
    """One column for each row, minimising the cost plus `bend_cost` for each squared step."""
    columns = np.arange(cost.shape[1])
    bends = bend_cost * (columns[:, None] - columns) ** 2
    total, came_from = cost[0], []
    for row in cost[1:]:
        options = total + bends
        came_from.append(options.argmin(axis=1))
        total = row + options.min(axis=1)
    path = [int(total.argmin())]
    for previous in reversed(came_from):
        path.append(int(previous[path[-1]]))
    return np.array(path[::-1])


def _first_landmarks(outline: Points) -> Points:
    centred = outline - outline.mean(0)
    along = np.linalg.svd(centred, full_matrices=False)[2][0]
    along *= np.sign(along[0]) or 1
    x, y = centred @ along, centred @ [-along[1], along[0]]
    corners = [outline[np.argmax(a * x + b * y)] for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return landmarks(outline[::-1], corners, STRETCHES)


def _refined(shape: Points, likelihood: Image, grey: Image) -> Points:
    border = evenly_spaced(shape, BORDER_POINTS)
    enclosed = np.cumsum(profiles(likelihood, border, BORDER_OFFSETS) - 0.5, axis=1)
    edge = -np.gradient(profiles(grey, border, BORDER_OFFSETS), axis=1)
    path = cheapest_path(-enclosed - EDGE_WEIGHT * edge / (edge.std() + 1e-6), BEND_COST)
    offsets = smoothed(BORDER_OFFSETS[path], 1.0)
    return np.asarray(border + normals(border) * offsets[:, None])


def _left_clavicle(likelihood: Image, grey: Image, midline: int, model: ShapeModel) -> Points:
    parts = outlines((likelihood > 0.5) & (np.arange(likelihood.shape[1]) > midline))
    if not parts or area(parts[0]) < SMALLEST:
        return np.empty((0, 2))
    shape = model.nearest(_first_landmarks(parts[0]), np.ones(len(model.mean)), LANDMARK_NOISE)
    for _ in range(2):
        offset, strength = nearest_edges(likelihood, shape, 4)
        target = shape + normals(shape) * offset[:, None]
        shape = model.nearest(target, strength + 0.05, LANDMARK_NOISE)
    return _refined(shape, likelihood, grey)


def find_clavicles(maps: AnatomyMaps, midline: int, model: ShapeModel) -> dict[Side, Points]:
    """Outlines in the file's pixels; empty for a clavicle that is not seen.

    The model is of a left clavicle, so the right one is found in the mirror image.
    """
    last = maps.grid.width - 1
    mirrored = maps.clavicles[:, ::-1].copy(), maps.grid.pixels[:, ::-1].copy()
    right = _left_clavicle(*mirrored, last - midline, model) * [-1, 1] + [last, 0]
    left = _left_clavicle(maps.clavicles, maps.grid.pixels, midline, model)
    return {side: maps.grid.to_file(points) for side, points in zip(SIDES, (right, left), strict=True)}
