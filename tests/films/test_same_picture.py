"""The same picture looks and scores the same, however it is stored."""

import cv2
import imagecodecs
import numpy as np
import pytest
from PIL import Image, TiffImagePlugin
from pydicom import dcmwrite, uid
from writing import ENCODERS, dataset, lut, write_dicom

import tbreader
from tbreader.common.geometry import fill, overlap
from tbreader.films.film import Film
from tbreader.films.picture import working_picture
from tbreader.films.reading import read_film
from tbreader.films.syntaxes import JPEG_XL_LOSSLESS

RAMP = np.arange(4096)
JFIF = b"\xff\xe0\x00\x10JFIF\x00\x01\x02\x00\x00\x48\x00\x48\x00\x00"
NEGATIVE = {"PhotometricInterpretation": "MONOCHROME1"}


def byte(pixels):
    return (pixels >> 4).astype(np.uint8)


def colour(pixels):
    return np.dstack([byte(pixels)] * 3)


def ybr(pixels):
    return np.asarray(Image.fromarray(colour(pixels)).convert("YCbCr"))


def logit(pixels):
    share = (pixels + 32) / (4095 + 64)
    return np.rint(2048 + 400 * np.log(share / (1 - share))).astype(np.uint16)


def sigmoid(centre, width):
    return {"VOILUTFunction": "SIGMOID", "WindowCenter": centre, "WindowWidth": width}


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
    "VOI LUT that clips the bright half": (same, {"VOILUTSequence": lut(RAMP[:2048] * 32, entries=2048)}),
    "VOI LUT that clips the dark half": (same, {"VOILUTSequence": lut(RAMP[:2048] * 32, 2048, entries=2048)}),
    "VOI LUT that is flat at both ends": (same, {"VOILUTSequence": lut(RAMP.clip(1500, 2500) * 16)}),
    "VOI LUT that is flat in the middle": (
        same,
        {"VOILUTSequence": lut(RAMP - RAMP.clip(1200, 2400) + 1200)},
    ),
    "VOI LUT with long shoulders": (same, {"VOILUTSequence": lut(30000 * (1 + np.tanh((RAMP - 900) / 400)))}),
    "VOI LUT of few steps": (same, {"VOILUTSequence": lut(RAMP >> 8)}),
    "falling VOI LUT that clips": (lambda p: 4095 - p, {"VOILUTSequence": lut(RAMP[::-1].clip(0, 2000))}),
    "VOI LUT from a negative value": (
        lambda p: np.rint(4095 * np.sqrt(p / 4095)).astype(np.int16) - 2048,
        {"VOILUTSequence": lut(RAMP**2 / 256, first=65536 - 2048)},
    ),
    "modality LUT that clips": (same, {"ModalityLUTSequence": lut(RAMP.clip(0, 2000))}),
    "sigmoid window": (logit, sigmoid(2048, 1600)),
    "sigmoid window that clips": (same, sigmoid(800, 500)),
    "high bit 15": (lambda p: p << 4, {"BitsStored": 12, "HighBit": 15}),
    "high bit 13, signed": (lambda p: (p.astype(np.int16) - 2048) << 2, {"BitsStored": 12, "HighBit": 13}),
    "high bit 15 in name only": (same, {"BitsStored": 12, "HighBit": 15}),
    "high bit 15, compressed": (
        lambda p: p << 4,
        {"BitsStored": 12, "HighBit": 15, "syntax": uid.JPEGLSLossless},
    ),
    "noise in the spare bits": (lambda p: p | (p << 13), {"BitsStored": 12}),
    "signed JPEG-LS": (
        lambda p: (p - 2048) & 4095,
        {"BitsStored": 12, "PixelRepresentation": 1, "syntax": uid.JPEGLSLossless},
    ),
    "padding value that is also a grey": (same, {"elements": [("PixelPaddingValue", "US", 3000)]}),
    "linear label on a finished film": (same, {"PixelIntensityRelationship": "LIN"}),
    "incomplete shutter": (same, {"ShutterShape": ["CIRCULAR", "POLYGONAL"]}),
    "YBR": (ybr, {"PhotometricInterpretation": "YBR_FULL"}),
    "YBR called RGB": (ybr, {}),
    "YBR in JPEG-LS": (ybr, {"PhotometricInterpretation": "YBR_FULL", "syntax": uid.JPEGLSLossless}),
    "YBR in JPEG 2000": (ybr, {"PhotometricInterpretation": "YBR_FULL", "syntax": uid.JPEG2000Lossless}),
    "YBR in RLE": (ybr, {"PhotometricInterpretation": "YBR_FULL", "syntax": uid.RLELossless}),
    "colour JPEG 2000": (colour, {"PhotometricInterpretation": "YBR_RCT", "syntax": uid.JPEG2000Lossless}),
    "colour JPEG XL": (colour, {"syntax": JPEG_XL_LOSSLESS}),
    "colour JPEG called RGB": (colour, {"syntax": uid.JPEGBaseline8Bit}),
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
            uid.HTJ2KLossless,
            JPEG_XL_LOSSLESS,
            uid.RLELossless,
            uid.DeflatedExplicitVRLittleEndian,
            uid.ImplicitVRLittleEndian,
            uid.ExplicitVRBigEndian,
        )
    },
    "32-bit colour": (lambda p: colour(p).astype(np.uint32) << 24, {}),
}


def assert_same(path, plain):
    result = tbreader.score_file(path)
    assert (result["reason"], result["corrections"]) == (None, [])
    assert abs(result["score"] - plain["score"]) <= 5
    return result


def assert_looks_same(path, chest):
    film = read_film(path)
    assert np.corrcoef(film.pixels.ravel(), chest.ravel())[0, 1] > 0.999
    assert not film.tinted


@pytest.mark.parametrize("kind", DICOMS)
def test_dicom_looks_the_same(kind, chest, tmp_path):
    store, attributes = DICOMS[kind]
    assert_looks_same(write_dicom(tmp_path / "no extension", store(chest), **attributes), chest)


@pytest.mark.parametrize("kind", DICOMS)
def test_dicom_scores_the_same(kind, chest, plain, tmp_path):
    store, attributes = DICOMS[kind]
    assert_same(write_dicom(tmp_path / "no extension", store(chest), **attributes), plain)


@pytest.mark.parametrize("lossless", [True, False])
@pytest.mark.parametrize("marker", [None, JFIF, b""], ids=["Adobe RGB", "JFIF", "no marker"])
@pytest.mark.parametrize(("store", "colours"), [(ybr, "YBR_FULL"), (colour, "RGB")])
def test_jpeg_colour_whatever_its_markers_say(lossless, marker, store, colours, chest, tmp_path):
    options = {"lossless": True} if lossless else {"level": 95}
    stream = bytearray(
        imagecodecs.jpeg8_encode(store(chest), colorspace="RGB", outcolorspace="RGB", **options)
    )
    if marker is not None:
        adobe = stream.index(b"\xff\xee")
        stream[adobe : adobe + 16] = marker
    syntax = uid.JPEGLosslessSV1 if lossless else uid.JPEGBaseline8Bit
    path = write_dicom(
        tmp_path / "x", store(chest), syntax, streams=[stream], PhotometricInterpretation=colours
    )
    assert_looks_same(path, chest)


@pytest.mark.parametrize("syntax", [uid.JPEGLosslessSV1, uid.JPEGLSLossless, uid.JPEG2000Lossless])
@pytest.mark.parametrize(
    "padding", [bytes(512), b"\xff" * 5000, b"spare room" * 90], ids=["zeros", "ones", "text"]
)
def test_long_padding_after_a_stream(syntax, padding, chest, tmp_path):
    stream = bytes(ENCODERS[syntax](chest)) + padding
    assert_looks_same(write_dicom(tmp_path / "x", chest, syntax, streams=[stream]), chest)


def test_a_colour_cast_is_noticed_in_dicom(chest, tmp_path):
    tinted = (colour(chest) * [0.85, 0.95, 1]).astype(np.uint8)
    assert read_film(write_dicom(tmp_path / "rgb", tinted)).tinted
    assert read_film(write_dicom(tmp_path / "jpeg", tinted, uid.JPEGBaseline8Bit)).tinted


@pytest.mark.parametrize(("offset", "label"), [(0, 65535), (0, 16383), (30000, 0)])
@pytest.mark.parametrize("suffix", [".png", ".dcm"])
def test_a_label_far_beyond_the_films_greys(offset, label, suffix, chest, plain, tmp_path):
    pixels = chest + offset
    pixels[5:45, 5:165] = label
    path = tmp_path / f"x{suffix}"
    if suffix == ".png":
        cv2.imwrite(str(path), pixels)
    else:
        write_dicom(path, pixels)
    difference = working_picture(read_film(path)).pixels - working_picture(Film(chest)).pixels
    assert np.median(np.abs(difference)) < 0.02
    assert_same(path, plain)


@pytest.mark.parametrize("size", [1, 4])
@pytest.mark.parametrize(("top", "is_analysed"), [(5, False), (150, True)])
def test_a_label_is_shown_but_is_analysed_only_where_it_may_hide_a_lung(
    top, is_analysed, size, chest, tmp_path
):
    pixels = chest.copy()
    pixels[top : top + 30, 60:160] = 65535
    write_dicom(tmp_path / "x.dcm", np.kron(pixels, np.ones((size, size), np.uint16)))
    film = read_film(tmp_path / "x.dcm")
    picture = working_picture(film)
    middle = np.array([110, top + 15]) * size
    x, y = picture.from_file(middle).astype(int)
    assert film.pixels[middle[1], middle[0]] == film.pixels.max()
    assert (picture.pixels[y, x] > 0.99) == is_analysed


@pytest.mark.parametrize(("thumbnail_first", "tags"), [(False, {254: 1}), (True, {254: 1}), (False, {})])
def test_a_tiffs_thumbnail_is_passed_over(thumbnail_first, tags, chest, chest8, tmp_path):
    film = Image.fromarray(chest8)
    pages = [(film, {}), (film.resize((300, 300) if tags else (64, 64)), tags)]
    with TiffImagePlugin.AppendingTiffWriter(tmp_path / "x.tif", new=True) as tiff:
        for page, page_tags in reversed(pages) if thumbnail_first else pages:
            page.save(tiff, "TIFF", tiffinfo=page_tags)
            tiff.newFrame()
    assert_looks_same(tmp_path / "x.tif", chest)


def test_a_deep_tiff_whose_zero_is_white(chest, tmp_path):
    (tmp_path / "x.tif").write_bytes(imagecodecs.tiff_encode(4095 - chest, photometric="miniswhite"))
    assert_looks_same(tmp_path / "x.tif", chest)


def test_bytes_in_big_endian_words(chest, chest8, tmp_path):
    swapped = chest8.view(np.uint16).byteswap().view(np.uint8)
    assert_looks_same(write_dicom(tmp_path / "x", swapped, uid.ExplicitVRBigEndian), chest)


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


@pytest.mark.parametrize("width", [512, 3000, 5000])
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


@pytest.mark.parametrize("name", ["x.png", "x.tif"])
def test_twelve_bits_inside_sixteen_bit_colour(name, chest, tmp_path):
    cv2.imwrite(str(tmp_path / name), np.dstack([chest] * 3))
    assert_looks_same(tmp_path / name, chest)


def test_a_small_film_on_a_huge_canvas_keeps_its_detail(chest8, plain, tmp_path):
    cv2.imwrite(str(tmp_path / "x.png"), np.pad(chest8, 1700))
    assert abs(assert_same(tmp_path / "x.png", plain)["score"] - plain["score"]) <= 1
