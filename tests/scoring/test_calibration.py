from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from screening import population

from tbreader.common.errors import InputError
from tbreader.engine.scoring.calibration import Screening, calibrate
from tbreader.engine.scoring.fitting import fit_combination
from tbreader.engine.scoring.population import NAMES
from tbreader.engine.scoring.profile_files import Aim
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.scoring.roc import Confusion, auc_estimate, mean_estimate, share_estimate

SITE = population(200, 300)
SHIPPED = Profile("default", "m1", 35.0, fit_combination("sum", NAMES, population(200, 200, seed=1)))


def calibrated(site, sensitivity=0.9, untested=(), present=SHIPPED, rule="lda", flagged_then=False):
    screening = Screening(np.full(len(site.labels), flagged_then), np.array(untested, bool))
    return calibrate("clinic", present, SHIPPED, site, screening, Aim(sensitivity, rule=rule))


def test_a_site_gets_the_sensitivity_it_asks_for():
    calibration = calibrated(SITE, 0.8)
    assert calibration.profile.threshold > SHIPPED.threshold
    assert calibration.after.confusion.sensitivity == pytest.approx(0.8, abs=0.04)


def test_few_positives_are_refused_with_what_is_lacking():
    with pytest.raises(InputError, match="More results needed: 4 positive, 0 negative"):
        calibrated(population(26, 100))


def test_swapped_labels_are_refused_even_if_the_present_profile_is_upside_down_too():
    swapped = replace(SITE, labels=~SITE.labels)
    for present in (SHIPPED, replace(SHIPPED, combination=fit_combination("lda", NAMES, swapped))):
        with pytest.raises(InputError, match="look swapped"):
            calibrated(swapped, present=present)


@given(st.integers(0, 1000))
def test_labels_of_other_films_are_refused(seed):
    site = population(40, 40)
    with pytest.raises(InputError, match=r"does not separate|look swapped"):
        calibrated(replace(site, labels=np.random.default_rng(seed).permutation(site.labels)))


def test_testing_only_the_flagged_cannot_raise_the_threshold():
    flagged = SITE.rows(SITE.scores(SHIPPED.combination) >= SHIPPED.threshold)
    with pytest.raises(InputError, match=r"cannot be raised.* 30 more are needed"):
        calibrated(flagged)


def test_people_tested_for_an_earlier_flag_are_no_sample_of_the_unflagged():
    with pytest.raises(InputError, match="cannot be raised"):
        calibrated(SITE, 0.8, flagged_then=True)


def test_untested_people_below_the_threshold_lower_it_and_the_tests_needed():
    everyone, few = (calibrated(SITE, 0.85, untested) for untested in ([], [False] * 3000))
    assert few.profile.threshold < everyone.profile.threshold
    assert few.thresholds[-1].tests == pytest.approx(everyone.thresholds[-1].tests / 7)
    present = next(row for row in few.thresholds if row.threshold == SHIPPED.threshold)
    assert few.before.confusion.specificity == pytest.approx(present.specificity.value, abs=0.001)
    assert few.before.confusion.sensitivity < everyone.before.confusion.sensitivity


def test_the_combination_is_refitted_where_one_subscore_works_better():
    site = population(150, 150, gap=0.4)
    site.subscores[:, 0] += 2 * site.labels
    calibration = calibrated(site)
    assert calibration.profile.combination.rule == "lda"
    assert calibration.after.auc > 0.99 > calibration.before.auc


@settings(max_examples=8)
@given(
    st.integers(0, 1000), st.floats(0.6, 0.99), st.floats(15, 70), st.sampled_from(["lda", "maximum", "knn"])
)
def test_no_offer_is_worse_on_both_counts(seed, sensitivity, threshold, rule):
    site, present = population(60, 90, gap=0.7, seed=seed), replace(SHIPPED, threshold=threshold)
    try:
        calibration = calibrated(site, sensitivity, present=present, rule=rule)
    except InputError as error:
        assert "worse on both" in str(error) or "cannot be raised" in str(error)
        return
    before, new = calibration.before.confusion, calibration.profile
    as_saved = Confusion.of(site.scores(new.combination) >= new.threshold, site.labels)
    for after in (calibration.after.confusion, as_saved):
        assert after.sensitivity >= before.sensitivity or after.specificity >= before.specificity


def test_the_table_of_thresholds_counts_right():
    site = population(40, 60)
    calibration, scores = calibrated(site), site.scores(SHIPPED.combination)
    row = next(row for row in calibration.thresholds if row.threshold == 50)
    assert row.sensitivity.value == pytest.approx((scores[:40] >= 50).mean())
    assert row.specificity.value == pytest.approx((scores[40:] < 50).mean())
    assert (row.tests, row.found + row.missed) == pytest.approx((10 * (scores >= 50).sum(), 400))
    assert {row[-1] for row in calibration.threshold_table()} == {"", "present", "new"}


def test_intervals_match_the_textbook():
    wilson = share_estimate(np.arange(100) < 90, np.ones(100))
    assert (wilson.low, wilson.high) == pytest.approx((0.8256, 0.9448), abs=1e-4)
    mean = mean_estimate(np.tile([0.0, 1.0], 200))
    assert (mean.low, mean.high) == pytest.approx((0.451, 0.549), abs=0.01)
    assert auc_estimate(np.array([1.0, 3, 2]), np.array([False, False, True])).value == 0.5
