"""A lung on which moving a threshold turns a true contour into a miss, and lets a false one in."""

from dataclasses import dataclass

from tbreader.app.demo import demo_path
from tbreader.app.explain.outcomes import CHARTED_FAILURES, Known, Outcome
from tbreader.app.explain.scaled_chart import on_log_axis
from tbreader.app.teach.painting import Gap, Ring, Truth, painted
from tbreader.app.teach.specimens import Specimen, examined
from tbreader.common.arrays import Side
from tbreader.common.errors import InputError
from tbreader.common.geometry import contains
from tbreader.common.language import tr
from tbreader.engine.cavities.decision import decide_cavities
from tbreader.engine.cavities.judgement import BayesChart, Judgement
from tbreader.engine.cavities.settings import CavitySettings, Limit
from tbreader.films.reading import read_film

CLEARANCE = 0.03  # of a chart's axis: how far past a tick the line is put
# A cavity and a look-alike in one lung. Which pair the networks propose depends on their training.
FILMS = (
    (Ring((0.65, 0.135), 17, 4, 0.5), Gap((0.72, 0.26), 20, 4)),
    (Ring((0.34, 0.14), 18, 3, 0.6), Gap((0.31, 0.28), 18, 3)),
    (Ring((0.66, 0.14), 21, 6, 0.6), Gap((0.72, 0.27), 20, 5)),
    (Ring((0.34, 0.14), 21, 6, 0.6), Gap((0.31, 0.28), 20, 4)),
    (Ring((0.33, 0.25), 22, 4, 0.7),),
    (Ring((0.68, 0.175), 24, 5, 0.7),),
)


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
    """From the first of FILMS that shows both."""
    demo = read_film(demo_path())
    for signs in FILMS:
        if scene := scene_on(examined(*painted(demo, signs))):
            return scene
    raise InputError(tr("With these models, no teaching film has both a true and a false ring to show."))


def scene_on(specimen: Specimen) -> RingScene | None:
    """None unless the painted cavity is found, nothing false is, and its lung has a rejected look-alike."""
    if specimen.evidence is None or specimen.truth is None:
        return None
    search, truth = specimen.evidence.cavities, specimen.truth
    decision = decide_cavities(search, CavitySettings())
    contours, _ = Known(truth.cavities, doubtful=truth.doubtful).compare(decision.judgements)
    outcomes = [contour.outcome for contour in contours]
    if Outcome.TRUE not in outcomes or Outcome.FALSE in outcomes:
        return None
    cavity = outcomes.index(Outcome.TRUE)
    side = search.candidates[cavity].side
    look_alikes = [
        index for index, judged in enumerate(decision.judgements) if _is_look_alike(judged, side, truth)
    ]
    if not look_alikes:
        return None
    look_alike = max(look_alikes, key=lambda index: decision.judgements[index].confidence)
    losing, admitting = {}, {}
    for limit, failure in CHARTED_FAILURES.items():
        chart = decision.charts[side, limit]
        chart = on_log_axis(chart, search.measure_models[limit], chart.threshold)
        losing[limit] = _past(chart, cavity, accepting=False)
        if failure in decision.judgements[look_alike].failures:
            admitting[limit] = _past(chart, look_alike, accepting=True)
    return RingScene(specimen, side, cavity, look_alike, losing, admitting)


def _is_look_alike(judged: Judgement, side: Side, truth: Truth) -> bool:
    """Surely no cavity, and with an edge that some threshold would pass."""
    ring = judged.candidate
    hollows = [*truth.cavities, *truth.doubtful]
    is_clear = not any(
        contains(hollow, point) for hollow in hollows for point in (ring.centre, *ring.contour)
    )
    return ring.side == side and not judged.accepted and ring.gicov > 0 and is_clear


def _past(chart: BayesChart, index: int, accepting: bool) -> float:
    """A threshold just to one side of a ring's tick."""
    position = next(tick.position for tick in chart.ticks if tick.index == index)
    factor = float(chart.x[-1] / chart.x[0]) ** CLEARANCE
    return float(position / factor if accepting == chart.accepts_above else position * factor)
