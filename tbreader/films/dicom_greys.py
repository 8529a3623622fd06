"""Stored DICOM values to greys with bone white (PS3.3 C.11 and C.7.6.3.1.2)."""

import cv2
import numpy as np
from pydicom import Dataset

from tbreader.common.arrays import Array, Image
from tbreader.films.dicom_header import numbers, text
from tbreader.films.raster import full_range

WHITE = 65535


def _looked_up(dataset: Dataset, keyword: str, values: Array) -> Array | None:
    """`values` through the first LUT of a sequence; None if that is absent, empty or corrupt."""
    try:
        item = dataset[keyword][0]
        entries, first, _ = (int(number) for number in item.LUTDescriptor)
        entries, data = entries % 2**16 or 2**16, item.LUTData
        if isinstance(data, bytes):
            word = "<u2" if dataset.file_meta.TransferSyntaxUID.is_little_endian else ">u2"
            data = np.frombuffer(data, word if len(data) >= 2 * entries else "u1")
        table = np.asarray(data, float)[:entries]
    except (LookupError, AttributeError, TypeError, ValueError):
        return None
    # A film's tone curve only rises or only falls. Anything else would scramble the picture.
    travel = np.abs(np.diff(table)).sum()
    if len(table) < entries or not 0 < travel <= 1.5 * abs(table[-1] - table[0]):
        return None
    result = table[np.clip(np.rint(values) - first, 0, entries - 1).astype(int)]
    return result if np.ptp(result) else None


def _window(dataset: Dataset, values: Array) -> Array | None:
    """The first window, unless it misses most of the picture's range."""
    centres, widths = numbers(dataset, "WindowCenter"), numbers(dataset, "WindowWidth")
    if not centres or not widths:
        return None
    window = centres[0] + np.array([-0.5, 0.5]) * widths[0]
    shared = min(window[1], values.max()) - max(window[0], values.min())
    return window if shared > 0.15 * max(np.ptp(values), widths[0]) else None


def greys(dataset: Dataset, stored: Array) -> tuple[Image, tuple[float, float] | None]:
    """uint16 pixels and the header's window on them. The window is for display: it clips nothing."""
    if stored.dtype.kind == "f" or stored.itemsize > 2:
        levels, pixels = np.linspace(float(stored.min()), float(stored.max()), WHITE + 1), full_range(stored)
    else:
        kind = np.int16 if stored.dtype.kind == "i" else np.uint16
        stored = stored.astype(kind, copy=False)
        every_value = np.arange(WHITE + 1, dtype=np.uint16).view(kind)
        levels, pixels = (
            np.clip(every_value, stored.min(), stored.max()).astype(float),
            stored.view(np.uint16),
        )

    values = _looked_up(dataset, "ModalityLUTSequence", levels)
    if values is None:
        slope, intercept = numbers(dataset, "RescaleSlope"), numbers(dataset, "RescaleIntercept")
        values = levels * (slope[0] if slope and slope[0] else 1) + (intercept[0] if intercept else 0)
    toned = _looked_up(dataset, "VOILUTSequence", values)
    values, window = (values, _window(dataset, values)) if toned is None else (toned, None)

    # MONOCHROME1 and INVERSE say the same thing, so together they invert once.
    inverse = text(dataset, "PhotometricInterpretation") == "MONOCHROME1"
    inverse |= text(dataset, "PresentationLUTShape") == "INVERSE"
    black, white = (values.max(), values.min()) if inverse else (values.min(), values.max())
    gain = WHITE / ((white - black) or 1)
    shown = cv2.LUT(pixels, np.rint((values - black) * gain).astype(np.uint16))
    if window is None:
        return shown, None
    low, high = sorted(((window - black) * gain).tolist())
    return shown, (low, high)
