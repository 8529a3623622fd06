"""Our Bayes charts on a logarithmic axis.

Our measures are log-normal, and a prior moves a threshold by a factor. On a plain axis the ticks of
one lung would pile up at one end, or lie beyond the other.
"""

import math
from dataclasses import replace

import numpy as np

from tbreader.engine.cavities.judgement import CURVE_POINTS, BayesChart
from tbreader.engine.cavities.likelihoods import MeasureModel

DEVIATIONS = 3.0  # that the axis reaches beyond each class's mean
MARGIN = 0.08  # of the axis, at each end: room to drag the line past the outermost tick


def on_log_axis(chart: BayesChart, model: MeasureModel, default: float) -> BayesChart:
    """The same chart, over all of its curves, its positive ticks and its `default` threshold."""
    means = (model.cavity_mean, model.other_mean)
    tails = [mean + side * DEVIATIONS * model.deviation for mean in means for side in (-1, 1)]
    ticks = [math.log(tick.position) for tick in chart.ticks if tick.position > 0]
    logs = [*tails, *ticks, math.log(default)]
    margin = MARGIN * (max(logs) - min(logs))
    x = np.exp(np.linspace(min(logs) - margin, max(logs) + margin, CURVE_POINTS))
    cavity, other = (x * density for density in model.densities(x))  # densities of the logarithm
    return replace(chart, x=x, cavity=chart.prior * cavity, other=(1 - chart.prior) * other)
