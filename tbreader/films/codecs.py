"""Decodes a frame of the JPEG family with imagecodecs, which is fast and also reads 12-bit JPEG."""

import re
from typing import Any

import imagecodecs

from tbreader.common.arrays import Array
from tbreader.films import jpeg2000, syntaxes

END_OF_IMAGE = b"\xff\xd9"
START_OF_SCAN = b"\xff\xda\x00"
# An end marker, any padding, and the start of a JPEG, a JPEG 2000 codestream or a JP2 file.
NEXT_PICTURE = re.compile(rb"\xff\xd9[\0\xff]*(?:\xff\xd8\xff|\xff\x4f\xff\x51|\0\x0cjP  )")
JPEG_XL_STARTS = (b"\xff\x0a", b"\0\0\0\x0cJXL ")
DECODING_THREADS = 2


def count_pictures(fragments: list[bytes], syntax: str) -> int:
    """How many pictures the fragments hold, whatever the header and the offset table say."""
    if syntax in syntaxes.JPEG_XL:
        return sum(fragment.startswith(JPEG_XL_STARTS) for fragment in fragments)
    return 1 + len(NEXT_PICTURE.findall(b"".join(fragments)))


def whole_stream(fragments: list[bytes], syntax: str) -> bytes:
    """The one picture's stream, without padding. Raises ValueError if it is cut short."""
    stream = b"".join(fragments)
    if syntax in syntaxes.JPEG_XL:  # it has no end marker, and its decoder notices a cut
        return stream
    # libjpeg would fill the missing part with grey, and say nothing. A thumbnail's end does not count.
    end = stream.rfind(END_OF_IMAGE)
    if end < 0 or START_OF_SCAN in stream[end:]:
        raise ValueError("the compressed picture is incomplete")
    return stream[: end + len(END_OF_IMAGE)]


def decode_stream(stream: bytes, syntax: str, shape: tuple[int, int], samples: int, bits: int) -> Array:
    """(rows, columns) or (rows, columns, samples). A JPEG's channels come as stored, RGB or YBR."""
    # A stream that is larger than its header says does not fit, and fails before it is decoded.
    room: Any = bytearray(shape[0] * shape[1] * samples * max(2, bits // 8))
    if syntax in syntaxes.JPEG_2000:
        jpeg2000.check_shape(stream, shape)
        pixels = imagecodecs.jpeg2k_decode(stream, numthreads=DECODING_THREADS, out=room)
    elif syntax in syntaxes.JPEG_LS:
        pixels = imagecodecs.jpegls_decode(stream, out=room)
    elif syntax in syntaxes.JPEG_XL:
        pixels = imagecodecs.jpegxl_decode(stream, numthreads=DECODING_THREADS, out=room)
    elif samples == 1:
        pixels = imagecodecs.jpeg8_decode(stream, out=room)
    else:  # naming one space for both sides turns libjpeg's guess and conversion off
        pixels = imagecodecs.jpeg8_decode(stream, colorspace="RGB", outcolorspace="RGB", out=room)
    if pixels.shape == (samples, *shape):  # stored plane by plane
        pixels = pixels.transpose(1, 2, 0)
    if pixels.shape[:2] != shape:
        raise ValueError("the picture's size differs from the header's")
    return pixels
