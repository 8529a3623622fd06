"""Things that people wear or carry, which cast shadows that are no disease.

Their edges are sharp, which a lesion's are not. Sizes suit a working picture.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Array, Image, Mask, Points
from tbreader.common.geometry import SUBPIXEL_BITS, Box, blur, directions

FULL_INK = 255
VISIBLE = 0.1  # the least density that counts as an object
PAIRED_SHARE = 0.5  # straps and pockets put things on both sides


class _Sketch:
    """Anti-aliased ink on a blank film."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.ink = np.zeros(shape, np.uint8)

    def line(self, points: Points, width: int, closed: bool = False) -> None:
        cv2.polylines(self.ink, [_fixed(points)], closed, FULL_INK, width, cv2.LINE_AA, SUBPIXEL_BITS)

    def patch(self, points: Points, ink: int = FULL_INK) -> None:
        cv2.fillPoly(self.ink, [_fixed(points)], ink, cv2.LINE_AA, SUBPIXEL_BITS)


def _fixed(points: Points) -> Array:
    return np.round(points * 2**SUBPIXEL_BITS).astype(np.int32)


def _placed(rng: Generator, shape: Points, centre: Array) -> Points:
    angle = rng.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return shape @ turn + centre


def _round_shape(rng: Generator, radius: float) -> Points:
    """A circle, half the time seen at a slant."""
    slant = rng.uniform(0.4, 1) if rng.random() < 0.5 else 1
    return directions(24) * [radius, radius * slant]


# Each draws one small thing, and returns its density from 0 to 1.


def _ring(rng: Generator, sketch: _Sketch, centre: Array, radius: float) -> float:
    sketch.line(_placed(rng, _round_shape(rng, radius), centre), int(rng.integers(1, 3)), closed=True)
    return rng.uniform(0.3, 0.9)


def _button(rng: Generator, sketch: _Sketch, centre: Array, radius: float) -> float:
    rim = _placed(rng, _round_shape(rng, radius + 2), centre)
    sketch.patch(rim, ink=170)
    sketch.line(rim, 1, closed=True)
    for hole in _placed(rng, directions(rng.choice([2, 4])) * radius * 0.4, centre):
        sketch.patch(hole + directions(8) * 1.1, ink=0)
    return rng.uniform(0.15, 0.6)


def _buckle(rng: Generator, sketch: _Sketch, centre: Array, radius: float) -> float:
    frame = np.array([[-2, 0], [-2, -1], [2, -1], [2, 1], [-2, 1], [-2, 0], [2, 0]]) * radius / 2
    sketch.line(_placed(rng, frame, centre), int(rng.integers(1, 3)))
    return rng.uniform(0.5, 1)


def _safety_pin(rng: Generator, sketch: _Sketch, centre: Array, radius: float) -> float:
    wire = _placed(rng, directions(24) * [2.2 * radius, 2.5], centre)
    sketch.line(wire, 1, closed=True)
    sketch.patch(wire[0] + directions(12) * 3.5)
    return rng.uniform(0.5, 1)


def _coin(rng: Generator, sketch: _Sketch, centre: Array, radius: float) -> float:
    sketch.patch(_placed(rng, _round_shape(rng, radius), centre))
    return rng.uniform(0.85, 1)


def _beads(rng: Generator, sketch: _Sketch, centre: Array, radius: float) -> float:
    for bead in rng.normal(centre, 3 * radius, (rng.integers(2, 14), 2)):
        sketch.patch(bead + directions(8) * rng.uniform(1, 2.4))
    return rng.uniform(0.8, 1)


SMALL_THINGS: tuple[Callable[[Generator, _Sketch, Array, float], float], ...] = (
    _ring,
    _button,
    _buckle,
    _safety_pin,
    _coin,
    _beads,
)


def _point_on_chest(rng: Generator, lungs: Box) -> Array:
    return rng.uniform([lungs.left, lungs.top], [lungs.right, lungs.bottom - 0.1 * lungs.height])


def _small_thing(rng: Generator, sketch: _Sketch, lungs: Box) -> float:
    draw = SMALL_THINGS[rng.integers(len(SMALL_THINGS))]
    centre = _point_on_chest(rng, lungs)
    radius = rng.uniform(4, 12)
    if rng.random() < PAIRED_SHARE:
        opposite = np.array([lungs.left + lungs.right - centre[0], centre[1]])
        draw(rng, sketch, rng.normal(opposite, 14), radius)
    return draw(rng, sketch, centre, radius)


def _necklace(rng: Generator, sketch: _Sketch, lungs: Box) -> float:
    across = np.linspace(-1, 1, rng.integers(50, 130))
    hang = 1 - np.abs(across) ** rng.uniform(1.3, 2.5)
    x = 0.5 + rng.uniform(0.14, 0.27) * across + rng.normal(0, 0.05) * hang
    y = rng.uniform(0.2, 0.6) * hang - 0.12
    links = np.column_stack([x, y]) * [lungs.width, lungs.height] + [lungs.left, lungs.top]
    for link in links:
        sketch.patch(link + directions(6) * 1.4)
    sketch.patch(links[len(links) // 2] + [0, 8] + directions(16) * [6, 10])
    return rng.uniform(0.5, 1)


def _lead(rng: Generator, sketch: _Sketch, lungs: Box) -> float:
    start = _point_on_chest(rng, lungs)
    headings = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.normal(rng.normal(0, 0.035), 0.07, 50))
    steps = 7 * np.column_stack([np.cos(headings), np.sin(headings)])
    sketch.line(start + np.cumsum(steps, axis=0), int(rng.integers(1, 4)))
    sketch.patch(start + directions(12) * 5)
    return rng.uniform(0.2, 0.7)


def with_worn_things(rng: Generator, image: Image, lungs: Box) -> tuple[Image, Mask]:
    """The film with one to three kinds of thing on the chest, and where they lie."""
    density = np.zeros_like(image)
    kinds = (_small_thing, _necklace, _lead)
    for kind in rng.choice(len(kinds), rng.integers(1, 4), p=[0.74, 0.13, 0.13]):
        sketch = _Sketch(image.shape)
        strength = kinds[kind](rng, sketch, lungs)
        shadow = blur(sketch.ink, rng.uniform(0.4, 0.8)) * np.float32(strength / FULL_INK)
        density = np.maximum(density, shadow)
    return image + density * (1 - image), density > VISIBLE
