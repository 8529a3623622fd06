"""A resampled view of a film that remembers where its pixels lie in the file."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image, Points
from tbreader.common.geometry import Box, resize
from tbreader.films.film import Film

WORKING_SIDE = 512  # the short side of the films that the models were trained on
SEARCH_SIDE = 900  # borders are sought at this size or up to twice it
MAX_ASPECT = 4  # a longer strip is scaled by its long side, to bound the work
FLAT_BORDER = 0.03  # a border row varies by less than this share of the picture's range
GREY_PERCENTILES = (0.5, 99.5)


def _scaling(x: float, y: float, left: float = 0, top: float = 0) -> Array:
    """Maps pixel centres of a grid x and y times coarser, starting at (left, top), back."""
    return np.array([[x, 0, left + (x - 1) / 2], [0, y, top + (y - 1) / 2], [0, 0, 1]])


def _apply(matrix: Array, points: Points) -> Points:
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
        return _apply(self.transform, points)

    def from_file(self, points: Points) -> Points:
        return _apply(np.linalg.inv(self.transform), points)

    def showing(self, pixels: Image) -> "Picture":
        """Other pixels, at any resolution, over the same part of the film."""
        scaling = _scaling(self.width / pixels.shape[1], self.height / pixels.shape[0])
        return Picture(pixels, self.transform @ scaling)

    def resized(self, width: int, height: int | None = None) -> "Picture":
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

    def inverted(self) -> "Picture":
        return replace(self, pixels=1 - self.pixels)

    def onto(self, grid: "Picture", outside: float = 0.0) -> Image:
        """These values at the other picture's pixels, bilinear, without anti-aliasing."""
        matrix = (np.linalg.inv(self.transform) @ grid.transform)[:2]
        return cv2.warpAffine(
            self.pixels.astype(np.float32, copy=False),
            matrix,
            (grid.width, grid.height),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderValue=outside,
        )


def shrunk(film: Film, side: int) -> Picture:
    """The film, averaged over whole blocks of pixels, with a short side no less than `side`."""
    step = max(1, min(film.pixels.shape) // side)
    rows, columns = (length // step for length in film.pixels.shape)
    blocks = resize(film.pixels[: rows * step, : columns * step], columns, rows)
    return Picture(blocks, _scaling(step, step))


def _centre(pixels: Image) -> Image:
    rows, columns = pixels.shape
    return pixels[rows // 6 : rows - rows // 6, columns // 6 : columns - columns // 6]


def _without_borders(picture: Picture) -> Picture:
    """Cuts off flat margins of any grey, also a white one around a black one."""
    for _ in range(3):
        pixels = picture.pixels
        flat = FLAT_BORDER * float(np.ptp(np.percentile(_centre(pixels)[::4, ::4], (1, 99))))
        rows = np.flatnonzero(np.ptp(pixels, axis=1) > flat)
        columns = np.flatnonzero(np.ptp(pixels, axis=0) > flat)
        if len(rows) < 2 or len(columns) < 2:
            break
        box = Box.around(np.array([[columns[0], rows[0]], [columns[-1], rows[-1]]]))
        if (box.height, box.width) == pixels.shape:
            break
        picture = picture.cropped(box)
    return picture


def working_picture(film: Film) -> Picture:
    """What every model starts from: square pixels, no borders, greys from 0 to 1, 512 px."""
    picture = _without_borders(shrunk(film, SEARCH_SIDE))
    if picture.transform[0, 0] > 1 and min(picture.pixels.shape) < WORKING_SIDE:  # it was mostly border
        picture = _without_borders(Picture(film.pixels, np.eye(3)).cropped(picture.file_box))
    width, height = picture.width, picture.height * film.aspect
    scale = WORKING_SIDE / max(min(width, height), max(width, height) / MAX_ASPECT)
    picture = picture.showing(picture.pixels.astype(np.float32))
    picture = picture.resized(max(1, round(width * scale)), max(1, round(height * scale)))
    black, white = np.percentile(picture.pixels, GREY_PERCENTILES)
    grey = (picture.pixels - np.float32(black)) / np.float32(max(white - black, 1e-6))
    return picture.showing(np.clip(grey, 0, 1))


def standardised(pixels: Image) -> Image:
    """Zero mean and unit deviation over the central two thirds, as the networks take it."""
    centre = _centre(pixels)
    return np.clip((pixels - centre.mean()) / (centre.std() + 1e-3), -5, 5).astype(np.float32)
