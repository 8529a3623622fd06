"""DICOM files."""

import warnings
from typing import BinaryIO

import cv2
import numpy as np
from pydicom import Dataset, dcmread, uid
from pydicom.pixels.processing import apply_color_lut
from pydicom.pixels.utils import pixel_array

from tbreader.common.codes import FilmCode
from tbreader.common.errors import RefusedFilm
from tbreader.films import codecs
from tbreader.films.dicom_greys import greys
from tbreader.films.dicom_header import geometry, identity, numbers, text
from tbreader.films.film import Film, check_size

MANUFACTURER = "tbreader"  # marks our own outputs

codecs.register()
# pydicom's warnings quote header values, which may be a patient's.
warnings.filterwarnings("ignore", module=r"pydicom\.")


def read_dataset(stream: BinaryIO, header_only: bool = False) -> Dataset:
    """Also a bare data set with no preamble, whose encoding pydicom works out."""
    stream.seek(0)
    dataset = dcmread(stream, force=True, stop_before_pixels=header_only)
    if not dataset.file_meta.get("TransferSyntaxUID"):
        implicit, little = dataset.original_encoding
        explicit = uid.ExplicitVRLittleEndian if little else uid.ExplicitVRBigEndian
        dataset.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian if implicit else explicit
    return dataset


def _check_header(header: Dataset) -> None:
    if text(header, "Manufacturer") == MANUFACTURER:
        raise RefusedFilm(FilmCode.OWN_RESULT())
    check_size(int(header.get("Columns") or 0), int(header.get("Rows") or 0))
    if (frames := max(numbers(header, "NumberOfFrames"), default=1)) > 1:
        raise RefusedFilm(FilmCode.SEVERAL_FRAMES(frames=int(frames)))


def read_dicom(stream: BinaryIO) -> Film:
    _check_header(read_dataset(stream, header_only=True))
    dataset = read_dataset(stream)
    if not any(dataset.get(name) for name in ("PixelData", "FloatPixelData", "DoubleFloatPixelData")):
        raise RefusedFilm(FilmCode.NO_PIXELS())
    syntax = dataset.file_meta.TransferSyntaxUID
    if syntax.is_private or syntax in uid.MPEGTransferSyntaxes:
        raise RefusedFilm(FilmCode.UNKNOWN_COMPRESSION())
    stored = pixel_array(
        dataset, index=0, decoding_plugin=codecs.PLUGIN if codecs.is_available(syntax) else ""
    )
    if text(dataset, "PhotometricInterpretation") == "PALETTE COLOR":
        stored = apply_color_lut(stored, dataset)
    if stored.ndim == 3:
        native = np.ascontiguousarray(stored[..., :3], stored.dtype.newbyteorder("="))
        stored = cv2.cvtColor(native, cv2.COLOR_RGB2GRAY)
    pixels, window = greys(dataset, stored)
    spacing, aspect = geometry(dataset)
    return Film(pixels, spacing, aspect, window, identity(dataset))
