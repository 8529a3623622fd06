"""Where each of a film's pixels lies on the screen: zoom, pan, rotation and flip."""

import numpy as np

from tbreader.common.arrays import Array, Points, Side
from tbreader.common.geometry import contains
from tbreader.films.picture import mapped

ZOOM_RANGE = (0.25, 60.0)  # 1 fits the whole film
FIT_SHARE = 0.99
GO_TO_SHARE = 0.35  # of the view, that a finding takes after `go_to`
GO_TO_ZOOMS = (1.0, 3.0)
CLOCKWISE = np.array([[0.0, -1.0], [1.0, 0.0]])
MIRROR = np.diag([-1.0, 1.0])
SIDE_DIRECTIONS: dict[Side, tuple[int, int]] = {"right": (-1, 0), "left": (1, 0)}  # on an upright film


class Viewport:
    """The view is kept relative to the upright film, so that two films of any sizes can share one."""

    def __init__(self) -> None:
        self.size = np.ones(2)  # of the widget
        self.corners = np.zeros((4, 2))  # of the film, in the file's pixels
        self.zoom = 1.0
        self._centre = np.full(2, 0.5)  # as a share of the upright film's width and height
        self._turning: Array = np.eye(2)  # the user's rotations and flips
        self._upright: Array = np.eye(3)
        self._origin = np.zeros(2)
        self._extent = np.ones(2)

    def place(self, size: tuple[int, int], upright: Array) -> None:
        """Takes a file's width and height, and the transform from its pixels to square, upright ones."""
        width, height = size
        self.corners = np.array([[0, 0], [width, 0], [width, height], [0, height]]) - 0.5
        self._upright = upright
        corners = mapped(upright, self.corners)
        self._origin = corners.min(axis=0)
        self._extent = np.ptp(corners, axis=0)

    @property
    def matrix(self) -> Array:
        """3 x 3, from the file's pixels to the widget's."""
        fitting = FIT_SHARE * np.min(self.size / np.abs(self._turning @ self._extent))
        view = np.eye(3)
        view[:2, :2] = self._turning * fitting * self.zoom
        view[:2, 2] = self.size / 2 - view[:2, :2] @ (self._origin + self._centre * self._extent)
        return np.asarray(view @ self._upright)

    def to_widget(self, points: Points) -> Points:
        """From the file's pixels."""
        return mapped(self.matrix, points)

    def to_file(self, points: Points) -> Points:
        """From the widget's pixels."""
        return mapped(np.linalg.inv(self.matrix), points)

    def is_on_film(self, point: Array) -> bool:
        """Whether a point, in the file's pixels, lies on the film."""
        return contains(self.corners, point)

    def onto_film(self, point: Array) -> Array:
        """The nearest point that lies on the film."""
        return np.asarray(np.clip(point, 0, self.corners[2] - 0.5))

    def side_direction(self, side: Side) -> Array:
        """The unit vector on the screen that points to this side of the patient."""
        return np.asarray(self._turning @ SIDE_DIRECTIONS[side])

    def fit(self) -> None:
        """Shows the whole film."""
        self.zoom = 1.0
        self._centre = np.full(2, 0.5)

    def reset(self) -> None:
        """Shows the whole film, upright."""
        self._turning = np.eye(2)
        self.fit()

    def rotate(self) -> None:
        """By a right angle, clockwise."""
        self._turning = CLOCKWISE @ self._turning

    def flip(self) -> None:
        """Swaps the screen's left and right."""
        self._turning = MIRROR @ self._turning

    def pan(self, shift: Array) -> None:
        """Moves the film by this many of the widget's pixels. It cannot leave the view."""
        self._centre_on(self.to_file(self.size / 2 - shift))

    def zoom_by(self, factor: float, about: Array | None = None) -> None:
        """Zooms, keeping the widget's point `about` (by default its centre) still."""
        about = self.size / 2 if about is None else about
        held = self.to_file(about)
        self.zoom = float(np.clip(self.zoom * factor, *ZOOM_RANGE))
        self.pan(about - self.to_widget(held))

    def go_to(self, outline: Points) -> None:
        """Centres an outline, with enough lung around it to judge it by."""
        span = max(float(np.ptp(self.to_widget(outline), axis=0).max()), 1.0)
        self.zoom = float(np.clip(self.zoom * GO_TO_SHARE * self.size.min() / span, *GO_TO_ZOOMS))
        if self.zoom == 1:
            self.fit()
        else:
            self._centre_on((outline.min(axis=0) + outline.max(axis=0)) / 2)

    def follow(self, other: "Viewport") -> None:
        """Shows the same part of this film as the other shows of its own."""
        self.zoom = other.zoom
        self._centre = other._centre
        self._turning = other._turning

    def _centre_on(self, point: Array) -> None:
        self._centre = np.clip((mapped(self._upright, point) - self._origin) / self._extent, 0, 1)
