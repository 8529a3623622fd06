from dataclasses import replace

import numpy as np
import pytest

from tbreader.app.demo import TEACHING_CASES, demo_path, teaching_case
from tbreader.common.geometry import directions
from tbreader.engine.analysis import analyse
from tbreader.engine.cavities.decision import Failure, decide_cavities, judge
from tbreader.engine.cavities.search import Candidate
from tbreader.engine.cavities.settings import CavitySettings
from tbreader.engine.cavities.tally import FilmDetections, Froc, match
from tbreader.films.reading import read_film

LIMITS = {("left", "gicov"): 6, ("left", "clavicular_gicov"): 5, ("left", "circularity"): 0.2}
PUBLISHED = CavitySettings()


def candidate(x=0, **changes):
    centre = np.array([x, 0.0])
    contour = centre + 10 * directions(32)
    return replace(
        Candidate("left", contour, contour, centre, 8, 0.1, 20, 3, True, False, False, np.zeros(1), 0.5),
        **changes,
    )


@pytest.mark.parametrize(
    ("changes", "settings", "failures"),
    [
        ({}, PUBLISHED, ()),
        ({"gicov": 5.5}, PUBLISHED, (Failure.GICOV,)),
        ({"gicov": 5.5}, CavitySettings(rule="circularity"), ()),
        ({"circularity": 0.3}, PUBLISHED, (Failure.CIRCULARITY,)),
        ({"circularity": 0.3}, CavitySettings(rule="gicov"), ()),
        ({"diameter_mm": 9}, PUBLISHED, (Failure.SIZE,)),
        ({}, CavitySettings(confidence=0.6), (Failure.CONFIDENCE,)),
        ({"gicov": 5.5, "circularity": 0.55, "in_phase_three": True}, PUBLISHED, ()),
        ({"circularity": 0.65, "in_phase_three": True}, PUBLISHED, (Failure.CIRCULARITY,)),
    ],
)
def test_rules(changes, settings, failures):
    assert judge([candidate(**changes)], LIMITS, settings)[0].failures == failures


def test_phase_three_runs_only_where_phase_two_found_nothing():
    late = candidate(100, in_phase_two=False, in_phase_three=True)
    assert judge([late, candidate()], LIMITS, PUBLISHED)[0].accepted
    assert judge([late, candidate(clavicular=True)], LIMITS, PUBLISHED)[0].failures == (
        Failure.PHASE_NOT_RUN,
    )


def test_one_cavity_keeps_its_most_confident_contour():
    judged = judge([candidate(), candidate(4, confidence=0.9)], LIMITS, CavitySettings(confidence=0.1))
    assert [j.failures for j in judged] == [(Failure.DUPLICATE,), ()]


def test_a_second_hit_on_one_cavity_is_false():
    cavities = [candidate().contour, candidate(100).contour]
    detections = [(0.9, np.array([0, 0])), (0.8, np.array([1, 1])), (0.7, np.array([100, 0]))]
    curve = Froc.of(
        [FilmDetections(detections, cavities, False), FilmDetections([(0.1, np.zeros(2))], [], True)]
    )
    assert curve.found.tolist() == [0, 0.5, 0.5, 1, 1]
    assert curve.false.tolist() == [0, 0, 0.5, 0.5, 1]
    assert curve.last_within(1, false_on_normal=0) == 3


@pytest.mark.parametrize("name", TEACHING_CASES)
def test_the_teaching_cavities_are_found(name, models):
    film, truth = teaching_case(read_film(demo_path()), name)
    judged = decide_cavities(analyse(film, models).cavities, CavitySettings.default(models))
    assert match([j.candidate.centre for j in judged if j.accepted], truth)[1] == []
