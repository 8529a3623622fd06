"""What a header hides: padding (PS3.3 C.7.5.1.1.2) and display shutters (C.7.6.11 and C.7.6.15)."""

import cv2
import numpy as np
from pydicom import Dataset

from tbreader.common.arrays import Array, Image, Mask
from tbreader.common.geometry import fill
from tbreader.films.dicom_header import geometry, number, numbers, words
from tbreader.films.dicom_overlays import overlay_plane
from tbreader.films.dicom_pixels import Stored
from tbreader.films.levels import BLENDED_EDGE

LEAST_OPEN_SHARE = 0.02  # a shutter that leaves less of the picture is a mistake
FURTHEST_VERTEX = 2**20
WORD = 2**16


def hidden_part(header: Dataset, stored: Stored) -> Mask | None:
    """Where `stored` is padding or lies behind a shutter; None if that is nowhere."""
    masks = [
        mask for mask in (_padding(header, stored.values), _shuttered(header, stored)) if mask is not None
    ]
    if not masks:
        return None
    hidden = np.logical_or.reduce(masks)
    if stored.step > 1:
        hidden = cv2.dilate(hidden.view(np.uint8), BLENDED_EDGE).view(bool)
    return hidden


def _padding(header: Dataset, values: Image) -> Mask | None:
    """Padding reaches the picture's edge. The same value inside the chest is only a grey."""
    limits = [
        limit
        for prefix in ("", "Float", "DoubleFloat")
        for keyword in ("PixelPaddingValue", "PixelPaddingRangeLimit")
        for limit in numbers(header, prefix + keyword)
    ]
    if not limits:
        return None
    if values.dtype.kind != "f" and values.itemsize == 2:  # writers mix up US and SS
        limits = (np.array(limits, int) % WORD).astype(np.uint16).view(values.dtype).tolist()
    padded = (values >= min(limits)) & (values <= max(limits))
    if not any(edge.any() for edge in (padded[0], padded[-1], padded[:, 0], padded[:, -1])):
        return None
    framed = np.pad(padded, 1, constant_values=True).view(np.uint8)
    outside = 2
    cv2.floodFill(framed, None, (0, 0), (outside,))
    return framed[1:-1, 1:-1] == outside


def _shuttered(header: Dataset, stored: Stored) -> Mask | None:
    """Of several shutters, only what all leave open is seen. An incomplete one hides nothing."""
    shapes = words(header, "ShutterShape")
    if not shapes:
        return None
    # The header's row and column of each pixel here. It counts from 1.
    rows, columns = (np.arange(size) * stored.step + (stored.step + 1) / 2 for size in stored.values.shape)
    openings = [
        _rectangle(header, rows, columns) if "RECTANGULAR" in shapes else None,
        _circle(header, rows, columns) if "CIRCULAR" in shapes else None,
        _polygon(header, stored) if "POLYGONAL" in shapes else None,
        _bitmap(header, rows, columns) if "BITMAP" in shapes else None,
    ]
    usable = [opening for opening in openings if opening is not None and opening.mean() >= LEAST_OPEN_SHARE]
    return ~np.logical_and.reduce(usable) if usable else None


def _rectangle(header: Dataset, rows: Array, columns: Array) -> Mask:
    left = number(header, "ShutterLeftVerticalEdge")
    right = number(header, "ShutterRightVerticalEdge", np.inf)
    top = number(header, "ShutterUpperHorizontalEdge")
    bottom = number(header, "ShutterLowerHorizontalEdge", np.inf)
    return np.outer((rows >= top) & (rows <= bottom), (columns >= left) & (columns <= right))


def _circle(header: Dataset, rows: Array, columns: Array) -> Mask | None:
    middle = numbers(header, "CenterOfCircularShutter")
    if len(middle) != 2:
        return None
    _, aspect = geometry(header)  # the radius is in pixels along a row
    room = number(header, "RadiusOfCircularShutter") ** 2 - ((rows - middle[0]) * aspect) ** 2
    return (columns - middle[1]) ** 2 <= room[:, None]


def _polygon(header: Dataset, stored: Stored) -> Mask | None:
    coordinates = numbers(header, "VerticesOfThePolygonalShutter")
    if len(coordinates) < 6 or len(coordinates) % 2:
        return None
    vertices = (np.reshape(coordinates, (-1, 2))[:, ::-1] - (stored.step + 1) / 2) / stored.step
    return fill(vertices.clip(-FURTHEST_VERTEX, FURTHEST_VERTEX), stored.values.shape)


def _bitmap(header: Dataset, rows: Array, columns: Array) -> Mask | None:
    shape = int(header.Rows), int(header.Columns)
    plane = overlay_plane(header, int(number(header, "ShutterOverlayGroup")), shape)
    if plane is None:
        return None
    nearest = [
        np.minimum(lines.astype(int), size) - 1 for lines, size in zip((rows, columns), shape, strict=True)
    ]
    return ~plane[np.ix_(*nearest)]
