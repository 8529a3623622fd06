"""Stored DICOM values to greys with bone white (PS3.3 C.11, C.7.6.3.1.2 and C.8.11.3)."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from pydicom import Dataset

from tbreader.common.arrays import Array, Image, Mask
from tbreader.films.dicom_curves import display_curve, modality_curve
from tbreader.films.dicom_header import is_unprocessed, number, numbers, text
from tbreader.films.levels import WHITE, chest_values, film_range, stretched, whole_range

LEAST_WINDOW_SHARE = 0.15  # of the film's range and of its own; a window that shares less is a mistake
EXPOSURE_RANGE = 1000  # the most that a chest weakens the beam by


@dataclass(frozen=True)
class Tone:
    """The grey of each stored value. It clips nothing but extreme labels and fill."""

    levels: Array  # evenly spaced stored values, over the film's range
    greys: Array  # uint16, for each level
    window: tuple[float, float] | None  # the header's black and white, as greys; for display only

    def applied_to(self, values: Image, hidden: Mask | None) -> Image:
        """uint16 greys, black where hidden."""
        if values.dtype.kind == "f":
            pixels = cv2.LUT(stretched(values, self.levels[0], self.levels[-1]), self.greys)
        else:
            unsigned = f"u{values.itemsize}"
            every_value = np.arange(256**values.itemsize, dtype=unsigned).view(values.dtype)
            table = self.greys.take(every_value.astype(int) - int(self.levels[0]), mode="clip")
            pixels = cv2.LUT(values.view(unsigned), table)
        if hidden is not None:
            pixels[hidden] = 0
        return pixels


def tone_of(header: Dataset, values: Image, hidden: Mask | None) -> Tone:
    """The tone that the header asks for, fitted to the values that are not hidden."""
    is_linear = is_unprocessed(header) and text(header, "PixelIntensityRelationship") == "LIN"
    # In linear values the open air lies far beyond the chest, and is no label.
    lowest, highest = whole_range(values, hidden) if is_linear else film_range(values, hidden)
    if values.dtype.kind == "f":
        levels = np.linspace(lowest, highest, WHITE + 1)
    else:
        levels = np.arange(math.floor(lowest), math.ceil(highest) + 1, dtype=float)
    if is_linear:
        density = _density(header, levels)
        return Tone(levels, stretched(density, density.min(), density.max()), None)

    modality = modality_curve(header)
    display = display_curve(
        header, modality(chest_values(values, hidden).clip(lowest, highest).astype(float))
    )
    toned = display(modality(levels)) if display else modality(levels)
    black, white = (toned.max(), toned.min()) if _is_inverse(header) else (toned.min(), toned.max())
    window = None if display else _window(header, black, white)
    return Tone(levels, stretched(toned, black, white), window)


def _is_inverse(header: Dataset) -> bool:
    """MONOCHROME1 and INVERSE say the same thing, so together they invert once."""
    monochrome1 = text(header, "PhotometricInterpretation") == "MONOCHROME1"
    return monochrome1 or text(header, "PresentationLUTShape") == "INVERSE"


def _density(header: Dataset, levels: Array) -> Array:
    """Minus the logarithm of the exposure, for detector values that are linear in it."""
    rises_with_exposure = number(header, "PixelIntensityRelationshipSign", 1) > 0
    exposure = levels
    if not rises_with_exposure:
        exposure = max(2 ** number(header, "BitsStored") - 1, levels[-1]) - levels
    return -np.log(np.maximum(exposure, max(exposure.max(), 1e-6) / EXPOSURE_RANGE))


def _window(header: Dataset, black: float, white: float) -> tuple[float, float] | None:
    """The first linear window as greys, unless it misses most of the film's range."""
    middles, widths = numbers(header, "WindowCenter"), numbers(header, "WindowWidth")
    if not middles or not widths or black == white or text(header, "VOILUTFunction") == "SIGMOID":
        return None
    edges = middles[0] + np.array([-0.5, 0.5]) * widths[0]
    low, high = sorted(((edges - black) * WHITE / (white - black)).tolist())
    shared = min(high, WHITE) - max(low, 0)
    return (low, high) if shared > LEAST_WINDOW_SHARE * max(WHITE, high - low) else None
