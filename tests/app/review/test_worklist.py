import json
import shutil
from datetime import date

import pytest
from reading_room import LEFT_MIDDLE, open_desk, register_film, ring, write_film

from tbreader.app.review import exports
from tbreader.app.review.worklist import Filter, Scope
from tbreader.app.viewing.drawing import Style
from tbreader.register.care import LabResult, Result
from tbreader.register.packs import export_pack, import_pack
from tbreader.register.reads import Impression, Label
from tbreader.register.records import Tick
from tbreader.register.register import Register
from tbreader.register.verdicts import Verdict
from tbreader.research.labels.index import read_index


def registered():
    return list(Register().lists.films())


def test_a_folder_stays_where_it_is_and_a_film_is_registered_once_read(folder, data_folder, tmp_path):
    desk = open_desk(folder)
    first, second, refused = desk.session.worklist.rows
    assert first.result.score >= second.result.score and refused.verdict is Verdict.UNREADABLE
    assert registered() == []
    desk.show(first)
    desk.session.answer(Impression.ACTIVE_TB)
    (film,) = registered()
    assert desk.film.entry is second and (film.score, film.waiting) == (first.assessment.score, False)
    assert Register().films.path(film) == first.source.path and data_folder not in first.source.path.parents
    exports.export_labels(desk.session, tmp_path / "labels.csv")
    desk.settle()
    assert [(case.path, case.tb) for case in read_index(tmp_path / "labels.csv")] == [
        (first.source.path, True)
    ]


def test_nothing_is_read_without_a_name(folder):
    desk = open_desk(folder / "a.dcm", reader="")
    desk.session.answer(Impression.NORMAL)
    assert registered() == []

    def give_name():
        named.state.set_preferences(reader="Cleo", reader_confirmed=True)
        return True

    named = open_desk(folder / "a.dcm", reader="", ask_reader=give_name)
    named.session.reading.type(named.film, "note", "Typed before the name")
    named.session.answer(Impression.OTHER)
    assert (named.stored_read("Cleo").label, named.stored_read("Cleo").note) == (
        Label.OTHER,
        "Typed before the name",
    )


def test_a_film_that_is_still_opening_takes_no_label(flagged, unflagged):
    desk = open_desk(paused=True)  # so that the next film is not loaded ahead
    desk.session.select(desk.session.worklist.rows[1])
    desk.session.answer(Impression.NORMAL)
    assert [film.labels for film in registered()] == [(), ()]


def test_a_note_stays_with_the_film_that_it_was_typed_on(folder):
    desk = open_desk(folder)
    typed_on = desk.film.entry
    desk.session.reading.type(desk.film, "note", "Rotated")
    desk.show(next(entry for entry in desk.session.worklist.rows if entry is not typed_on))
    assert desk.session.reading.read_of(desk.film).note == ""
    assert [(film.digest, film.labels[0].note) for film in registered()] == [(typed_on.digest, "Rotated")]


def test_a_read_never_lands_on_a_film_saved_over_the_one_shown(folder, chest):
    desk = open_desk(folder / "a.dcm")
    write_film(folder / "a.dcm", chest[1:], "Another^Person", "99")
    desk.session.answer(Impression.NORMAL)
    assert registered() == [] and "has changed" in desk.session.reading.saving.problem


def test_text_that_cannot_be_saved_is_handed_back_and_holds_up_no_other_read(folder):
    desk = open_desk(folder)
    desk.session.reading.type(desk.film, "note", "Rotated")
    (folder / "a.dcm").unlink()
    desk.show(desk.session.earlier)
    desk.session.answer(Impression.ACTIVE_TB)
    assert [film.file_name for film in registered()] == ["b.dcm"]
    assert any("Rotated" in warned.text for warned in desk.state.warnings.current.values())


def test_a_registered_film_whose_file_has_gone_keeps_its_read(folder):
    open_desk(folder / "a.dcm").session.answer(Impression.ACTIVE_TB)
    moved = shutil.move(folder / "a.dcm", folder.parent / "moved.dcm")
    desk = open_desk()
    assert desk.film.is_missing and desk.film.read.label is Label.TB and not desk.session.is_busy
    open_desk(moved)
    assert open_desk().film.loaded.film is not None


def test_what_triage_typed_counts_for_an_opened_file(chest, tmp_path):
    path = write_film(tmp_path / "film.dcm", chest, born="")
    Register().people.set_details(register_film(path, 5.0).id, age=4, name="Madeup, Sam")
    desk = open_desk(path)
    assert desk.film.assessment.score == 5.0 and "age 4" in desk.film.particulars
    assert desk.film.report.answer.verdict is desk.film.entry.verdict is Verdict.CLINICIAN


@pytest.mark.parametrize("born", ["19800101", ""])
def test_a_persons_records_bear_on_a_film_that_is_only_opened(chest, tmp_path, flags_nothing, born):
    path = write_film(tmp_path / "new.dcm", chest // 2, born=born)
    assert open_desk(path).film.report.answer.verdict is Verdict.NO_SIGNS
    Register().people.set_tick(register_film(write_film(tmp_path / "old.dcm", chest), 5.0).id, Tick.HIV, True)
    desk = open_desk(path)
    assert desk.film.report.answer.verdict is desk.film.entry.verdict is Verdict.CLINICIAN


def test_a_damaged_register_clears_nobody_and_loses_no_note(folder, data_folder, flags_nothing):
    desk = open_desk(folder / "a.dcm")
    database = Register().store.path
    whole = database.read_bytes()
    database.write_bytes(b"damaged" * 1000)
    desk.session.refresh()
    assert desk.film.doubts and Verdict.NO_SIGNS not in (
        desk.film.report.answer.verdict,
        desk.film.entry.verdict,
    )
    desk.session.reading.type(desk.film, "note", "Keep me")
    assert not desk.session.reading.save_typing() and desk.session.reading.has_unsaved_text
    database.write_bytes(whole)
    assert desk.session.reading.save_typing() and desk.stored_read().note == "Keep me"


def test_a_new_profile_leaves_what_was_said_until_asked(desk, flags_nothing):
    desk.state.use_profile("lenient")
    assert desk.film.assessment.threshold == 30 and desk.film.is_outdated
    desk.session.assess_again()
    assert desk.film.assessment.threshold == 100 and not desk.film.is_outdated


def test_a_film_that_lies_elsewhere_is_looked_for_in_the_background(folder):
    open_desk(folder / "a.dcm").session.answer(Impression.ACTIVE_TB)
    desk = open_desk()
    assert desk.film.is_in_view
    desk.film.entry.source = None
    desk.session.select(desk.film.entry)
    assert desk.film.entry.source is None and not desk.film.is_missing and desk.session.is_busy
    (folder / "a.dcm").unlink()
    desk.settle()
    assert desk.film.is_missing and not desk.session.is_busy


def test_a_deleted_person_leaves_the_screen(folder):
    desk = open_desk(folder / "a.dcm")
    desk.session.answer(Impression.NORMAL)
    Register().people.delete(desk.film.case.person.id)
    desk.state.check_register()
    desk.settle()
    assert desk.film is None and desk.session.worklist.rows == [] and registered() == []


def test_films_from_a_pack_are_a_worklist_and_the_read_goes_back(flagged, tmp_path, monkeypatch):
    clinic = Register()
    export_pack(clinic, tmp_path / "out.pack")
    monkeypatch.setenv("TBREADER_DATA", str(tmp_path / "radiologist"))
    desk = open_desk()
    import_pack(Register(), tmp_path / "out.pack")
    desk.state.check_register()
    desk.settle()
    assert len(desk.film.items) == 2 and desk.session.reading.sign(desk.film)
    export_pack(Register(), tmp_path / "back.pack")
    import_pack(clinic, tmp_path / "back.pack")
    assert clinic.film(flagged.id).film.read_by("Ann").signed


def test_search_and_filters(flagged, unflagged):
    desk = open_desk()
    worklist = desk.session.worklist

    def listed(kept, search=""):
        worklist.show(Scope.REGISTER, kept, search)
        desk.settle()
        return [entry.film_id for entry in worklist.rows]

    assert listed(Filter.ALL) == [flagged.id, unflagged.id]
    assert listed(Filter.ALL, "ÉXAM bo") == [unflagged.id]
    assert listed(Filter.FLAGGED) == listed(Filter.NOT_CLEARED) == [flagged.id]
    desk.session.reading.choose_impression(desk.film, Impression.ACTIVE_TB)
    assert (listed(Filter.UNREAD), listed(Filter.UNSIGNED)) == ([unflagged.id], [flagged.id])


def test_the_timeline_joins_opened_films_registered_ones_and_results(folder, chest, tmp_path):
    oldest = register_film(write_film(tmp_path / "old.dcm", chest, taken="20240101"), 12.0)
    result = LabResult(date(2024, 1, 3), Result.NEGATIVE)
    Register().care.add(oldest.person, result)
    write_film(folder / "namesake.dcm", chest, name="Other^Kim", taken="20250601")
    desk = open_desk(folder)
    assert [moment.day.year for moment in desk.session.timeline] == [2026, 2025, 2024, 2024]
    assert desk.session.timeline[2].what == result and desk.session.earlier.file_name == "b.dcm"
    desk.session.compare(desk.session.timeline[3].what)
    desk.settle()
    assert desk.session.beside.assessment.score == 12.0 and desk.session.beside.loaded.film is not None


def test_the_findings_file_says_what_was_missed(folder):
    lesion = {"file": "a.dcm", "label": "cavity", "shape": "polygon", "points": ring(LEFT_MIDDLE, 3).tolist()}
    (folder / "findings.jsonl").write_text(json.dumps(lesion))
    desk = open_desk(folder / "a.dcm")
    desk.overlay.open_findings_file(folder / "findings.jsonl")
    desk.settle()
    assert Style.REFERENCE in desk.overlay.drawing().outlines
    desk.overlay.explain(subscores=False, candidates=True)
    assert len(desk.overlay.drawing().outlines[Style.MISSED]) == 1


def test_the_demo_film_can_be_signed_and_stays_out_of_the_register():
    desk = open_desk()
    desk.session.open_demo()
    desk.settle()
    desk.session.reading.choose_impression(desk.film, Impression.OTHER)
    assert desk.session.reading.sign(desk.film) and desk.film.read.signed and registered() == []
