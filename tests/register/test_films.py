from datetime import date

import pytest
from msgspec.structs import replace
from pydicom import uid
from registering import CLEAR, FLAGGED, arrive, dicom

from tbreader.common.errors import RefusedFilm
from tbreader.register.records import Source
from tbreader.register.register import Register
from tbreader.register.verdicts import Step, Verdict


def test_a_unit_that_always_writes_the_same_file_loses_nobody(register, tmp_path):
    path, contents = tmp_path / "IMG.dcm", [dicom(f"Test^Number{n}", str(n + 1)) for n in range(4)]
    for content in contents:
        path.write_bytes(content)
        register.films.add(path, Source.WATCHED)
    path.unlink()
    restarted = Register()
    queue = restarted.lists.queue()
    assert [restarted.films.path(film).read_bytes() for film in queue] == contents
    assert restarted.films.unscored() == [film.id for film in queue]
    assert {(film.verdict, film.step) for film in queue} == {(Verdict.CLINICIAN, Step.WAIT)}


def test_a_handled_film_stays_done_when_it_is_sent_again(register):
    first, second = dicom("Test^One"), dicom("Test^Two")
    done = register.films.add_bytes(first, Source.NETWORK)
    register.films.add_bytes(second, Source.NETWORK)
    register.films.set_waiting(done.film.id, False)
    assert register.films.add_bytes(first, Source.NETWORK).film.id == done.film.id
    assert [(film.name, film.waiting) for film in Register().lists.queue()] == [
        ("Test, Two", True),
        ("Test, One", False),
    ]
    assert [film.name for film in register.lists.queue(date(2001, 1, 1))] == ["Test, Two"]


@pytest.mark.parametrize("syntax", [uid.ImplicitVRLittleEndian, uid.JPEGLSLossless])
def test_the_same_film_in_other_bytes_finds_its_typed_age(register, tmp_path, syntax):
    same = {"serial": 7, "SOPInstanceUID": "1.2.3"}
    case = arrive(register, **same)
    register.people.set_details(case.film.id, age=4)
    path = tmp_path / "again.dcm"
    path.write_bytes(dicom(syntax=syntax, **same))
    for found in (register.find(path), register.films.add(path, Source.NETWORK)):
        assert (found.film.id, found.details.age, found.answer.verdict) == (
            case.film.id,
            4,
            Verdict.CLINICIAN,
        )
    assert len(register.lists.recent()) == len(register.store.film_files()) == 1


def test_a_reused_uid_is_another_film_if_its_pixels_or_its_patient_differ(register):
    arrive(register, serial=1, SOPInstanceUID="1.2.3")
    arrive(register, serial=2, SOPInstanceUID="1.2.3")
    arrive(register, "Test^Other", serial=1, SOPInstanceUID="1.2.3")
    assert len({film.person for film in register.lists.films()}) == 3


def test_a_film_read_in_review_stays_where_it_is(register, tmp_path):
    path, content = tmp_path / "a.dcm", dicom("Test^One")
    path.write_bytes(content)
    film = register.films.add(path, Source.REVIEW).film
    assert (register.films.path(film), register.store.film_files(), register.lists.queue()) == (path, [], [])
    path.write_bytes(dicom("Test^Two"))
    assert register.films.path(film) is None
    assert register.films.add_bytes(content, Source.WATCHED).film.waiting
    assert register.films.path(film).read_bytes() == content


def test_a_new_profile_does_not_rewrite_what_was_said(register):
    case = arrive(register)
    stricter = replace(CLEAR, profile="strict", threshold=1.0)
    assert register.films.record_assessment(case.film.id, stricter).answer.verdict is Verdict.NO_SIGNS
    asked_for = register.films.record_assessment(case.film.id, stricter, replace=True)
    assert (asked_for.answer.verdict, asked_for.film.assessments) == (Verdict.ABNORMAL, (CLEAR, stricter))


def test_every_change_has_who_and_when_and_moves_the_revision(register):
    case = arrive(register, assessment=FLAGGED)
    revision = register.revision()
    register.films.set_waiting(case.film.id, True)
    assert register.revision() == revision
    Register(author="doctor").films.set_waiting(case.film.id, False)
    assert register.revision() != revision
    history = register.history(case.film.id)
    assert [event.author for event in history] == ["nurse"] * 3 + ["doctor"]
    assert history[-1].time.date() == date.today()


def test_odd_files_are_registered_and_absent_ones_refused(register, tmp_path):
    assert register.films.add_bytes(b"", Source.WATCHED, "caf\udce9.dcm").film.file_name == "caf?.dcm"
    assert arrive(register, born="99991231", taken="00010101").film.waiting
    with pytest.raises(RefusedFilm):
        register.films.add(tmp_path / "absent.dcm", Source.TRIAGE)


def test_asking_whether_there_is_a_register_creates_none(register, data_folder):
    assert not register.exists() and not data_folder.exists()
    arrive(register)
    assert register.exists()
    assert not any(path.stat().st_mode & 0o077 for path in data_folder.rglob("*"))
