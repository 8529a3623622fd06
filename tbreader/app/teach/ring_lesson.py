"""The second lesson: why a ring is called a cavity."""

import math
from functools import partial

from tbreader.app.explain.cavities import CavityLab, ChartKey
from tbreader.app.explain.cavity_words import figure
from tbreader.app.explain.outcomes import Outcome
from tbreader.app.teach.lesson import Goal, Lesson, Question, Step
from tbreader.app.teach.ring_scene import RingScene
from tbreader.app.teach.specimens import show_in_lab
from tbreader.common.language import tr
from tbreader.engine.cavities.settings import Limit

CHARTS, PRIOR = "charts", "prior"  # the controls
CAVITY_NAME, LOOK_ALIKE_NAME = "A", "B"  # on the film and on the charts
RAISED_PRIOR = 3  # times the usual


def ring_lesson(lab: CavityLab, scene: RingScene) -> Lesson:
    """Puts the scene's film in the lab. The figures in its sentences are that film's."""
    show_in_lab(lab, scene.specimen.evidence, scene.specimen.truth)
    steps = [make(lab, scene) for make in (_edge, _roundness, _look_alike, _prior)]
    return Lesson(steps, lambda step: lab.reset(), lab.changed)


def _losing(lab: CavityLab, scene: RingScene, limit: Limit) -> Goal:
    return Goal(lambda: bool(lab.missed), partial(lab.drag, (scene.side, limit), scene.losing[limit]))


def _edge(lab: CavityLab, scene: RingScene) -> Step:
    return Step(
        title=tr("A cavity has a clear edge"),
        drag=tr("The white line of the upper chart, to the right, past tick A."),
        watch=tr("Ring A on the film. Its red outline turns into “Missed”."),
        meaning=tr(
            "A cavity is a dark hole with a bright wall. GICOV measures how clear that edge is, all the way "
            "round. Ask for too clear an edge, and a real cavity is lost."
        ),
        question=Question(
            tr("Ring A is now missed. What has changed?"),
            (tr("The cavity has healed"), tr("Only what we ask of a ring"), tr("The X-ray is darker")),
            right=1,
            because=tr("The cavity is still there. A missing mark never proves that there is none."),
        ),
        control=CHARTS,
        goal=_losing(lab, scene, "gicov"),
    )


def _roundness(lab: CavityLab, scene: RingScene) -> Step:
    return Step(
        title=tr("A cavity is nearly round"),
        drag=tr("The white line of the lower chart, to the left, past tick A."),
        watch=tr("Ring A is missed again, though its edge passes."),
        meaning=tr(
            "Circularity measures how far a ring is from a circle, so less is rounder. Real cavities are "
            "never perfect circles, and the line must leave room for that."
        ),
        question=Question(
            tr("A ring has a clear edge, but is far from round. Is it marked?"),
            (tr("No, it must pass both tests"), tr("Yes, one test is enough"), tr("Only if it is large")),
            right=0,
            because=tr("The gap between two ribs has clear edges too. The second test keeps it out."),
        ),
        control=CHARTS,
        goal=_losing(lab, scene, "circularity"),
    )


def _look_alike(lab: CavityLab, scene: RingScene) -> Step:
    drags: dict[tuple[str, ...], str] = {
        ("gicov",): tr("The white line of the upper chart, to the left, past tick B."),
        ("circularity",): tr("The white line of the lower chart, to the right, past tick B."),
        ("gicov", "circularity"): tr(
            "The upper line to the left and the lower to the right, both past tick B."
        ),
    }

    def admit() -> None:
        for limit, threshold in scene.admitting.items():
            lab.drag((scene.side, limit), threshold)

    return Step(
        title=tr("Not every ring is a cavity"),
        drag=drags[tuple(scene.admitting)],
        watch=tr("Ring B on the film. Its yellow dots turn into a blue “False” outline."),
        meaning=tr(
            "Ribs, vessels and spots can frame a dark patch by chance. Ask for too little, and it is called "
            "a cavity. The orange curve is cavities, and the blue one is such look-alikes."
        ),
        question=Question(
            tr("Where is the best place for the line?"),
            (tr("As far left as it goes"), tr("As far right as it goes"), tr("Where the two curves cross")),
            right=2,
            because=tr("Past that point a ring is more likely a cavity than not. It is the default."),
        ),
        control=CHARTS,
        goal=Goal(lambda: lab.contours[scene.look_alike].outcome is Outcome.FALSE, admit),
    )


def _prior(lab: CavityLab, scene: RingScene) -> Step:
    key: ChartKey = (scene.side, "gicov")
    raised = math.log(RAISED_PRIOR)
    usual = lab.charts[key].threshold
    lab.set_eagerness(raised)
    eager = lab.charts[key].threshold
    lab.reset()
    return Step(
        title=tr("Each lung has its own line"),
        drag=tr("The slider, to the right, until it says \N{MULTIPLICATION SIGN} {factor}.").format(
            factor=RAISED_PRIOR
        ),
        watch=tr("The blue curves shrink, and the lines follow the crossing by themselves."),
        meaning=tr(
            "The network first judges how likely a cavity is in this lung (the prior). The likelier it is, "
            "the less proof a ring needs: here the upper line goes from {usual} to {eager}."
        ).format(usual=figure(usual), eager=figure(eager)),
        question=Question(
            tr("The same faint ring lies in a diseased lung and in a clear one. Where is it marked sooner?"),
            (tr("In the diseased lung"), tr("In the clear lung"), tr("It makes no difference")),
            right=0,
            because=tr("Cavities form in diseased lung. A radiologist reasons in the same way."),
        ),
        control=PRIOR,
        goal=Goal(
            lambda: lab.settings.eagerness >= raised,
            partial(lab.set_eagerness, raised),
        ),
    )
