"""Writes the DICOM files that the tests and the benchmark read."""

import io
import shutil

import imagecodecs
import numpy as np
import pytest
from pydicom import Dataset, FileMetaDataset, dcmwrite, uid
from pydicom.encaps import encapsulate

from tbreader.films.syntaxes import JPEG_XL_LOSSLESS

ENCODERS = {
    uid.JPEGBaseline8Bit: lambda pixels: imagecodecs.jpeg8_encode(pixels, level=95),
    uid.JPEGExtended12Bit: lambda pixels: imagecodecs.jpeg8_encode(pixels, level=95, bitspersample=12),
    uid.JPEGLosslessSV1: lambda pixels: imagecodecs.jpeg8_encode(pixels, lossless=True, bitspersample=16),
    uid.JPEGLSLossless: imagecodecs.jpegls_encode,
    uid.JPEG2000Lossless: lambda pixels: imagecodecs.jpeg2k_encode(
        pixels, codecformat="j2k", reversible=True
    ),
    uid.HTJ2KLossless: lambda pixels: imagecodecs.htj2k_encode(pixels, reversible=True),
    JPEG_XL_LOSSLESS: lambda pixels: imagecodecs.jpegxl_encode(pixels, lossless=True, effort=1),
}


def dataset(pixels, syntax=uid.ExplicitVRLittleEndian, streams=None, elements=(), **attributes):
    """`streams` replaces the encoder's output; `elements` are (tag, VR, value)."""
    made = Dataset()
    made.file_meta = FileMetaDataset()
    made.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian if syntax == uid.RLELossless else syntax
    made.SOPClassUID, made.Modality = uid.ComputedRadiographyImageStorage, "CR"
    made.SOPInstanceUID, made.SeriesInstanceUID, made.StudyInstanceUID = (
        uid.generate_uid() for _ in range(3)
    )
    made.Rows, made.Columns = pixels.shape[:2]
    made.SamplesPerPixel, made.PhotometricInterpretation = (
        (1, "MONOCHROME2") if pixels.ndim == 2 else (3, "RGB")
    )
    if pixels.ndim == 3:
        made.PlanarConfiguration = 0
    made.BitsAllocated = made.BitsStored = 8 * pixels.itemsize
    made.PixelRepresentation = int(pixels.dtype.kind == "i")
    for keyword, value in attributes.items():
        setattr(made, keyword, value)
    made.HighBit = attributes.get("HighBit", made.BitsStored - 1)
    for element in elements:
        made.add_new(*element)
    if streams or syntax in ENCODERS:
        streams = streams or [ENCODERS[syntax](pixels)]
        made.add_new("PixelData", "OB", encapsulate(list(map(bytes, streams)), has_bot=False))
        made["PixelData"].is_undefined_length = True
    else:
        order = "<" if syntax.is_little_endian else ">"
        made.add_new("PixelData", "OW", pixels.astype(pixels.dtype.newbyteorder(order)).tobytes())
    if syntax == uid.RLELossless:
        made.compress(syntax)
    return made


def file_of(made):
    """A data set as a file's bytes."""
    content = io.BytesIO()
    if made.file_meta.TransferSyntaxUID != JPEG_XL_LOSSLESS:
        dcmwrite(content, made, enforce_file_format=True)
        return content.getvalue()
    made.file_meta.TransferSyntaxUID = uid.HTJ2KLossless  # pydicom declines to write JPEG XL
    return file_of(made).replace(uid.HTJ2KLossless.encode(), JPEG_XL_LOSSLESS.encode(), 1)


def dicom_bytes(pixels, syntax=uid.ExplicitVRLittleEndian, **attributes):
    return file_of(dataset(pixels, syntax, **attributes))


def write_dicom(path, pixels, syntax=uid.ExplicitVRLittleEndian, **attributes):
    with open(path, "wb") as stream:
        stream.write(dicom_bytes(pixels, syntax, **attributes))
    return path


def overlay(plane, origin=(1, 1), group=0x6000):
    """The elements of an overlay plane."""
    bits = np.packbits(plane.ravel(), bitorder="little").tobytes()
    return [
        ((group, 0x0010), "US", plane.shape[0]),
        ((group, 0x0011), "US", plane.shape[1]),
        ((group, 0x0050), "SS", list(origin)),
        ((group, 0x3000), "OW", bits + bytes(len(bits) % 2)),
    ]


def program(name):
    """The system's own, since pynetdicom installs scripts of the same names. Skips the test without it."""
    found = shutil.which(name, path="/usr/bin:/usr/local/bin:/opt/homebrew/bin")
    return found or pytest.skip(f"{name} is not installed")


def lut(table, first=0, as_bytes=True, entries=4096):
    item = Dataset()
    item.add_new("LUTDescriptor", "US", [entries, first, 16])
    item.add_new(
        "LUTData",
        *(("OW", np.asarray(table, "<u2").tobytes()) if as_bytes else ("US", list(map(int, table)))),
    )
    return [item]
