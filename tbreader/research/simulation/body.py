"""Shadows of the body that lie over healthy lung: shoulder blades, chest muscles and hair."""

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Image
from tbreader.common.geometry import Box, blur, resize
from tbreader.research.simulation.disease import opacified

COARSENESS = 2  # the shadows are soft, so they are drawn at half size


def _shoulder_blade(rng: Generator, inwards: Image, down: Image) -> Image:
    """Both coordinates are shares of the lungs' box, `inwards` from this side's chest wall."""
    top = rng.uniform(0.03, 0.14)
    below_top = down - top
    edge = rng.uniform(0.1, 0.26) - rng.uniform(-0.05, 0.3) * below_top - rng.uniform(0, 0.3) * below_top**2
    depth = edge - inwards
    extent = (
        (depth > 0) * np.clip(below_top * 40, 0, 1) * np.clip((rng.uniform(0.4, 0.52) - below_top) * 25, 0, 1)
    )
    rim = rng.uniform(0, 0.1) * np.exp(-np.abs(depth) * 90)
    return extent * (0.1 + rim)


def _chest_muscle(rng: Generator, inwards: Image, down: Image) -> Image:
    depth = rng.uniform(0.28, 0.5) + 0.7 * inwards - down
    fading = np.exp(-np.abs(depth) * 5) * np.clip((0.43 - inwards) * 3, 0, 1)
    return blur(0.16 * (depth > 0) * fading, 1)


def _plait(rng: Generator, inwards: Image, down: Image) -> Image:
    across = inwards - rng.uniform(0.25, 0.38) - rng.normal(0, 0.15) * down
    strands = 1 + 0.5 * np.sin(across * rng.uniform(150, 300) + 3 * np.sin(down * 40))
    extent = np.exp(-((across / rng.uniform(0.02, 0.05)) ** 2)) * np.clip(
        (rng.uniform(0.05, 0.25) - down) * 15, 0, 1
    )
    return 0.15 * extent * strands


SHADOWS = (_shoulder_blade, _chest_muscle, _plait)
SHADOW_SHARES = (0.6, 0.25, 0.15)


def with_body_shadow(rng: Generator, image: Image, lungs: Box) -> Image:
    """The film with one kind of shadow on both sides."""
    rows, columns = image.shape
    x = (np.arange(0, columns, COARSENESS, dtype=np.float32)[None] - lungs.left) / lungs.width
    y = (np.arange(0, rows, COARSENESS, dtype=np.float32)[:, None] - lungs.top) / lungs.height
    shadow = SHADOWS[rng.choice(len(SHADOWS), p=SHADOW_SHARES)]
    density = rng.uniform(0.5, 1.4) * cv2.add(shadow(rng, x, y), shadow(rng, 1 - x, y))
    return opacified(image, resize(blur(density, 0.6), columns, rows))
