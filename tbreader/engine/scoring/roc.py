"""ROC analysis, with case-bootstrap intervals. Labels are arrays of bool."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array

WHO_SENSITIVITY, WHO_SPECIFICITY = 0.90, 0.70
RESAMPLES = 1000


def auc(scores: Array, labels: Array) -> float:
    """The chance that a positive outscores a negative, ties counting half."""
    negatives, positives = np.sort(scores[~labels]), scores[labels]
    beaten = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
    return float(beaten.mean() / (2 * len(negatives)))


def roc_curve(scores: Array, labels: Array) -> tuple[Array, Array]:
    """False and true positive rates, from (0, 0) to (1, 1)."""
    cuts = np.concatenate([[np.inf], np.unique(scores)[::-1]])
    false, true = (
        1 - np.searchsorted(np.sort(part), cuts) / len(part) for part in (scores[~labels], scores[labels])
    )
    return false, true


def threshold_for(sensitivity: float, positives: Array) -> float:
    """The highest threshold, to one decimal, that is expected to flag this share of new positives.

    A new case falls below the k-th lowest of n known ones with chance k / (n + 1).
    """
    missed = max(int((1 - sensitivity) * (len(positives) + 1) + 1e-9) - 1, 0)
    return float(np.floor(np.sort(positives)[missed] * 10 + 1e-9) / 10)


@dataclass(frozen=True)
class Confusion:
    found: int
    missed: int
    false_alarms: int
    cleared: int

    @classmethod
    def of(cls, flagged: Array, labels: Array) -> "Confusion":
        cells = (flagged & labels, ~flagged & labels, flagged & ~labels, ~flagged & ~labels)
        return cls(*(int(cell.sum()) for cell in cells))

    @property
    def sensitivity(self) -> float:
        return self.found / max(self.found + self.missed, 1)

    @property
    def specificity(self) -> float:
        return self.cleared / max(self.cleared + self.false_alarms, 1)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float  # the 95% interval
    high: float
    n: int

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def bootstrap(statistic: Callable[[Array], float], strata: Array) -> Estimate:
    """`statistic` takes row numbers. Cases are resampled within each stratum, such as a class."""
    rng = np.random.default_rng(0)
    groups = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    draws = [
        statistic(np.concatenate([g[rng.integers(len(g), size=len(g))] for g in groups]))
        for _ in range(RESAMPLES)
    ]
    low, high = np.percentile(draws, [2.5, 97.5])
    return Estimate(statistic(np.arange(len(strata))), float(low), float(high), len(strata))


def mean_estimate(values: Array) -> Estimate:
    return bootstrap(lambda rows: float(values[rows].mean()), np.zeros(len(values)))


def auc_estimate(scores: Array, labels: Array) -> Estimate:
    return bootstrap(lambda rows: auc(scores[rows], labels[rows]), labels)


def auc_difference(first: Array, second: Array, labels: Array) -> Estimate:
    """Paired: both are scored on the same resampled cases."""
    return bootstrap(lambda rows: auc(first[rows], labels[rows]) - auc(second[rows], labels[rows]), labels)
