"""Lesions painted into a real film.

Greys run from 0 to 1 and sizes suit a working picture. An opacity moves each pixel some way
towards the grey of soft tissue, as fluid that replaces air does.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Array, Image, Mask, Points
from tbreader.common.geometry import Box, blur, directions, fill
from tbreader.research.simulation.noise import log_uniform, smooth_noise


def opacified(image: Image, density: Image, tissue: float = 0.92) -> Image:
    painted = image + np.clip(density, 0, 1) * np.maximum(tissue - image, 0.04)
    return np.asarray(np.clip(painted, 0, 1), np.float32)


def distance_from(shape: tuple[int, ...], centre: Array, stretch: float = 1.0) -> Image:
    x = (np.arange(shape[1], dtype=np.float32) - float(centre[0])) * stretch
    y = (np.arange(shape[0], dtype=np.float32) - float(centre[1])) / stretch
    return np.asarray(np.sqrt(x[None] ** 2 + y[:, None] ** 2))


def mottle(rng: Generator, shape: tuple[int, ...]) -> Image:
    return np.asarray(sum(smooth_noise(rng, shape, scale) for scale in (3, 7, 16)) / 1.7)


def point_in(rng: Generator, mask: Mask, upper: bool = False) -> Array:
    """A random [x, y] in the mask; with `upper`, more often near its top."""
    inside = np.flatnonzero(mask)
    chosen = inside[int(rng.random() ** (2.2 if upper else 1) * len(inside))]
    return np.array(np.unravel_index(chosen, mask.shape)[::-1], float)


def infiltrate(rng: Generator, image: Image, lung: Mask, centre: Array, radius: float) -> tuple[Image, Mask]:
    """A patchy opacity with ill-defined edges, and where it lies."""
    distance = distance_from(image.shape, centre, log_uniform(rng, 0.75, 1.3)) / radius
    extent = np.clip(2.2 - 1.8 * distance + 0.3 * smooth_noise(rng, image.shape, radius), 0, 1)
    extent *= blur(lung, 2) * (distance < 2)
    texture = np.clip(1 + rng.uniform(0.15, 0.7) * mottle(rng, image.shape), 0, 2)
    return opacified(image, rng.uniform(0.22, 0.65) * extent * texture), extent > 0.35


def nodule(rng: Generator, image: Image, centre: Array) -> tuple[Image, Mask]:
    radius = log_uniform(rng, 4, 16)
    distance = distance_from(image.shape, centre, log_uniform(rng, 0.85, 1.15)) / radius
    distance *= 1 + 0.08 * smooth_noise(rng, image.shape, radius)
    ball = blur(np.sqrt(np.clip(1 - distance**2, 0, 1)), rng.uniform(0.7, 1.6))
    return opacified(image, rng.uniform(0.25, 0.55) * ball), distance < 1 + 3 / radius


def miliary(rng: Generator, image: Image, lungs: Mask) -> tuple[Image, Mask]:
    """Countless nodules of 1 to 3 mm throughout both lungs."""
    seeds = rng.random(image.shape, np.float32) < rng.uniform(0.015, 0.05)
    grains = blur(seeds, rng.uniform(0.9, 1.5))
    density = rng.uniform(0.06, 0.12) * grains / grains.std()
    return opacified(image, density * blur(lungs, 4)), lungs


def white_out(rng: Generator, image: Image, lung: Mask, part: str) -> tuple[Image, Mask]:
    """Fluid or consolidation in the `whole` lung, or its `upper` or `lower` part."""
    rows, columns = np.nonzero(lung)
    y = (np.arange(image.shape[0], dtype=np.float32)[:, None] - rows.min()) / np.ptp(rows)
    x = (np.arange(image.shape[1], dtype=np.float32) - columns.mean()) / np.ptp(rows)
    outwards = x * np.sign(columns.mean() - image.shape[1] / 2)
    level = y - rng.uniform(0.3, 0.7) + rng.uniform(0, 0.6) * outwards + rng.uniform(0, 1) * x**2
    edge = np.clip(0.5 + level / rng.uniform(0.04, 0.3), 0, 1)
    extent = {"whole": np.ones_like(edge), "upper": 1 - edge, "lower": edge}[part]
    near = np.clip(2.2 * blur(lung, 7), 0, 1)
    tissue = float(np.percentile(image[near > 0.1], rng.uniform(85, 97)))
    texture = rng.uniform(0, 0.03) * mottle(rng, image.shape)
    painted = image + rng.uniform(0.75, 0.97) * extent * near * (tissue + texture - image)
    return np.maximum(image, np.clip(painted, 0, 1)).astype(np.float32), (extent > 0.5) & lung


def effusion(rng: Generator, image: Image, lung: Mask, midline: float) -> tuple[Image, Mask]:
    """Fluid that blunts the lung's lower corner and climbs the chest wall, and where it lies."""
    rows, columns = np.nonzero(lung)
    wall = columns.max() if columns.mean() > midline else columns.min()
    x = np.arange(image.shape[1], dtype=np.float32)
    y = np.arange(image.shape[0], dtype=np.float32)[:, None]
    depth = log_uniform(rng, 0.1, 0.4) * np.ptp(rows)
    meniscus = rng.uniform(25, 70) * np.exp(-np.abs(x - wall) / rng.uniform(15, 45))
    below_surface = y - (rows.max() - depth - meniscus)
    extent = np.clip(0.5 + below_surface / rng.uniform(6, 35), 0, 1).astype(np.float32)
    fluid = (extent > 0.5) & lung
    near = np.clip(2.2 * blur(lung, 5), 0, 1)
    tissue = float(np.percentile(image[near * extent > 0.1], rng.uniform(80, 95)))
    painted = image + rng.uniform(0.7, 0.95) * extent * near * (tissue - image)
    return np.maximum(image, painted).astype(np.float32), fluid


@dataclass(frozen=True)
class Cavity:
    """A simulated cavity's known truth, in pixels."""

    lumen: Points  # the inner outline
    outer: Points
    wall: float


def cavity(
    rng: Generator, image: Image, centre: Array, radius: float, wall: float, contrast: float
) -> tuple[Image, Cavity]:
    """An air-filled shell. The shadow follows the path length through it, so it is a ring.

    `radius` is the lumen's; `contrast` is the ring's peak density, from 0 to 1.
    """
    rays = directions(64)
    angles = np.arctan2(rays[:, 1], rays[:, 0]) % (2 * np.pi)

    def wobble(amount: float) -> Array:
        waves = [rng.normal(0, amount / k) * np.cos(k * angles + rng.uniform(0, 7)) for k in (2, 3, 5)]
        return np.asarray(np.clip(1 + sum(waves), 0.4, 1.6))

    inner = radius * wobble(rng.uniform(0.05, 0.25))
    outer = inner + wall * wobble(0.4)
    fading = 1 - rng.uniform(0, 0.35) * (1 + np.cos(angles + rng.uniform(0, 7)))
    truth = Cavity(centre + rays * inner[:, None], centre + rays * outer[:, None], wall)

    box = Box.around(truth.outer).grown(0.25)
    window = np.s_[max(box.top, 0) : box.bottom, max(box.left, 0) : box.right]
    y, x = (np.arange(length)[part] for length, part in zip(image.shape, window, strict=True))
    dx, dy = x - centre[0], y[:, None] - centre[1]
    distance, angle = np.hypot(dx, dy), np.arctan2(dy, dx)
    r_in, r_out, strength = (
        np.interp(angle, angles, values, period=2 * np.pi) for values in (inner, outer, fading)
    )
    air = np.sqrt(np.clip(r_in**2 - distance**2, 0, None))
    shell = np.sqrt(np.clip(r_out**2 - distance**2, 0, None)) - air
    shell *= strength * (1 + 0.15 * mottle(rng, shell.shape))
    shell = blur(shell / np.sqrt((radius + wall) ** 2 - radius**2), rng.uniform(0.6, 1.3))

    # The lumen replaces lung, so in a dense lung it is darker than what was there.
    patch = image[window]
    clear = float(np.percentile(image[max(box.top - 30, 0) : box.bottom + 30], 12))
    emptied = blur(np.sqrt(air / radius), 1) * rng.uniform(0.25, 0.6) * np.maximum(patch - clear, 0)
    painted = image.copy()
    painted[window] = opacified(patch - emptied, contrast * shell)
    return painted, truth


def cavity_site(rng: Generator, lung: Mask, diseased: Mask) -> Array:
    """Well inside the lung, more often high up, and in diseased lung if there is any."""
    deep = blur(lung, 8) > 0.97
    return point_in(rng, next(mask for mask in (deep & diseased, deep, lung) if mask.any()), upper=True)


def random_cavity(rng: Generator, image: Image, lung: Mask, centre: Array) -> tuple[Image, Cavity, Mask]:
    """A cavity of any usual size, often in an infiltrate; and all the lung that was changed."""
    radius = log_uniform(rng, 6.5, 26)
    changed = np.zeros_like(lung)
    if rng.random() < 0.6:
        beside = centre + rng.normal(0, radius / 2, 2)
        image, changed = infiltrate(rng, image, lung, beside, radius + rng.uniform(12, 35))
    image, truth = cavity(rng, image, centre, radius, log_uniform(rng, 2, 8), rng.uniform(0.25, 0.65))
    return image, truth, changed | fill(truth.outer, image.shape)
