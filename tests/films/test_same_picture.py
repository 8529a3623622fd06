"""The same picture looks and scores the same, however it is stored."""

import cv2
import numpy as np
import pytest
from PIL import Image
from pydicom import dcmwrite, uid
from writing import dataset, lut, write_dicom

import tbreader
from tbreader.common.geometry import fill, overlap
from tbreader.films.reading import read_film

RAMP = np.arange(4096)
NEGATIVE = {"PhotometricInterpretation": "MONOCHROME1"}


def byte(pixels):
    return (pixels >> 4).astype(np.uint8)


def colour(pixels):
    return np.dstack([byte(pixels)] * 3)


def same(pixels):
    return pixels


DICOMS = {
    "monochrome1": (lambda p: 4095 - p, NEGATIVE),
    "monochrome1 and inverse": (lambda p: 4095 - p, {**NEGATIVE, "PresentationLUTShape": "INVERSE"}),
    "negative slope": (lambda p: 4095 - p, {"RescaleSlope": -1, "RescaleIntercept": 4095}),
    "signed": (lambda p: p.astype(np.int16) - 2048, {"BitsStored": 12}),
    "8 bits": (byte, {}),
    "10 bits": (lambda p: p >> 2, {"BitsStored": 10}),
    "16 bits": (lambda p: p << 4, {}),
    "32 bits": (lambda p: p.astype(np.uint32) << 12, {}),
    "modality LUT": (lambda p: 4095 - p, {"ModalityLUTSequence": lut(RAMP[::-1] * 16)}),
    "VOI LUT as numbers": (
        lambda p: np.rint(4095 * np.sqrt(p / 4095)).astype(np.uint16),
        {"VOILUTSequence": lut(RAMP**2 / 256, as_bytes=False)},
    ),
    "VOI LUT after an offset": (lambda p: p + 1000, {"VOILUTSequence": lut(RAMP * 16, first=1000)}),
    "empty LUT": (same, {"VOILUTSequence": lut([]), "ModalityLUTSequence": []}),
    "short LUT": (same, {"VOILUTSequence": lut(RAMP[:99])}),
    "scrambled LUT": (same, {"VOILUTSequence": lut(RAMP * 7919 % 4096)}),
    "several windows": (same, {"WindowCenter": [2000, 500], "WindowWidth": [3000, 10]}),
    "zero spacing": (same, {"PixelSpacing": [0, 0]}),
    "colour": (colour, {}),
    "colour JPEG": (colour, {"syntax": uid.JPEGBaseline8Bit, "PhotometricInterpretation": "YBR_FULL_422"}),
    "JPEG baseline": (byte, {"syntax": uid.JPEGBaseline8Bit}),
    "JPEG 12-bit": (same, {"syntax": uid.JPEGExtended12Bit, "BitsStored": 12}),
    "signed JPEG 2000": (lambda p: p.astype(np.int16) - 2048, {"syntax": uid.JPEG2000Lossless}),
    **{
        syntax.name: (same, {"syntax": syntax})
        for syntax in (
            uid.JPEGLosslessSV1,
            uid.JPEGLSLossless,
            uid.JPEG2000Lossless,
            uid.RLELossless,
            uid.DeflatedExplicitVRLittleEndian,
            uid.ImplicitVRLittleEndian,
            uid.ExplicitVRBigEndian,
        )
    },
}


def assert_same(path, plain):
    result = tbreader.score_file(path)
    assert (result["reason"], result["corrections"]) == (None, [])
    assert abs(result["score"] - plain["score"]) <= 5
    return result


def assert_looks_same(path, chest):
    assert np.corrcoef(read_film(path).pixels.ravel(), chest.ravel())[0, 1] > 0.999


@pytest.mark.parametrize("kind", DICOMS)
def test_dicom(kind, chest, plain, tmp_path):
    store, attributes = DICOMS[kind]
    path = write_dicom(tmp_path / "no extension", store(chest), **attributes)
    assert_looks_same(path, chest)
    assert_same(path, plain)


def test_dicom_without_preamble(chest, tmp_path):
    bare = dataset(chest)
    del bare.file_meta
    dcmwrite(tmp_path / "bare", bare, implicit_vr=True, little_endian=True)
    assert_looks_same(tmp_path / "bare", chest)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a b.PNG", "I;16"),
        ("胸部.tif", "I;16"),
        ("x.TIFF", "F"),
        ("рентген.JPG", "RGB"),
        ("x.bmp", "P"),
        ("x.png", "RGBA"),
        ("x.png", "P"),
    ],
)
def test_raster(name, mode, chest, chest8, plain, tmp_path):
    Image.fromarray(chest if mode in ("I;16", "F") else chest8).convert(mode).save(
        tmp_path / name, quality=95
    )
    assert_looks_same(tmp_path / name, chest)
    assert_same(tmp_path / name, plain)


def test_exif_rotation(chest, chest8, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(chest8)).save(tmp_path / "x.jpg", exif=exif, quality=95)
    assert_looks_same(tmp_path / "x.jpg", chest)


@pytest.mark.parametrize("grey", [0, 255])
def test_wide_borders(grey, chest, chest8, plain, tmp_path):
    cv2.imwrite(str(tmp_path / "x.png"), np.pad(chest8, ((100, 300), (400, 50)), constant_values=grey))
    result = assert_same(tmp_path / "x.png", plain)
    assert (
        np.abs(np.mean(result["lungs"]["left"], 0) - np.mean(plain["lungs"]["left"], 0) - [400, 100]).max()
        < 3
    )


@pytest.mark.parametrize("width", [512, 5000])
def test_sizes(width, chest, plain, tmp_path):
    assert_same(
        write_dicom(
            tmp_path / "x.dcm", cv2.resize(chest, (width, width * 16 // 15), interpolation=cv2.INTER_CUBIC)
        ),
        plain,
    )


def test_non_square_pixels(chest, plain, tmp_path):
    path = write_dicom(tmp_path / "x.dcm", np.repeat(chest, 2, axis=1), ImagerPixelSpacing=[0.6, 0.3])
    assert read_film(path).spacing == (0.3, 0.6)
    assert assert_same(path, plain)["sizes_estimated"] is False


def test_an_impossible_spacing_is_not_trusted(chest, tmp_path):
    assert tbreader.score_file(write_dicom(tmp_path / "x.dcm", chest, PixelSpacing=[0.14, 0.14]))[
        "sizes_estimated"
    ]


@pytest.mark.parametrize(("turns", "negative"), [(0, True), (1, False), (2, False), (3, True)])
def test_turned_and_negative_films_are_put_right(turns, negative, chest8, plain, tmp_path):
    cv2.imwrite(str(tmp_path / "x.png"), np.rot90(255 - chest8 if negative else chest8, turns))
    result = tbreader.score_file(tmp_path / "x.png")
    assert len(result["corrections"]) == negative + bool(turns)
    assert abs(result["score"] - plain["score"]) <= 1
    expected = np.rot90(fill(np.array(plain["lungs"]["right"]), chest8.shape), turns)
    assert overlap(fill(np.array(result["lungs"]["right"]), expected.shape), expected)[0] > 0.98


def test_twelve_bits_inside_sixteen_bit_colour(chest, tmp_path):
    cv2.imwrite(str(tmp_path / "x.png"), np.dstack([chest] * 3))
    assert_looks_same(tmp_path / "x.png", chest)


def test_a_small_film_on_a_huge_canvas_keeps_its_detail(chest8, plain, tmp_path):
    cv2.imwrite(str(tmp_path / "x.png"), np.pad(chest8, 1700))
    assert abs(assert_same(tmp_path / "x.png", plain)["score"] - plain["score"]) <= 1
