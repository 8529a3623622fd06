"""Phases II and III: which candidates are cavities. Pure and instant, so sliders call it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from tbreader.common.arrays import SIDES, Side
from tbreader.engine.cavities.bayes import Mixture, circularity_mixture, gicov_mixture
from tbreader.engine.cavities.preparation import Prepared
from tbreader.engine.cavities.search import Candidate, CavitySearch
from tbreader.engine.cavities.settings import CavitySettings, Limit

SMALLEST_MM = 10.0
CLAVICULAR_SLACK = 3  # times the circularity threshold
SAME_CAVITY_MM = 5.0  # the default method merges contours whose rims are closer than this

Limits = Mapping[tuple[Side, Limit], float]


class Failure(Enum):
    SIZE = auto()
    GICOV = auto()
    CIRCULARITY = auto()
    CONFIDENCE = auto()
    DUPLICATE = auto()  # another contour already marks this cavity
    PHASE_NOT_RUN = auto()  # phase II found a clavicular cavity in this lung


@dataclass(frozen=True)
class Judgement:
    candidate: Candidate
    phase: int
    least_gicov: float
    most_circularity: float
    failures: tuple[Failure, ...]

    @property
    def accepted(self) -> bool:
        return not self.failures


def bayes_curves(prepared: Prepared, settings: CavitySettings) -> dict[tuple[Side, Limit], Mixture]:
    curves: dict[tuple[Side, Limit], Mixture] = {}
    for side in SIDES:
        curves[side, "gicov"] = gicov_mixture(prepared.upper[side].edges, settings.parameters)
        curves[side, "clavicular_gicov"] = gicov_mixture(prepared.clavicular[side].edges, settings.parameters)
        curves[side, "circularity"] = circularity_mixture(
            curves[side, "gicov"].threshold(), settings.parameters
        )
    return curves


def limits_of(curves: Mapping[tuple[Side, Limit], Mixture], settings: CavitySettings) -> Limits:
    """Where each pair of curves crosses, unless that threshold was dragged."""
    return {key: mixture.threshold() for key, mixture in curves.items()} | dict(settings.dragged)


def _same_cavity(first: Candidate, second: Candidate, published: bool) -> bool:
    mm = first.diameter_mm / 2 / np.linalg.norm(first.contour - first.centre, axis=1).mean()
    apart = np.linalg.norm(first.centre - second.centre) * mm
    gap = 0 if published else SAME_CAVITY_MM + min(first.diameter_mm, second.diameter_mm) / 2
    return first.side == second.side and bool(apart < max(first.diameter_mm, second.diameter_mm) / 2 + gap)


def _judged(
    candidate: Candidate, phase: int, limits: Limits, settings: CavitySettings, found: list[Candidate]
) -> Judgement:
    least = limits[candidate.side, "gicov" if phase == 2 else "clavicular_gicov"]
    most = limits[candidate.side, "circularity"] * (1 if phase == 2 else CLAVICULAR_SLACK)
    failed = {
        Failure.SIZE: candidate.diameter_mm <= SMALLEST_MM,
        Failure.GICOV: settings.rule != "circularity" and candidate.gicov <= least,
        Failure.CIRCULARITY: settings.rule != "gicov" and candidate.circularity >= most,
        Failure.CONFIDENCE: candidate.confidence < (settings.confidence or 0),
    }
    failures = tuple(failure for failure, happened in failed.items() if happened)
    if not failures and any(_same_cavity(other, candidate, settings.published) for other in found):
        failures = (Failure.DUPLICATE,)
    return Judgement(candidate, phase, least, most, failures)


def judge(candidates: list[Candidate], limits: Limits, settings: CavitySettings) -> list[Judgement]:
    """One judgement for each candidate, in the same order."""
    order = list(range(len(candidates)))
    order.sort(key=lambda i: -(candidates[i].gicov if settings.published else candidates[i].confidence))
    judgements: dict[int, Judgement] = {}
    found: list[Candidate] = []

    def consider(i: int, phase: int) -> None:
        judgements[i] = _judged(candidates[i], phase, limits, settings, found)
        if judgements[i].accepted:
            found.append(candidates[i])

    for i in order:
        if candidates[i].in_phase_two:
            consider(i, 2)
    settled = {cavity.side for cavity in found if cavity.clavicular}
    for i in order:
        candidate = candidates[i]
        if candidate.side in settled:
            if i not in judgements:
                judgements[i] = replace(
                    _judged(candidate, 3, limits, settings, []), failures=(Failure.PHASE_NOT_RUN,)
                )
        elif candidate.in_phase_three and not (i in judgements and judgements[i].accepted):
            consider(i, 3)
    return [judgements[i] for i in range(len(candidates))]


def decide_cavities(search: CavitySearch, settings: CavitySettings) -> list[Judgement]:
    return judge(search.candidates, limits_of(bayes_curves(search.prepared, settings), settings), settings)
