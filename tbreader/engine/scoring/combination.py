"""A fitted combination of subscores (Hogeweg II.D), as plain arrays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from tbreader.common.arrays import Array
from tbreader.engine.anatomy.lung_pc import neighbour_vote
from tbreader.engine.subscores.stumps import stump_sum

OUTLIER = 4.0  # normalised subscores are clipped here, so that one wild value cannot decide
NEIGHBOURS = 13
FOREST_DEPTH = 7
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
    "product": lambda z, p: scipy.special.log_expit(z).sum(axis=1),
    "maximum": lambda z, p: z.max(axis=1),
    "lda": lambda z, p: z @ p["weights"],
    "knn": lambda z, p: neighbour_vote(z, p["points"], p["labels"], NEIGHBOURS),
    "gentleboost": lambda z, p: stump_sum(p["stumps"], z),
    "forest": _forest,
}


def normalised(subscores: Array, mean: Array, deviation: Array) -> Array:
    return np.asarray(np.clip((subscores - mean) / deviation, -OUTLIER, OUTLIER))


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
        # The logistic function, without scipy's: importing that would delay the window.
        return np.asarray(50 + 50 * np.tanh(2 * (output - (low + high) / 2) / max(high - low, 1e-6)))

    def explain(self, subscores: Mapping[str, float]) -> tuple[float, dict[str, float]]:
        """A film's score, and how far it would fall if each subscore alone were a normal film's."""
        row = np.array([subscores[name] for name in self.names])
        rows = np.vstack([row, np.where(np.eye(len(row), dtype=bool), self.normal, row)])
        score, *without = self.scores(rows).tolist()
        return score, {name: score - other for name, other in zip(self.names, without, strict=True)}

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
