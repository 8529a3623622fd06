"""A resampled view of a film that remembers where its pixels lie in the file."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image, Points
from tbreader.common.geometry import Box, resize
from tbreader.films.film import Film
from tbreader.films.labels import painted_out
from tbreader.films.levels import GREY_PERCENTILES, centre, sparse

WORKING_SIDE = 512  # the short side of the films that the models were trained on
SEARCH_SIDE = 900  # borders are sought at this size or up to twice it
MAX_ASPECT = 4  # a longer strip is scaled by its long side, to bound the work
FLAT_BORDER = 0.03  # a border row varies by less than this share of the picture's range
AVERAGING_BLUR = 0.14  # the variance, in working pixels squared, that shrinking a large film adds
BORDER_LAYERS = 3  # such as a white margin around a black one
POINT_DECIMALS = 6


def _scaling(x: float, y: float, left: float = 0, top: float = 0) -> Array:
    """Maps pixel centres of a grid x and y times coarser, starting at (left, top), back."""
    return np.array([[x, 0, left + (x - 1) / 2], [0, y, top + (y - 1) / 2], [0, 0, 1]])


def mapped(matrix: Array, points: Points) -> Points:
    """Points under a 3 x 3 transform."""
    return np.asarray(points @ matrix[:2, :2].T + matrix[:2, 2])


@dataclass(frozen=True)
class Picture:
    """Pixels on some grid over the film: the film itself, a crop, a mask or a likelihood map."""

    pixels: Image
    transform: Array  # 3 x 3, from [x, y, 1] here to the file's pixels

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    @property
    def file_box(self) -> Box:
        """The part of the file that this covers."""
        return Box.around(self.to_file(np.array([[-0.4, -0.4], [self.width - 0.6, self.height - 0.6]])))

    def to_file(self, points: Points) -> Points:
        """Points here, in the file's pixels."""
        return mapped(self.transform, points)

    def from_file(self, points: Points) -> Points:
        """Points of the file, in the pixels here.

        The arithmetic's last digits are dropped. They would decide which way a point on a pixel's edge
        is rounded, and so give a turned or padded copy of a film another crop and another score.
        """
        return mapped(self._inverse, points).round(POINT_DECIMALS)

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.transform)

    def showing(self, pixels: Image) -> "Picture":
        """Other pixels, at any resolution, over the same part of the film."""
        scaling = _scaling(self.width / pixels.shape[1], self.height / pixels.shape[0])
        return Picture(pixels, self.transform @ scaling)

    def resized(self, width: int, height: int | None = None) -> "Picture":
        """At another size; of the same proportions if no height is given."""
        height = height or max(1, round(self.height * width / self.width))
        return self.showing(resize(self.pixels, width, height))

    def cropped(self, box: Box) -> "Picture":
        """The part in the box, black where the box leaves the picture."""
        shift = _scaling(1, 1, box.left, box.top)
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        pixels = cv2.warpAffine(self.pixels, shift[:2], (box.width, box.height), flags=flags)
        return Picture(pixels, self.transform @ shift)

    def turned(self, quarters: int) -> "Picture":
        """Rotated anticlockwise by this many right angles."""
        picture = self
        for _ in range(quarters % 4):
            turn = np.array([[0, -1, picture.width - 1], [1, 0, 0], [0, 0, 1]])
            picture = Picture(np.rot90(picture.pixels).copy(), picture.transform @ turn)
        return picture

    def mirrored(self) -> "Picture":
        """With left and right exchanged."""
        mirror = np.array([[-1, 0, self.width - 1], [0, 1, 0], [0, 0, 1]])
        return Picture(np.fliplr(self.pixels).copy(), self.transform @ mirror)

    def inverted(self) -> "Picture":
        """The negative of greys that run from 0 to 1."""
        return replace(self, pixels=1 - self.pixels)

    def onto(self, grid: "Picture", outside: float = 0.0) -> Image:
        """These values at the other picture's pixels, bilinear, without anti-aliasing."""
        matrix = (self._inverse @ grid.transform)[:2]
        return cv2.warpAffine(
            self.pixels.astype(np.float32, copy=False),
            matrix,
            (grid.width, grid.height),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderValue=outside,
        )


def block_means(pixels: Image, side: int) -> tuple[Image, int]:
    """Means over whole blocks, with a short side no less than `side`, and a block's side.

    Halving, and a last bilinear step, come close to the true means in a third of the time.
    """
    step = max(1, min(pixels.shape) // side)
    if step == 1:
        return pixels, step
    rows, columns = (length // step for length in pixels.shape)
    blocks = pixels[: rows * step, : columns * step]
    while blocks.shape != (rows, columns):
        size = max(columns, blocks.shape[1] // 2), max(rows, blocks.shape[0] // 2)
        blocks = cv2.resize(blocks, size, interpolation=cv2.INTER_LINEAR)
    return blocks, step


def shrunk(film: Film, side: int) -> Picture:
    """The whole film, with a short side of about `side` to twice that, or as it is if it is smaller.

    Up to SEARCH_SIDE, it is the same whether the film was read in full or for analysis.
    """
    pixels, file_step = film.pixels, 1
    reduction = film.reduced
    if reduction and (side <= SEARCH_SIDE or reduction.pixels is film.pixels):
        pixels, file_step = reduction.pixels, reduction.step
    blocks, step = block_means(pixels, side)
    return Picture(blocks, _scaling(step * file_step, step * file_step))


def _trimmed(pixels: Image, box: Box, flat_share: float) -> Box:
    """The box without its outer lines that vary by no more than this share of the centre's range."""
    inside = pixels[box.top : box.bottom, box.left : box.right]
    flat = 0.0
    if flat_share:
        flat = flat_share * float(np.ptp(np.percentile(centre(inside)[::4, ::4], (1, 99))))
    rows = box.top + np.flatnonzero(np.ptp(inside, axis=1) > flat)
    columns = box.left + np.flatnonzero(np.ptp(inside, axis=0) > flat)
    if len(rows) < 2 or len(columns) < 2:
        return box
    return Box.around(np.array([[columns[0], rows[0]], [columns[-1], rows[-1]]]))


def _inside_borders(pixels: Image) -> Box:
    """What is left when flat margins of any grey are cut off."""
    # Exact fill goes first, so that a film is cut alike with a shutter or canvas and without.
    box = _trimmed(pixels, Box(0, 0, pixels.shape[1], pixels.shape[0]), 0)
    for _ in range(BORDER_LAYERS):
        outer, box = box, _trimmed(pixels, box, FLAT_BORDER)
        if box == outer:
            break
    return box


def _without_borders(picture: Picture) -> Picture:
    box = _inside_borders(picture.pixels)
    inside = picture.pixels[box.top : box.bottom, box.left : box.right]
    return Picture(inside, picture.transform @ _scaling(1, 1, box.left, box.top))


def is_mostly_border(pixels: Image) -> bool:
    """Whether too little lies inside the borders of a reduced picture to make a working picture of."""
    sample = sparse(pixels)
    box = _inside_borders(sample)
    return min(box.width, box.height) * len(pixels) / len(sample) < WORKING_SIDE


def _resharpened(picture: Picture) -> Picture:
    """Undoes the blur of averaging, which would lower a large film's score below a small copy's."""
    file_pixels_each = abs(np.linalg.det(picture.transform))
    if file_pixels_each <= 1:
        return picture
    weight = AVERAGING_BLUR / 2 * (1 - 1 / file_pixels_each)
    kernel = np.array([-weight, 1 + 2 * weight, -weight])
    return picture.showing(cv2.sepFilter2D(picture.pixels, -1, kernel, kernel))


def working_picture(film: Film, within: Box | None = None) -> Picture:
    """What every model starts from: square pixels, no borders, no mirroring, greys from 0 to 1, 512 px.

    `within`, in the file's pixels, leaves out everything else first. The result's `file_box`, against
    the film's `size`, tells what was cut away.
    """
    picture = shrunk(film, SEARCH_SIDE)
    if film.labels is not None:
        picture = picture.showing(painted_out(picture.pixels, film.labels))
    if within:
        corners = np.array([[within.left, within.top], [within.right - 1, within.bottom - 1]])
        last = (picture.width - 1, picture.height - 1)
        picture = picture.cropped(Box.around(picture.from_file(corners).clip(0, last)))
    picture = _without_borders(picture)
    was_shrunk = picture.transform[0, 0] > 1
    if was_shrunk and not film.reduced and min(picture.pixels.shape) < WORKING_SIDE:  # mostly border
        picture = _without_borders(Picture(film.pixels, np.eye(3)).cropped(picture.file_box))
    width, height = picture.width, picture.height * film.aspect
    scale = WORKING_SIDE / max(min(width, height), max(width, height) / MAX_ASPECT)
    picture = picture.showing(picture.pixels.astype(np.float32))
    picture = _resharpened(picture.resized(max(1, round(width * scale)), max(1, round(height * scale))))
    black, white = np.percentile(picture.pixels, GREY_PERCENTILES)
    grey = (picture.pixels - np.float32(black)) / np.float32(max(white - black, 1e-6))
    picture = picture.showing(np.clip(grey, 0, 1))
    return picture.mirrored() if film.mirrored else picture


def standardised(pixels: Image) -> Image:
    """Zero mean and unit deviation over the central two thirds, as the networks take it."""
    chest = centre(pixels)
    return np.clip((pixels - chest.mean()) / (chest.std() + 1e-3), -5, 5).astype(np.float32)
