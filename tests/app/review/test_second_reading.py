from datetime import date, datetime

import pytest
from reading_room import open_desk

from tbreader.app.review import exports, wording
from tbreader.app.review.agreement import agreements
from tbreader.app.review.worklist import Column, Filter, Scope
from tbreader.register.care import LabResult, Result
from tbreader.register.reads import Impression, Label
from tbreader.register.records import Source
from tbreader.register.register import Register
from tbreader.register.summary import FilmSummary, ReadSummary
from tbreader.register.verdicts import Step, Verdict


def test_a_blind_reader_gets_nothing_of_the_result(desk, flagged, unflagged, tmp_path):
    desk.session.reading.type(desk.film, "note", "Big cavity")
    desk.session.answer(Impression.ACTIVE_TB)
    Register().care.add(flagged.person, LabResult(date(2026, 1, 2), Result.POSITIVE))
    blind = open_desk(reader="Bea", blind=True)
    session, worklist = blind.session, blind.session.worklist
    order = list(worklist.rows)
    assert [entry.film_id for entry in order] == [unflagged.id, flagged.id]  # newest first, not by score
    blind.show(order[1])
    blind.overlay.choose_heatmap("network")
    blind.overlay.explain(subscores=True, candidates=True)
    film, drawing = blind.film, blind.overlay.drawing()
    assert (film.report, film.evidence, film.items, film.other_reads) == (None, None, [], [])
    assert (drawing.outlines, drawing.heatmap, blind.overlay.breakdown.evidence) == ({}, None, None)
    assert [moment.what for moment in session.timeline] == [film.entry]
    assert wording.short_score(film.entry, session.blinding) == ""
    assert wording.short_reads(film.entry, session.blinding) == []
    for column in (Column.SCORE, Column.READS):
        worklist.sort(column, descending=True)
        assert worklist.rows == order
    for kept in (Filter.FLAGGED, Filter.NOT_CLEARED, Filter.CLINICIAN):
        worklist.show(Scope.REGISTER, kept)
        assert worklist.rows == order
    exports.export_list(session, tmp_path / "list.csv")
    blind.settle()
    table = (tmp_path / "list.csv").read_text()
    assert "Madeup" in table and not any(
        secret in table for secret in ("90.0", "Ann", "Big cavity", "abnormal")
    )


def test_a_second_read_is_blind_though_the_first_reader_saw_the_result(desk):
    desk.session.answer(Impression.ACTIVE_TB)
    desk.session.begin_second_reading("Bea")
    desk.settle()
    assert desk.film.hidden and desk.session.worklist.rows == [desk.film.entry]
    desk.session.answer(Impression.NORMAL)
    assert desk.stored_read("Bea").blind and not desk.stored_read("Ann").blind
    assert wording.short_reads(desk.film.entry, desk.session.blinding) == ["Ann: TB", "Bea: Normal"]
    assert desk.film.is_disputed and desk.film.report.answer.verdict is not Verdict.NO_SIGNS
    desk.session.answer(Impression.OTHER)
    assert not desk.stored_read("Bea").blind


def test_a_colleague_who_takes_over_starts_blind(desk):
    desk.state.set_preferences(reader="Bea")
    assert desk.film.hidden
    desk.session.answer(Impression.ACTIVE_TB)
    assert desk.stored_read("Bea").blind


@pytest.mark.parametrize("named_first", [True, False])
def test_a_result_once_seen_is_remembered(folder, named_first):
    seeing = open_desk(folder / "a.dcm", reader="Ann" if named_first else "")
    seeing.state.set_preferences(reader="Ann", reader_confirmed=True)
    seeing.session.leave()
    desk = open_desk(folder / "a.dcm", blind=True)
    desk.session.answer(Impression.ACTIVE_TB)
    assert desk.stored_read().label is Label.TB and not desk.stored_read().blind


def test_a_settled_disagreement_leaves_the_list(desk):
    desk.session.answer(Impression.ACTIVE_TB)
    desk.session.begin_second_reading("Bea")
    desk.settle()
    desk.session.answer(Impression.NORMAL)
    desk.session.worklist.show(Scope.REGISTER, Filter.DISAGREEMENTS)
    desk.settle()
    assert len(desk.session.worklist.rows) == 1
    desk.session.reading.settle(desk.film, Label.TB, "Agreed at the light box")
    desk.settle()
    assert desk.session.worklist.rows == [] and desk.film.report.answer.verdict is Verdict.ABNORMAL


def read_film(first, second, flagged, blind=True):
    labels = (ReadSummary("Ann", first, blind=True), ReadSummary("Bea", second, blind=blind))
    return FilmSummary(
        *("id", "person", "digest", Source.REVIEW, datetime.now(), date.today(), Verdict.ABNORMAL, Step.TEST),
        score=50.0,
        flagged=flagged,
        labels=labels,
    )


def test_kappa_is_that_worked_by_hand():
    tb, normal = Label.TB, Label.NORMAL
    counts = {(tb, tb): 20, (tb, normal): 5, (normal, tb): 10, (normal, normal): 15}
    films = [read_film(*pair, flagged=pair[0] is tb) for pair, count in counts.items() for _ in range(count)]
    readers, ann, bea = agreements([*films, read_film(tb, None, True)])
    assert (readers.other, readers.films, readers.agreed) == ("Bea", 50, 35)
    assert readers.kappa == readers.kappa_of_labels == pytest.approx((0.7 - 0.5) / (1 - 0.5))
    assert (ann.other, ann.films, ann.kappa) == (None, 51, 1) and bea.kappa == pytest.approx(0.4)


def test_kappa_is_undefined_without_variety_and_can_leave_out_open_reads():
    films = [read_film(Label.NORMAL, Label.NORMAL, False, blind=False)]
    assert [pair.kappa for pair in agreements(films)] == [None] * 3
    assert [(pair.reader, pair.other) for pair in agreements(films, blind_only=True)] == [("Ann", None)]
