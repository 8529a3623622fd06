from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydicom.data import get_testdata_file

from tbreader.common.codes import PictureCode
from tbreader.common.errors import RefusedFilm
from tbreader.engine.quality.check import checked_picture
from tbreader.films.film import Film
from tbreader.films.reading import read_film


def refusal(film, models):
    with pytest.raises(RefusedFilm) as raised:
        checked_picture(film, models)
    return raised.value.message


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda film: np.full_like(film, 9), PictureCode.BLANK),
        (
            lambda film: np.random.default_rng(0).integers(0, 255, film.shape, np.uint8),
            PictureCode.NOT_A_CHEST,
        ),
        (lambda film: cv2.resize(film, (180, 190)), PictureCode.TOO_SMALL),
        (lambda film: np.pad(cv2.resize(film, (120, 130)), 200), PictureCode.MOSTLY_BORDER),
        (lambda film: film[:, :300], PictureCode.LUNGS_MISSING),
        (lambda film: film[:260], PictureCode.LUNGS_MISSING),
    ],
)
def test_what_is_not_a_chest_to_score_is_refused(change, code, chest8, models):
    assert refusal(Film(change(chest8)), models).matches(code)


@pytest.mark.parametrize(
    "name", ["RG3_UNCR.dcm", "693_UNCR.dcm", "MR2_UNCR.dcm", "US1_UNCR.dcm", "OBXXXX1A.dcm"]
)
def test_other_real_pictures_are_refused(name, models):
    message = refusal(read_film(Path(get_testdata_file(name, download=False))), models)
    assert message.matches(PictureCode.NOT_A_CHEST, PictureCode.SIDE_VIEW, PictureCode.LUNGS_MISSING)


@pytest.mark.parametrize("negative", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_any_pose_is_put_right(turns, negative, chest8, greys, models):
    pixels = np.rot90(255 - chest8 if negative else chest8, -turns).copy()
    checked = checked_picture(Film(pixels), models)
    assert (checked.orientation.turns, checked.orientation.negative) == (turns, negative)
    assert len(checked.corrections) == bool(turns) + negative
    assert np.abs(checked.picture.pixels - greys).mean() < 0.02


def test_a_heart_on_the_right_gets_a_notice(chest8, models):
    assert checked_picture(Film(chest8), models).notices == ()
    assert checked_picture(Film(chest8[:, ::-1].copy()), models).notices == (PictureCode.HEART_ON_RIGHT(),)


@settings(max_examples=15)
@given(
    st.integers(0, 400),
    st.integers(0, 400),
    st.integers(200, 640),
    st.integers(200, 600),
    st.integers(0, 255),
)
def test_any_part_of_a_film_is_checked_or_refused(chest8, models, doubts_of, top, left, rows, columns, grey):
    pixels = np.pad(chest8, 100, constant_values=grey)[top : top + rows, left : left + columns].copy()
    try:
        doubts = doubts_of(Film(pixels))
    except RefusedFilm as refused:
        assert str(refused).endswith(".")
    else:
        assert doubts or min(pixels.shape) > 400
