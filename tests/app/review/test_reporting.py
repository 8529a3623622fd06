import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from reading_room import LEFT_MIDDLE, RIGHT_UPPER, SPACING, open_desk, ring, two_findings

from tbreader.app.review import drafting, findings, wording
from tbreader.app.viewing.drawing import Style
from tbreader.app.viewing.measurements import Measure
from tbreader.common.geometry import contains
from tbreader.engine.findings.finding import Kind
from tbreader.register.reads import Action, CavityOutline, Impression, Label, Quality, Read
from tbreader.register.register import Register
from tbreader.register.verdicts import Verdict
from tbreader.reports.findings import own_findings


def draft(desk):
    return drafting.drafted(desk.film, desk.session.reading.read_of(desk.film))


def test_the_report_is_drafted_from_the_findings(desk):
    cavity, opacity = draft(desk).findings_text.splitlines()
    assert cavity == "Cavity, right upper zone, 24 mm, wall 4 mm."
    assert opacity == "Opacity, left lower zone, 42 mm."
    assert (draft(desk).impression, draft(desk).quality) == (Impression.ACTIVE_TB, Quality.GOOD)
    assert not desk.stored_read().has_content


def test_sizes_and_timika_follow_the_corrections(desk):
    before = drafting.timika_of(desk.film, desk.film.read)
    desk.correcting.select(desk.film.items[0])
    desk.correcting.redraw(ring(RIGHT_UPPER, 30))
    assert desk.film.items[0].finding.size_mm == pytest.approx(60 * SPACING, abs=1)
    assert desk.stored_read().timika > before
    desk.correcting.rename(Kind.SCAR)
    assert desk.film.items[0].action is Action.CORRECTED and desk.stored_read().timika < 40
    assert draft(desk).findings_text.startswith("Scar, right upper zone, 36 mm.")


def test_an_outlined_miss_is_counted_and_drawn(desk):
    desk.correcting.select(desk.film.items[1])
    desk.correcting.reject()
    desk.correcting.add(Kind.CAVITY, ring(LEFT_MIDDLE, 15))
    assert wording.tally_words(desk.film.items) == "True 0, false 1, missed 1"
    legend = dict(desk.overlay.drawing().legend())
    assert {Style.FALSE, Style.MISSED, Style.UNREVIEWED, Style.SELECTED} <= set(legend)
    desk.overlay.explain(subscores=False, candidates=True)
    assert len(desk.overlay.lab.missed) == len(desk.overlay.drawing().outlines[Style.MISSED]) == 1


def test_by_default_nothing_lies_over_a_lesion_or_its_wall(desk):
    drawing, cavity = desk.overlay.drawing(), desk.film.items[0].finding
    assert drawing.heatmap is None and not any(style.fill for style in drawing.outlines)
    (mark,) = drawing.outlines[Style.UNREVIEWED]
    assert all(contains(mark, point) for point in ring(RIGHT_UPPER, 20 + (cavity.wall_mm + 2) / SPACING))


def test_the_legend_names_the_heatmap_that_is_drawn(desk):
    desk.overlay.choose_heatmap("effusion")
    assert desk.overlay.drawing().heatmap_title == "Fluid (effusion)"
    desk.overlay.explain(subscores=True, candidates=False)
    desk.overlay.breakdown.select("texture")
    assert desk.overlay.drawing().heatmap_title == desk.overlay.breakdown.shown.title != "Fluid (effusion)"


def test_signing_keeps_what_was_on_screen_and_a_change_is_an_addendum(desk):
    reading = desk.session.reading
    reading.type(desk.film, "free_text", "Seen with the nurse.")
    shown = draft(desk)
    assert reading.sign(desk.film)
    signed = desk.stored_read()
    assert signed.signed and signed.label is Label.TB and signed.free_text == "Seen with the nurse."
    assert (signed.findings_text, signed.recommendation) == (shown.findings_text, shown.recommendation)
    assert [opinion.action for opinion in signed.opinions] == [Action.CONFIRMED] * 2
    assert not reading.choose_impression(desk.film, Impression.OTHER) and reading.undo() is None
    assert reading.add_addendum(desk.film, "Old films show it unchanged.", Impression.HEALED_TB)
    amended = desk.stored_read()
    assert amended.findings_text == signed.findings_text and amended.label is Label.OTHER
    assert [addendum.text for addendum in amended.addenda] == ["Old films show it unchanged."]


def test_reworded_findings_keep_up_with_corrections(desk):
    cavity, _ = draft(desk).findings_text.splitlines()
    desk.session.reading.type(desk.film, "findings_text", f"Rotated film.\n{draft(desk).findings_text}")
    desk.correcting.select(desk.film.items[1])
    desk.correcting.reject()
    assert draft(desk).findings_text == f"Rotated film.\n{cavity}"
    desk.correcting.add(Kind.NODULE, ring(LEFT_MIDDLE, 10))
    assert draft(desk).findings_text.splitlines()[2] == "Nodule, left middle zone, 12 mm."


def test_signing_confirms_no_finding_that_the_reader_struck_from_the_text(desk):
    desk.session.reading.type(desk.film, "findings_text", draft(desk).findings_text.splitlines()[1])
    desk.session.reading.sign(desk.film)
    assert [item.action for item in desk.film.items] == [None, Action.CONFIRMED]


def test_a_normal_report_lists_no_shadow_of_the_model(desk):
    desk.session.reading.choose_impression(desk.film, Impression.NORMAL)
    desk.session.reading.sign(desk.film)
    signed = desk.stored_read()
    assert "zone" not in signed.findings_text and signed.timika == 0
    assert [opinion.action for opinion in signed.opinions] == [Action.REJECTED] * 2


def test_normal_never_stands_beside_a_confirmed_lesion(desk):
    desk.session.answer(Impression.NORMAL)
    desk.correcting.select(desk.film.items[0])
    desk.correcting.confirm()
    assert desk.stored_read().label is None and desk.film.report.answer.verdict is Verdict.ABNORMAL
    assert not desk.session.reading.choose_impression(desk.film, Impression.NORMAL)
    assert "confirmed a finding" in desk.session.reading.saving.problem


def test_normal_is_not_drafted_for_a_flagged_film_or_a_blind_reader(desk, unflagged):
    for item in desk.film.items:
        desk.correcting.select(item)
        desk.correcting.reject()
    assert draft(desk).impression is None and not desk.session.reading.sign(desk.film)
    blind = open_desk(reader="Bea", blind=True)
    for entry in blind.session.worklist.rows:
        blind.show(entry)
        assert draft(blind).impression is None and draft(blind).findings_text == ""


@pytest.mark.parametrize("details", [{"age": 4}, {"age_unreadable": True}])
def test_normal_is_not_drafted_for_someone_who_may_be_a_child(unflagged, details):
    Register().people.set_details(unflagged.id, **details)
    desk = open_desk()
    assert draft(desk).impression is None and not desk.session.reading.sign(desk.film)


def test_a_reworded_recommendation_keeps_up_with_the_impression(unflagged):
    desk = open_desk()
    desk.session.reading.type(desk.film, "recommendation", f"{draft(desk).recommendation} Phone me.")
    desk.session.answer(Impression.ACTIVE_TB)
    expected = drafting.RECOMMENDATIONS[Impression.ACTIVE_TB]
    assert desk.stored_read().recommendation == f"{expected} Phone me."


def test_a_readers_tb_outranks_an_unflagged_film(unflagged):
    desk = open_desk()
    assert desk.film.report.answer.verdict is Verdict.NO_SIGNS and draft(desk).impression is Impression.NORMAL
    desk.session.answer(Impression.ACTIVE_TB)
    assert desk.film.report.answer.verdict is desk.film.entry.verdict is Verdict.ABNORMAL


def test_undo_adds_an_event(desk):
    desk.correcting.add(Kind.NODULE, ring(LEFT_MIDDLE, 8))
    events = len(Register().history(desk.film.entry.film_id))
    desk.session.undo()
    assert not desk.stored_read().has_content and len(Register().history(desk.film.entry.film_id)) > events


def test_two_windows_keep_each_others_changes(desk):
    other = open_desk()
    desk.session.answer(Impression.ACTIVE_TB)
    other.session.reading.type(other.film, "note", "Ask for old films")
    other.settle()
    assert (desk.stored_read().label, desk.stored_read().note) == (Label.TB, "Ask for old films")


def test_measurements_are_kept_with_the_read(desk):
    ratio = Measure("ctr", np.array([[250.0, 400], [450, 440], [80, 450], [480, 450]]))
    desk.session.measuring.keep(desk.film, [ratio])
    desk.session.reading.save_measurements(desk.film)
    assert not desk.stored_read().has_content
    desk.session.reading.sign(desk.film)
    assert "Cardiothoracic ratio: 0.50" in wording.report_text(desk.stored_read(), desk.film.report)
    desk.session.measuring.keep(desk.film, [])
    desk.session.reading.save_measurements(desk.film)  # too late for the signed report
    again = open_desk()
    assert np.array_equal(again.session.measuring.of(again.film)[0].points, ratio.points)


def test_outlines_of_format_1_become_findings(flagged):
    outlines = tuple(
        CavityOutline(str(action), action, tuple(map(tuple, ring(centre, 19).tolist())))
        for action, centre in ((Action.REJECTED, RIGHT_UPPER), (Action.ADDED, LEFT_MIDDLE))
    )
    Register().reads.save(flagged.id, Read("Ann"), Read("Ann", outlines=outlines))
    desk = open_desk()
    assert [item.action for item in desk.film.items] == [Action.REJECTED, None, Action.ADDED]
    desk.session.reading.sign(desk.film)
    assert [item.action for item in desk.film.items] == [Action.REJECTED, Action.CONFIRMED, Action.ADDED]


@given(st.lists(st.tuples(st.sampled_from(["confirm", "reject", "rename", "add"]), st.integers(0, 9))))
def test_the_list_and_the_report_agree_after_any_corrections(evidence, steps):
    model, read = two_findings(evidence), Read("Ann")
    for step, number in steps:
        items = findings.items_of(read, model)
        item = items[number % len(items)]
        if step == "add":
            read = findings.added(read, replace(model[1], size_mm=100.0 + len(read.opinions) + number))
        elif step == "reject":
            read = findings.rejected(read, item)
        else:
            kind = Kind.SCAR if step == "rename" else item.finding.kind
            read = findings.accepted(read, item, replace(item.finding, kind=kind))
    items = findings.items_of(read, model)
    standing = [item.finding for item in items if item.action not in (None, Action.REJECTED)]
    assert [item.original for item in items[:2]] == model and sum(findings.tally(items)) == len(items)
    assert sorted(map(repr, standing)) == sorted(map(repr, own_findings(read)))
