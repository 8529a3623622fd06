from dataclasses import replace

import numpy as np
import pytest

from tbreader.common.errors import InputError
from tbreader.engine.scoring import profiles
from tbreader.engine.scoring.calibration import calibrate
from tbreader.engine.scoring.population import NAMES, Population

NOBODY = np.array([])


@pytest.fixture
def site(models):
    return Population.shipped(models)


def test_a_site_gets_the_sensitivity_it_asks_for(site, profile):
    calibration = calibrate("clinic", profile, site, NOBODY, 0.8)
    assert calibration.profile.threshold > profile.threshold
    assert calibration.after.confusion.sensitivity == pytest.approx(0.8, abs=0.04)


def test_few_positives_are_refused(site, profile):
    few = site.rows(np.r_[np.flatnonzero(site.labels)[:29], np.flatnonzero(~site.labels)])
    with pytest.raises(InputError, match="at least 30 positive"):
        calibrate("clinic", profile, few, NOBODY, 0.9)


def test_testing_only_the_flagged_cannot_raise_the_threshold(site, profile):
    flagged = site.rows(site.scores(profile.combination) >= profile.threshold)
    with pytest.raises(InputError, match="cannot be raised"):
        calibrate("clinic", profile, flagged, NOBODY, 0.9)


def test_untested_people_below_the_threshold_lower_it(site, profile):
    everyone, few = (
        calibrate("clinic", profile, site, untested, 0.85) for untested in (NOBODY, np.zeros(2000))
    )
    assert few.profile.threshold < everyone.profile.threshold


def test_the_combination_is_refitted_where_another_subscore_works_better(site, profile):
    subscores = np.random.default_rng(0).permutation(site.subscores)
    subscores[:, NAMES.index("shape")] += 30 * site.labels
    calibration = calibrate("clinic", profile, replace(site, subscores=subscores), NOBODY, 0.9)
    assert calibration.profile.combination.rule == "lda"
    assert calibration.after.auc > 0.95 > calibration.before.auc


def test_profiles_are_saved_activated_and_tied_to_the_model(profile, models):
    profiles.save_profile(replace(profile, name="here", threshold=12.0))
    profiles.save_profile(replace(profile, name="stale", model="other"))
    assert profiles.load_profile(models).name == "default"
    profiles.activate(models, "here")
    assert profiles.load_profile(models).threshold == 12
    with pytest.raises(InputError, match="made for model other"):
        profiles.activate(models, "stale")
    assert profiles.active_name() == "here"
    for name in ("here", "../out", "Default", ""):
        with pytest.raises(InputError):
            profiles.save_profile(replace(profile, name=name))


def test_a_damaged_profile_is_named(profile, models):
    path = profiles.save_profile(replace(profile, name="here"))
    path.write_text(path.read_text().replace('"rule": "sum"', '"rule": "eval"'))
    with pytest.raises(InputError, match="damaged"):
        profiles.load_profile(models, "here")
