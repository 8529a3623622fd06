"""These fail if the score, the lesion map or the cavity decision is constant or reversed."""

from dataclasses import replace

import numpy as np
import pytest

from tbreader.common.geometry import contains, fill, overlap
from tbreader.engine.assessing import assess
from tbreader.engine.cavities.decision import decide_cavities
from tbreader.engine.cavities.settings import CavitySettings
from tbreader.engine.findings.finding import Kind
from tbreader.engine.findings.reading import CLEAR_LESION
from tbreader.research.simulation import disease

PLACES = {("right", "upper"): (0.27, 0.24), ("left", "upper"): (0.71, 0.24), ("left", "lower"): (0.82, 0.62)}


def lung(chest, side):
    return chest.evidence.anatomy.lung_masks(chest.evidence.anatomy.picture)[side]


def likelihood_at(chest, point):
    heatmap = chest.evidence.heatmaps["network"]
    x, y = np.round(heatmap.from_file(point)).astype(int)
    return heatmap.pixels[y, x]


def with_infiltrate(chest, side, centre):
    image = chest.image
    for seed in (0, 1):
        image, _ = disease.infiltrate(np.random.default_rng(seed), image, lung(chest, side), centre, 30)
    return image


def test_the_score_falls_when_the_masses_are_levelled(evidence, healed, profile):
    diseased = assess(evidence, profile)
    assert diseased.flagged
    assert assess(healed.evidence, profile).score < diseased.score - 20


@pytest.mark.parametrize(("side", "zone"), PLACES)
def test_a_painted_infiltrate_raises_the_score_and_the_map_at_its_place(
    side, zone, healed, analysed, profile
):
    centre = healed.at(*PLACES[side, zone])
    painted = analysed(with_infiltrate(healed, side, centre))
    assessment = assess(painted.evidence, profile)
    assert assessment.flagged and assessment.score > assess(healed.evidence, profile).score + 5
    assert likelihood_at(painted, centre) > 0.6 > likelihood_at(healed, centre)
    assert likelihood_at(painted, healed.at(0.5, 0.7)) < 0.05
    on_it = [finding for finding in assessment.findings if contains(np.array(finding.contour), centre)]
    assert [(finding.side, finding.zone) for finding in on_it] == [(side, zone)]


@pytest.mark.parametrize("side", ["right", "left"])
def test_a_ring_is_a_cavity_and_a_solid_shadow_is_not(side, healed, analysed, profile):
    centre = healed.at(*PLACES[side, "upper"])
    solid = with_infiltrate(healed, side, centre)
    hollow, truth = disease.cavity(np.random.default_rng(0), solid, centre, 16, 5, 0.55)

    def cavities(image):
        findings = assess(analysed(image).evidence, profile).findings
        return [finding for finding in findings if finding.kind is Kind.CAVITY]

    assert cavities(solid) == []
    (cavity,) = cavities(hollow)
    assert overlap(fill(np.array(cavity.contour), solid.shape), fill(truth.lumen, solid.shape))[0] > 0.7
    assert (cavity.side, cavity.zone) == (side, "upper")
    assert 15 < cavity.size_mm < 28 and 1 < cavity.wall_mm < 9


def test_the_solid_masses_in_the_demo_films_left_lung_are_not_cavities(evidence):
    judgements = decide_cavities(evidence.cavities, CavitySettings()).judgements
    assert not any(judged.accepted for judged in judgements if judged.candidate.side == "left")


def test_painted_fluid_is_called_an_effusion(healed, analysed, profile):
    image, _ = disease.effusion(np.random.default_rng(0), healed.image, lung(healed, "right"), 256)
    assessment = assess(analysed(image).evidence, profile)
    effusions = [finding for finding in assessment.findings if finding.kind is Kind.EFFUSION]
    assert assessment.flagged and [(finding.side, finding.zone) for finding in effusions] == [
        ("right", "lower")
    ]
    assert Kind.EFFUSION not in [finding.kind for finding in assess(healed.evidence, profile).findings]


def test_a_metal_ring_on_the_lung_is_an_object_to_remove_and_no_cavity(healed, analysed, profile):
    centre = healed.at(*PLACES["left", "upper"])
    is_metal = np.abs(disease.distance_from(healed.image.shape, centre) - 10) < 1.2
    assessment = assess(analysed(np.where(is_metal, 0.95, healed.image)).evidence, profile)
    on_it = [finding.kind for finding in assessment.findings if contains(np.array(finding.contour), centre)]
    assert on_it == [Kind.OBJECT]
    assert any("Remove" in doubt.words() for doubt in assessment.doubts)


def test_disease_in_both_lungs_is_a_finding_on_each_side(healed, analysed, profile):
    image = healed.image
    for side in ("right", "left"):
        image, _ = disease.white_out(np.random.default_rng(0), image, lung(healed, side), "upper")
    findings = assess(analysed(image).evidence, profile).findings
    assert {finding.side for finding in findings} == {"right", "left"}
    assert all(np.ptp(np.array(finding.contour)[:, 0]) < 0.55 * image.shape[1] for finding in findings)


def test_a_flagged_film_always_says_where(healed, profile):
    eager = replace(profile, threshold=0.0)
    faint = [lesion for lesion in healed.evidence.lesions if lesion.region.likelihood < CLEAR_LESION]
    evidence = replace(healed.evidence, findings=(), lesions=faint)
    assert assess(evidence, replace(profile, threshold=100.0)).findings == ()
    assert (
        [finding.kind for finding in assess(evidence, eager).findings]
        == [Kind.OPACITY] * min(len(faint), 3)
        != []
    )
