import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tbreader.common.codes import RETAKE, PictureCode
from tbreader.common.geometry import blur, resize
from tbreader.engine.assessing import assess_film
from tbreader.engine.quality.check import checked_picture
from tbreader.engine.quality.doubts import picture_doubts
from tbreader.engine.quality.measures import lung_detail
from tbreader.films.film import Film
from tbreader.films.reading import read_film
from tbreader.research.evaluation.quality_faults import FAULTS, as_film
from tbreader.research.simulation.disease import white_out

INDEX = Path(__file__).parents[3] / "shared/cxr/index.csv"
HARMLESS = {
    "plain": lambda greys: greys,
    "224 px": lambda greys: resize(greys, 224, 224),
    "224 px, enlarged": lambda greys: resize(resize(greys, 224, 224), 900, 900),
    "lighter": lambda greys: greys**0.7,
    "half the contrast": lambda greys: 0.25 + greys / 2,
    "sharpened": lambda greys: 2 * greys - blur(greys, 2),
    "wide black borders": lambda greys: np.pad(greys, ((20, 260), (130, 130))),
    "white padding": lambda greys: np.pad(greys, 90, constant_values=1),
}


@pytest.mark.parametrize("change", HARMLESS)
def test_a_good_picture_has_no_doubt(change, greys, doubts_of):
    assert doubts_of(as_film(HARMLESS[change](greys))) == set()


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_that_was_never_trained_on_is_named(name, greys, lungs, rng, doubts_of):
    fault = FAULTS[name]
    assert doubts_of(as_film(fault.spoil(rng, greys, lungs))) & {cause.name for cause in fault.causes}


@settings(max_examples=16)
@given(st.sampled_from(["TOP", "BASE", "RIGHT", "LEFT"]), st.floats(0, 1), st.sampled_from([0, 0.012]))
def test_a_band_of_any_grey_is_named_by_its_side(greys, lungs, doubts_of, side, grey, noise):
    inner = lungs.grown(-0.22)
    bands = {
        "TOP": np.s_[: inner.top],
        "BASE": np.s_[inner.bottom :],
        "RIGHT": np.s_[:, : inner.left],
        "LEFT": np.s_[:, inner.right :],
    }
    image = greys.copy()
    image[bands[side]] = np.random.default_rng(0).normal(grey, noise, image[bands[side]].shape)
    assert f"{side}_HIDDEN" in doubts_of(as_film(image))


def test_the_side_is_the_patients_however_the_film_lies(greys, lungs, doubts_of):
    upside_down_negative = np.rot90(1 - greys[:, lungs.left + lungs.width // 6 :], 2)
    assert doubts_of(as_film(upside_down_negative)) == {"RIGHT_HIDDEN"}


@pytest.mark.parametrize(("offset", "doubt"), [(0.78, "UNDEREXPOSED"), (0, "OVEREXPOSED")])
def test_stretching_does_not_hide_a_pale_or_dark_file(offset, doubt, greys, doubts_of):
    assert doubts_of(as_film(offset + 0.22 * greys)) == {doubt}


def test_a_film_that_is_white_everywhere_but_the_lungs_is_too_pale(greys, lungs, doubts_of):
    white = np.percentile(greys[lungs.top : lungs.bottom, lungs.left : lungs.right], 70)
    assert "UNDEREXPOSED" in doubts_of(as_film(np.minimum(greys / white, 1)))


@pytest.mark.parametrize("part", ["whole", "upper", "lower"])
def test_a_white_lung_is_no_fault_of_the_picture(part, anatomy, greys, rng, doubts_of):
    sick, _ = white_out(rng, greys, anatomy.lung_masks(anatomy.picture)["left"], part)
    assert not doubts_of(as_film(sick)) & {code.name for code in RETAKE}


def test_an_unseen_lung_is_a_doubt(chest, anatomy, models):
    doubts = picture_doubts(checked_picture(Film(chest), models), replace(anatomy, unseen=("left",)))
    assert doubts == (PictureCode.LUNG_UNSEEN(),)


def test_sharpness_falls_with_blur_and_ignores_contrast(anatomy, greys):
    def sharpness(image):
        return lung_detail(replace(anatomy, picture=anatomy.picture.showing(image))).sharpness

    assert sharpness(greys) > sharpness(blur(greys, 1.5)) > sharpness(blur(greys, 3))
    assert sharpness(greys / 3) == pytest.approx(sharpness(greys), rel=0.01)


def test_a_spoilt_film_is_still_scored_and_carries_its_doubt(greys, lungs, rng, profile):
    assessment = assess_film(as_film(FAULTS["band of any grey, top"].spoil(rng, greys, lungs)), profile)
    assert assessment.score is not None
    assert PictureCode.TOP_HIDDEN() in assessment.doubts


@pytest.mark.skipif(not INDEX.exists(), reason="needs real children's films")
def test_small_children_of_every_hospital_are_noticed(doubts_of):
    with INDEX.open() as table:
        rows = [row for row in csv.DictReader(table) if row["split"] == "test" and row["age"]]
    children = [row for row in rows if float(row["age"]) < 6]
    assert len({row["source"] for row in children}) > 1
    for row in children:
        assert "LOOKS_LIKE_CHILD" in doubts_of(read_film(INDEX.parent / row["file"]))
