"""Outlines, masks and boxes."""

from typing import NamedTuple

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image, Mask, Points

SUBPIXEL_BITS = 4
LEAST_LIKELIHOOD = 1e-9


class Box(NamedTuple):
    """Columns left to right and rows top to bottom, the second of each excluded."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: Points) -> "Box":
        (left, top), (right, bottom) = np.round(points.min(0)), np.round(points.max(0)) + 1
        return cls(int(left), int(top), int(right), int(bottom))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def grown(self, fraction: float) -> "Box":
        """The box with this fraction of its size added on every side."""
        dx, dy = round(self.width * fraction), round(self.height * fraction)
        return Box(self.left - dx, self.top - dy, self.right + dx, self.bottom + dy)


def fill(outline: Points, shape: tuple[int, ...]) -> Mask:
    """The pixels inside a closed outline."""
    mask = np.zeros(shape, np.uint8)
    if len(outline):
        corners = np.round(outline * 2**SUBPIXEL_BITS).astype(np.int32)
        cv2.fillPoly(mask, [corners], 1, shift=SUBPIXEL_BITS)
    return mask.view(bool)


def outlines(mask: Mask) -> list[Points]:
    """The outer border of each connected part, largest first. `fill` undoes it."""
    found, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return [part[:, 0].astype(float) for part in sorted(found, key=cv2.contourArea, reverse=True)]


def area(outline: Points) -> float:
    return float(cv2.contourArea(outline.astype(np.float32))) if len(outline) else 0.0


def centroid(outline: Points) -> Array:
    """The centre of gravity, [x, y], of what the outline encloses."""
    moments = cv2.moments(outline.astype(np.float32))
    if moments["m00"] < 1e-6:
        return np.asarray(outline.mean(0))
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]


def depth_inside(outline: Points, point: Array) -> float:
    """The point's distance from the outline: positive inside it, negative outside."""
    position = (float(point[0]), float(point[1]))
    return float(cv2.pointPolygonTest(outline.astype(np.float32), position, True))


def contains(outline: Points, point: Array) -> bool:
    return depth_inside(outline, point) >= 0


def evenly_spaced(path: Points, count: int, closed: bool = True) -> Points:
    """`count` points at equal distances along a path, from its first point."""
    if closed:
        path = np.vstack([path, path[:1]])
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])
    wanted = np.linspace(0, along[-1], count, endpoint=not closed)
    return np.column_stack([np.interp(wanted, along, axis) for axis in path.T])


def clockwise(outline: Points) -> Points:
    """The same outline, running clockwise on the screen."""
    return outline if cv2.contourArea(outline.astype(np.float32), oriented=True) >= 0 else outline[::-1]


def normals(outline: Points) -> Points:
    """Outward unit normals of an outline that runs clockwise on the screen."""
    wrapped = np.concatenate([outline[-1:], outline, outline[:1]])
    tangent = wrapped[2:] - wrapped[:-2]
    length = np.hypot(tangent[:, :1], tangent[:, 1:]) + 1e-9
    return np.asarray(tangent[:, ::-1] * (1, -1) / length)


def directions(count: int) -> Points:
    """Equiangular unit vectors, clockwise on the screen from the +x axis."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def ray_lengths(outline: Points, centre: Array, count: int) -> Array:
    """The distance from `centre` to the outline's farthest crossing, in each of `directions`."""
    rays = directions(count)[:, None]
    start = outline - centre
    edge = np.roll(start, -1, axis=0) - start
    turn = rays[..., 0] * edge[:, 1] - rays[..., 1] * edge[:, 0]
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = (start[:, 0] * edge[:, 1] - start[:, 1] * edge[:, 0]) / turn
        along = (start[:, 0] * rays[..., 1] - start[:, 1] * rays[..., 0]) / turn
    crosses = (along >= -1e-6) & (along <= 1 + 1e-6) & (distance > 0)
    return np.asarray(np.where(crosses, distance, 0).max(axis=1))


def sample(image: Image, points: Array) -> Array:
    """Bilinear values of a float32 image at (m, n, 2) points; the edge value beyond the edge."""
    where = np.ascontiguousarray(points, np.float32)
    return cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def blur(image: Image, sigma: float) -> Image:
    return cv2.GaussianBlur(image.astype(np.float32, copy=False), (0, 0), sigma)


def resize(image: Image, width: int, height: int) -> Image:
    """Anti-aliased when shrinking, bilinear when enlarging."""
    shrinks = width * height < image.shape[0] * image.shape[1]
    method = cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
    return cv2.resize(image, (width, height), interpolation=method)


def logistic(logits: Array | float) -> Array:
    """Logits to likelihoods. scipy's would take longer to import than a film takes to score."""
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def log_odds(likelihood: float) -> float:
    """The inverse of `logistic`, kept finite."""
    bounded = min(max(likelihood, LEAST_LIKELIHOOD), 1 - LEAST_LIKELIHOOD)
    return float(np.log(bounded / (1 - bounded)))


def smoothed(ring: Array, sigma: float) -> Array:
    """Values or points around a closed outline, blurred along it."""
    reach = int(np.ceil(4 * sigma))
    wrapped = ring[np.arange(-reach, len(ring) + reach) % len(ring)].astype(float)
    blurred = cv2.GaussianBlur(wrapped.reshape(len(wrapped), -1), (1, 2 * reach + 1), sigma)
    return blurred[reach:-reach].reshape(ring.shape)


def overlap(first: Mask, second: Mask) -> tuple[float, float]:
    """The Dice and Jaccard coefficients."""
    both, either = int((first & second).sum()), int((first | second).sum())
    return 2 * both / max(both + either, 1), both / max(either, 1)


def disc(radius: int) -> Image:
    """A round structuring element."""
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))


def signed_distance(mask: Mask) -> Image:
    """Pixels to the mask's border: negative inside, positive outside."""
    inside, outside = (cv2.distanceTransform(m.view(np.uint8), cv2.DIST_L2, 3) for m in (mask, ~mask))
    return np.clip(np.subtract(outside, inside), -sum(mask.shape), sum(mask.shape))


def grid_of(image: Image) -> Array:
    """Each pixel's row and column, (2, rows, columns)."""
    return np.indices(image.shape, np.float32)
