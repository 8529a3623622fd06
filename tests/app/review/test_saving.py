"""What a reader enters outlasts a locked register and the window, and nobody is cleared meanwhile."""

import sqlite3
from contextlib import closing, contextmanager

import numpy as np
import pytest
from reading_room import open_desk, write_film

from tbreader.app.clinic import entering
from tbreader.app.clinic.desk import Desk
from tbreader.app.clinic.lists import Lists
from tbreader.app.review import exports
from tbreader.app.viewing.measurements import Measure
from tbreader.register import database
from tbreader.register.reads import Impression, Label
from tbreader.register.records import Source
from tbreader.register.register import Register
from tbreader.register.verdicts import Verdict

RULER = Measure("ruler", np.array([[100.0, 100], [200, 100]]))
OTHER_RULER = Measure("ruler", np.array([[100.0, 300], [150, 300]]))


@pytest.fixture
def locked(data_folder):
    @contextmanager
    def lock():
        with closing(sqlite3.connect(data_folder / "register.sqlite", isolation_level=None)) as other:
            other.execute("BEGIN EXCLUSIVE")
            yield

    return lock


def triage_beside(desk):
    triage = Desk(desk.state, Lists(desk.state))
    triage.select(desk.film.entry.film_id)
    desk.state.tasks.finish()
    return triage


def measure(desk, *measures):
    desk.session.measuring.keep(desk.film, list(measures))
    desk.session.reading.save_measurements(desk.film)


def measured(desk):
    return [one.points.tolist() for one in desk.session.measuring.of(desk.film)]


def test_a_label_given_while_locked_is_kept_and_nobody_is_cleared(unflagged, locked, monkeypatch, tmp_path):
    desk = open_desk()
    triage = triage_beside(desk)
    assert desk.film.report.answer.verdict is triage.report().answer.verdict is Verdict.NO_SIGNS
    monkeypatch.setattr(database, "BUSY_SECONDS", 3600)  # the window's thread must never wait this long
    with locked():
        desk.session.reading.type(desk.film, "note", "Apex")
        desk.session.answer(Impression.OTHER)
        desk.session.answer(Impression.ACTIVE_TB)
        assert Verdict.NO_SIGNS not in (desk.film.report.answer.verdict, triage.report().answer.verdict)
        assert not desk.session.reading.sign(desk.film)
        exports.export_list(desk.session, tmp_path / "list.csv")
        desk.session.leave()
    desk.session.enter()
    desk.settle()
    read = desk.stored_read()
    assert (read.label, read.note, read.signed) == (Label.TB, "Apex", None)
    assert not desk.film.doubts and not desk.state.warnings.current and not (tmp_path / "list.csv").exists()


def test_review_does_not_clear_someone_whose_age_triage_has_yet_to_save(unflagged, locked, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    desk = open_desk()
    triage = triage_beside(desk)
    with locked():
        entering.type_age(triage, "4")
        desk.state.tasks.finish()
        assert desk.film.report.answer.verdict is Verdict.CLINICIAN


def test_a_note_never_lands_on_the_film_that_has_taken_its_files_place(folder, chest):
    desk = open_desk(folder / "a.dcm")
    typed_on = desk.film
    other = Register().films.add(write_film(folder / "a.dcm", chest, "Other^Jo", "9"), Source.COMMAND).film
    typed_on.entry.digest = other.digest  # as when the file is loaded again
    desk.session.reading.type(typed_on, "note", "Rotated")
    desk.session.reading.save_typing()
    assert Register().film(other.id).film.reads == ()
    assert "Rotated" in str(desk.state.warnings.current)


def test_measurements_stay_on_a_film_with_no_read_which_stays_unregistered(folder):
    measure(open_desk(folder / "a.dcm"), RULER)
    assert measured(open_desk(folder / "a.dcm")) == [RULER.points.tolist()]
    assert measured(open_desk(folder / "a.dcm", reader="Bea")) == []
    assert Register().lists.recent(5) == []
    measure(open_desk(folder / "a.dcm"))
    assert measured(open_desk(folder / "a.dcm")) == []


def test_measurements_after_signing_stay_and_leave_the_report_alone(desk):
    measure(desk, RULER)
    desk.session.reading.sign(desk.film)
    signed = desk.stored_read()
    measure(desk, RULER, OTHER_RULER)
    assert measured(open_desk()) == [RULER.points.tolist(), OTHER_RULER.points.tolist()]
    assert desk.stored_read() == signed and len(signed.measurements) == 1


def test_measurements_made_before_a_name_join_that_readers_own(desk):
    measure(desk, RULER)
    desk.session.answer(Impression.ACTIVE_TB)
    measure(open_desk(reader=""), OTHER_RULER)
    assert measured(open_desk()) == [RULER.points.tolist(), OTHER_RULER.points.tolist()]
    assert measured(open_desk(reader="Bea")) == []


def test_measurements_go_with_the_person(desk, folder):
    kept = Register().store.measurement_folder
    measure(desk, RULER)
    measure(open_desk(folder / "b.dcm"), RULER)
    Register().people.delete(desk.film.case.person.id)
    assert len(list(kept.iterdir())) == 1
    Register().people.delete_all()
    assert list(kept.iterdir()) == []


@pytest.mark.parametrize("damage", [b"\xff", b'{"Ann": [{"tool": "ruler", "points": [[1, 2]]}]}'])
def test_damaged_measurements_are_reported(desk, damage):
    measure(desk, RULER)
    (file,) = Register().store.measurement_folder.iterdir()
    file.write_bytes(damage)
    again = open_desk()
    assert measured(again) == [] and "cannot be read" in str(again.state.warnings.current)
