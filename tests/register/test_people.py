from datetime import date

import pytest
from registering import FLAGGED, arrive, dicom, holds, read

from tbreader.common.codes import ReasonCode
from tbreader.common.errors import InputError
from tbreader.register.backups import back_up_daily, restore
from tbreader.register.care import LabResult, Result
from tbreader.register.reads import Label
from tbreader.register.records import Source, Tick
from tbreader.register.register import Register
from tbreader.register.verdicts import Step, Verdict

ZOE = ("Exemple^Zoé", "A7", "19800102")


def groups(register):
    return sorted(len(films) for films in register.lists.people())


def test_films_whose_id_name_and_birth_date_agree_are_one_person(register):
    first = arrive(register, *ZOE)
    second = arrive(register, "ZOE EXEMPLE", "a7", "19800102", taken="20250301")
    assert second.person.id == first.person.id
    assert [film.id for film in second.person.films] == [second.film.id, first.film.id]
    assert (first.details.age, second.details.age, register.lists.matches()) == (46, 45, [])


@pytest.mark.parametrize(
    ("who", "asks"),
    [
        (("Exemple^Zoé", "A7", ""), True),
        (("Exemple^Zoé", "A7", "19810102"), True),
        (("Exemple^Zoé", "B9", "19800102"), True),
        (("Sample^Ben", "A7", "19700101"), True),
        (("Exemple^Zoé", "B9", "19550505"), False),
        (("Sample^Ben", "B9", "19800102"), False),
    ],
)
def test_people_who_partly_agree_are_asked_about_and_never_merged(register, who, asks):
    first, second = arrive(register, *ZOE), arrive(register, *who)
    assert groups(register) == [1, 1]
    assert [person.id for person in register.people.possible_matches(second.person.id)] == [
        first.person.id
    ] * asks
    assert len(register.lists.matches()) == 2 * asks
    register.people.keep_apart(first.person.id, second.person.id)
    assert register.lists.matches() == register.people.possible_matches(first.person.id) == []


def test_placeholders_join_nobody(register):
    for _ in range(2):
        arrive(register, "ANONYMOUS", "Unknown", "19000101")
    assert (groups(register), register.lists.matches()) == ([1, 1], [])


def test_someone_who_may_be_a_known_child_is_not_cleared_until_staff_decide(register):
    child, second = arrive(register, "Test^Kid", "K4"), arrive(register, "Test^Kid", "K4")
    assert second.answer.verdict is Verdict.NO_SIGNS
    register.people.set_details(child.film.id, age=4)
    assert register.lists.recent()[0].step is register.film(second.film.id).answer.step is Step.CHECK_DETAILS
    register.people.keep_apart(second.person.id, child.person.id)
    assert register.lists.recent()[0].verdict is Verdict.NO_SIGNS


def test_a_merge_pools_the_records_and_a_split_gives_them_back(register):
    one, two = arrive(register, "Test^One", "1"), arrive(register, "Test^Won", "1")
    register.people.set_details(one.film.id, age=4, phone="555")
    register.care.add(two.person.id, LabResult(date(2026, 3, 2), Result.POSITIVE))
    merged = register.people.merge(two.person.id, one.person.id)
    assert merged.id == one.person.id and register.person(two.person.id) is None
    assert {(film.age, film.test, film.phone) for film in register.lists.films()} == {(4, "positive", "555")}
    register.people.split([two.film.id])
    assert [(film.age, film.test) for film in register.lists.films()] == [(4, None), (None, "positive")]
    assert register.lists.matches() == []
    with pytest.raises(InputError, match="not all"):
        register.people.split([one.film.id])


def test_a_split_holds_even_where_all_details_agree(register):
    arrive(register, *ZOE)
    register.people.split([arrive(register, *ZOE).film.id])
    assert groups(register) == [1, 1]


def test_typed_details_that_agree_join_the_known_person(register):
    known, bare = arrive(register, *ZOE), arrive(register)
    typed = register.people.set_details(
        bare.film.id, name="zoe exemple", patient_id="A7", born=date(1980, 1, 2)
    )
    assert typed.person.id == known.person.id


def test_a_retake_joins_its_person_unless_it_names_someone_else(register):
    first = arrive(register, assessment=FLAGGED)
    register.people.set_details(first.film.id, name="Test Kid", age=4)
    retake = arrive(register, retake_of=first.film.id)
    assert (retake.person.id, retake.details.name, retake.details.age) == (first.person.id, "Test Kid", 4)
    assert retake.answer.step is Step.TEST
    assert arrive(register, *ZOE, retake_of=first.film.id).person.id != first.person.id
    assert register.people.set_details(retake.film.id, age=40).person.case(first.film.id).details.age == 40


def test_a_typed_name_beside_another_persons_id_is_a_doubt_until_checked(register):
    film_id = arrive(register, *ZOE).film.id
    assert register.people.set_details(film_id, name="zoe").identity_conflict is None
    case = register.people.set_details(film_id, name="Ben Sample")
    assert (
        case.identity_conflict.matches(ReasonCode.IDENTITY_CONFLICT)
        and case.answer.step is Step.CHECK_DETAILS
    )
    assert "Ben Sample" in case.identity_conflict.words() and "A7" in case.identity_conflict.words()
    assert register.people.confirm_identity(film_id).answer.verdict is Verdict.NO_SIGNS
    assert register.people.set_details(film_id, patient_id="B9").identity_conflict


def test_a_typed_age_only_adds_caution_and_an_unreadable_one_is_a_doubt(register):
    assert register.people.set_details(arrive(register, PatientAge="009Y").film.id, age=40).details.age == 9
    film_id = arrive(register).film.id
    assert register.people.set_details(film_id, age_unreadable=True).answer.step is Step.CHECK_DETAILS
    assert register.people.set_details(film_id, age=40).answer.verdict is Verdict.NO_SIGNS
    with pytest.raises(InputError):
        register.people.set_details(film_id, age=float("nan"))


def test_two_windows_keep_each_others_fields(register):
    film_id, second = arrive(register).film.id, Register()
    register.people.set_details(film_id, age=4)
    second.people.set_details(film_id, name="Test Kid")
    register.people.set_tick(film_id, Tick.COUGH, True)
    case = second.people.set_tick(film_id, Tick.HIV, True)
    assert (case.details.age, case.details.name, case.ticks) == (4, "Test Kid", {Tick.COUGH, Tick.HIV})


def test_symptoms_pass_and_risks_stay(register):
    old = arrive(register, *ZOE, taken="20240301")
    for tick in (Tick.COUGH, Tick.HIV):
        register.people.set_tick(old.film.id, tick, True)
    new = arrive(register, *ZOE)
    assert new.ticks == {Tick.HIV}
    assert register.people.set_tick(new.film.id, Tick.HIV, False).answer.verdict is Verdict.NO_SIGNS


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("ZOE", ["A7"]),
        ("zoé exem", ["A7"]),
        ("orsted", ["00-31"]),
        ("oneill", ["00-31"]),
        ("00-3", ["00-31"]),
        ("ЕЛКИН", ["7"]),
        ("测试", ["X"]),
        ("7", ["7", "A7"]),
        ("%", []),
    ],
)
def test_search_ignores_case_and_accents(register, text, found):
    for who in [("Ёлкин^Тест", "7"), ZOE, ("Ørsted^O'Neill", "00-31"), ("王测试", "X")]:
        arrive(register, *who)
    assert [film.patient_id for film in register.lists.search(text)] == found


def test_a_lab_id_may_have_lost_its_zeros_but_an_exact_one_wins(register):
    padded = arrive(register, "Test^One", "003")
    assert [person.id for person in register.people.with_patient_id("3")] == [padded.person.id]
    plain = arrive(register, "Test^Two", "3")
    assert [person.id for person in register.people.with_patient_id("3")] == [plain.person.id]
    assert len(register.people.with_patient_id("03")) == 2 and register.people.with_patient_id(" ") == []


def test_a_deleted_person_leaves_no_trace_and_does_not_come_back(register, data_folder):
    content = dicom("Forgetme^Quux", "F1", "19800102")
    case, kept = register.films.add_bytes(content, Source.WATCHED), arrive(register, *ZOE)
    read(register, case, "anna", label=Label.TB, note="Forgetme has a cavity")
    backup = back_up_daily(register)
    register.people.delete(case.person.id)
    assert holds(data_folder, b"Forgetme") == holds(data_folder, b"forgetme") == []
    assert register.films.add_bytes(content, Source.WATCHED) is None
    register.store.path.write_bytes(b"damaged")
    restore(register, backup)
    assert [film.id for film in Register().lists.films()] == [kept.film.id]
    assert holds(data_folder, b"Forgetme") == []
    assert register.films.add_bytes(content, Source.TRIAGE).film.reads == ()
