"""Writes the DICOM files that the tests and the benchmark read."""

import imagecodecs
import numpy as np
from pydicom import Dataset, FileMetaDataset, dcmwrite, uid
from pydicom.encaps import encapsulate

ENCODERS = {
    uid.JPEGBaseline8Bit: lambda pixels: imagecodecs.jpeg8_encode(pixels, level=95),
    uid.JPEGExtended12Bit: lambda pixels: imagecodecs.jpeg8_encode(pixels, level=95, bitspersample=12),
    uid.JPEGLosslessSV1: lambda pixels: imagecodecs.jpeg8_encode(pixels, lossless=True, bitspersample=16),
    uid.JPEGLSLossless: imagecodecs.jpegls_encode,
    uid.JPEG2000Lossless: lambda pixels: imagecodecs.jpeg2k_encode(
        pixels, codecformat="j2k", reversible=True
    ),
}


def dataset(pixels, syntax=uid.ExplicitVRLittleEndian, **attributes):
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
    made.HighBit = made.BitsStored - 1
    if syntax in ENCODERS:
        made.add_new("PixelData", "OB", encapsulate([bytes(ENCODERS[syntax](pixels))]))
        made["PixelData"].is_undefined_length = True
    else:
        order = "<" if syntax.is_little_endian else ">"
        made.add_new("PixelData", "OW", pixels.astype(pixels.dtype.newbyteorder(order)).tobytes())
    if syntax == uid.RLELossless:
        made.compress(syntax)
    return made


def write_dicom(path, pixels, syntax=uid.ExplicitVRLittleEndian, **attributes):
    dcmwrite(path, dataset(pixels, syntax, **attributes), enforce_file_format=True)
    return path


def lut(table, first=0, as_bytes=True):
    item = Dataset()
    item.add_new("LUTDescriptor", "US", [4096, first, 16])
    item.add_new(
        "LUTData",
        *(("OW", np.asarray(table, "<u2").tobytes()) if as_bytes else ("US", list(map(int, table)))),
    )
    return [item]
