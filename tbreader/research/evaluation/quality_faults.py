"""Ways to spoil a film that the picture check never trains on. They share no code with its training.

Each takes greys from 0 to 1 and the box around the lungs, and gives greys of any size.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Image, Mask
from tbreader.common.codes import PictureCode
from tbreader.common.geometry import Box, blur, disc, grid_of
from tbreader.engine.quality.look import EDGES
from tbreader.films.film import Film

# The share of the lungs' height or width that is lost, at each edge.
DEPTHS = {"top": (0.12, 0.3), "base": (0.22, 0.4), "right": (0.12, 0.28), "left": (0.12, 0.28)}
HIDDEN = (*EDGES, PictureCode.LUNG_COVERED, PictureCode.LUNGS_MISSING)


@dataclass(frozen=True)
class Fault:
    spoil: Callable[[Generator, Image, Box], Image]
    causes: tuple[PictureCode, ...]  # any of these names it rightly


def as_film(image: Image) -> Film:
    """The greys as an 8-bit file would hold them."""
    return Film(np.round(np.clip(image, 0, 1) * 255).astype(np.uint8))


def _on_lungs(image: Image, lungs: Box) -> tuple[Image, Image]:
    """Each pixel's x and y, from 0 to 1 across the lungs."""
    y, x = grid_of(image)
    return (x - lungs.left) / lungs.width, (y - lungs.top) / lungs.height


def _hidden(rng: Generator, image: Image, where: Mask, grey: float | Image) -> Image:
    return np.where(where, grey + rng.normal(0, 0.012, image.shape), image)


def _beyond(rng: Generator, image: Image, lungs: Box, edge: str) -> Mask:
    x, y = _on_lungs(image, lungs)
    inwards = {"top": y, "base": 1 - y, "right": x, "left": 1 - x}[edge]
    return np.asarray(inwards < rng.uniform(*DEPTHS[edge]))


def _band(rng: Generator, image: Image, lungs: Box, edge: str) -> Image:
    return _hidden(rng, image, _beyond(rng, image, lungs, edge), rng.random())


def _cropped(rng: Generator, image: Image, lungs: Box, edge: str) -> Image:
    kept = ~_beyond(rng, image, lungs, edge)
    return image[np.ix_(kept.any(axis=1), kept.any(axis=0))]


def _striped_band(rng: Generator, image: Image, lungs: Box) -> Image:
    x, y = _on_lungs(image, lungs)
    stripes = rng.uniform(0.1, 0.9) + 0.08 * np.sin(rng.uniform(20, 60) * (x + y))
    return _hidden(rng, image, _beyond(rng, image, lungs, rng.choice(list(DEPTHS))), stripes)


def _iris(rng: Generator, image: Image, lungs: Box) -> Image:
    x, y = _on_lungs(image, lungs)
    return _hidden(rng, image, np.hypot(x - 0.5, y - rng.uniform(0.68, 0.8)) > 0.58, rng.random())


def _apron(rng: Generator, image: Image, lungs: Box) -> Image:
    x, y = _on_lungs(image, lungs)
    hem = rng.uniform(0.58, 0.72) + 0.03 * np.sin(rng.uniform(4, 12) * x) + 0.2 * (x - 0.5) ** 2
    return _hidden(rng, image, y > hem, 0.94 + 0.03 * np.sin(25 * x))


def _collar(rng: Generator, image: Image, lungs: Box) -> Image:
    x, y = _on_lungs(image, lungs)
    return _hidden(rng, image, y < rng.uniform(0.24, 0.34) - 1.5 * (x - 0.5) ** 2, 0.96)


def _corner(rng: Generator, image: Image, lungs: Box) -> Image:
    x, y = _on_lungs(image, lungs)
    inwards = x if rng.random() < 0.5 else 1 - x
    return _hidden(rng, image, np.asarray(inwards + y < rng.uniform(0.55, 0.7)), rng.random())


def _lung_grey(image: Image, lungs: Box, percentile: float) -> float:
    """A percentile of the box's greys, of which about the darker half are lung."""
    inside = image[max(lungs.top, 0) : lungs.bottom, max(lungs.left, 0) : lungs.right]
    return float(np.percentile(inside, percentile))


def _darkened(rng: Generator, image: Image, lungs: Box) -> Image:
    """A gamma so steep that the middle grey of the lungs is about 4 of 255."""
    return np.asarray(image ** (np.log(rng.uniform(0.005, 0.02)) / np.log(_lung_grey(image, lungs, 30))))


def _saturated(rng: Generator, image: Image, lungs: Box) -> Image:
    """A detector that gives up at the dose behind the lungs."""
    dose, limit = 50**-image, 50 ** -_lung_grey(image, lungs, rng.uniform(25, 45))
    return np.asarray(1 - np.minimum(dose / limit, 1))


def _starved(rng: Generator, image: Image, lungs: Box) -> Image:
    """So few photons that each counts."""
    photons = rng.uniform(15, 50)
    counts = rng.poisson(photons * 10**-image) + 0.5
    return np.asarray(-np.log10(counts / photons))


def _washed_out(rng: Generator, image: Image, lungs: Box) -> Image:
    """Brightened until half of the lungs is white."""
    return image + 1 - _lung_grey(image, lungs, rng.uniform(20, 35))


def _defocused(rng: Generator, image: Image, lungs: Box) -> Image:
    aperture = disc(round(rng.uniform(0.017, 0.035) * lungs.width)).astype(np.float32)
    return cv2.filter2D(image, -1, aperture / aperture.sum())


def _shaken(rng: Generator, image: Image, lungs: Box) -> Image:
    """Moved along a curve of about 15 to 25 mm, with the detector's noise on top."""
    headings = rng.uniform(0, np.pi) + np.linspace(0, rng.uniform(0.5, 2), 24)
    steps = np.column_stack([np.cos(headings), np.sin(headings)]) * rng.uniform(0.055, 0.09) / len(headings)
    path = np.cumsum(steps * lungs.width, axis=0)
    shifts = np.round(path - path.mean(axis=0)).astype(int)
    moved = np.mean([np.roll(image, tuple(shift), (0, 1)) for shift in shifts], axis=0)
    return np.asarray(moved + rng.normal(0, 0.005, image.shape))


def _through_a_lens(rng: Generator, scene: Image) -> Image:
    """Barrel distortion, dark corners, mains flicker and sensor noise."""
    rows, columns = scene.shape
    x, y = np.meshgrid(np.linspace(-1, 1, columns, dtype="f4"), np.linspace(-1, 1, rows, dtype="f4"))
    squared = x**2 + y**2
    bulge = 1 + rng.uniform(0, 0.05) * (squared - 2)
    source_x, source_y = (x * bulge + 1) * (columns - 1) / 2, (y * bulge + 1) * (rows - 1) / 2
    bent = cv2.remap(scene.astype(np.float32), source_x, source_y, cv2.INTER_LINEAR)
    light = (1 - rng.uniform(0, 0.15) * squared) * (1 + 0.02 * np.sin(rng.uniform(8, 25) * y))
    return np.asarray(blur(bent * light, 0.8) + rng.normal(0, 0.012, scene.shape))


def _margins(rng: Generator, image: Image, least: float, most: float) -> list[list[int]]:
    shares = rng.uniform(least, most, (2, 2))
    return list(np.round(shares * np.array(image.shape)[:, None]).astype(int).tolist())


def _on_light_box(rng: Generator, image: Image, lungs: Box) -> Image:
    film = 0.08 + 0.75 * image ** rng.uniform(0.8, 1.3)
    return _through_a_lens(rng, np.pad(film, _margins(rng, image, 0.08, 0.3), constant_values=0.95))


def _on_a_wall(rng: Generator, image: Image, lungs: Box) -> Image:
    """A small light box, in its frame, on a wall."""
    lit = np.pad(0.05 + 0.8 * image, _margins(rng, image, 0.04, 0.12), constant_values=1)
    framed = np.pad(lit, len(lit) // 40, constant_values=0.1)
    wall = np.pad(framed, _margins(rng, lit, 0.03, 0.15), constant_values=rng.uniform(0.2, 0.5))
    return _through_a_lens(rng, wall)


FAULTS = {
    **{f"band of any grey, {edge}": Fault(partial(_band, edge=edge), HIDDEN) for edge in DEPTHS},
    **{f"film's edge, {edge}": Fault(partial(_cropped, edge=edge), HIDDEN) for edge in DEPTHS},
    "striped band": Fault(_striped_band, HIDDEN),
    "round collimator": Fault(_iris, HIDDEN),
    "lead apron": Fault(_apron, HIDDEN),
    "thyroid collar": Fault(_collar, HIDDEN),
    "corner across an apex": Fault(_corner, HIDDEN),
    "steep gamma": Fault(_darkened, (PictureCode.OVEREXPOSED,)),
    "saturated detector": Fault(_saturated, (PictureCode.OVEREXPOSED,)),
    "too few photons": Fault(_starved, (PictureCode.UNDEREXPOSED,)),
    "washed out": Fault(_washed_out, (PictureCode.UNDEREXPOSED,)),
    "out of focus": Fault(_defocused, (PictureCode.BLURRED,)),
    "moved": Fault(_shaken, (PictureCode.BLURRED,)),
    "grey photograph, light box": Fault(_on_light_box, (PictureCode.PHOTOGRAPH,)),
    "grey photograph, wall": Fault(_on_a_wall, (PictureCode.PHOTOGRAPH,)),
}
