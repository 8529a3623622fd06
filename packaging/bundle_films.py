"""Writes the demo film in every transfer syntax and picture format that tbreader reads."""

import sys
from functools import cache
from pathlib import Path

import cv2
import imagecodecs
import numpy as np
from pydicom import Dataset, uid

from tbreader.app.demo import demo_path
from tbreader.common.arrays import Array
from tbreader.films import syntaxes
from tbreader.films.reading import read_film

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from writing import ENCODERS, dataset, dicom_bytes

SIZE = (900, 960)
LARGE_SIZE = (2700, 2880)  # a JPEG 2000 film this large is decoded reduced, by another library
EIGHT_BIT = (uid.JPEGBaseline8Bit, syntaxes.JPEG_XL_RECOMPRESSED)
MORE_ENCODERS = {
    uid.JPEGLossless: lambda pixels: imagecodecs.jpeg8_encode(
        pixels, lossless=True, predictor=4, bitspersample=16
    ),
    uid.JPEGLSNearLossless: lambda pixels: imagecodecs.jpegls_encode(pixels, level=2),
    uid.JPEG2000: lambda pixels: imagecodecs.jpeg2k_encode(pixels, 80, codecformat="j2k", reversible=False),
    uid.HTJ2KLosslessRPCL: ENCODERS[uid.HTJ2KLossless],
    uid.HTJ2K: lambda pixels: imagecodecs.htj2k_encode(pixels, reversible=False),
    syntaxes.JPEG_XL_ANY: lambda pixels: imagecodecs.jpegxl_encode(pixels, distance=0.1, effort=1),
    syntaxes.JPEG_XL_RECOMPRESSED: lambda pixels: imagecodecs.jpegxl_encode_jpeg(
        ENCODERS[uid.JPEGBaseline8Bit](pixels)
    ),
}


@cache
def _chest(size: tuple[int, int] = SIZE) -> Array:
    """The demo film as 12-bit greys."""
    return cv2.resize(read_film(demo_path()).pixels, size, interpolation=cv2.INTER_AREA) >> 4


def _eight_bit_chest() -> Array:
    return (_chest() >> 4).astype(np.uint8)


def _dicom(syntax: uid.UID) -> bytes:
    pixels, bits = (_eight_bit_chest(), 8) if syntax in EIGHT_BIT else (_chest(), 12)
    streams = [MORE_ENCODERS[syntax](pixels)] if syntax in MORE_ENCODERS else None
    written_as = syntaxes.JPEG_XL_LOSSLESS if syntax in syntaxes.JPEG_XL else syntax
    content = dicom_bytes(pixels, written_as, streams=streams, BitsStored=bits)
    return content.replace(written_as.encode(), syntax.encode(), 1)


def person_film(patient_id: str) -> Dataset:
    """An uncompressed film with a patient ID."""
    return dataset(_chest(), BitsStored=12, PatientID=patient_id)


def write_films(folder: Path) -> None:
    """One file for each. A DICOM file is named after its syntax."""
    folder.mkdir()
    for syntax in syntaxes.DECODABLE:
        (folder / f"{syntax}.dcm").write_bytes(_dicom(syntax))
    (folder / "large.dcm").write_bytes(dicom_bytes(_chest(LARGE_SIZE), uid.JPEG2000Lossless, BitsStored=12))
    for suffix in ("png", "jpg", "tif", "bmp"):
        cv2.imwrite(str(folder / f"grey.{suffix}"), _eight_bit_chest())
    for suffix in ("png", "tif"):  # 16-bit colour also takes another library
        cv2.imwrite(str(folder / f"colour.{suffix}"), np.dstack([_chest() << 4] * 3))
