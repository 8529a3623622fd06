import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tbreader.app.explain.cavities import CavityLab, Outcome
from tbreader.app.teach.population import shipped_source
from tbreader.app.teach.ring_lesson import ring_lesson
from tbreader.app.teach.screening import CROWD, Crowd, Screening
from tbreader.app.teach.signs import GROUP, USUAL_ALARMS, Signs
from tbreader.app.teach.signs_lesson import signs_lesson
from tbreader.app.teach.threshold_lesson import threshold_lesson
from tbreader.common.geometry import contains
from tbreader.engine.scoring.population import NAMES, Population

# Ten films without TB score 0 to 45, and ten with it 30 to 75.
SCORES = np.r_[np.arange(0, 50, 5), np.arange(30, 80, 5)].astype(float)
LABELS = np.arange(20) >= 10


@pytest.fixture
def screening(profile):
    films = shipped_source().films
    return Screening(films.scores(profile.combination), films.labels, profile.threshold)


@pytest.fixture
def signs(profile):
    return Signs(shipped_source().films, profile.combination)


@pytest.fixture
def lab(state):
    return CavityLab(state.tasks)


@pytest.fixture(params=["threshold", "ring", "signs"])
def lesson(request):
    given_by = request.getfixturevalue
    if request.param == "ring":
        return ring_lesson(given_by("lab"), given_by("scene"))
    return (
        threshold_lesson(given_by("screening"))
        if request.param == "threshold"
        else signs_lesson(given_by("signs"))
    )


def test_every_step_has_something_to_do_that_can_be_done(lesson):
    for index, step in enumerate(lesson.steps):
        lesson.go_to(index)
        assert not step.goal.reached() and not lesson.reached, step.title
        step.goal.demonstrate()
        assert lesson.reached, step.title


def test_a_question_can_be_tried_again_and_only_first_tries_count(lesson):
    first, second = (step.question for step in lesson.steps[:2])
    lesson.answer((first.right + 1) % len(first.choices))
    assert not lesson.answered
    lesson.answer(first.right)
    assert lesson.answered and lesson.right_first_time == 0
    lesson.go_to(1)
    lesson.answer(second.right)
    assert lesson.right_first_time == 1
    lesson.restart()
    assert (lesson.index, lesson.tried, lesson.right_first_time) == (0, [], 0)


def test_the_crowd_and_the_sentences_follow_the_scores():
    screening = Screening(SCORES, LABELS, default=35)
    missing, _, paying, rarer = threshold_lesson(screening).steps
    assert screening.crowd == Crowd(found=45, missed=5, needless=285, cleared=665)
    assert "5 of the 50 people" in missing.meaning and "At 44, it is 15" in missing.meaning
    assert "330 tests to find 45" in paying.meaning and "3,300 to 9,900" in paying.meaning
    assert "45 of 330" in rarer.meaning


@given(st.floats(0, 100), st.floats(0, 100), st.floats(0.001, 0.9))
def test_raising_the_threshold_only_trades_needless_tests_for_misses(first, second, prevalence):
    screening = Screening(SCORES, LABELS, default=35)
    low, high = (screening.crowd_at(threshold, prevalence) for threshold in sorted((first, second)))
    assert low.missed <= high.missed and low.needless >= high.needless
    assert high.found + high.missed + high.needless + high.cleared == CROWD


def test_on_the_shipped_films_each_drag_shows_what_its_step_says(screening):
    lesson = threshold_lesson(screening)
    usual = screening.crowd
    lesson.step.goal.demonstrate()
    assert screening.crowd.missed >= usual.missed + 5
    lesson.go_to(1)
    assert screening.crowd == usual
    lesson.step.goal.demonstrate()
    assert screening.crowd.needless >= usual.needless + 100 and screening.crowd.missed <= usual.missed
    lesson.go_to(3)
    lesson.step.goal.demonstrate()
    assert screening.crowd.found / screening.crowd.tests < usual.found / usual.tests / 2


@pytest.mark.parametrize("step", [0, 1])
def test_each_threshold_turns_the_true_contour_into_a_miss(lab, scene, step):
    lesson = ring_lesson(lab, scene)
    lesson.go_to(step)
    assert lab.contours[scene.cavity].outcome is Outcome.TRUE and not lab.missed
    lesson.step.goal.demonstrate()
    assert lab.contours[scene.cavity].outcome is Outcome.REJECTED and len(lab.missed) == 1


def test_a_lowered_threshold_lets_a_false_contour_in(lab, scene):
    lesson = ring_lesson(lab, scene)
    lesson.go_to(2)
    assert lab.count(Outcome.FALSE) == 0
    lesson.step.goal.demonstrate()
    false = lab.contours[scene.look_alike]
    assert false.outcome is Outcome.FALSE and lab.contours[scene.cavity].outcome is Outcome.TRUE
    assert not any(
        contains(lesion, false.judgement.candidate.centre) for lesion in scene.specimen.truth.cavities
    )


def test_a_likelier_cavity_needs_less_proof(lab, scene):
    lesson = ring_lesson(lab, scene)
    lesson.go_to(3)
    usual = lab.charts[scene.side, "gicov"].threshold
    lesson.step.goal.demonstrate()
    assert lab.charts[scene.side, "gicov"].threshold < usual


def test_on_the_shipped_films_several_subscores_beat_any_one(signs):
    together = signs.crowd_with(signs.names, USUAL_ALARMS)
    assert together.needless <= USUAL_ALARMS
    assert all(signs.crowd_with([name], USUAL_ALARMS).found < together.found for name in signs.names)
    assert f"All together find {together.found}," in signs_lesson(signs).steps[1].meaning


def test_the_subscore_lesson_counts_the_table_that_it_is_given(profile):
    """Half of the TB films have one sign, a quarter another, and the rest none."""
    combination = profile.combination
    table = np.zeros((80, len(NAMES)))
    table[:, [NAMES.index(name) for name in combination.names]] = combination.normal
    table[:20, NAMES.index("texture_upper")] = table[20:30, NAMES.index("cavity")] = 5
    signs = Signs(Population(table, np.arange(80) < 40, np.arange(80)), combination)
    assert signs.best_first[:2] == ("texture_upper", "cavity")
    assert signs.crowd == Crowd(found=50, missed=50, needless=0, cleared=GROUP)
    assert "finds 50 of 100. All together find 75," in signs_lesson(signs).steps[1].meaning
