"""Decodes JPEG 2000 at a lower resolution, which takes a fraction of the time."""

import io
import math
import struct
from typing import NamedTuple

import numpy as np
from PIL import Jpeg2KImagePlugin

from tbreader.common.arrays import Image

CODESTREAM_START = b"\xff\x4f\xff\x51"
# The SIZ marker (ISO 15444-1, A.5.1): the grid's size and offset, and the first component's depth.
SIZE_MARKER = struct.Struct(">8x4I16xHB")
SIGNED_BIT = 0x80
LEAST_SIDE = 700  # the wavelet's low band is sharper than an average, so it can be a little smaller
MOST_BITS = 16


class _Layout(NamedTuple):
    shape: tuple[int, int]
    is_plain: bool  # one component, starting at the grid's origin
    bits: int
    signed: bool


class _LowBand(Jpeg2KImagePlugin.Jpeg2KImageFile):
    """Pillow's reader. It rounds a reduced size to the nearest pixel, but JPEG 2000 rounds it up."""

    def halve(self, times: int) -> None:
        width, height = (math.ceil(side / 2**times) for side in self.size)
        self.reduce = times
        self._size = (width * 2**times, height * 2**times)
        self.tile = [self.tile[0]._replace(extents=(0, 0, width, height))]


def _codestream(stream: bytes) -> bytes:
    """Without the JP2 boxes that some writers put in front."""
    return stream[stream.index(CODESTREAM_START) :]


def _layout(stream: bytes) -> _Layout:
    right, bottom, left, top, components, depth = SIZE_MARKER.unpack_from(
        stream, stream.index(CODESTREAM_START)
    )
    is_plain = components == 1 and left == top == 0
    return _Layout(
        (bottom - top, right - left), is_plain, (depth & ~SIGNED_BIT) + 1, bool(depth & SIGNED_BIT)
    )


def check_shape(stream: bytes, shape: tuple[int, int]) -> None:
    """Raises ValueError, before any decoding, unless the stream has these rows and columns."""
    if _layout(stream).shape != shape:
        raise ValueError("the picture's size differs from the header's")


def low_band(stream: bytes, shape: tuple[int, int], signed: bool) -> tuple[Image, int] | None:
    """A large grey picture's stored values at a lower resolution, and the file pixels to one of them.

    None if the picture is small, or is stored in a way that only a full decoding can read.
    """
    check_shape(stream, shape)
    layout = _layout(stream)
    halvings = (min(shape) // LEAST_SIDE).bit_length() - 1
    if halvings < 1 or not layout.is_plain or layout.bits > MOST_BITS or layout.signed != signed:
        return None
    with _LowBand(io.BytesIO(_codestream(stream))) as image:
        image.halve(halvings)
        try:
            image.load()
        except OSError:  # too few resolutions, or damage, which the full decoding then reports
            return None
        values = np.asarray(image)
    # Pillow moves values to the top of the word, and lifts signed ones above zero.
    values = values >> (8 * values.itemsize - layout.bits)
    if signed:
        values = (values.astype(np.int32) - 2 ** (layout.bits - 1)).astype(np.int16)
    return values, 2**halvings
