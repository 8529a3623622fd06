from dataclasses import replace

import numpy as np
import pytest

from tbreader.engine.cavities.bayes import (
    RADIUS_NOISE,
    EdgeModel,
    ShenParameters,
    circularity_mixture,
    gicov_mixture,
    radius_model,
)

EDGES, PAPER = EdgeModel(8, 1), ShenParameters()


@pytest.mark.parametrize("on_edge", [4, 9, 12, 15])
def test_the_gicov_model_matches_a_simulation(on_edge):
    slopes = np.random.default_rng(0).normal(8 * (np.arange(16) < on_edge), 1, (20000, 16))
    values, mixture = 4 * slopes.mean(1) / slopes.std(1, ddof=1), gicov_mixture(EDGES, PAPER)
    assert mixture.means[on_edge] == pytest.approx(values.mean(), rel=0.03)
    assert mixture.deviations[on_edge] == pytest.approx(values.std(), rel=0.15)


@pytest.mark.parametrize("off_circle", [0, 5, 10, 16])
def test_the_circularity_model_matches_a_simulation(off_circle):
    rng, (offset, longest) = np.random.default_rng(0), radius_model(6.15, PAPER.c_m)
    radii = rng.normal(offset * rng.choice([-1, 1], (20000, 16)) * (np.arange(16) < off_circle), RADIUS_NOISE)
    values, mixture = radii.var(1, ddof=1) / longest, circularity_mixture(6.15, PAPER)
    assert mixture.means[off_circle] == pytest.approx(values.mean(), rel=0.02)
    assert mixture.deviations[off_circle] == pytest.approx(values.std(), rel=0.05)


@pytest.mark.parametrize("parameters", [PAPER, ShenParameters(0.3, 0.25, 0.9, 0.85, 0.6)])
def test_the_curves_cross_at_the_threshold(parameters):
    edges = gicov_mixture(EDGES, parameters)
    for mixture in (edges, circularity_mixture(edges.threshold(), parameters)):
        cavity, other = mixture.log_curves(np.array([mixture.threshold()]))
        assert cavity == pytest.approx(other, abs=0.02)


@pytest.mark.parametrize(
    ("name", "direction"), [("r_v", 1), ("p_v", -1), ("r_m", 1), ("p_m", -1), ("c_m", -1)]
)
def test_every_parameter_moves_its_threshold_one_way(name, direction):
    options = [replace(PAPER, **{name: value}) for value in (0.35, 0.5, 0.65, 0.8)]
    mixtures = [
        gicov_mixture(EDGES, p) if name.endswith("v") else circularity_mixture(6.15, p) for p in options
    ]
    assert (direction * np.diff([mixture.threshold() for mixture in mixtures]) > 0).all()
