"""A large film is analysed from fewer pixels, alike whichever way it was read."""

from dataclasses import replace

import cv2
import imagecodecs
import numpy as np
import pytest
from pydicom import uid
from writing import dicom_bytes

from tbreader.common.geometry import Box
from tbreader.films.film import Film
from tbreader.films.picture import working_picture
from tbreader.films.reading import decode_film

SIZE = (2801, 2901)  # one more than a multiple of four, which JPEG 2000 and Pillow round differently


@pytest.fixture(scope="module")
def large(chest):
    return cv2.resize(chest, SIZE, interpolation=cv2.INTER_LINEAR)


def wavelet(pixels, **options):
    stream = imagecodecs.jpeg2k_encode(pixels, level=70, bitspersample=12, **options)
    return dicom_bytes(pixels, uid.JPEG2000, streams=[stream], BitsStored=12)


STORED = {
    "raw": (dicom_bytes, 3),
    "raw negative": (lambda p: dicom_bytes(4095 - p, PhotometricInterpretation="MONOCHROME1"), 3),
    "JPEG 2000": (lambda p: wavelet(p, codecformat="j2k"), 4),
    "signed JP2": (lambda p: wavelet(p.astype(np.int16) - 2048, codecformat="jp2"), 4),
    "JPEG 2000 of one resolution": (lambda p: wavelet(p, codecformat="j2k", resolutions=1), 3),
}


@pytest.mark.parametrize("kind", STORED)
def test_both_variants_give_one_working_picture(kind, large):
    store, step = STORED[kind]
    content = store(large)
    full, quick = decode_film(content), decode_film(content, for_analysis=True)
    assert full.size == quick.size == SIZE == full.pixels.shape[::-1]
    assert quick.reduced.step == step
    assert quick.pixels.size < full.pixels.size / 8
    picture, expected = working_picture(quick), working_picture(Film(large))
    assert np.array_equal(picture.pixels, working_picture(full).pixels)
    assert np.array_equal(picture.transform, working_picture(full).transform)
    assert np.abs(np.subtract(picture.file_box, expected.file_box)).max() <= 2 * step
    assert np.abs(picture.onto(expected) - expected.pixels).mean() < 0.01


def test_a_film_given_other_pixels_is_analysed_from_those(large):
    film = decode_film(dicom_bytes(large))
    negative = replace(film, pixels=65535 - film.pixels)
    assert np.allclose(working_picture(negative).pixels, 1 - working_picture(film).pixels, atol=0.01)


def test_a_small_film_on_a_large_canvas_is_not_reduced(chest):
    content = dicom_bytes(np.pad(chest, 1200))
    picture = working_picture(decode_film(content, for_analysis=True))
    assert np.allclose(picture.pixels, working_picture(Film(chest)).pixels, atol=0.01)
    assert np.array_equal(picture.pixels, working_picture(decode_film(content)).pixels)


def test_a_part_of_the_file_can_be_chosen(large):
    picture = working_picture(decode_film(dicom_bytes(large), for_analysis=True), Box(300, 600, 2400, 9000))
    assert np.abs(np.subtract(picture.file_box, (300, 600, 2400, 2901))).max() <= 3
