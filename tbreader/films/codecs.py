"""A pydicom decoding plugin on imagecodecs, which is fast and also reads 12-bit JPEG."""

from functools import partial
from typing import Any

import imagecodecs
from pydicom import uid
from pydicom.pixels.decoders.base import DecodeRunner, get_decoder

PLUGIN = "imagecodecs"
SYNTAXES = (
    *uid.JPEGTransferSyntaxes,
    *uid.JPEGLSTransferSyntaxes,
    uid.JPEG2000Lossless,
    uid.JPEG2000,
    uid.HTJ2KLossless,
    uid.HTJ2KLosslessRPCL,
    uid.HTJ2K,
)
DECODER_DEPENDENCIES = dict.fromkeys(SYNTAXES, (PLUGIN,))
END_OF_IMAGE = b"\xff\xd9"


def is_available(syntax: str) -> bool:
    return syntax in SYNTAXES


def decode_frame(source: bytes, runner: DecodeRunner) -> bytes:
    # libjpeg would fill the missing part of a cut stream with grey, and say nothing.
    if END_OF_IMAGE not in source[-256:]:
        raise ValueError("the compressed picture is incomplete")
    # A stream that is larger than its header says does not fit, and fails before decoding.
    room = bytearray(runner.rows * runner.columns * runner.samples_per_pixel * 2)
    decode: Any = partial(imagecodecs.jpeg2k_decode, numthreads=2)  # by far the slowest to decode
    if runner.transfer_syntax in uid.JPEGTransferSyntaxes:
        decode = imagecodecs.jpeg8_decode
    elif runner.transfer_syntax in uid.JPEGLSTransferSyntaxes:
        decode = imagecodecs.jpegls_decode
    pixels = decode(source, out=room)
    if pixels.shape[:2] != (runner.rows, runner.columns):
        raise ValueError("the picture's size differs from the header's")
    runner.set_option("bits_allocated", 8 * pixels.itemsize)
    if runner.samples_per_pixel == 3:
        runner.set_option("planar_configuration", 0)
        if runner.transfer_syntax not in uid.JPEGLSTransferSyntaxes:
            runner.set_option("photometric_interpretation", "RGB")
    return bytes(pixels)


def register() -> None:
    for syntax in SYNTAXES:
        get_decoder(syntax).add_plugin(PLUGIN, (__name__, "decode_frame"))
