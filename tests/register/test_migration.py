"""The databases in `released/` were written by tbreader 0.1.0 and 0.2.0 themselves."""

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from pydicom import dcmread, dcmwrite, uid
from registering import CLEAR, dicom, holds

from tbreader.register.backups import restore
from tbreader.register.database import RegisterError
from tbreader.register.reads import Action, Label
from tbreader.register.records import Source
from tbreader.register.register import Register
from tbreader.register.verdicts import Verdict

RELEASED = Path(__file__).parent / "released"


def write_old_records(folder, version="0.2.0"):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / "records.sqlite")) as database:
        database.executescript((RELEASED / f"records-{version}.sql").read_text())


def test_what_was_said_of_each_film_stays(register, data_folder):
    write_old_records(data_folder)
    assert register.exists()
    assert {film.name: (film.score, film.flagged, film.verdict) for film in register.lists.films()} == {
        "CompressedSamples, RG1": (90.4, True, Verdict.ABNORMAL),
        "Petit Testeur": (3.2, False, Verdict.CLINICIAN),
        "Exemple, Zoe": (11.0, False, Verdict.ABNORMAL),
        "Sample, Dov": (40.0, False, Verdict.CLINICIAN),
        "Only Typed": (None, False, Verdict.CLINICIAN),
        "": (None, False, Verdict.UNREADABLE),
    }
    assert register.lists.queue() == register.films.unscored() == []
    assert register.lists.search("RG1")[0].labels == ()  # its read had been undone


def test_reads_notes_and_outlines_migrate_whole(register, data_folder):
    write_old_records(data_folder)
    film = register.find(RELEASED / "adult.dcm").film
    anna, boris = film.reads
    assert (anna.reader, anna.label, anna.blind, anna.note) == (
        "anna",
        Label.TB,
        False,
        "Apex droit, à revoir",
    )
    assert anna.time == datetime(2026, 3, 5, 8, 5, tzinfo=UTC)
    assert [(outline.action, outline.contour[0]) for outline in anna.outlines] == [
        (Action.CONFIRMED, (10, 10)),
        (Action.REJECTED, (100, 10)),
        (Action.ADDED, (200, 10)),
    ]
    assert (boris.label, boris.blind, boris.note) == (Label.OTHER, True, "Old scar")
    assert not film.was_shown_to("anna") and register.find(RELEASED / "child.dcm").film.was_shown_to("anyone")


def test_version_0_1_opens_too(register, data_folder):
    write_old_records(data_folder, "0.1.0")
    (film,) = register.lists.films()
    assert (film.name, film.age, film.born, film.score) == ("Typed", 9, date(1980, 1, 2), 55.5)
    assert [(said.reader, said.label, said.note, said.blind) for said in film.labels] == [
        ("reader", Label.TB, "note", True)
    ]


def test_a_film_that_turns_up_again_has_its_records_and_is_scored_afresh(register, data_folder, tmp_path):
    write_old_records(data_folder)
    assert register.films.path(register.find(RELEASED / "child.dcm").film) is None
    case = register.films.add(RELEASED / "child.dcm", Source.TRIAGE)
    assert (case.details.age, register.films.unscored()) == (4, [case.film.id])
    assert register.films.record_assessment(case.film.id, CLEAR).film.assessment == CLEAR
    recoded = dcmread(RELEASED / "child.dcm")
    recoded.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian
    dcmwrite(tmp_path / "recoded.dcm", recoded)
    assert register.find(tmp_path / "recoded.dcm").details.age == 4


def test_of_the_received_films_only_the_unseen_wait_and_in_order(register, data_folder):
    write_old_records(data_folder)
    inbox = data_folder / "received"
    inbox.mkdir()
    shutil.copy(RELEASED / "child.dcm", inbox)
    for name, seconds in (("Late", 2e9), ("Early", 1e9), ("Middle", 1.5e9)):
        (inbox / f"{name}.dcm").write_bytes(dicom(name))
        os.utime(inbox / f"{name}.dcm", (seconds, seconds))
    assert [film.name for film in register.lists.queue()] == ["Early", "Middle", "Late"]
    assert not inbox.exists() and len(register.store.film_files()) == 4


def test_migrating_again_adds_nothing_and_brings_nobody_back(register, data_folder):
    write_old_records(data_folder)
    register.people.delete(register.lists.search("Petit")[0].person)
    assert holds(data_folder, b"Petit") == []
    before = [register.history(film.id) for film in register.lists.films()]
    write_old_records(data_folder)
    assert [register.history(film.id) for film in Register().lists.films()] == before


def test_damaged_old_records_clear_nobody_until_they_are_set_aside(register, data_folder):
    data_folder.mkdir()
    (data_folder / "records.sqlite").write_bytes(b"damaged " * 200)
    for _ in range(2):
        with pytest.raises(RegisterError, match="damaged"):
            register.find(RELEASED / "child.dcm")
    restore(register, None)
    assert register.lists.recent() == [] and holds(register.store.aside_folder, b"damaged ")
