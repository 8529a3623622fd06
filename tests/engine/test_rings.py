"""GICOV, circularity, the snake and the wall, on rings with known answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tbreader.common.geometry import blur, directions
from tbreader.engine.cavities.candidates import Seed
from tbreader.engine.cavities.mean_shift import mean_shift_segments
from tbreader.engine.cavities.measures import circularity, gicov, gradient, wall_thickness
from tbreader.engine.cavities.seeds import circles
from tbreader.engine.cavities.snake import converge

CENTRE = np.array([64.0, 64.0])
Y, X = np.indices((128, 128)) - 64
RADIUS = np.hypot(X, Y)


def ring(inner, thickness=5, noise=1.0):
    image = blur(60 + 100 * ((inner <= RADIUS) & (inner + thickness > RADIUS)), 1)
    return image + np.random.default_rng(0).normal(0, noise, image.shape).astype(np.float32)


def snake(image, start, radius, reach):
    return converge(gradient(image), [Seed("left", start, radius, reach)], rigidity=3)[0]


@given(st.integers(10, 26), st.integers(-2, 2), st.integers(-2, 2))
def test_the_snake_stops_on_the_inner_wall(inner, dx, dy):
    contour = snake(ring(inner), np.add(CENTRE, [dx, dy]), inner / 3, inner + 14)
    assert np.abs(np.linalg.norm(contour - CENTRE, axis=1) - inner).max() < 1.5


def test_the_snake_passes_an_edge_that_darkens_outwards():
    contour = snake(ring(20) + blur(100 * (RADIUS < 9), 1), CENTRE, 4, 34)
    assert np.linalg.norm(contour - CENTRE, axis=1).mean() == pytest.approx(20, abs=1)


def test_gicov_of_known_gradients():
    slopes = 3 + np.cos(np.arctan2(Y, X))  # at 16 directions: mean 3, variance 8 / 15
    field = tuple((slopes * axis / np.maximum(RADIUS, 1)).astype(np.float32) for axis in (X, Y))
    assert gicov(field, CENTRE + 30 * directions(32)) == pytest.approx(12 / np.sqrt(8 / 15), rel=0.01)


def test_gicov_is_high_on_a_ring_lower_on_half_and_negative_on_a_disc():
    contour, image = CENTRE + 20 * directions(32), ring(20)
    assert gicov(gradient(image), contour) > 20
    assert 3 < gicov(gradient(np.where(Y < 3, image, 60)), contour) < 6
    assert gicov(gradient(-image), contour) < -20


def test_circularity_of_a_circle_and_an_ellipse():
    assert circularity(CENTRE + 20 * directions(32)) == pytest.approx(0, abs=1e-6)
    radii = 1 / np.linalg.norm(directions(16) / [30, 15], axis=1)
    assert circularity(directions(512) * [30, 15]) == pytest.approx(radii.var(ddof=1) / 30, rel=0.01)


@pytest.mark.parametrize("thickness", [3, 6, 11])
def test_wall_thickness(thickness):
    contour = CENTRE + 20 * directions(32)
    for drawn in (contour, contour[::-1]):
        assert wall_thickness(ring(20, thickness), drawn) == pytest.approx(thickness, abs=0.8)


def test_mean_shift_makes_the_lumen_one_cluster_with_a_circle_of_its_size():
    image = np.where(RADIUS < 15, 40, 140) + np.random.default_rng(0).normal(0, 1, RADIUS.shape)
    clustered = mean_shift_segments(image.astype(np.float32), RADIUS < 50)
    assert len(np.unique(clustered[RADIUS < 14])) == 1
    (seed,) = circles(clustered < 90, "left")
    assert (*seed.centre, seed.radius) == pytest.approx((64, 64, 15), abs=0.3)
