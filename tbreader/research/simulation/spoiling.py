"""Faults of the exposure, for training the picture check: covers, burn-out, pallor and blur.

Greys run from 0 to 1, and sizes follow the picture's. The check is measured on other faults,
written apart: see `evaluation.quality_faults`.
"""

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Array, Image, Mask
from tbreader.common.geometry import Box, blur, directions, fill, resize
from tbreader.research.simulation.noise import log_uniform, smooth_noise

# Unit vectors, [x, y], from the middle of the picture to its top, bottom, left and right.
OUTWARDS = np.array([[0, -1], [0, 1], [-1, 0], [1, 0]])


def stretched(image: Image) -> Image:
    """The same picture with greys from 0 to 1."""
    return np.asarray((image - image.min()) / (np.ptp(image) + 1e-6), np.float32)


def grainy(rng: Generator, image: Image, deviation: float) -> Image:
    """With noise in every pixel."""
    return image + np.float32(deviation) * rng.standard_normal(image.shape, np.float32)


def covered(rng: Generator, image: Image, cover: Mask, grey: float) -> Image:
    """Behind lead, or masked by software: even or shaded, with a hard or a soft edge."""
    lead = np.full(image.shape, grey, np.float32)
    if rng.random() < 0.4:
        lead += rng.uniform(0, 0.05) * smooth_noise(rng, image.shape, len(image))
    if rng.random() < 0.6:
        lead = grainy(rng, lead, log_uniform(rng, 0.002, 0.03))
    opacity = blur(cover, log_uniform(rng, 0.002, 0.016) * len(image))
    if rng.random() < 0.3:
        opacity *= rng.uniform(0.82, 1)  # scatter leaves a ghost of the body
    return np.asarray(np.clip(image + opacity * (lead - image), 0, 1))


def cover_grey(rng: Generator) -> float:
    """Lead is white, software masks are black, and both can be windowed to any grey."""
    return float(rng.choice([rng.uniform(0, 0.06), rng.uniform(0.88, 1), rng.random()]))


def band(rng: Generator, shape: tuple[int, ...], point: Array, outwards: Array) -> Mask:
    """All that lies outwards of a slightly slanting line through the point."""
    slant = rng.normal(0, 0.08) if rng.random() < 0.5 else 0
    normal = outwards + slant * outwards[::-1]
    x = (np.arange(shape[1]) - point[0]) * normal[0]
    y = (np.arange(shape[0]) - point[1]) * normal[1]
    return np.asarray(x[None] + y[:, None] > 0)


def shield(rng: Generator, shape: tuple[int, ...], lungs: Box) -> Mask:
    """A plate or a disc over the chest. Half of them reach in from the nearest corner."""
    size = np.array([lungs.width, lungs.height])
    offset = rng.uniform(-0.45, 0.45, 2)
    radii = size * rng.uniform(0.09, 0.25, 2)
    if rng.random() < 0.3:
        corners = directions(24) * radii
    else:
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * radii
        if rng.random() < 0.7:
            corners += size * np.sign(offset) * (np.sign(corners) == np.sign(offset))
    angle = rng.normal(0, 0.4) if rng.random() < 0.5 else 0
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return fill(corners @ turn + [lungs.left, lungs.top] + size * (0.5 + offset), shape)


def burnt_out(rng: Generator, image: Image, lungs: Mask) -> Image:
    """From a third to nearly all of the lungs is black, by clipping or on the film's toe."""
    black = float(np.percentile(image[lungs], rng.uniform(33, 92)))
    toe = log_uniform(rng, 0.002, 0.035)
    return stretched(np.logaddexp(0, (image - black) / toe))


def underexposed(rng: Generator, image: Image, lungs: Mask) -> Image:
    """The body and much of the lungs are white, or the picture drowns in quantum noise."""
    if rng.random() < 0.25:
        return np.clip(grainy(rng, image, rng.uniform(0.08, 0.2)), 0, 1)
    white = float(np.percentile(image[lungs], rng.uniform(35, 78)))
    shoulder = log_uniform(rng, 0.002, 0.05)
    pale = stretched(-np.logaddexp(0, (white - image) / shoulder))
    return np.clip(grainy(rng, pale, log_uniform(rng, 0.002, 0.04)), 0, 1)


def blurred(rng: Generator, image: Image) -> Image:
    """Out of focus, moved or enlarged from a thumbnail, by enough to lose a 5 mm nodule."""
    side, choice = len(image), rng.random()
    if choice < 0.5:
        soft = blur(image, log_uniform(rng, 0.007, 0.022) * side)
    elif choice < 0.85:
        reach = round(log_uniform(rng, 0.018, 0.05) * side)
        heading = directions(16)[rng.integers(16)]
        start, end = np.round(reach + reach * np.array([heading, -heading])).astype(int).tolist()
        path = cv2.line(np.zeros((2 * reach + 1, 2 * reach + 1), np.float32), start, end, 1.0)
        soft = cv2.filter2D(image, -1, path / path.sum())
    else:
        thumbnail = int(rng.integers(36, 64))
        soft = resize(resize(image, thumbnail, thumbnail), image.shape[1], side)
    return np.clip(grainy(rng, soft, log_uniform(rng, 0.001, 0.02)), 0, 1)
