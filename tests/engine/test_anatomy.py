import numpy as np
import pytest

from tbreader.common.geometry import area, fill, overlap
from tbreader.engine.analysis import analyse
from tbreader.engine.anatomy.clavicles import cheapest_path
from tbreader.engine.anatomy.zones import ZONES, lung_zones
from tbreader.engine.assessing import assess
from tbreader.engine.subscores.classic.features import local_features
from tbreader.engine.subscores.classic.lung_pc import lung_pc
from tbreader.films.film import Film
from tbreader.research.simulation.disease import white_out

RNG = np.random.default_rng(0)


def test_sides_are_the_patients(evidence):
    anatomy = evidence.anatomy
    for parts in (anatomy.lungs, anatomy.clavicles):
        assert parts["right"][:, 0].mean() < 300 < parts["left"][:, 0].mean()
    assert anatomy.clavicles["left"][:, 1].mean() < np.percentile(anatomy.lungs["left"][:, 1], 35)


def test_each_zone_is_a_quarter_of_its_lung(evidence):
    lungs = evidence.anatomy.lung_masks(evidence.anatomy.picture)
    zones = lung_zones(lungs)
    for side, lung in lungs.items():
        assert np.array_equal(sum(zones[side, zone].astype(int) for zone in ZONES), lung)
        assert [zones[side, zone].sum() / lung.sum() for zone in ZONES] == pytest.approx([0.25] * 4, abs=0.01)


def test_a_line_has_lineness_and_a_round_spot_has_none():
    y, x = np.indices((65, 65), np.float32) - 32
    line, spot = (local_features(np.exp(-r / 18), 5)[6, 6] for r in (x**2, x**2 + y**2))
    assert line.shape == (43,)
    assert line[9] == pytest.approx(line[10], rel=0.01)
    assert spot[9] < 0.05 * spot[10]


def test_dynamic_programming_ignores_a_lone_distraction():
    cost = np.ones((9, 9))
    cost[:, 2], cost[4, 8] = 0, -1
    assert cheapest_path(cost, 0.1).tolist() == [2] * 9


@pytest.mark.parametrize(
    ("sides", "part"), [(["right"], "upper"), (["left"], "whole"), (["right", "left"], "whole")]
)
def test_a_white_lung_is_flagged_and_keeps_its_outline(sides, part, evidence, models, profile):
    picture = evidence.anatomy.picture
    image, lungs = picture.pixels, evidence.anatomy.lung_masks(picture)
    for side in sides:
        image, _ = white_out(np.random.default_rng(1), image, lungs[side], part)
    sick = analyse(Film((image * 255).astype(np.uint8)), models)
    assert assess(sick, profile).flagged
    assert overlap(fill(sick.anatomy.lungs[sides[0]], image.shape), lungs[sides[0]])[0] > 0.8
    if len(sides) == 1:
        assert area(lung_pc(sick.anatomy, models)[sides[0]]) < 0.85 * area(sick.anatomy.lungs[sides[0]])
