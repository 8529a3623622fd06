"""Which candidates are cavities. Pure and instant, so sliders call it.

In our method the networks give each candidate a prior, and GICOV and circularity must each leave it more
likely a cavity than not. A lung's chart has the prior of its likeliest candidate. The ticks of its other
candidates are moved by as much as their own priors move their thresholds, so one line decides for all.
"""

import math

import numpy as np

from tbreader.common.arrays import SIDES, Side
from tbreader.common.geometry import log_odds, logistic
from tbreader.engine.cavities.candidates import Candidate, CavitySearch
from tbreader.engine.cavities.judgement import (
    CURVE_POINTS,
    BayesChart,
    CavityDecision,
    Judgement,
    Tick,
    failed_tests,
)
from tbreader.engine.cavities.likelihoods import MeasureModel
from tbreader.engine.cavities.phases import decide_as_published
from tbreader.engine.cavities.settings import CavitySettings, Limit

__all__ = ["BayesChart", "CavityDecision", "Judgement", "decide_cavities"]

EMPTY_LUNG_PRIOR = 0.05  # for the chart of a lung where the networks propose nothing
CHART_DEVIATIONS = 2.2  # a chart reaches this far beyond the higher class's mean
CHART_MARGIN = 1.15


def _measures(candidate: Candidate) -> dict[Limit, float]:
    return {"gicov": candidate.gicov, "circularity": candidate.circularity}


class _Lung:
    """One lung's candidates and thresholds."""

    def __init__(self, side: Side, search: CavitySearch, settings: CavitySettings) -> None:
        self._models = search.measure_models
        self._settings = settings
        self.candidates = {
            index: found for index, found in enumerate(search.candidates) if found.side == side
        }
        likeliest = max((found.prior for found in self.candidates.values()), default=EMPTY_LUNG_PRIOR)
        self._prior_odds = self._odds(likeliest)
        self._thresholds = {
            limit: settings.dragged.get((side, limit), model.measure_with(-self._prior_odds))
            for limit, model in self._models.items()
        }

    def _odds(self, prior: float) -> float:
        return float(log_odds(prior)) + self._settings.eagerness

    def _handicap(self, candidate: Candidate, model: MeasureModel) -> float:
        """The factor between this candidate's own threshold and the lung's."""
        return math.exp((self._prior_odds - self._odds(candidate.prior)) / model.slope)

    def judge(self, candidate: Candidate) -> Judgement:
        own = {
            limit: self._thresholds[limit] * self._handicap(candidate, model)
            for limit, model in self._models.items()
        }
        rule = self._settings.rule
        failures = failed_tests(candidate, own["gicov"], own["circularity"], rule)
        weakest = min(
            self._models[limit].evidence(measure)
            for limit, measure in _measures(candidate).items()
            if rule in ("hybrid", limit)
        )
        confidence = float(logistic(self._odds(candidate.prior) + weakest))
        return Judgement(candidate, own["gicov"], own["circularity"], tuple(failures), confidence)

    def chart(self, limit: Limit) -> BayesChart:
        model = self._models[limit]
        usual_end = math.exp(max(model.cavity_mean, model.other_mean) + CHART_DEVIATIONS * model.deviation)
        end = max(usual_end, CHART_MARGIN * model.measure_with(-self._prior_odds))
        x = np.linspace(end / CURVE_POINTS / 10, end, CURVE_POINTS)
        cavity, other = model.densities(x)
        prior = float(logistic(self._prior_odds))
        ticks = []
        for index, candidate in self.candidates.items():
            measure = _measures(candidate)[limit]
            ticks.append(Tick(index, measure / self._handicap(candidate, model), measure))
        threshold = self._thresholds[limit]
        return BayesChart(x, prior * cavity, (1 - prior) * other, threshold, limit == "gicov", prior, ticks)


def decide_cavities(search: CavitySearch, settings: CavitySettings) -> CavityDecision:
    """By the method that made the search."""
    if search.published:
        return decide_as_published(search, settings)
    lungs = {side: _Lung(side, search, settings) for side in SIDES}
    judgements = [lungs[candidate.side].judge(candidate) for candidate in search.candidates]
    charts = {(side, limit): lungs[side].chart(limit) for limit in search.measure_models for side in SIDES}
    return CavityDecision(judgements, charts)
