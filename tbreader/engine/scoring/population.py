"""The subscores of many labelled films."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array
from tbreader.engine.networks import Models
from tbreader.engine.scoring.combination import Combination
from tbreader.engine.subscores.names import MEANINGS

NAMES = tuple(MEANINGS)


@dataclass(frozen=True)
class Population:
    subscores: Array  # (films, NAMES)
    labels: Array  # of bool
    patients: Array  # equal for films of one patient

    @classmethod
    def of(
        cls, subscores: Sequence[Mapping[str, float]], labels: Sequence[object], patients: Sequence[str]
    ) -> "Population":
        table = np.array([[film[name] for name in NAMES] for film in subscores]).reshape(-1, len(NAMES))
        return cls(table, np.array(labels, bool), np.array(patients))

    @classmethod
    def shipped(cls, models: Models) -> "Population":
        """Out-of-fold subscores of the training films from the sources that have both classes."""
        stored = models.arrays("population")
        return cls(stored["subscores"], stored["labels"], np.arange(len(stored["labels"])))

    @property
    def has_both_classes(self) -> bool:
        return bool(self.labels.any() and not self.labels.all())

    def columns(self, names: Sequence[str]) -> Array:
        return self.subscores[:, [NAMES.index(name) for name in names]]

    def rows(self, chosen: Array) -> "Population":
        return Population(self.subscores[chosen], self.labels[chosen], self.patients[chosen])

    def scores(self, combination: Combination) -> Array:
        return np.round(combination.scores(self.columns(combination.names)), 1)
