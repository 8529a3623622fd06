"""The small and faint lesions of early and healed TB, painted around a point in a lung."""

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Array, Image, Mask
from tbreader.common.geometry import SUBPIXEL_BITS, blur
from tbreader.research.simulation.disease import distance_from, infiltrate, mottle, opacified
from tbreader.research.simulation.noise import log_uniform, smooth_noise


def haze(rng: Generator, image: Image, lung: Mask, centre: Array) -> tuple[Image, Mask]:
    """A small infiltrate at about half the usual density."""
    painted, changed = infiltrate(rng, image, lung, centre, log_uniform(rng, 10, 45))
    return image + np.float32(rng.uniform(0.4, 0.7)) * (painted - image), changed


def cluster(rng: Generator, image: Image, lung: Mask, centre: Array) -> tuple[Image, Mask]:
    """Nodules of 2 to 5 mm, close together."""
    extent = lung & (
        distance_from(image.shape, centre, log_uniform(rng, 0.7, 1.4)) < log_uniform(rng, 12, 45)
    )
    grains = np.zeros_like(image)
    for sigma in (1.0, 1.6, 2.4):
        seeds = extent & (rng.random(image.shape, np.float32) < rng.uniform(0.01, 0.04) / sigma**2)
        grains += 2 * np.pi * sigma**2 * blur(seeds, sigma)
    density = rng.uniform(0.12, 0.28) * np.minimum(grains, 1.8) + rng.uniform(0, 0.1) * blur(extent, 5)
    return opacified(image, density), extent


def scar(rng: Generator, image: Image, lung: Mask, centre: Array) -> tuple[Image, Mask]:
    """A few wavering strands that run the same way."""
    ink, heading = np.zeros(image.shape, np.uint8), rng.uniform(0, np.pi)
    for _ in range(rng.integers(1, 6)):
        angles = heading + rng.normal(0, 0.35) + np.cumsum(rng.normal(0, 0.18, 8))
        path = np.cumsum(np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(3.5, 8), axis=0)
        corners = np.round((path - path.mean(0) + centre + rng.normal(0, 7, 2)) * 2**SUBPIXEL_BITS)
        grey, width = int(rng.integers(140, 256)), int(rng.integers(1, 3))
        cv2.polylines(ink, [corners.astype(np.int32)], False, grey, width, cv2.LINE_AA, SUBPIXEL_BITS)
    strands = lung * ink / np.float32(255)
    halo, texture = blur(strands, 5), np.clip(1 + 0.35 * mottle(rng, image.shape), 0, 2)
    density = rng.uniform(0.22, 0.45) * (blur(strands, rng.uniform(0.7, 1.3)) * texture + halo)
    return opacified(image, density), halo > 0.035


def granuloma(rng: Generator, image: Image, lung: Mask, centre: Array) -> tuple[Image, Mask]:
    """One dense nodule of 4 to 9 mm."""
    radius = rng.uniform(2.5, 6)
    distance = distance_from(image.shape, centre, log_uniform(rng, 0.8, 1.25)) / radius
    distance *= 1 + 0.15 * smooth_noise(rng, image.shape, radius)
    ball = blur(np.sqrt(np.clip(1 - distance**2, 0, 1)), rng.uniform(0.6, 1.2))
    return opacified(image, rng.uniform(0.3, 0.7) * ball), distance < 1 + 5 / radius
