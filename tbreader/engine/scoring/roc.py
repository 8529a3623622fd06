"""ROC analysis, with case-bootstrap intervals. Labels are arrays of bool.

SciPy and scikit-learn are slow to import, so each function loads what it needs.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array

WHO_SENSITIVITY, WHO_SPECIFICITY = 0.90, 0.70
RESAMPLES = 1000


def auc(scores: Array, labels: Array) -> float:
    """The chance that a positive outscores a negative, ties counting half."""
    return separation(scores, labels)[0]


def separation(scores: Array, labels: Array) -> tuple[float, float]:
    """The AUC, and the chance of one so far from 0.5 if labels had nothing to do with scores."""
    from scipy.stats import mannwhitneyu

    positives, negatives = scores[labels].astype(float), scores[~labels].astype(float)
    test = mannwhitneyu(positives, negatives, method="asymptotic")
    return float(test.statistic / (len(positives) * len(negatives))), float(test.pvalue)


def roc_curve(scores: Array, labels: Array) -> tuple[Array, Array]:
    """False and true positive rates, from (0, 0) to (1, 1)."""
    from sklearn import metrics

    false, true, _ = metrics.roc_curve(labels, scores, drop_intermediate=False)
    return false, true


def threshold_for(sensitivity: float, positives: Array) -> float:
    """The highest threshold, to one decimal, that is expected to flag this share of new positives.

    A new case falls below the k-th lowest of n known ones with chance k / (n + 1).
    """
    missed = max(int((1 - sensitivity) * (len(positives) + 1) + 1e-9) - 1, 0)
    return float(np.floor(np.sort(positives)[missed] * 10 + 1e-9) / 10)


@dataclass(frozen=True)
class Confusion:
    """How many films fall in each cell of flagged against truly positive."""

    found: int
    missed: int
    false_alarms: int
    cleared: int

    @classmethod
    def of(cls, flagged: Array, labels: Array, weights: Array | float = 1.0) -> "Confusion":
        """Each film counts for as many people as its weight."""
        cells = (flagged & labels, ~flagged & labels, flagged & ~labels, ~flagged & ~labels)
        return cls(*(round((cell * weights).sum()) for cell in cells))

    @property
    def sensitivity(self) -> float:
        return self.found / max(self.found + self.missed, 1)

    @property
    def specificity(self) -> float:
        return self.cleared / max(self.cleared + self.false_alarms, 1)


@dataclass(frozen=True)
class Estimate:
    """A figure measured on `n` cases."""

    value: float
    low: float  # the 95% interval
    high: float
    n: int

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def bootstrap(statistic: Callable[[Array], float], strata: Array) -> Estimate:
    """`statistic` takes row numbers. Cases are resampled within each stratum, such as a class."""
    from scipy import stats

    value = statistic(np.arange(len(strata)))
    groups = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    lone = [group for group in groups if len(group) == 1]  # these have nothing to resample
    if len(lone) == len(groups):
        return Estimate(value, value, value, len(strata))
    low, high = stats.bootstrap(
        [group for group in groups if len(group) > 1],
        lambda *drawn: statistic(np.concatenate([*drawn, *lone]).astype(int)),
        n_resamples=RESAMPLES,
        vectorized=False,
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    return Estimate(value, float(low), float(high), len(strata))


def share_estimate(hits: Array, weights: Array) -> Estimate:
    """A weighted share with Wilson's interval. Uneven weights widen it, by Kish's effective size."""
    from scipy.stats import binomtest

    share = float(np.average(hits, weights=weights))
    size = round(weights.sum() ** 2 / (weights**2).sum())
    low, high = binomtest(round(share * size), size).proportion_ci(method="wilson")
    return Estimate(share, min(float(low), share), max(float(high), share), len(hits))


def mean_estimate(values: Array) -> Estimate:
    """The mean, with its interval."""
    return bootstrap(lambda rows: float(values[rows].mean()), np.zeros(len(values)))


def auc_estimate(scores: Array, labels: Array) -> Estimate:
    """The AUC, with its interval."""
    return bootstrap(lambda rows: auc(scores[rows], labels[rows]), labels)


def auc_difference(first: Array, second: Array, labels: Array) -> Estimate:
    """Paired: both are scored on the same resampled cases."""
    return bootstrap(lambda rows: auc(first[rows], labels[rows]) - auc(second[rows], labels[rows]), labels)
