"""Pictures that are not frontal chest films, made from nothing or from parts of one."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from skimage import data

from tbreader.common.arrays import Image
from tbreader.common.geometry import blur, resize
from tbreader.research.simulation.noise import log_uniform, smooth_noise
from tbreader.research.simulation.spoiling import stretched

SIDE = 192
# Those that scikit-image carries, so that nothing is downloaded.
PHOTOGRAPHS = (
    "astronaut brick camera cell chelsea clock coffee coins grass gravel hubble_deep_field "
    "immunohistochemistry moon page retina rocket shepp_logan_phantom text"
)


@cache
def _photograph(name: str) -> Image:
    image = getattr(data, name)().astype(np.float32)
    return stretched(resize(image.mean(axis=2) if image.ndim == 3 else image, 384, 384))


def photograph(rng: Generator) -> Image:
    side = rng.integers(160, 385)
    left, top = rng.integers(0, 385 - side, 2)
    return _photograph(rng.choice(PHOTOGRAPHS.split()))[top : top + side, left : left + side]


def clouds(rng: Generator) -> Image:
    scales = [log_uniform(rng, 1, 150) for _ in range(rng.integers(1, 4))]
    field = np.sum([scale * smooth_noise(rng, (SIDE, SIDE), scale) for scale in scales], axis=0)
    return stretched(field + field[:, ::-1] * (rng.random() < 0.4))


def bones(rng: Generator) -> Image:
    """Bright rods and dark hollows in soft tissue, like a limb, a skull or a slice."""
    image = np.zeros((SIDE, SIDE), np.float32)
    for layer in range(rng.integers(3, 14)):
        shape = np.zeros_like(image)
        centre = rng.normal(SIDE / 2, 35 if layer else 10, 2)
        axes = (rng.uniform(4, 30), rng.uniform(8, 90)) if layer else rng.uniform(35, 130, 2)
        box = (tuple(centre), (2 * axes[0], 2 * axes[1]), rng.normal(0, 35))
        cv2.ellipse(shape, box, 1.0, int(rng.choice([-1, -1, 3])) if layer else -1)
        image += blur(shape, rng.uniform(0.6, 4)) * (rng.uniform(-0.4, 0.5) if layer else 0.5)
    image += 0.03 * smooth_noise(rng, image.shape, 6) * (image > 0.1)
    return stretched(np.maximum(image + image[:, ::-1] * (rng.random() < 0.4), 0))


def jigsaw(rng: Generator, film: Image) -> Image:
    """A chest's textures without its layout."""
    count = int(rng.choice([3, 4, 6]))
    tiles = resize(film, SIDE, SIDE).reshape(count, SIDE // count, count, -1).swapaxes(1, 2)
    shuffled = rng.permutation(tiles.reshape(count**2, *tiles.shape[2:]))
    return np.asarray(shuffled.reshape(tiles.shape).swapaxes(1, 2).reshape(SIDE, SIDE))


def body_part(rng: Generator, film: Image) -> Image:
    """The abdomen, neck or a shoulder, cut from a chest film."""
    rows, columns = film.shape
    if rng.random() < 0.5:
        return film[int(rows * rng.uniform(0.7, 0.8)) :]
    left = int(columns * rng.choice([0, 0.32, 0.65]))
    return film[: int(rows * rng.uniform(0.2, 0.35)), left : left + int(columns * 0.35)]


def warped(rng: Generator, image: Image, amount: float) -> Image:
    """Bent smoothly by about `amount` of its size, as one patient differs from the next."""
    image = resize(image, SIDE, SIDE)
    y, x = np.indices(image.shape, np.float32)
    dx, dy = (amount * SIDE * smooth_noise(rng, image.shape, SIDE / 1.5) for _ in range(2))
    return cv2.remap(image, x + dx, y + dy, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def any_impostor(rng: Generator, film: Image) -> Image:
    choice = rng.random()
    if choice < 0.3:
        return jigsaw(rng, film) if choice < 0.1 else body_part(rng, film)
    return photograph(rng) if choice < 0.6 else bones(rng) if choice < 0.85 else clouds(rng)
