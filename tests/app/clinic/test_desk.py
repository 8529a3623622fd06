from datetime import date

import pytest
from msgspec.structs import replace

from tbreader.app.clinic import entering
from tbreader.app.clinic.lists import Listing
from tbreader.app.clinic.rows import rows_of
from tbreader.app.clinic.seen import Seen
from tbreader.engine.scoring.profiles import DEFAULT
from tbreader.register.care import LabResult, Result, SampleSent, TreatmentStart
from tbreader.register.lists import Todo
from tbreader.register.reads import Label
from tbreader.register.records import Source, Tick
from tbreader.register.register import Register
from tbreader.register.verdicts import Step, Verdict


def answer_question(clinic, title):
    (choose,) = (
        run for text, run in entering.question(clinic.desk).answers.items() if text.startswith(title)
    )
    choose()
    clinic.tasks.finish()


def people(clinic):
    return len(list(clinic.register.lists.people()))


def test_an_opened_film_is_copied_in_and_answered(start, patient):
    clinic, path = start(), patient("Testperson^Ada", "001")
    clinic.open(path)
    path.unlink()
    assert clinic.step is Step.TEST
    again = start()
    assert again.case.details.patient_id == "001" and again.desk.loaded.film is not None


@pytest.mark.parametrize("typed", ["4", "2.5", "1,5", "18 mois", "6/12", str(date.today().year - 5), "young"])
def test_a_child_or_an_unreadable_age_is_not_cleared_even_when_the_film_comes_again(
    start, patient, flags_nothing, typed
):
    clinic, path = start(), patient(born="")
    clinic.open(path)
    assert clinic.step is Step.NONE
    clinic.do(entering.type_age, typed)
    step = clinic.step
    assert step in (Step.CLINICIAN, Step.CHECK_DETAILS)
    again = start()
    again.open(path)
    assert again.step is step


def test_the_answer_is_never_reassuring_while_a_change_is_on_its_way(start, patient, flags_nothing):
    clinic = start()
    clinic.open(patient(born=""))
    entering.type_age(clinic.desk, "4")
    assert clinic.step is not Step.NONE
    while clinic.tasks.step():
        assert clinic.step is not Step.NONE


def test_a_tick_calls_for_a_test_and_can_be_taken_back(start, patient, flags_nothing):
    clinic = start()
    clinic.open(patient())
    clinic.do(entering.set_tick, Tick.HIV, True)
    assert clinic.step is Step.TEST
    clinic.do(entering.set_tick, Tick.HIV, False)
    assert clinic.step is Step.NONE


def test_a_readers_tb_call_in_another_window_reaches_the_desk(start, patient, flags_nothing):
    clinic = start()
    clinic.open(patient())
    film = clinic.case.film
    empty = film.read_by("Dr Example")
    start().register.reads.save(film.id, empty, replace(empty, label=Label.TB, note="apical shadow"))
    clinic.tasks.tick()
    report = clinic.desk.report()
    assert report.answer.verdict is Verdict.ABNORMAL and report.reads[0].note == "apical shadow"


def test_one_windows_name_does_not_erase_the_others_age(start, patient):
    one = start()
    one.open(patient(born=""))
    other = start()
    one.do(entering.type_age, "4")
    other.do(entering.type_details, name="Ada Testperson")
    one.tasks.tick()
    assert [(each.case.details.name, each.case.details.age) for each in (one, other)] == [
        ("Ada Testperson", 4)
    ] * 2


def test_a_new_profile_rewrites_no_answer(start, patient, flags_nothing):
    clinic = start()
    clinic.open(patient("Testperson^Ada", "001"))
    earlier = clinic.desk.film_id
    clinic.state.use_profile(DEFAULT)
    clinic.open(patient("Madeup^Bo", "002", "19700101"))
    assert clinic.step is Step.TEST
    clinic.desk.select(earlier)
    clinic.tasks.finish()
    assert clinic.step is Step.NONE and clinic.desk.report().assessment.profile == "lenient"


def test_a_name_typed_against_the_header_is_asked_about(start, patient, flags_nothing):
    clinic = start()
    clinic.open(patient("Testperson^Ada", "001"))
    clinic.do(entering.type_details, name="Bo Madeup")
    assert "Testperson" in entering.question(clinic.desk).text and clinic.step is not Step.NONE
    answer_question(clinic, "Use the film's")
    assert "Testperson" in clinic.case.details.name and clinic.step is Step.NONE
    clinic.do(entering.type_details, name="Bo Madeup")
    answer_question(clinic, "What was typed")
    assert clinic.case.details.name == "Bo Madeup" and entering.question(clinic.desk) is None


@pytest.mark.parametrize(("reply", "count"), [("Yes", 1), ("No", 2)])
def test_a_partial_match_is_asked_about_once(start, patient, reply, count):
    clinic = start()
    clinic.open(patient("Testperson^Ada", "001"))
    clinic.open(patient("Testperson^Ada", "001", born="19810101"))
    assert people(clinic) == 2 and clinic.lists.page.counts[Listing.MATCHES] == 2
    answer_question(clinic, reply)
    assert people(clinic) == count and entering.question(clinic.desk) is None


def test_people_can_be_merged_and_split_again(start, patient):
    clinic = start()
    clinic.open(patient("Testperson^Ada", "001"))
    first = clinic.desk.film_id
    clinic.open(patient(born=""))
    clinic.do(entering.merge, clinic.case, first)
    assert clinic.case.details.patient_id == "001"
    clinic.do(entering.split_off, clinic.desk.film_id)
    assert people(clinic) == 2 and clinic.case.details.patient_id == ""


def test_a_poor_picture_says_what_to_change_and_its_nameless_retake_is_offered_to_that_person(
    start, patient, chest, flags_nothing
):
    covered = chest.copy()
    covered[: len(chest) * 27 // 100] = 0
    clinic = start()
    clinic.open(patient("Testperson^Ada", "001", pixels=covered))
    assert clinic.step is Step.RETAKE and "retake" in clinic.notes.lower()
    clinic.open(patient(born=""))
    assert "retake for Testperson" in entering.question(clinic.desk).text
    answer_question(clinic, "Yes")
    assert clinic.case.details.patient_id == "001" and clinic.step is Step.NONE


def test_a_retake_opened_for_someone_joins_them(start, patient):
    clinic = start()
    clinic.open(patient("Testperson^Ada", "001"))
    clinic.opener.open([patient(born="")], retake_of=clinic.desk.film_id)
    clinic.tasks.finish()
    assert len(clinic.case.person.films) == 2


def test_done_calls_whoever_has_waited_longest(start, patient):
    clinic = start()
    clinic.open(*(patient(f"Madeup^{name}", name, f"19{70 + n}0101") for n, name in enumerate("ABC")))
    called = []
    while not clinic.desk.is_free:
        called.append(clinic.case.details.patient_id)
        clinic.desk.finish()
        clinic.tasks.finish()
    assert called == list("ABC")
    rows = rows_of(clinic.lists.page, clinic.state.preferences)
    assert [row.lines[0] for row in rows if row.film_id is None] == ["Waiting: 0", "Done today: 3"]
    assert start().desk.is_free


def test_a_flagged_person_moves_through_the_to_do_lists(start, patient):
    clinic, today = start(), date.today()
    clinic.open(patient("Testperson^Ada", "001"))

    def lists_of_person():
        return [todo for todo in Todo if clinic.lists.page.counts[todo] and todo is not Todo.CLINICIAN]

    assert lists_of_person() == [Todo.NOT_TESTED]
    for record, expected in (
        (SampleSent(today), [Todo.AWAITED]),
        (LabResult(today, Result.POSITIVE), [Todo.NOT_TREATED]),
        (TreatmentStart(today), []),
    ):
        clinic.do(entering.add_care, clinic.case, record)
        assert lists_of_person() == expected
    clinic.do(entering.remove_care, clinic.case, TreatmentStart(today))
    assert clinic.step is Step.TREAT


def test_anyone_is_found_whatever_the_case_or_accents_and_hidden_when_asked(start, patient):
    clinic = start()
    clinic.open(patient(born=""))
    clinic.do(entering.type_details, name="Aïcha Exémple", patient_id="K-0042")
    for text, count in (("AICHA", 1), ("exem", 1), ("004", 1), ("nobody", 0)):
        clinic.lists.find(text)
        clinic.tasks.finish()
        assert len(clinic.lists.page.rows) == count
    clinic.lists.choose(Listing.TODAY)
    clinic.tasks.finish()
    clinic.state.set_preferences(hide_identity=True)
    shown = str([row.lines for row in rows_of(clinic.lists.page, clinic.state.preferences)])
    assert "Exémple" not in shown and "0042" not in shown


def test_a_film_whose_file_is_lost_is_not_cleared_and_does_not_block_the_queue(start, patient, flags_nothing):
    register = Register()
    register.films.path(register.films.add(patient(), Source.TRIAGE).film).unlink()
    clinic = start()
    assert clinic.step not in (Step.NONE, Step.WAIT) and "not on this computer" in clinic.notes


def test_what_cannot_be_opened_is_named(start, tmp_path):
    clinic = start()
    clinic.open(tmp_path)
    assert "No films" in clinic.warnings
    clinic.open(tmp_path / "gone.dcm")
    assert "gone.dcm" in clinic.warnings and clinic.desk.is_free


def test_the_demo_stays_out_of_the_register(start):
    clinic = start()
    clinic.opener.open_demo()
    clinic.tasks.finish()
    clinic.do(entering.set_tick, Tick.COUGH, True)
    assert clinic.step is Step.TEST and Tick.COUGH in clinic.case.ticks
    assert people(clinic) == 0 and not clinic.register.store.film_files()


@pytest.mark.parametrize("at_desk", [True, False])
def test_a_result_counts_as_seen_by_this_reader_alone(start, patient, at_desk):
    clinic = start()
    clinic.open(patient())
    seen, film_id = Seen(clinic.state), clinic.desk.film_id
    if at_desk:
        seen.opened(film_id)
    else:
        seen.listed([film_id])
    clinic.state.set_preferences(reader="Nurse Example", reader_confirmed=True)
    clinic.tasks.finish()
    film = clinic.register.film(film_id).film
    assert film.was_shown_to("Nurse Example") and not film.was_shown_to("Dr Example")
