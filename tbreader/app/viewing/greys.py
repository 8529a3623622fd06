"""A film's greys on the screen. Levels are kept apart from the pixels, which are never changed."""

from enum import Enum

import cv2
import numpy as np

from tbreader.app.viewing.pose import Pose
from tbreader.common.arrays import Array, Image, Mask
from tbreader.common.geometry import fill
from tbreader.common.language import mark
from tbreader.films.film import Film
from tbreader.films.picture import Picture, mapped, shrunk

SAMPLE_SIDE = 200  # levels are measured on a picture of about this size
WHOLE_RANGE = (0.2, 99.8)  # percentiles
BRIGHTNESS_DRAG = 400  # pixels of dragging that move the levels by their own width
CONTRAST_DRAG = 1.004  # a pixel of dragging widens them by this factor
OVERLAY_COVER = 64  # of 255: a screen pixel shows the overlay when it covers this much
CENTRE_TO_CORNER = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])  # the screen counts from corners


class Preset(Enum):
    """Window presets. An X-ray has no fixed units, so each is measured on the film's own anatomy."""

    DEFAULT = mark("As stored")
    LUNG = mark("Lung")
    MEDIASTINUM = mark("Mediastinum")
    BONE = mark("Bone")


# Percentiles that become black and white: of the lungs, of what lies between them, and of both.
PRESET_RANGES = {Preset.LUNG: (0.2, 99.5), Preset.MEDIASTINUM: (10, 99.8), Preset.BONE: (25, 97)}


def _resampled(picture: Picture, matrix: Array, width: int, height: int) -> Image:
    transform = (CENTRE_TO_CORNER @ matrix @ picture.transform)[:2]
    return cv2.warpAffine(picture.pixels, transform, (width, height), borderMode=cv2.BORDER_REPLICATE)


class Greys:
    """One film's levels and polarity, and its pixels at the sizes that the screen has asked for."""

    def __init__(self, film: Film, pose: Pose | None) -> None:
        self._film = film
        self._pose = pose
        self._sizes: dict[int, Picture] = {}
        self._overlays: dict[int, Picture] = {}
        self._negative = pose is not None and pose.negative
        self.inverted = False
        self.levels = (0.0, 1.0)  # the stored values at the two ends of the grey scale
        self._is_adjusted = False
        self.use(Preset.DEFAULT)

    def use(self, preset: Preset) -> None:
        """Sets the levels of a preset."""
        sample = self._coarser(max(1, min(self._film.size) // SAMPLE_SIDE))
        if preset is Preset.DEFAULT:
            low, high = self._film.window or np.percentile(sample.pixels, WHOLE_RANGE)
        else:
            percentiles = np.array(PRESET_RANGES[preset])
            if self._negative:
                percentiles = 100 - percentiles[::-1]
            low, high = np.percentile(self._values_for(preset, sample), percentiles)
        self._set(float(low), float(high))
        self._is_adjusted = preset is not Preset.DEFAULT

    def drag(self, right: float, down: float) -> None:
        """Dragging down darkens, and dragging right lowers the contrast, as in OHIF."""
        low, high = self.levels
        shift = down * (high - low) / BRIGHTNESS_DRAG
        centre = (low + high) / 2 + (-shift if self._negative else shift)
        half = (high - low) / 2 * CONTRAST_DRAG**right
        self._set(centre - half, centre + half)

    def continue_from(self, earlier: "Greys") -> None:
        """Keeps what the user chose while the same film was still being opened."""
        self.inverted = earlier.inverted
        if earlier._is_adjusted:
            self._set(*earlier.levels)

    def rendered(self, matrix: Array, width: int, height: int) -> Image:
        """A screen's greys, from 0 to 255. `matrix` leads from the file's pixels to that screen's."""
        file_pixels_each = 1 / np.linalg.norm(matrix[:2, :2], axis=0).max()
        source = self._coarser(2 ** max(0, int(np.log2(file_pixels_each))))
        values = _resampled(source, matrix, width, height)
        stored = np.arange(np.iinfo(values.dtype).max + 1)
        ends = (255, 0) if self.inverted != self._negative else (0, 255)
        screen = np.interp(stored, self.levels, ends).round().astype(np.uint8).take(values)
        if self._film.overlay is not None:
            overlay = self._overlay_like(source, self._film.overlay)
            screen[_resampled(overlay, matrix, width, height) >= OVERLAY_COVER] = 0 if self.inverted else 255
        return screen

    def _overlay_like(self, grid: Picture, overlay: Mask) -> Picture:
        """The overlay plane at the grid's size. Every pixel that it touches is set, so no line is lost."""
        if grid.width not in self._overlays:
            plane = Picture(overlay.astype(np.uint8) * 255, np.eye(3))
            covered = plane.resized(grid.width, grid.height).pixels > 0
            self._overlays[grid.width] = plane.showing(covered.astype(np.uint8) * 255)
        return self._overlays[grid.width]

    def _set(self, low: float, high: float) -> None:
        self.levels = (low, max(high, low + 1))
        self._is_adjusted = True

    def _coarser(self, step: int) -> Picture:
        if step not in self._sizes:
            self._sizes[step] = shrunk(self._film, max(1, min(self._film.size) // step))
        return self._sizes[step]

    def _values_for(self, preset: Preset, sample: Picture) -> Array:
        """Where no chest was found, the darker half stands for the lungs."""
        pixels = sample.pixels
        if self._pose is None:
            chest = np.ones(pixels.shape, bool)
            lungs = pixels <= np.median(pixels)
        else:
            to_sample = np.linalg.inv(sample.transform)
            chest = fill(mapped(to_sample, self._pose.chest), pixels.shape)
            lungs = np.any([fill(mapped(to_sample, lung), pixels.shape) for lung in self._pose.lungs], axis=0)
        part = {Preset.LUNG: lungs, Preset.MEDIASTINUM: chest & ~lungs, Preset.BONE: chest}[preset]
        return np.asarray(pixels[part] if part.any() else pixels)
