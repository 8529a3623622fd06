"""Padding, shutters and overlays."""

import numpy as np
import pytest
from pydicom import uid
from writing import dicom_bytes, overlay

from tbreader.common.codes import FilmCode
from tbreader.films.film import Film
from tbreader.films.picture import working_picture
from tbreader.films.reading import decode_film

ROWS, COLUMNS = np.indices((640, 600)) + 1
CORNERS = (ROWS + COLUMNS < 200) | (ROWS + COLUMNS > 1100)
RECTANGLE = {
    "ShutterLeftVerticalEdge": 21,
    "ShutterRightVerticalEdge": 560,
    "ShutterUpperHorizontalEdge": 41,
    "ShutterLowerHorizontalEdge": 600,
}
IN_RECTANGLE = (COLUMNS >= 21) & (COLUMNS <= 560) & (ROWS >= 41) & (ROWS <= 600)
CIRCLE = {"CenterOfCircularShutter": [330, 290], "RadiusOfCircularShutter": 310}
IN_CIRCLE = np.hypot(ROWS - 330, COLUMNS - 290) <= 310
SHUTTERS = {
    "RECTANGULAR": (RECTANGLE, IN_RECTANGLE),
    "CIRCULAR": (CIRCLE, IN_CIRCLE),
    "RECTANGULAR\\CIRCULAR": (RECTANGLE | CIRCLE, IN_RECTANGLE & IN_CIRCLE),
    "POLYGONAL": (
        {"VerticesOfThePolygonalShutter": [1, 101, 1, 600, 640, 600, 640, 1, 101, 1]},
        ROWS + COLUMNS >= 102,
    ),
    "BITMAP": ({"ShutterOverlayGroup": 0x6002, "elements": overlay(CORNERS, group=0x6002)}, ~CORNERS),
}


def assert_shows_only(film, chest, shown):
    assert not film.pixels[~shown].any()
    assert np.corrcoef(film.pixels[shown], chest[shown])[0, 1] > 0.9999
    assert np.ptp(film.pixels[shown]) == 65535


@pytest.mark.parametrize("shape", SHUTTERS)
@pytest.mark.parametrize("colours", ["MONOCHROME2", "MONOCHROME1"])
def test_what_lies_behind_a_shutter_is_black(shape, colours, chest):
    header, shown = SHUTTERS[shape]
    pixels = np.where(shown, chest, np.random.default_rng(0).integers(3500, 4096, chest.shape, np.uint16))
    pixels = 4095 - pixels if colours == "MONOCHROME1" else pixels
    film = decode_film(dicom_bytes(pixels, ShutterShape=shape, PhotometricInterpretation=colours, **header))
    assert_shows_only(film, chest, shown)
    assert film.overlay is None


def test_the_working_picture_tells_what_a_shutter_cut_away(chest):
    picture = working_picture(decode_film(dicom_bytes(chest, ShutterShape="RECTANGULAR", **RECTANGLE)))
    assert picture.file_box == (20, 40, 560, 600)
    assert np.allclose(picture.pixels, working_picture(Film(chest[40:600, 20:560])).pixels, atol=0.01)


@pytest.mark.parametrize(
    ("kind", "fill", "elements"),
    [
        (np.int16, -32768, [("PixelPaddingValue", "SS", -32768)]),
        (np.int16, -2000, [("PixelPaddingValue", "US", 63536)]),
        (np.uint16, 5000, [("PixelPaddingValue", "US", 5000)]),
        (np.uint16, 5000 + ROWS, [("PixelPaddingValue", "US", 6000), ("PixelPaddingRangeLimit", "US", 5000)]),
    ],
)
def test_padding_is_black_and_leaves_the_window_right(kind, fill, elements, chest):
    pixels = np.where(CORNERS, fill, chest.astype(int)).astype(kind)
    film = decode_film(dicom_bytes(pixels, elements=elements, WindowCenter=2048, WindowWidth=4096))
    assert_shows_only(film, chest, ~CORNERS)
    on_screen = np.interp(film.pixels, film.window, (0, 4096))
    assert np.abs(on_screen - chest)[~CORNERS].max() < 2


@pytest.mark.parametrize(("top", "left"), [(0, 0), (30, 500), (-5, -7), (630, 590), (900, 0), (-90, 0)])
@pytest.mark.parametrize("syntax", [uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian])
def test_an_overlay_is_placed_at_its_origin_and_is_not_analysed(top, left, syntax, chest):
    marker = np.random.default_rng(0).random((21, 33)) < 0.5
    film = decode_film(dicom_bytes(chest, syntax, elements=overlay(marker, (top + 1, left + 1), 0x6004)))
    canvas = np.zeros((1200, 1200), bool)
    canvas[100 + top :, 100 + left :][:21, :33] = marker
    assert np.array_equal(film.overlay, canvas[100:740, 100:700])
    assert np.array_equal(film.pixels, decode_film(dicom_bytes(chest)).pixels)


def test_an_overlay_in_a_spare_bit(chest):
    elements = [*overlay(CORNERS)[:3], ((0x6000, 0x0102), "US", 14)]
    film = decode_film(
        dicom_bytes(chest | (CORNERS.astype(np.uint16) << 14), BitsStored=12, elements=elements)
    )
    assert np.array_equal(film.overlay, CORNERS)
    assert np.array_equal(film.pixels, decode_film(dicom_bytes(chest)).pixels)


def test_a_damaged_overlay_gets_a_notice(chest):
    film = decode_film(
        dicom_bytes(chest, elements=[*overlay(CORNERS)[:3], ((0x6000, 0x3000), "OW", bytes(8))])
    )
    assert film.overlay is None
    assert film.notices == (FilmCode.OVERLAY_DAMAGED(),)
