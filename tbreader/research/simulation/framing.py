"""Other framing of a film: zoom, shift, tilt, perspective and margins."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Array, Image
from tbreader.common.geometry import Box, resize
from tbreader.research.simulation.noise import log_uniform


@dataclass(frozen=True)
class Framing:
    matrix: Array  # a homography from the film onto the unit square

    def view(self, image: Image, size: int, margin: float = 0.0, oversample: float = 1.5) -> Image:
        """A square view, `margin` grey where it leaves the film."""
        side = round(size * oversample)
        matrix = np.array([[side, 0, -0.5], [0, side, -0.5], [0, 0, 1]]) @ self.matrix
        source = image.astype(np.float32, copy=False)
        return resize(cv2.warpPerspective(source, matrix, (side, side), borderValue=margin), size, size)

    def of_blocks(self, side: int) -> "Framing":
        """The same view of a coarser grid, each of whose cells is `side` pixels of the film across."""
        offset = (side - 1) / 2
        return Framing(self.matrix @ np.array([[side, 0, offset], [0, side, offset], [0, 0, 1]]))


def random_framing(
    rng: Generator, box: Box, zoom: tuple[float, float], shift: float, mirror: bool, tilt: float = 9
) -> Framing:
    """A field of view `zoom` times the box, moved by up to `shift` of it, `tilt` in degrees."""
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    size = np.array([box.width, box.height])
    corners = (square - 0.5) * size * log_uniform(rng, *zoom) * np.exp(rng.normal(0, 0.03, 2))
    corners += rng.normal(0, 0.012, (4, 2)) * size
    angle = np.radians(rng.triangular(-tilt, 0, tilt))
    corners = corners @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    corners += [box.left - 0.5, box.top - 0.5] + size * (0.5 + rng.uniform(-shift, shift, 2))
    if mirror:
        corners = corners[[1, 0, 3, 2]]
    return Framing(cv2.getPerspectiveTransform(corners.astype(np.float32), square))


def random_margin(rng: Generator) -> float:
    """Mostly black; else white, as a light box is, or any grey."""
    return float(rng.choice([0, 1, rng.random()], p=[0.65, 0.2, 0.15]))
