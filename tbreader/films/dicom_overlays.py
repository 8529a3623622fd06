"""Overlay planes (PS3.3 C.9.2), in which some X-ray units put the side marker."""

import numpy as np
from pydicom import Dataset

from tbreader.common.arrays import Mask
from tbreader.films.dicom_header import number, numbers, words
from tbreader.films.dicom_pixels import Frame

GROUPS = range(0x6000, 0x6020, 2)
ROWS, COLUMNS, ORIGIN, BIT_POSITION, DATA = 0x0010, 0x0011, 0x0050, 0x0102, 0x3000


def overlay_mask(header: Dataset, frame: Frame) -> Mask | None:
    """Every plane that is drawn, on the file's pixels; None if there is none."""
    shutter = number(header, "ShutterOverlayGroup") if "BITMAP" in words(header, "ShutterShape") else None
    planes = []
    for group in GROUPS:
        if group == shutter or (group, ROWS) not in header:
            continue
        if (group, DATA) in header:
            planes.append(overlay_plane(header, group, frame.shape))
        else:
            planes.append(_embedded_plane(header, group, frame))
    drawn = [plane for plane in planes if plane is not None]
    return np.logical_or.reduce(drawn) if drawn else None


def has_damaged_overlay(header: Dataset) -> bool:
    """Whether a plane has fewer bits than its size needs, so that it cannot be drawn."""
    return any((group, DATA) in header and not _is_whole(header, group) for group in GROUPS)


def overlay_plane(header: Dataset, group: int, shape: tuple[int, int]) -> Mask | None:
    """One plane, placed at its origin on a picture of this shape; None if it is absent or damaged."""
    if not _is_whole(header, group):
        return None
    rows, columns = _size(header, group)
    element = header[group, DATA]
    packed = np.frombuffer(element.value, np.uint8)
    if element.VR == "OW" and header.original_encoding[1] is False:  # big-endian words
        packed = packed.view(np.uint16).byteswap().view(np.uint8)
    bits = np.unpackbits(packed, count=rows * columns, bitorder="little").reshape(rows, columns)
    origin = numbers(header, (group, ORIGIN))
    top, left = (int(line) - 1 for line in origin) if len(origin) == 2 else (0, 0)
    plane = np.zeros(shape, bool)
    covered = plane[max(top, 0) : max(top + rows, 0), max(left, 0) : max(left + columns, 0)]
    covered[:] = bits[max(-top, 0) :, max(-left, 0) :][: covered.shape[0], : covered.shape[1]]
    return plane


def _size(header: Dataset, group: int) -> tuple[int, int]:
    return int(number(header, (group, ROWS))), int(number(header, (group, COLUMNS)))


def _is_whole(header: Dataset, group: int) -> bool:
    if (group, DATA) not in header:
        return False
    rows, columns = _size(header, group)
    data = header[group, DATA].value
    return isinstance(data, bytes) and 0 < rows * columns <= 8 * len(data)


def _embedded_plane(header: Dataset, group: int, frame: Frame) -> Mask | None:
    """The retired form, in a spare bit of each pixel."""
    bit = int(number(header, (group, BIT_POSITION)))
    samples = frame.words
    if samples.ndim != 2 or samples.dtype.kind == "f":
        return None
    is_spare = number(header, "HighBit", np.inf) < bit < 8 * samples.itemsize
    return (samples >> bit & 1).astype(bool) if is_spare else None
