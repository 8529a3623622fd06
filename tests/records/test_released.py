"""What version 0.1.0 stored."""

import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest

from tbreader.common.errors import InputError
from tbreader.engine.scoring.profiles import load_profile
from tbreader.films.film import Identity
from tbreader.records.reads import Label, Read, Summary, Typed
from tbreader.records.store import Records, Stored

RELEASED = Path(__file__).parent / "released-0.1.0"
MODEL = "2e31d1072bff"


@pytest.fixture(autouse=True)
def stored(data_folder):
    (data_folder / "profiles").mkdir(parents=True)
    shutil.copy(RELEASED / "clinic.json", data_folder / "profiles")
    with closing(sqlite3.connect(data_folder / "records.sqlite")) as database:
        database.executescript((RELEASED / "records.sql").read_text())


def test_records_and_profiles_open_whole(data_folder):
    clinic = load_profile(SimpleNamespace(version=MODEL), "clinic")
    assert clinic.threshold == 31.5
    outline = [[1.0, 2.0], [3.0, 4.0], [5.0, 1.0]]
    assert Records(data_folder).look_up("k", clinic, "reader") == Stored(
        Summary(Identity("N", "7", "F", date(1980, 1, 2), date(2026, 3, 4), 46), 55.5, True),
        Read("reader", "2027-01-02T10:00:00+00:00", MODEL, Label.TB, True, "note", missed=(outline,)),
        Typed("Typed", 9),
        True,
    )


def test_other_models_keep_the_reads_but_use_neither_the_scores_nor_the_threshold(
    data_folder, models, profile
):
    found = Records(data_folder).look_up("k", profile, "reader")
    assert (found.summary, found.read.label, found.typed.age) == (None, Label.TB, 9)
    with pytest.raises(InputError, match=f"made for model {MODEL}.*Calibrate again"):
        load_profile(models, "clinic")
