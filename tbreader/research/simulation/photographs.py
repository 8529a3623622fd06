"""A phone's photograph of a film, on a light box or held up in a room."""

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Image, Points
from tbreader.common.geometry import blur, fill, resize
from tbreader.research.simulation import impostors, rendering
from tbreader.research.simulation.noise import log_uniform, smooth_noise
from tbreader.research.simulation.spoiling import grainy

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)


def _film_corners(rng: Generator, side: int) -> Points:
    """Where the film lies in the photograph: square on, or tilted and in perspective."""
    half = np.clip(rng.uniform(0.27, 0.47) * np.exp(rng.normal(0, 0.13, 2)), 0.2, 0.49)
    corners = SQUARE * half
    if rng.random() < 0.8:
        angle = rng.normal(0, 0.05)
        corners = corners + rng.normal(0, rng.uniform(0, 0.025), (4, 2))
        corners = corners @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return np.asarray(side * (corners + 0.5 + (0.5 - half) * rng.uniform(-0.8, 0.8, 2)), np.float32)


def _room(rng: Generator, side: int) -> Image:
    clutter = resize(impostors.photograph(rng) if rng.random() < 0.6 else impostors.clouds(rng), side, side)
    return np.asarray(rng.uniform(0, 0.4) + rng.uniform(0.1, 0.6) * clutter, np.float32)


def _surroundings(rng: Generator, side: int, film: Points) -> Image:
    """A light box that fills the view, a light box in a room, or just the room."""
    choice = rng.random()
    if choice < 0.2:
        return _room(rng, side)
    light = rng.uniform(0.72, 1.08) + rng.uniform(0, 0.07) * smooth_noise(rng, (side, side), side)
    if choice < 0.7:
        return np.asarray(light)
    centre = film.mean(axis=0)
    box = centre + (film - centre) * rng.uniform(1.06, 1.5, 2) + rng.normal(0, 0.02 * side, 2)
    return np.where(fill(box, light.shape), light, rng.uniform(0.1, 1) * _room(rng, side))


def photographed(rng: Generator, film: Image) -> tuple[Image, Points]:
    """The photograph of a square picture, and where the film's four corners lie in it."""
    side = len(film)
    corners = _film_corners(rng, side)
    matrix = cv2.getPerspectiveTransform((SQUARE + 1) * np.float32(side / 2) - np.float32(0.5), corners)
    black, white = rng.uniform(0, 0.2), rng.uniform(0.65, 1)
    greys = (black + (white - black) * blur(film, 0.5)).astype(np.float32)
    placed = cv2.warpPerspective(greys, matrix, (side, side), borderMode=cv2.BORDER_REPLICATE)
    share = blur(fill(corners, film.shape), log_uniform(rng, 0.4, 1.5))
    scene = share * placed + (1 - share) * _surroundings(rng, side, corners)
    for effect in (rendering.glare, rendering.shading):
        if rng.random() < 0.5:
            scene = effect(rng, scene)
    return np.clip(grainy(rng, scene.astype(np.float32), log_uniform(rng, 0.001, 0.02)), 0, 1), corners
