from datetime import date

import pytest
from registering import FLAGGED, arrive, read

from tbreader.common.errors import InputError
from tbreader.register.care import LabResult, Referral, Result, SampleSent, TreatmentStart
from tbreader.register.lists import Todo
from tbreader.register.reads import Label
from tbreader.register.verdicts import Step, Verdict

ZOE = ("Exemple^Zoe", "A7", "19800102")
DAY = date(2026, 3, 2)


def lists_with(register):
    counts = register.lists.todo_counts()
    assert all(len(register.lists.todo(which)) == count for which, count in counts.items())
    return [which for which, count in counts.items() if count]


def test_a_person_moves_through_the_to_do_lists(register):
    arrive(register, "Test^Well", "W")
    case = arrive(register, *ZOE, assessment=FLAGGED)
    assert lists_with(register) == [Todo.NOT_TESTED]
    steps = [
        (SampleSent(DAY), [Todo.AWAITED]),
        (LabResult(DAY, Result.INVALID), [Todo.NOT_TESTED]),
        (LabResult(DAY, Result.NEGATIVE), [Todo.CLINICIAN]),
        (Referral(DAY, "District"), []),
        (LabResult(DAY, Result.TRACE), [Todo.NOT_TREATED]),
        (TreatmentStart(DAY), []),
    ]
    for record, expected in steps:
        assert register.care.add(case.person.id, record)
        assert lists_with(register) == expected
    timeline = register.person(case.person.id).timeline()
    assert [entry for _, entry in timeline[1:]] == [record for record, _ in steps]
    register.care.remove(case.person.id, TreatmentStart(DAY))
    assert lists_with(register) == [Todo.NOT_TREATED]


def test_results_go_in_once_and_all_together(register):
    person_id, result = arrive(register).person.id, LabResult(DAY, Result.POSITIVE, "Xpert")
    with pytest.raises(InputError):
        register.care.add_all([(person_id, result), ("nobody", result)])
    assert register.care.add_all([(person_id, result), (person_id, result)]) == 1
    assert register.care.add_all([(person_id, result)]) == 0


def test_a_tb_read_on_a_recent_film_keeps_the_next_from_being_cleared(register):
    read(register, arrive(register, *ZOE), "anna", label=Label.TB)
    assert arrive(register, *ZOE, taken="20260320").answer.step is Step.TEST
    assert arrive(register, *ZOE, taken="20261220").answer.verdict is Verdict.NO_SIGNS


def test_last_years_negative_result_does_not_stand_for_a_new_film(register):
    old = arrive(register, *ZOE, taken="20250301")
    register.care.add(old.person.id, LabResult(date(2025, 3, 2), Result.NEGATIVE))
    new = arrive(register, *ZOE, assessment=FLAGGED)
    assert (new.answer.step, new.answer.test) == (Step.TEST, None)
    register.care.add(old.person.id, LabResult(DAY, Result.POSITIVE))
    assert [film.test for film in register.lists.films()] == ["negative", "positive"]


def test_a_positive_result_stands_until_its_treatment_is_over(register):
    old = arrive(register, *ZOE, taken="20240301")
    register.care.add(old.person.id, LabResult(date(2024, 3, 2), Result.POSITIVE))
    new = arrive(register, *ZOE)
    assert new.answer.step is Step.TREAT
    register.care.add(old.person.id, TreatmentStart(date(2024, 3, 9)))
    assert register.film(new.film.id).answer.verdict is Verdict.NO_SIGNS
    register.care.add(old.person.id, LabResult(DAY, Result.POSITIVE))
    assert register.film(new.film.id).answer.step is Step.TREAT


def test_an_undated_film_takes_a_result_from_before_it_was_added(register):
    case = arrive(register, taken="", assessment=FLAGGED)
    register.care.add(case.person.id, LabResult(date(2020, 1, 1), Result.NEGATIVE))
    assert register.film(case.film.id).answer.test == "negative"
