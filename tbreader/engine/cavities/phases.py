"""Shen's phases II and III, as published: which candidates are cavities."""

from dataclasses import replace

import numpy as np

from tbreader.common.arrays import SIDES, Side
from tbreader.engine.cavities.bayes import Mixture, circularity_mixture, gicov_mixture
from tbreader.engine.cavities.candidates import Candidate, CavitySearch
from tbreader.engine.cavities.judgement import (
    CURVE_POINTS,
    BayesChart,
    CavityDecision,
    Failure,
    Judgement,
    Tick,
    failed_tests,
)
from tbreader.engine.cavities.settings import CavitySettings, Limit, Rule

SMALLEST_MM = 10.0
CLAVICULAR_SLACK = 3  # times the circularity threshold
GICOV_CHART_END = 12.0
CIRCULARITY_CHART_END = 2.6  # times the highest component's mean

Thresholds = dict[tuple[Side, Limit], float]


def _mixtures(search: CavitySearch, settings: CavitySettings) -> dict[tuple[Side, Limit], Mixture]:
    mixtures = {key: gicov_mixture(edges, settings.parameters) for key, edges in search.edges.items()}
    for side in SIDES:
        gamma = mixtures[side, "gicov"].threshold()
        mixtures[side, "circularity"] = circularity_mixture(gamma, settings.parameters)
    return mixtures


def _same_cavity(first: Candidate, second: Candidate) -> bool:
    radius = max(np.linalg.norm(found.contour - found.centre, axis=1).mean() for found in (first, second))
    return first.side == second.side and bool(np.linalg.norm(first.centre - second.centre) < radius)


def _judged(
    candidate: Candidate, phase: int, thresholds: Thresholds, rule: Rule, accepted: list[Candidate]
) -> Judgement:
    least = thresholds[candidate.side, "gicov" if phase == 2 else "clavicular_gicov"]
    most = thresholds[candidate.side, "circularity"] * (1 if phase == 2 else CLAVICULAR_SLACK)
    failures = failed_tests(candidate, least, most, rule)
    if candidate.diameter_mm <= SMALLEST_MM:
        failures.append(Failure.SIZE)
    if not failures and any(_same_cavity(other, candidate) for other in accepted):
        failures.append(Failure.DUPLICATE)
    edge = max(candidate.gicov, 0)
    confidence = edge / (edge + max(least, 1e-6))  # the paper has none; this ranks by GICOV
    return Judgement(candidate, least, most, tuple(failures), confidence, phase)


def _judge(candidates: list[Candidate], thresholds: Thresholds, rule: Rule) -> list[Judgement]:
    strongest_first = sorted(enumerate(candidates), key=lambda pair: -pair[1].gicov)
    judgements: dict[int, Judgement] = {}
    accepted: list[Candidate] = []

    def consider(index: int, phase: int) -> None:
        judgements[index] = _judged(candidates[index], phase, thresholds, rule, accepted)
        if judgements[index].accepted:
            accepted.append(candidates[index])

    for index, candidate in strongest_first:
        if candidate.in_phase_two:
            consider(index, 2)
    settled = {cavity.side for cavity in accepted if cavity.clavicular}
    for index, candidate in strongest_first:
        was_accepted = index in judgements and judgements[index].accepted
        if candidate.side in settled and index not in judgements:
            unjudged = _judged(candidate, 3, thresholds, rule, [])
            judgements[index] = replace(unjudged, failures=(Failure.PHASE_NOT_RUN,))
        elif candidate.side not in settled and candidate.in_phase_three and not was_accepted:
            consider(index, 3)
    return [judgements[index] for index in range(len(candidates))]


def _ticks(judgements: list[Judgement], side: Side, limit: Limit) -> list[Tick]:
    ticks = []
    for index, judged in enumerate(judgements):
        candidate = judged.candidate
        if candidate.side != side:
            continue
        if limit == "circularity":
            slack = 1 if judged.phase == 2 else CLAVICULAR_SLACK
            ticks.append(Tick(index, candidate.circularity / slack, candidate.circularity))
        elif judged.phase == (2 if limit == "gicov" else 3):
            ticks.append(Tick(index, candidate.gicov, candidate.gicov))
    return ticks


def decide_as_published(search: CavitySearch, settings: CavitySettings) -> CavityDecision:
    mixtures = _mixtures(search, settings)
    thresholds = {key: mixture.threshold() for key, mixture in mixtures.items()} | dict(settings.dragged)
    judgements = _judge(search.candidates, thresholds, settings.rule)
    charts = {}
    for (side, limit), mixture in mixtures.items():
        is_gicov = limit != "circularity"
        end = GICOV_CHART_END if is_gicov else CIRCULARITY_CHART_END * mixture.means.max()
        x = np.linspace(0, end, CURVE_POINTS)
        cavity, other = np.exp(mixture.log_curves(x))
        prior = float(mixture.priors[mixture.is_cavity].sum())
        ticks = _ticks(judgements, side, limit)
        charts[side, limit] = BayesChart(x, cavity, other, thresholds[side, limit], is_gicov, prior, ticks)
    return CavityDecision(judgements, charts)
