"""Fits the shipped combination and threshold, on out-of-fold subscores only."""

import itertools

import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.errors import RefusedFilm
from tbreader.engine.analysis import analyse
from tbreader.engine.scoring.fitting import fit_combination
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.engine.scoring.profiles import DEFAULT, Profile
from tbreader.engine.scoring.roc import WHO_SENSITIVITY, auc, threshold_for
from tbreader.engine.subscores.registry import SUBSYSTEMS
from tbreader.films.reading import read_film
from tbreader.research.labels.index import Case
from tbreader.research.training.workshop import Workshop, each, some

OTHER_FILMS = 220  # of each class, from the sources that have only one
SHARES = (0.02, 0.06, 0.15)  # of the network's weight, that another subsystem may get


def out_of_fold_table(shop: Workshop) -> dict[str, Array]:
    """Numbers only. `subscores` and `labels` are of the sources that have both classes."""

    def values(case: Case) -> list[float] | None:
        try:
            measured = analyse(read_film(case.path), shop.models.out_of(case.fold)).values
        except RefusedFilm:
            return None
        return [float(bool(case.tb)), *(measured[name] for name in NAMES)]

    others = some(shop.data.other_normals, OTHER_FILMS) + some(shop.data.other_tb, OTHER_FILMS)
    table: dict[str, Array] = {}
    for prefix, cases in (("", shop.data.two_class), ("other_", others)):
        rows = np.array([row for row in each(values, cases, "out-of-fold scores") if row]).reshape(
            -1, 1 + len(NAMES)
        )
        rows = np.random.default_rng(0).permutation(rows)
        table |= {f"{prefix}labels": rows[:, 0] > 0, f"{prefix}subscores": rows[:, 1:].astype(np.float32)}
    return table


def _weights(shares: tuple[float, ...]) -> Array:
    """The network weighs 1; each other subsystem spreads its share over its subscores."""
    weights = {"network": 1.0}
    for subsystem, share in zip((s for s in SUBSYSTEMS if "network" not in s.MEANINGS), shares, strict=True):
        weights |= dict.fromkeys(subsystem.MEANINGS, share / len(subsystem.MEANINGS))
    return np.array([weights[name] for name in NAMES])


def _across_sources(groups: list[tuple[Array, Array]]) -> list[float]:
    """The AUC of each group's TB films against each group's normal ones."""
    positives = [scores[labels] for scores, labels in groups if labels.any()]
    negatives = [scores[~labels] for scores, labels in groups if not labels.all()]
    pairs = itertools.product(positives, negatives)
    return [
        auc(np.concatenate([tb, normal]), np.arange(len(tb) + len(normal)) < len(tb)) for tb, normal in pairs
    ]


def default_profile(shop: Workshop) -> Profile:
    """A weighted sum whose weights do best on the worst pairing of sources.

    A combiner that learns the hospital gains on one pairing and loses on the opposite one.
    The threshold is set on lone folds' scores, and all folds together do better, which is its margin.
    """
    stored = shop.models.arrays("population")
    home = Population.shipped(shop.models)
    others = Population(stored["other_subscores"], stored["other_labels"], stored["other_labels"])

    def scored(weights: Array) -> list[tuple[Array, Array]]:
        combination = fit_combination("sum", NAMES, home, weights)
        return [(combination.scores(films.subscores), films.labels) for films in (home, others)]

    alone = np.array(_across_sources(scored(_weights((0,) * (len(SUBSYSTEMS) - 1)))))
    options = map(_weights, itertools.product(SHARES, repeat=len(SUBSYSTEMS) - 1))
    best = max(options, key=lambda weights: float(np.min(_across_sources(scored(weights)) - alone)))
    combination = fit_combination("sum", NAMES, home, best)
    return Profile(
        DEFAULT, "", threshold_for(WHO_SENSITIVITY, home.scores(combination)[home.labels]), combination
    )
