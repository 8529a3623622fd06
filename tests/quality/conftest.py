import numpy as np
import pytest

from tbreader.engine.anatomy.chest import find_anatomy
from tbreader.engine.quality.check import checked_picture
from tbreader.engine.quality.doubts import picture_doubts
from tbreader.films.film import Film


@pytest.fixture(scope="session")
def anatomy(chest, models):
    return find_anatomy(checked_picture(Film(chest), models).picture, models)


@pytest.fixture(scope="session")
def greys(anatomy):
    return anatomy.picture.pixels


@pytest.fixture(scope="session")
def lungs(anatomy):
    return anatomy.lung_box(anatomy.picture)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def doubts_of(models):
    """A film's doubts, as the names of their codes."""

    def doubts(film):
        checked = checked_picture(film, models)
        found = picture_doubts(checked, find_anatomy(checked.picture, models))
        return {doubt.code.removeprefix("PictureCode.") for doubt in found}

    return doubts
