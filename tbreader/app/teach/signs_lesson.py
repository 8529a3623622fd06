"""The third lesson: why several subscores beat one."""

from functools import partial

from tbreader.app.teach.lesson import Goal, Lesson, Question, Step
from tbreader.app.teach.signs import GROUP, USUAL_ALARMS, Signs
from tbreader.common.language import tr
from tbreader.engine.subscores.names import MEANINGS

WHICH, ALARMS, HOW_MANY = "which", "alarms", "how many"  # the controls
LOOSE_ALARMS = range(USUAL_ALARMS, GROUP // 2 + 1)


def signs_lesson(signs: Signs) -> Lesson:
    """Every figure in its sentences comes from the table of films."""

    def start_step(step: Step) -> None:
        signs.use(signs.best_first[:1])
        signs.allow(USUAL_ALARMS)

    return Lesson([_alone(signs), _together(signs), _stretched(signs)], start_step, signs.changed)


def _alone(signs: Signs) -> Step:
    best, last = signs.best_first[:1], signs.best_first[-1:]
    return Step(
        title=tr("One sign alone"),
        drag=tr("The slider, slowly to the right, to try each subscore alone."),
        watch=tr("How many of the {group} people with TB are crossed out.").format(group=GROUP),
        meaning=tr(
            "A subscore looks for one sign of TB, or in one part of the lungs. The best of them, "
            "“{name}”, finds {found} of {group} by itself."
        ).format(name=tr(MEANINGS[best[0]]), found=signs.crowd_with(best, USUAL_ALARMS).found, group=GROUP),
        question=Question(
            tr("A film shows no cavity. Can this person still have TB?"),
            (tr("No, TB always makes a cavity"), tr("Only if a child"), tr("Yes, many with TB have none")),
            right=2,
            because=tr("TB shows in different ways. The lack of one sign rules nothing out."),
        ),
        control=WHICH,
        goal=Goal(lambda: signs.in_use == last, partial(signs.use, last)),
    )


def _together(signs: Signs) -> Step:
    return Step(
        title=tr("Several together"),
        drag=tr("The slider, to the right, to add subscores until all {count} are in use.").format(
            count=len(signs.names)
        ),
        watch=tr("The crossed-out people, and the yellow ones who are tested for nothing."),
        meaning=tr(
            "One subscore finds {one} of {group}. All together find {all}, and still at most {alarms} "
            "healthy people are tested. Each can catch what the others miss."
        ).format(
            one=signs.crowd_with(signs.best_first[:1], USUAL_ALARMS).found,
            all=signs.crowd_with(signs.names, USUAL_ALARMS).found,
            group=GROUP,
            alarms=USUAL_ALARMS,
        ),
        question=Question(
            tr("One subscore of a film is high, and all the others are normal. What does that mean?"),
            (tr("One sign is enough: test"), tr("The others outvote it"), tr("The picture is faulty")),
            right=0,
            because=tr("A film is normal only if every part of it is. One lesion is enough to flag it."),
        ),
        control=HOW_MANY,
        goal=Goal(lambda: len(signs.in_use) == len(signs.names), partial(signs.use, signs.best_first)),
    )


def _stretched(signs: Signs) -> Step:
    best = signs.best_first[:1]
    together = signs.crowd_with(signs.names, USUAL_ALARMS).found
    falling_short = [alarms for alarms in LOOSE_ALARMS if signs.crowd_with(best, alarms).found < together]
    alarms = max(falling_short, default=USUAL_ALARMS)
    alone = signs.crowd_with(best, alarms)
    return Step(
        title=tr("Why not just lower the threshold?"),
        drag=tr("The false alarms allowed, to the right, up to {alarms}.").format(alarms=alarms),
        watch=tr("Many people turn yellow, and few crosses go."),
        meaning=tr(
            "The best subscore now sends {needless} of {group} healthy people for a test, and finds "
            "{found}. All together found {together}, and sent at most {usual}."
        ).format(
            needless=alone.needless, group=GROUP, found=alone.found, together=together, usual=USUAL_ALARMS
        ),
        question=Question(
            tr("How can you find more TB without more needless tests?"),
            (tr("Lower the threshold"), tr("Look for more kinds of sign"), tr("Look only at the lung tops")),
            right=1,
            because=tr("A threshold only trades one mistake for the other. More signs can lessen both."),
        ),
        control=ALARMS,
        goal=Goal(lambda: signs.alarms >= alarms, partial(signs.allow, alarms)),
    )
