"""lung-HAP (Hogeweg II.A.2): a shape model of both lungs, fitted to the likelihood maps."""

import cv2
import numpy as np

from tbreader.common.arrays import SIDES, Image, Mask, Points, Side
from tbreader.common.geometry import blur, disc, evenly_spaced, fill, normals, outlines
from tbreader.engine.anatomy.maps import AnatomyMaps, largest_lung
from tbreader.engine.anatomy.shape_model import ShapeModel, landmarks, nearest_edges

STRETCHES = (18, 8, 18)  # landmarks from the apex clockwise, between the three corners
PER_LUNG = sum(STRETCHES)
REACH = 14  # pixels of the maps
ITERATIONS = 4
LANDMARK_NOISE = 0.04
INWARD_DOUBT = 5.0  # an edge this far inside the model counts half: it may be a lesion's
SMALLEST_LOBE = 6  # the radius of the thinnest part that the model may add to a lung
LONGEST_SPUR = 8  # how far the map may reach beyond the model
OUTLINE_POINTS = 160


def lung_landmarks(outline: Points, side: Side) -> Points:
    """Corresponding points on a dense outline from `geometry.outlines`, clockwise from the apex."""
    clockwise = outline[::-1]
    x, y = ((clockwise - clockwise.min(0)) / np.maximum(np.ptp(clockwise, axis=0), 1)).T
    outwards = x if side == "left" else -x
    apex = clockwise[np.argmin(y + 0.15 * outwards)]
    lateral, medial = clockwise[np.argmax(y + 0.5 * outwards)], clockwise[np.argmax(y - 0.6 * outwards)]
    corners = [apex, lateral, medial] if side == "left" else [apex, medial, lateral]
    return landmarks(clockwise, corners, STRETCHES)


def _first_shape(seen: dict[Side, Points | None], maps: AnatomyMaps, model: ShapeModel) -> Points:
    """The mean shape in the middle of the picture, pulled to whichever lungs were seen."""
    size = np.array([maps.grid.width, maps.grid.height])
    points = ((model.mean - model.mean.min(0)) / np.ptp(model.mean, axis=0) * 0.8 + 0.1) * size
    weights = np.full(len(points), 0.01)
    for part, side in zip((np.s_[:PER_LUNG], np.s_[PER_LUNG:]), SIDES, strict=True):
        if (outline := seen[side]) is not None:
            points[part], weights[part] = lung_landmarks(outline, side), 1
    return model.nearest(points, weights, 8 * LANDMARK_NOISE)


def _step(shape: Points, maps: AnatomyMaps, model: ShapeModel) -> Points:
    targets, weights = [], []
    for outline, side in zip(np.split(shape, 2), SIDES, strict=True):
        offset, strength = nearest_edges(maps.lungs[side], outline, REACH)
        targets.append(outline + normals(outline) * offset[:, None])
        weights.append(strength**2 / (1 + (np.minimum(offset, 0) / INWARD_DOUBT) ** 2) + 1e-3)
    return model.nearest(np.vstack(targets), np.concatenate(weights), LANDMARK_NOISE)


def _joined(seen: Mask, modelled: Mask) -> Image:
    """The map's own border where the two agree; the model's where a whole part is missing."""
    seen = cv2.morphologyEx(seen.view(np.uint8), cv2.MORPH_OPEN, disc(1)).view(bool)
    seen = seen & cv2.dilate(modelled.view(np.uint8), disc(LONGEST_SPUR)).view(bool)
    missing = cv2.morphologyEx((modelled & ~seen).view(np.uint8), cv2.MORPH_OPEN, disc(SMALLEST_LOBE))
    if not missing.any():
        return seen
    return seen | (modelled & cv2.dilate(missing, disc(2 * SMALLEST_LOBE)).view(bool))


def find_lungs(maps: AnatomyMaps, model: ShapeModel) -> tuple[dict[Side, Points], list[Side]]:
    """Each lung's outline in the file's pixels, and the sides where no lung could be seen."""
    seen = {side: largest_lung(maps.lungs[side]) for side in SIDES}
    shape = _first_shape(seen, maps, model)
    for _ in range(ITERATIONS):
        shape = _step(shape, maps, model)
    size, lungs = maps.clavicles.shape, {}
    for modelled, side in zip(np.split(shape, 2), SIDES, strict=True):
        outline = modelled
        if (border := seen[side]) is not None:
            # Traced at twice the resolution, since tracing loses half a pixel all round.
            smooth = maps.grid.showing(blur(_joined(fill(border, size), fill(modelled, size)), 1.0))
            fine = smooth.resized(2 * smooth.width, 2 * smooth.height)
            if parts := outlines(fine.pixels > 0.5):
                outline = maps.grid.from_file(fine.to_file(parts[0][::-1]))
        lungs[side] = maps.grid.to_file(evenly_spaced(outline, OUTLINE_POINTS))
    return lungs, [side for side in SIDES if seen[side] is None]
