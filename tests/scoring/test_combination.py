import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

from tbreader.engine.scoring.combination import RULES, Combination
from tbreader.engine.scoring.fitting import FITTERS, cross_validated, fit_combination
from tbreader.engine.scoring.gentleboost import GentleBoost
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.engine.scoring.programme import programme
from tbreader.engine.scoring.roc import Confusion, auc, roc_curve, threshold_for


def films(separation):
    labels = np.arange(160) % 2 == 0
    return Population(
        np.random.default_rng(0).normal(separation * labels[:, None], 1, (160, len(NAMES))),
        labels,
        np.arange(160),
    )


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_ranks_and_survives_json(rule):
    sample = films(1.0)
    combination = fit_combination(rule, NAMES, sample)
    again = Combination.from_plain(json.loads(json.dumps(combination.to_plain())))
    assert np.array_equal(sample.scores(again), sample.scores(combination))
    assert auc(cross_validated(rule, NAMES, sample), sample.labels) > 0.85


def test_cross_validation_does_not_learn_noise():
    noise = films(0)
    assert auc(cross_validated("forest", NAMES, noise), noise.labels) < 0.65


def test_the_stored_forest_is_scikit_learns():
    sample = films(0.5)
    forest = RandomForestClassifier(50, max_depth=7, random_state=0).fit(sample.subscores, sample.labels)
    ours = RULES["forest"](sample.subscores + 0.1, FITTERS["forest"](sample.subscores, sample.labels))
    assert ours == pytest.approx(forest.predict_proba(sample.subscores + 0.1)[:, 1])


def test_gentleboost_is_a_scikit_learn_estimator():
    assert all(check["status"] != "failed" for check in check_estimator(GentleBoost(10), on_fail=None))


def test_a_subscore_at_its_normal_value_adds_nothing(profile):
    values = dict(zip(profile.combination.names, profile.combination.normal, strict=True))
    points = profile.combination.explain(values | {"texture_upper": 2.0}).points
    assert points.pop("texture_upper") > 20 and np.allclose(list(points.values()), 0)


@given(st.lists(st.floats(-7, 9), min_size=7, max_size=7))
def test_the_points_add_up_to_the_score_above_a_normal_films(profile, logits):
    combination = profile.combination
    explanation = combination.explain(dict(zip(combination.names, logits, strict=True)))
    normal_score = combination.scores(combination.normal[None])[0]
    assert sum(explanation.points.values()) == pytest.approx(explanation.score - normal_score, abs=1e-6)


@given(st.lists(st.floats(-7, 9), min_size=7, max_size=7), st.integers(0, 6), st.floats(0, 5))
def test_a_stronger_lesion_never_lowers_the_score(profile, logits, which, more):
    raised = np.array(logits) + more * (np.arange(7) == which)
    before, after = profile.combination.scores(np.array([logits, raised]))
    assert after >= before - 1e-9


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), max_size=40))
def test_auc_agrees_with_scikit_learn_and_the_curve(rows):
    scores, labels = map(np.array, zip(*rows, (3, True), (4, False), strict=True))
    false, true = roc_curve(scores, labels)
    assert auc(scores, labels) == pytest.approx(roc_auc_score(labels, scores)) == np.trapezoid(true, false)


@given(st.lists(st.floats(0, 100), min_size=1, max_size=200), st.floats(0.5, 0.99))
def test_a_threshold_reaches_the_wanted_sensitivity(scores, wanted):
    positives = np.round(scores, 1)
    assert (positives >= threshold_for(wanted, positives)).mean() >= wanted


def test_programme_figures():
    plan = programme(Confusion(90, 10, 30, 70), prevalence=0.02, test_price=10)
    assert (plan.found, plan.missed, plan.tests) == pytest.approx((180, 20, 3120))
    assert plan.cost_per_case == pytest.approx(31200 / 180)
    assert programme(Confusion(0, 10, 0, 10), 0.02, 10).cost_per_case is None
