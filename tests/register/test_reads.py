import pytest
from msgspec.structs import replace
from registering import FLAGGED, arrive, dicom, read

from tbreader.common.errors import InputError
from tbreader.engine.findings.finding import Finding, Kind
from tbreader.register.ids import digest_of, film_id_of
from tbreader.register.lists import Todo
from tbreader.register.reads import Action, Impression, Label, Measurement, Opinion, Read, Tool
from tbreader.register.records import Source
from tbreader.register.register import Register
from tbreader.register.verdicts import Verdict

CAVITY = Finding(Kind.CAVITY, "right", "upper", 0.9, ((1.0, 1.0), (9.0, 1.0), (5.0, 9.0)), 24.0, 4.0)
RULER = Measurement("m", Tool.RULER, ((0.0, 0.0), (3.0, 4.0)), 5.0)


def test_one_windows_note_does_not_erase_the_others_tb_read(register):
    film_id, empty = arrive(register).film.id, Read("anna")
    register.reads.save(film_id, empty, replace(empty, label=Label.TB, measurements=(RULER,)))
    opinion = Opinion("o", Action.ADDED, CAVITY)
    case = Register().reads.save(film_id, empty, replace(empty, note="apex", opinions=(opinion,)))
    (kept,) = case.film.reads
    assert (kept.label, kept.note, kept.opinions, kept.measurements) == (
        Label.TB,
        "apex",
        (opinion,),
        (RULER,),
    )
    assert case.answer.verdict is Verdict.ABNORMAL


def test_undo_is_saving_the_other_way_round(register):
    film_id, before = arrive(register, assessment=FLAGGED).film.id, Read("anna")
    after = replace(before, label=Label.NORMAL, opinions=(Opinion("o", Action.REJECTED, CAVITY, CAVITY),))
    assert register.reads.save(film_id, before, after).answer.verdict is Verdict.NO_SIGNS
    case = register.reads.save(film_id, after, before)
    assert (case.film.reads, case.answer.verdict) == ((), Verdict.ABNORMAL)


def test_a_read_needs_its_readers_name(register):
    with pytest.raises(InputError, match="name"):
        read(register, arrive(register), " ", label=Label.TB)


def test_blindness_is_each_readers_own_and_lists_show_every_read(register):
    content = dicom()
    film_id = film_id_of(digest_of(content))
    register.films.mark_shown([film_id], "anna")
    assert (register.films.shown_to("anna"), register.lists.recent()) == ({film_id}, [])
    case = register.films.add_bytes(content, Source.TRIAGE)
    read(register, case, "anna", concealed=True, label=Label.TB)
    read(register, case, "boris", concealed=True, label=Label.TB)
    read(register, case, "cleo", label=Label.NORMAL)
    read(register, case, "cleo", concealed=True, label=Label.TB)
    (listed,) = register.lists.read_films()
    assert [(said.reader, said.blind) for said in listed.labels] == [
        ("anna", False),
        ("boris", True),
        ("cleo", False),
    ]


def test_a_signed_report_changes_only_by_addendum(register):
    case = arrive(register)
    with pytest.raises(InputError, match="impression"):
        register.reads.sign(case.film.id, "anna")
    read(register, case, "anna", impression=Impression.NORMAL, free_text="Clear.")
    register.reads.sign(case.film.id, "anna")
    with pytest.raises(InputError, match="addendum"):
        read(register, case, "anna", free_text="Not clear.")
    assert read(register, case, "anna", measurements=(RULER,)).answer.verdict is Verdict.NO_SIGNS
    case = register.reads.add_addendum(case.film.id, "anna", "A cavity.", impression=Impression.ACTIVE_TB)
    (signed,) = case.film.reads
    assert (signed.free_text, signed.label, signed.addenda[0].text) == ("Clear.", Label.TB, "A cavity.")
    assert case.answer.verdict is Verdict.ABNORMAL


def test_a_new_label_drops_an_impression_that_contradicts_it(register):
    case = arrive(register)
    read(register, case, "anna", impression=Impression.NORMAL)
    assert read(register, case, "anna", label=Label.TB).film.reads[0].impression is None


def test_a_disagreement_is_listed_until_settled_and_a_new_dissent_reopens_it(register):
    case = arrive(register)
    read(register, case, "anna", label=Label.TB)
    read(register, case, "boris", label=Label.NORMAL)
    assert register.lists.disagreements() == register.lists.todo(Todo.CLINICIAN) == register.lists.recent()
    assert register.reads.settle(case.film.id, "cleo", Label.NORMAL).answer.verdict is Verdict.NO_SIGNS
    assert read(register, case, "anna", note="I still wonder").film.settlement
    assert register.lists.disagreements() == []
    assert read(register, case, "dov", label=Label.TB).answer.verdict is Verdict.ABNORMAL
