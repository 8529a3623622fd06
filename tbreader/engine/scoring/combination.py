"""A fitted combination of subscores (Hogeweg II.D), as plain arrays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.geometry import logistic
from tbreader.engine.scoring.neighbours import neighbour_vote
from tbreader.engine.scoring.stumps import stump_sum

OUTLIER = 4.0  # normalised subscores are clipped here, so that one wild value cannot decide
NEIGHBOURS = 13
FOREST_DEPTH = 7
ANCHOR_SPAN = 4.0  # log odds between the scores of the two anchors
ORDERS = 64  # in which subscores are added, to share out the points
Parameters = Mapping[str, Array]


def _forest(z: Array, trees: Parameters) -> Array:
    """All trees' nodes lie in one table. A leaf is its own child."""
    nodes = np.tile(trees["roots"].astype(int), (len(z), 1))
    for _ in range(FOREST_DEPTH):
        values = np.take_along_axis(z.astype(np.float32), trees["feature"].astype(int)[nodes], axis=1)
        nodes = np.where(values <= trees["cut"][nodes], trees["left"][nodes], trees["right"][nodes]).astype(
            int
        )
    return np.asarray(trees["value"][nodes].mean(axis=1))


# Each maps (films, subscores) normalised values to one number a film. The product needs positive
# factors, so it takes each value's logistic function; its logarithm ranks the same.
RULES: dict[str, Callable[[Array, Parameters], Array]] = {
    "sum": lambda z, p: z @ p["weights"],
    "product": lambda z, p: -np.logaddexp(0, -z).sum(axis=1),
    "maximum": lambda z, p: z.max(axis=1),
    "lda": lambda z, p: z @ p["weights"],
    "knn": lambda z, p: neighbour_vote(z, p["points"], p["labels"], NEIGHBOURS),
    "gentleboost": lambda z, p: stump_sum(p["stumps"], z),
    "forest": _forest,
}


def normalised(subscores: Array, mean: Array, deviation: Array) -> Array:
    return np.asarray(np.clip((subscores - mean) / deviation, -OUTLIER, OUTLIER))


@dataclass(frozen=True)
class Explanation:
    """Only the subscores that the combination uses are named."""

    score: float
    points: dict[str, float]  # they add up to the score, less that of a normal film
    without: dict[str, float]  # the score if that subscore alone were a normal film's


@dataclass(frozen=True)
class Combination:
    rule: str
    names: tuple[str, ...]
    mean: Array
    deviation: Array
    normal: Array  # each subscore's median on normal films
    parameters: Parameters
    anchors: tuple[float, float]  # the rule's mean output on normal and on TB films

    def scores(self, subscores: Array) -> Array:
        """0 to 100 for each row of subscores, in the order of `names`; the anchors give 12 and 88."""
        output = RULES[self.rule](normalised(subscores, self.mean, self.deviation), self.parameters)
        low, high = self.anchors
        return 100 * logistic(ANCHOR_SPAN * (output - (low + high) / 2) / max(high - low, 1e-6))

    def score(self, subscores: Mapping[str, float]) -> float:
        """One film's."""
        return float(self.scores(self._row(subscores)[None])[0])

    def explain(self, subscores: Mapping[str, float]) -> Explanation:
        """A subscore's points are its Shapley value: its mean gain, as the subscores are added in turn."""
        row = self._row(subscores)
        count = len(row)
        turns = np.random.default_rng(0).permuted(np.tile(np.arange(count), (ORDERS, 1)), axis=1)
        is_added = turns[:, None, :] < np.arange(count + 1)[:, None]
        running = self.scores(np.where(is_added, row, self.normal).reshape(-1, count))
        gains = np.diff(running.reshape(ORDERS, count + 1), axis=1)
        points = np.take_along_axis(gains, turns, axis=1).mean(axis=0)
        without = self.scores(np.where(np.eye(count, dtype=bool), self.normal, row))
        return Explanation(
            self.score(subscores),
            dict(zip(self.names, points.tolist(), strict=True)),
            dict(zip(self.names, without.tolist(), strict=True)),
        )

    def _row(self, subscores: Mapping[str, float]) -> Array:
        return np.array([subscores[name] for name in self.names])

    def to_plain(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "names": list(self.names),
            **{key: getattr(self, key).tolist() for key in ("mean", "deviation", "normal")},
            "parameters": {key: values.tolist() for key, values in self.parameters.items()},
            "anchors": list(self.anchors),
        }

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Combination":
        mean, deviation, normal = (np.array(plain[key], float) for key in ("mean", "deviation", "normal"))
        parameters = {key: np.array(values, float) for key, values in plain["parameters"].items()}
        low, high = map(float, plain["anchors"])
        return cls(plain["rule"], tuple(plain["names"]), mean, deviation, normal, parameters, (low, high))
