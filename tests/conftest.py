import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import tbreader
from tbreader.app.demo import demo_path
from tbreader.engine.analysis import analyse
from tbreader.engine.networks import default_models
from tbreader.engine.scoring import profiles
from tbreader.films.film import Film
from tbreader.films.reading import read_film

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=5000)
settings.load_profile(os.environ.get("TBREADER_FUZZ", "quick"))


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("user") / "data"
    monkeypatch.setenv("TBREADER_DATA", str(folder))
    return folder


@pytest.fixture(scope="session")
def models():
    return default_models()


@pytest.fixture(scope="session")
def profile(models):
    return profiles.load_profile(models, profiles.DEFAULT)


@pytest.fixture(scope="session")
def chest():
    """The demo film as 12-bit greys, bone white, 600 x 640."""
    return cv2.resize(read_film(demo_path()).pixels, (600, 640), interpolation=cv2.INTER_AREA) >> 4


@pytest.fixture(scope="session")
def chest8(chest):
    return (chest >> 4).astype(np.uint8)


@pytest.fixture(scope="session")
def evidence(chest, models):
    return analyse(Film(chest), models)


@pytest.fixture(scope="session")
def png(chest8, tmp_path_factory):
    path = tmp_path_factory.mktemp("films") / "chest.png"
    cv2.imwrite(str(path), chest8)
    return path


@pytest.fixture(scope="session")
def plain(png):
    return tbreader.score_file(png, profile=profiles.DEFAULT)


@pytest.fixture
def flags_nothing(profile, models):
    """The only real film here is abnormal, so negative answers need a threshold of 100."""
    profiles.save_profile(replace(profile, name="lenient", threshold=100.0))
    return profiles.activate(models, "lenient")
