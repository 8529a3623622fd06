"""How much TB each subscore finds alone and with the others, at the same number of false alarms."""

from collections.abc import Collection, Sequence

import numpy as np

from tbreader.app.events import Event
from tbreader.app.teach.screening import Crowd
from tbreader.common.arrays import Array
from tbreader.engine.scoring.combination import Combination
from tbreader.engine.scoring.population import Population
from tbreader.engine.scoring.roc import Confusion

GROUP = 100  # people with TB, and as many without
USUAL_ALARMS = 10  # of the group without TB


def scores_from(kept: Collection[str], films: Population, combination: Combination) -> Array:
    """The films' unrounded scores when every other subscore is held at a normal film's value."""
    is_kept = [name in kept for name in combination.names]
    return combination.scores(np.where(is_kept, films.columns(combination.names), combination.normal))


class Signs:
    """Whichever subscores are in use, the threshold flags the same share of the healthy."""

    def __init__(self, films: Population, combination: Combination) -> None:
        self.changed: Event[[]] = Event()
        self.films = films
        self.names = combination.names
        self.alarms = USUAL_ALARMS
        self._combination = combination
        self._scores: dict[frozenset[str], Array] = {}
        self.best_first = self._best_first()
        self.in_use: tuple[str, ...] = self.best_first[:1]

    @property
    def crowd(self) -> Crowd:
        """Under the subscores in use."""
        return self.crowd_with(self.in_use, self.alarms)

    def crowd_with(self, names: Collection[str], alarms: int) -> Crowd:
        """Two groups of GROUP, when at most `alarms` of the one without TB may be flagged."""
        return Crowd.of(self._counts(names, alarms), GROUP, GROUP)

    def use(self, names: Sequence[str]) -> None:
        """Chooses the subscores that count."""
        self.in_use = tuple(names)
        self.changed.emit()

    def allow(self, alarms: int) -> None:
        """Sets how many of the group without TB may be flagged."""
        self.alarms = alarms
        self.changed.emit()

    def _counts(self, names: Collection[str], alarms: int) -> Confusion:
        key = frozenset(names)
        if key not in self._scores:
            self._scores[key] = scores_from(key, self.films, self._combination)
        scores, labels = self._scores[key], self.films.labels
        healthy = np.sort(scores[~labels])[::-1]
        allowed = len(healthy) * alarms // GROUP
        highest_cleared = healthy[allowed] if allowed < len(healthy) else -np.inf
        return Confusion.of(scores > highest_cleared, labels)

    def _best_first(self) -> tuple[str, ...]:
        """Each is the one that adds most to those before it."""
        chosen: list[str] = []
        while rest := [name for name in self.names if name not in chosen]:
            chosen.append(max(rest, key=lambda name: self._counts([*chosen, name], USUAL_ALARMS).found))
        return tuple(chosen)
