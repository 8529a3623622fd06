"""A threshold on a population's scores, and what it does to the people who are screened."""

from dataclasses import dataclass

import numpy as np

from tbreader.app.events import Event
from tbreader.common.arrays import Array
from tbreader.engine.scoring.programme import Programme, programme
from tbreader.engine.scoring.roc import Confusion

CROWD = 1000
SCORE_RANGE = (0.0, 100.0)
USUAL_PREVALENCE = 0.02
USUAL_PRICE = 10.0


@dataclass(frozen=True)
class Crowd:
    """Whole people, by what happens to them when everyone who is flagged gets a perfect test."""

    found: int
    missed: int
    needless: int  # flagged and tested, without TB
    cleared: int

    @classmethod
    def of(cls, counts: Confusion, with_tb: int, without_tb: int) -> "Crowd":
        """So many people, flagged at the rates of the counted films."""
        found = round(with_tb * counts.sensitivity)
        cleared = round(without_tb * counts.specificity)
        return cls(found, with_tb - found, without_tb - cleared, cleared)

    @property
    def tests(self) -> int:
        """One for each person who is flagged."""
        return self.found + self.needless


class Screening:
    """The threshold here is the trainer's to move. The clinic's own is only marked, as the default."""

    def __init__(self, scores: Array, labels: Array, default: float) -> None:
        self.changed: Event[[]] = Event()
        self.scores = scores
        self.labels = labels
        self.default = default
        self.threshold = default
        self.prevalence = USUAL_PREVALENCE
        self.price = USUAL_PRICE

    @property
    def counts(self) -> Confusion:
        """Of the films themselves."""
        return self.counts_at(self.threshold)

    @property
    def crowd(self) -> Crowd:
        """Of CROWD people."""
        return self.crowd_at(self.threshold, self.prevalence)

    @property
    def programme(self) -> Programme:
        """Of a large programme, with its costs."""
        return programme(self.counts, self.prevalence, self.price)

    @property
    def missed_rows(self) -> list[int]:
        """The TB films under the threshold, lowest score first."""
        missed = np.flatnonzero(self.labels & (self.scores < self.threshold))
        return [int(row) for row in missed[np.argsort(self.scores[missed])]]

    def counts_at(self, threshold: float) -> Confusion:
        """Of the films, at any threshold."""
        return Confusion.of(self.scores >= threshold, self.labels)

    def crowd_at(self, threshold: float, prevalence: float) -> Crowd:
        """Of CROWD people, at any threshold and prevalence."""
        with_tb = round(CROWD * prevalence)
        return Crowd.of(self.counts_at(threshold), with_tb, CROWD - with_tb)

    def show_scores(self, scores: Array, labels: Array) -> None:
        """Takes other films, or other scores for the same ones."""
        self.scores = scores
        self.labels = labels
        self.changed.emit()

    def set_threshold(self, threshold: float) -> None:
        """To one decimal, as scores are."""
        self.threshold = round(float(np.clip(threshold, *SCORE_RANGE)), 1)
        self.changed.emit()

    def set_false_alarms(self, share: float) -> None:
        """Moves the threshold to where about this share of the films without TB is flagged."""
        self.set_threshold(float(np.quantile(self.scores[~self.labels], 1 - share)))

    def reset_threshold(self) -> None:
        """Back to the default."""
        self.threshold = self.default
        self.changed.emit()

    def set_prevalence(self, share: float) -> None:
        """The share of those screened who have TB."""
        self.prevalence = share
        self.changed.emit()

    def set_price(self, price: float) -> None:
        """Of one sputum test, in any currency."""
        self.price = price
        self.changed.emit()
