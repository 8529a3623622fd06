from dataclasses import replace

import numpy as np
import pytest

from tbreader.common.codes import PictureCode
from tbreader.engine.assessing import assess_film
from tbreader.engine.quality.check import checked_picture
from tbreader.films.film import Film
from tbreader.research.evaluation.quality_faults import as_film

MARGIN = 110


def framed(greys, noise, light=0.92):
    scene = np.random.default_rng(0).normal(light, noise, np.add(greys.shape, 2 * MARGIN))
    scene[MARGIN:-MARGIN, MARGIN:-MARGIN] = 0.08 + 0.75 * greys
    return scene


@pytest.mark.parametrize("noise", [0.02, 0.002])
@pytest.mark.parametrize("turns", [0, 1])
def test_a_grey_photograph_is_noticed_and_cropped_to_the_film(noise, turns, greys, models):
    film = as_film(np.rot90(framed(greys, noise), turns))
    checked = checked_picture(film, models)
    width, height = film.size
    assert checked.is_photograph
    assert checked.picture.file_box == pytest.approx(
        (MARGIN, MARGIN, width - MARGIN, height - MARGIN), abs=25
    )


def test_a_photograph_is_scored_and_may_flag(greys, profile):
    assessment = assess_film(as_film(framed(greys, 0.02)), profile)
    assert assessment.flagged
    assert assessment.doubts[0] == PictureCode.PHOTOGRAPH()
    assert assessment.corrections == (PictureCode.CROPPED_TO_FILM(),)


@pytest.mark.parametrize("light", [0.5, 0.65])
def test_a_dim_light_box_or_a_wall_gives_a_photograph_away(light, greys, doubts_of):
    assert "PHOTOGRAPH" in doubts_of(as_film(framed(greys, 0.015, light)))
    assert doubts_of(as_film(framed(greys, 0, light))) == set()  # padding


def test_a_colour_cast_gives_away_a_closely_framed_photograph(greys, doubts_of):
    assert doubts_of(replace(as_film(greys), tinted=True)) == {"PHOTOGRAPH"}


def test_a_photograph_in_a_deep_file_is_still_one(greys, doubts_of):
    pixels = as_film(framed(greys, 0.02)).pixels.astype(np.uint16) * 16
    assert doubts_of(Film(pixels)) == {"PHOTOGRAPH"}


def test_a_white_collimator_frame_from_an_xray_unit_is_no_photograph(greys, doubts_of):
    assert doubts_of(Film(np.round(4000 * framed(greys, 0.02)).astype(np.uint16))) == set()
