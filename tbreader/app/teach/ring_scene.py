"""A lung on which moving a threshold turns a true contour into a miss, and lets a false one in."""

from dataclasses import dataclass

from tbreader.app.explain.outcomes import Contour, Known, Outcome
from tbreader.app.teach.specimens import TEACHING_CASES, Specimen, teaching_case
from tbreader.common.arrays import Side
from tbreader.common.errors import InputError
from tbreader.common.geometry import contains
from tbreader.common.language import tr
from tbreader.engine.cavities.decision import BayesChart, Failure, decide_cavities
from tbreader.engine.cavities.settings import CavitySettings, Limit

FAILURE_OF: dict[Limit, Failure] = {"gicov": Failure.GICOV, "circularity": Failure.CIRCULARITY}
CLEARANCE = 0.03  # of a chart's span: how far past a tick the line is put


@dataclass(frozen=True)
class RingScene:
    """The two rings are indices of the film's candidates."""

    specimen: Specimen
    side: Side
    cavity: int  # painted, and accepted
    look_alike: int  # no cavity, and rejected
    losing: dict[Limit, float]  # each of these thresholds alone rejects the cavity
    admitting: dict[Limit, float]  # these together accept the look-alike


def ring_scene() -> RingScene:
    """From the first teaching case that shows both, since which one does depends on the models."""
    for title in TEACHING_CASES:
        if scene := scene_on(teaching_case(title)):
            return scene
    raise InputError(tr("With these models, no teaching case has both a true and a false ring to show."))


def scene_on(specimen: Specimen) -> RingScene | None:
    """None unless every painted cavity is found, and one has a rejected look-alike in its lung."""
    if specimen.evidence is None or specimen.truth is None:
        return None
    decision = decide_cavities(specimen.evidence.cavities, CavitySettings())
    contours, missed = Known(specimen.truth.cavities).compare(decision.judgements)
    found = [index for index, contour in enumerate(contours) if contour.outcome is Outcome.TRUE]
    if missed or not found or any(contour.outcome is Outcome.FALSE for contour in contours):
        return None
    side = contours[found[0]].judgement.candidate.side
    charts = {limit: decision.charts[side, limit] for limit in FAILURE_OF}
    losing = {limit: _past(chart, found[0], accepting=False) for limit, chart in charts.items()}
    for index in _look_alikes(contours, side, specimen):
        failed = [limit for limit in charts if FAILURE_OF[limit] in contours[index].judgement.failures]
        admitting = {limit: _past(charts[limit], index, accepting=True) for limit in failed}
        drags = [*losing.items(), *admitting.items()]
        if all(charts[limit].x[0] <= threshold <= charts[limit].x[-1] for limit, threshold in drags):
            return RingScene(specimen, side, found[0], index, losing, admitting)
    return None


def _look_alikes(contours: list[Contour], side: Side, specimen: Specimen) -> list[int]:
    """Rings clear of the painted ones that only the thresholds reject, the nearest misses first."""
    painted = specimen.truth.lesions if specimen.truth else []

    def qualifies(contour: Contour) -> bool:
        judged = contour.judgement
        is_clear = not any(contains(lesion, point) for lesion in painted for point in contour.points)
        by_thresholds = not judged.accepted and set(judged.failures) <= set(FAILURE_OF.values())
        return judged.candidate.side == side and by_thresholds and is_clear

    def distance(index: int) -> tuple[int, float]:
        return len(contours[index].judgement.failures), -contours[index].judgement.confidence

    return sorted((index for index, contour in enumerate(contours) if qualifies(contour)), key=distance)


def _past(chart: BayesChart, index: int, accepting: bool) -> float:
    """A threshold just to one side of a ring's tick."""
    position = next(tick.position for tick in chart.ticks if tick.index == index)
    step = CLEARANCE * float(chart.x[-1] - chart.x[0])
    return position - step if accepting == chart.accepts_above else position + step
