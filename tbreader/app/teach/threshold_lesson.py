"""The first lesson: who is missed, who is tested for nothing, and what it costs."""

import math
from functools import partial

import numpy as np

from tbreader.app.teach.lesson import Goal, Lesson, Question, Step
from tbreader.app.teach.screening import USUAL_PRICE, Screening
from tbreader.common.language import tr

THRESHOLD, PRICE, PREVALENCE = "threshold", "price", "prevalence"  # the controls

COMMON_TB, RARE_TB = 0.05, 0.005
DEAR_TEST = 3 * USUAL_PRICE
MISSED_WHEN_HIGH = 0.3  # of people with TB
FLAGGED_WHEN_LOW = 0.6  # of people without


def threshold_lesson(screening: Screening) -> Lesson:
    """Every figure in its sentences comes from the screening's own scores."""

    def start_step(step: Step) -> None:
        screening.reset_threshold()
        screening.set_prevalence(COMMON_TB)
        screening.set_price(USUAL_PRICE)

    steps = [make(screening) for make in (_raising, _lowering, _paying, _rarer)]
    return Lesson(steps, start_step, screening.changed)


def _raising(screening: Screening) -> Step:
    usual = screening.crowd_at(screening.default, COMMON_TB)
    high = math.ceil(np.quantile(screening.scores[screening.labels], MISSED_WHEN_HIGH))
    return Step(
        title=tr("Who is missed"),
        drag=tr("The white line, to the right, up to {score:g}.").format(score=high),
        watch=tr("The people with TB at the top. More and more are crossed out."),
        meaning=tr(
            "Only a score that reaches the line (the threshold) leads to a test. At the default, {before} "
            "of the {cases} people with TB go home untested. At {score:g}, it is {after}."
        ).format(
            before=usual.missed,
            cases=usual.found + usual.missed,
            score=high,
            after=screening.crowd_at(high, COMMON_TB).missed,
        ),
        question=Question(
            tr("A man has coughed for weeks. His score is just under the line. What now?"),
            (tr("Send him home"), tr("Test his sputum anyway"), tr("Repeat the X-ray")),
            right=1,
            because=tr("Some people with TB score low. Symptoms mean a test, whatever the score."),
        ),
        control=THRESHOLD,
        goal=Goal(lambda: screening.threshold >= high, partial(screening.set_threshold, high)),
    )


def _lowering(screening: Screening) -> Step:
    usual = screening.crowd_at(screening.default, COMMON_TB)
    low = math.floor(np.quantile(screening.scores[~screening.labels], 1 - FLAGGED_WHEN_LOW))
    eager = screening.crowd_at(low, COMMON_TB)
    return Step(
        title=tr("Who is tested for nothing"),
        drag=tr("The white line, to the left, down to {score:g}.").format(score=low),
        watch=tr("The yellow people. They have no TB, but are sent for a test."),
        meaning=tr(
            "The missed go from {missed_before} to {missed_after}, but needless tests go from {before} to "
            "{after}. The two hills overlap, so no line can avoid both mistakes."
        ).format(
            missed_before=usual.missed, missed_after=eager.missed, before=usual.needless, after=eager.needless
        ),
        question=Question(
            tr("Which mistake does more harm?"),
            (tr("A person with TB sent home"), tr("A healthy person tested"), tr("They are the same")),
            right=0,
            because=tr("A missed person gets worse and infects others. So the default line is set low."),
        ),
        control=THRESHOLD,
        goal=Goal(lambda: screening.threshold <= low, partial(screening.set_threshold, low)),
    )


def _paying(screening: Screening) -> Step:
    usual = screening.crowd_at(screening.default, COMMON_TB)
    return Step(
        title=tr("What it costs"),
        drag=tr("The price of one test, from {before:g} up to {after:g}.").format(
            before=USUAL_PRICE, after=DEAR_TEST
        ),
        watch=tr("The cost of each case found. The people do not change."),
        meaning=tr(
            "The clinic pays for all {tests} tests to find {found} people with TB. The bill goes from "
            "{before:,.0f} to {after:,.0f}."
        ).format(
            tests=usual.tests,
            found=usual.found,
            before=usual.tests * USUAL_PRICE,
            after=usual.tests * DEAR_TEST,
        ),
        question=Question(
            tr("Tests run short, and someone raises the threshold. What follows?"),
            (
                tr("Fewer tests, and nothing else"),
                tr("The X-rays become more accurate"),
                tr("Fewer tests, and more TB missed"),
            ),
            right=2,
            because=tr("The saving is paid for in missed people. That choice is the TB programme's to make."),
        ),
        control=PRICE,
        goal=Goal(lambda: screening.price >= DEAR_TEST, partial(screening.set_price, DEAR_TEST)),
    )


def _rarer(screening: Screening) -> Step:
    common = screening.crowd_at(screening.default, COMMON_TB)
    rare = screening.crowd_at(screening.default, RARE_TB)
    return Step(
        title=tr("Where TB is rare"),
        drag=tr("The number of people with TB (prevalence), from {before} down to {after}.").format(
            before=common.found + common.missed, after=rare.found + rare.missed
        ),
        watch=tr("The orange people against the yellow ones, and the cost of each case found."),
        meaning=tr(
            "In a chest clinic, {common_found} of {common_tests} flagged people have TB. In a village "
            "survey, with the same threshold, {rare_found} of {rare_tests} do."
        ).format(
            common_found=common.found, common_tests=common.tests, rare_found=rare.found, rare_tests=rare.tests
        ),
        question=Question(
            tr("In the village, a woman's film is flagged. What do you tell her?"),
            (tr("You have TB"), tr("You need a sputum test to know"), tr("It is a false alarm")),
            right=1,
            because=tr("A flag is not a diagnosis. Only the test tells the orange people from the yellow."),
        ),
        control=PREVALENCE,
        goal=Goal(lambda: screening.prevalence <= RARE_TB, partial(screening.set_prevalence, RARE_TB)),
    )
