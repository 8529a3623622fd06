"""How other equipment, software and patients change a film without changing its disease.

Each function takes float32 greys from 0 to 1 and returns greys of the same shape.
"""

from collections.abc import Callable

import cv2
import imagecodecs
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Image
from tbreader.common.geometry import blur, resize
from tbreader.research.simulation.noise import log_uniform, smooth_noise

Rendering = Callable[[Generator, Image], Image]
WORDS = ("R", "L", "PA", "AP ERECT", "PORTABLE", "CHEST PA", "110 kV 3.2 mAs", "12/03/2011", "0457")


def _bytes(image: Image) -> Image:
    return cv2.convertScaleAbs(np.clip(image, 0, 1), alpha=255)


def _grey(image: Image) -> Image:
    return image.astype(np.float32) / 255


def _wide_blur(image: Image, sigma: float) -> Image:
    rows, columns = image.shape
    return resize(blur(resize(image, columns // 4, rows // 4), sigma / 4), columns, rows)


def tone_curve(rng: Generator, image: Image) -> Image:
    """A gamma from 0.5 to 2, bent further by a random rising curve."""
    knots = np.concatenate([[0], np.cumsum(np.exp(rng.normal(0, 0.3, 6)))])
    greys = np.linspace(0, 1, 256) ** log_uniform(rng, 0.5, 2)
    table = np.interp(greys, np.linspace(0, 1, 7), knots / knots[-1])
    return cv2.LUT(_bytes(image), table.astype(np.float32))


def clipping(rng: Generator, image: Image) -> Image:
    black, white = rng.uniform(0, 0.15), rng.uniform(0.85, 1)
    return np.clip((image - black) / (white - black), 0, 1)


def edge_enhancement(rng: Generator, image: Image) -> Image:
    fine = rng.uniform(0, 1.5) * (image - blur(image, rng.uniform(0.8, 2.5)))
    coarse = rng.uniform(-0.3, 1.0) * (image - _wide_blur(image, rng.uniform(5, 20)))
    return np.asarray(np.clip(image + fine + coarse, 0, 1))


def local_equalisation(rng: Generator, image: Image) -> Image:
    tiles = int(rng.choice([1, 2, 4, 8]))
    equaliser = cv2.createCLAHE(rng.uniform(1, 3), (tiles, tiles))
    return _grey(equaliser.apply(_bytes(image)))


def noise(rng: Generator, image: Image) -> Image:
    grain = smooth_noise(rng, image.shape, rng.uniform(1, 1.8))
    return np.clip(image + log_uniform(rng, 0.004, 0.03) * grain, 0, 1)


def defocus(rng: Generator, image: Image) -> Image:
    return blur(image, rng.uniform(0.5, 1.3) * image.shape[1] / 400)


def small_copy(rng: Generator, image: Image) -> Image:
    rows, columns = image.shape
    scale = rng.uniform(0.42, 0.8)
    method = int(rng.choice([cv2.INTER_AREA, cv2.INTER_LINEAR]))
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=method)
    return resize(small, columns, rows)


def jpeg(rng: Generator, image: Image) -> Image:
    content = imagecodecs.jpeg8_encode(_bytes(image), level=int(rng.integers(30, 85)))
    return _grey(imagecodecs.jpeg8_decode(content))


def shading(rng: Generator, image: Image) -> Image:
    field = smooth_noise(rng, image.shape, 2 * max(image.shape))
    return np.clip(image * (1 + rng.uniform(0.03, 0.12) * field), 0, 1)


def breast_shadows(rng: Generator, image: Image) -> Image:
    """Soft tissue on both sides that fades upwards and has a sharp lower edge."""
    y, x = np.meshgrid(*(np.linspace(0, 1, n, dtype="f4") for n in image.shape), indexing="ij")
    level, width, height = rng.uniform(0.5, 0.7), rng.uniform(0.18, 0.26), rng.uniform(0.15, 0.24)
    radius = ((np.abs(x - 0.5) - rng.uniform(0.25, 0.33)) / width) ** 2
    radius += ((y - level - rng.uniform(-0.05, 0.05) * (x - 0.5)) / height) ** 2
    tissue = np.sqrt(np.clip(1 - radius, 0, 1)) * np.clip((y - level) / height * 0.7 + 0.6, 0, 1)
    return np.asarray(image + rng.uniform(0.12, 0.35) * blur(tissue, 1.5) * (1 - image))


def burned_in_text(rng: Generator, image: Image) -> Image:
    rows, columns = image.shape
    ink = np.zeros(image.shape, np.uint8)
    for _ in range(rng.integers(1, 5)):
        height = rng.choice([rng.uniform(0.03, 0.2), rng.uniform(0.85, 1)])
        corner = (int(columns * rng.uniform(0, 0.9)), int(rows * height))
        size = rng.uniform(0.3, 0.8) * columns / 400
        cv2.putText(ink, str(rng.choice(WORDS)), corner, 0, size, 255, 1, cv2.LINE_AA)
    return np.asarray(image + _grey(ink) * (float(rng.random() < 0.85) - image))


def glare(rng: Generator, image: Image) -> Image:
    """The veil and the soft reflection in a photograph of a light box."""
    y, x = np.meshgrid(*(np.linspace(0, 1, n, dtype="f4") for n in image.shape), indexing="ij")
    spot = np.exp(-((x - rng.random()) ** 2 + (y - rng.random()) ** 2) / rng.uniform(0.04, 0.25))
    return np.asarray(image + (rng.uniform(0, 0.1) + rng.uniform(0.05, 0.25) * spot) * (1 - image))


# In the order of the imaging chain, each with its chance of being applied in training.
CHAIN: tuple[tuple[Rendering, float], ...] = (
    (breast_shadows, 0.12),
    (shading, 0.3),
    (tone_curve, 0.8),
    (edge_enhancement, 0.45),
    (local_equalisation, 0.25),
    (clipping, 0.2),
    (burned_in_text, 0.12),
    (glare, 0.06),
    (defocus, 0.15),
    (noise, 0.3),
    (small_copy, 0.3),
    (jpeg, 0.15),
)


def random_rendering(rng: Generator, image: Image) -> Image:
    for render, chance in CHAIN:
        if rng.random() < chance:
            image = render(rng, image).astype(np.float32, copy=False)
    return image
