from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tbreader.common.geometry import directions
from tbreader.engine.cavities.bayes import EdgeModel
from tbreader.engine.cavities.candidates import Candidate, CavitySearch
from tbreader.engine.cavities.decision import decide_cavities
from tbreader.engine.cavities.judgement import Failure
from tbreader.engine.cavities.likelihoods import MeasureModel
from tbreader.engine.cavities.settings import CavitySettings
from tbreader.engine.cavities.tally import FilmDetections, Froc

THRESHOLDS = {("left", "gicov"): 6, ("left", "clavicular_gicov"): 5, ("left", "circularity"): 0.2}
EDGES = {
    (side, limit): EdgeModel(8, 1) for side in ("right", "left") for limit in ("gicov", "clavicular_gicov")
}
CURVES = {"gicov": MeasureModel(1.8, 1.3, 0.45), "circularity": MeasureModel(-2.0, -1.4, 0.8)}


def candidate(x=0, **changes):
    centre = np.array([x, 0.0])
    contour = centre + 10 * directions(32)
    return replace(Candidate("left", contour, contour, centre, 8, 0.1, 20, 3), **changes)


def as_published(*candidates, rule="hybrid"):
    search = CavitySearch(list(candidates), edges=EDGES)
    return decide_cavities(search, CavitySettings(rule=rule, dragged=THRESHOLDS)).judgements


def ours(candidates, **settings):
    return decide_cavities(CavitySearch(candidates, CURVES), CavitySettings(**settings))


candidates = st.builds(
    candidate,
    side=st.sampled_from(["right", "left"]),
    gicov=st.floats(0.1, 20),
    circularity=st.floats(0.01, 3),
    prior=st.floats(0.01, 0.9),
)


@given(st.lists(candidates, max_size=6), st.none() | st.floats(0.5, 12), st.none() | st.floats(0.01, 2))
def test_a_candidate_is_accepted_exactly_when_both_its_ticks_are_past_the_thresholds(
    found, gicov, circularity
):
    dragged = {("left", "gicov"): gicov, ("right", "circularity"): circularity}
    decision = ours(found, dragged={key: value for key, value in dragged.items() if value is not None})
    passes = [0] * len(found)
    for chart in decision.charts.values():
        for tick in chart.ticks:
            if tick.position == pytest.approx(chart.threshold):
                return
            passes[tick.index] += (tick.position > chart.threshold) == chart.accepts_above
    assert [judged.accepted for judged in decision.judgements] == [count == 2 for count in passes]


@given(candidates)
def test_the_threshold_is_where_the_curves_cross_and_confidence_is_even(found):
    decision = ours([found])
    for limit, model in CURVES.items():
        chart = decision.charts[found.side, limit]
        cavity, other = model.densities(np.array([chart.threshold]))
        assert chart.prior * cavity == pytest.approx((1 - chart.prior) * other)
    (judged,) = decision.judgements
    assert judged.accepted == (judged.confidence > 0.5)


def test_each_lungs_thresholds_follow_its_prior():
    charts = ours([candidate(prior=0.8), candidate(side="right", prior=0.2)]).charts
    assert charts["left", "gicov"].threshold < 0.5 * charts["right", "gicov"].threshold
    assert charts["left", "circularity"].threshold > 2 * charts["right", "circularity"].threshold


def test_the_surest_prior_does_not_excuse_a_contour_without_an_edge():
    assert ours([candidate(prior=0.88, gicov=1.0)]).judgements[0].failures == (Failure.GICOV,)


@pytest.mark.parametrize(
    ("changes", "rule", "failures"),
    [
        ({}, "hybrid", ()),
        ({"gicov": 5.5}, "hybrid", (Failure.GICOV,)),
        ({"gicov": 5.5}, "circularity", ()),
        ({"circularity": 0.3}, "hybrid", (Failure.CIRCULARITY,)),
        ({"circularity": 0.3}, "gicov", ()),
        ({"diameter_mm": 9}, "hybrid", (Failure.SIZE,)),
        ({"gicov": 5.5, "circularity": 0.55, "in_phase_three": True}, "hybrid", ()),
        ({"circularity": 0.65, "in_phase_three": True}, "hybrid", (Failure.CIRCULARITY,)),
    ],
)
def test_the_published_rules(changes, rule, failures):
    assert as_published(candidate(**changes), rule=rule)[0].failures == failures


def test_phase_three_runs_only_where_phase_two_found_nothing():
    late = candidate(100, in_phase_two=False, in_phase_three=True)
    assert as_published(late, candidate())[0].accepted
    assert as_published(late, candidate(clavicular=True))[0].failures == (Failure.PHASE_NOT_RUN,)


def test_one_cavity_keeps_its_clearest_contour():
    judged = as_published(candidate(), candidate(4, gicov=9))
    assert [one.failures for one in judged] == [(Failure.DUPLICATE,), ()]


def test_a_second_hit_is_false_and_a_possible_cavity_is_neither():
    cavities = [candidate().contour, candidate(100).contour]
    marks = [(0.9, [0, 0]), (0.8, [1, 1]), (0.7, [100, 0]), (0.6, [200, 0])]
    diseased = FilmDetections(marks, cavities, normal=False, ignored=[candidate(200).contour])
    curve = Froc.of([diseased, FilmDetections([(0.1, np.zeros(2))], [], normal=True)])
    assert curve.found.tolist() == [0, 0.5, 0.5, 1, 1, 1]
    assert curve.false.tolist() == [0, 0, 1, 1, 1, 1]
    assert curve.false_on_normal.tolist() == [0, 0, 0, 0, 0, 1]
    assert (curve.last_within(1, false_on_normal=0), curve.at(0.75)) == (4, 2)
