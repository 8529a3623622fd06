from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tbreader.app.explain.breakdown import Breakdown
from tbreader.app.explain.cavities import CavityLab, Outcome
from tbreader.app.explain.cavity_words import STAGE_TITLES, selection_words, tally_words
from tbreader.app.teach.specimens import TEACHING_CASES, teaching_case
from tbreader.common.arrays import SIDES
from tbreader.common.geometry import directions
from tbreader.engine.subscores.names import HOGEWEG_NAMES, HOLDERS, MEANINGS

FAR_CORNER = 5 + 3 * directions(8)


@pytest.fixture
def lab(state, scene):
    lab = CavityLab(state.tasks)
    lab.show(scene.specimen.evidence, scene.specimen.truth.cavities)
    return lab


@pytest.fixture
def breakdown(state, scene, profile):
    breakdown = Breakdown(state.tasks)
    breakdown.show(scene.specimen.evidence, profile)
    return breakdown


@given(st.floats(0, 1), st.floats(0, 1))
def test_a_ring_is_accepted_exactly_when_both_its_ticks_are_past_their_lines(lab, scene, first, second):
    passing = {}
    for limit, share in (("gicov", first), ("circularity", second)):
        x = lab.charts[scene.side, limit].x
        lab.drag((scene.side, limit), x[int(share * (len(x) - 1))])
        chart = lab.charts[scene.side, limit]
        passing[limit] = {
            tick.index for tick in chart.ticks if (tick.position > chart.threshold) == chart.accepts_above
        }
    accepted = {
        tick.index for tick in chart.ticks if lab.contours[tick.index].outcome is not Outcome.REJECTED
    }
    assert accepted == passing["gicov"] & passing["circularity"]


def test_a_dragged_threshold_keeps_its_default_and_stays_with_its_film(lab, scene, evidence):
    key = (scene.side, "gicov")
    default = lab.charts[key].threshold
    lab.drag(key, scene.losing["gicov"])
    lab.select(scene.cavity)
    assert lab.adjusted and lab.default_threshold(key) == default
    assert "missed 1" in tally_words(lab) and "edge is not clear enough" in selection_words(lab)
    lab.show(scene.specimen.evidence)
    assert lab.charts[key].threshold == scene.losing["gicov"]
    lab.show(evidence)
    assert not lab.adjusted and lab.selected is None


def test_the_readers_word_is_counted(lab, scene):
    ring = lab.contours[scene.cavity].points
    lab.show(scene.specimen.evidence)
    assert "missed" not in tally_words(lab)
    lab.show(scene.specimen.evidence, confirmed=[ring, FAR_CORNER])
    assert "(TP) 1, false (FP) 0, missed 1" in tally_words(lab)
    lab.show(scene.specimen.evidence, scene.specimen.truth.cavities, rejected=[ring])
    assert lab.contours[scene.cavity].outcome is Outcome.FALSE and not lab.missed


def test_a_concealed_film_shows_nothing(lab, breakdown, profile):
    breakdown.select("cavity")
    lab.show(None)
    breakdown.show(None, profile)
    assert (lab.contours, lab.charts, lab.missed, tally_words(lab)) == ([], {}, [], "")
    assert breakdown.shown is None and breakdown.scoring_rows == breakdown.describing_rows == []


def test_both_methods_find_cavities_in_the_teaching_cases_and_no_chart_is_empty(state):
    found_by_ours, found_as_published = [], []
    for case in map(teaching_case, TEACHING_CASES):
        lab = CavityLab(state.tasks)
        lab.show(case.evidence, case.truth.cavities)
        found_by_ours.append(lab.count(Outcome.TRUE) > 0)
        lab.use_published(True)
        assert lab.searching and "Searching" in tally_words(lab)
        state.tasks.finish()
        found_as_published.append(lab.count(Outcome.TRUE) > 0)
        assert all(lab.charts[side, "circularity"].ticks for side in SIDES)
    assert all(found_by_ours)
    assert found_as_published[0] and sum(found_as_published) > len(TEACHING_CASES) / 2


def test_a_film_without_rings_says_so(lab, evidence):
    lab.show(replace(evidence, cavities=replace(evidence.cavities, candidates=[])))
    assert "proposes no ring" in tally_words(lab) and len(lab.charts) == 4


def test_shens_parameters_move_the_curves_at_once_and_the_circles_on_a_new_search(state, lab):
    lab.use_published(True)
    state.tasks.finish()
    search, gamma = lab.search, lab.charts["left", "gicov"].threshold
    lab.set_parameter("r_v", 0.9)
    assert lab.charts["left", "gicov"].threshold > gamma and lab.search is search
    lab.search_again()
    state.tasks.finish()
    assert not np.array_equal(lab.search.stages["thresholded"].pixels, search.stages["thresholded"].pixels)
    for stage in STAGE_TITLES:
        lab.set_stage(stage)
        assert (lab.stage_picture is None) == (stage == "")
    lab.reset()
    assert not lab.adjusted and lab.stage_picture is None and lab.circles == []


def test_only_the_subscores_that_hold_lesions_have_points_and_they_make_the_score(breakdown, profile):
    combination = profile.combination
    assert {row.key for row in breakdown.scoring_rows} == set(HOLDERS)
    assert {row.key for row in breakdown.describing_rows} == set(MEANINGS) - set(HOLDERS)
    gained = combination.score(breakdown.evidence.values) - combination.scores(combination.normal[None])[0]
    assert sum(row.points for row in breakdown.scoring_rows) == pytest.approx(gained)


def test_a_subscore_with_points_has_evidence_under_its_own_title(breakdown):
    for row in breakdown.scoring_rows + breakdown.describing_rows:
        breakdown.select(row.key)
        assert breakdown.shown.title == MEANINGS[row.key]
        assert not (breakdown.shown.is_blank and (row.points or 0) > 1)


def test_the_classic_systems_come_on_demand(state, breakdown):
    assert breakdown.published_rows == [] and not breakdown.measuring
    breakdown.use_published(True)
    state.tasks.finish()
    assert len(breakdown.published_rows) == len(HOGEWEG_NAMES)
    breakdown.select("published:texture")
    assert breakdown.shown.heatmap is not None and breakdown.shown.title.endswith("as published")
    breakdown.use_published(False)
    assert breakdown.shown is None
