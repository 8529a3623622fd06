"""Fits any of the seven combination rules (Hogeweg II.D and appendix B)."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedGroupKFold

from tbreader.common.arrays import Array
from tbreader.common.errors import InputError
from tbreader.engine.scoring.combination import FOREST_DEPTH, RULES, Combination, Parameters, normalised
from tbreader.engine.scoring.gentleboost import GentleBoost
from tbreader.engine.scoring.population import Population

LEARNERS = 50  # stumps or trees
CROSS_VALIDATION_FOLDS = 10
FEWEST_PATIENTS = 5
LOGIT_SPREAD = 4.0  # wide enough that normalising clips no logit


def _lda(z: Array, labels: Array) -> Parameters:
    return {"weights": LinearDiscriminantAnalysis("lsqr", shrinkage="auto").fit(z, labels).coef_[0]}


def _forest(z: Array, labels: Array) -> Parameters:
    forest = RandomForestClassifier(LEARNERS, max_depth=FOREST_DEPTH, random_state=0).fit(z, labels)
    trees = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])

    def children(side: str) -> Array:
        links = [getattr(tree, f"children_{side}") for tree in trees]
        own = [np.where(link < 0, np.arange(len(link)), link) for link in links]
        return np.concatenate([link + root for link, root in zip(own, roots, strict=True)])

    return {
        "roots": roots,
        "left": children("left"),
        "right": children("right"),
        "feature": np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
        "cut": np.concatenate([tree.threshold for tree in trees]),
        "value": np.concatenate([tree.value[:, 0, 1] for tree in trees]),
    }


FITTERS: dict[str, Callable[[Array, Array], Parameters]] = {
    "sum": lambda z, labels: {"weights": np.ones(z.shape[1])},
    "product": lambda z, labels: {},
    "maximum": lambda z, labels: {},
    "lda": _lda,
    "knn": lambda z, labels: {"points": z, "labels": labels.astype(float)},
    "gentleboost": lambda z, labels: {"stumps": GentleBoost(LEARNERS).fit(z, labels).stumps_},
    "forest": _forest,
}


def _anchored(
    rule: str, names: Sequence[str], films: Population, mean: Array, deviation: Array, parameters: Parameters
) -> Combination:
    subscores, labels = films.columns(names), films.labels
    output = RULES[rule](normalised(subscores, mean, deviation), parameters)
    anchors = (float(output[~labels].mean()), float(output[labels].mean()))
    normal = np.median(subscores[~labels], axis=0)
    return Combination(rule, tuple(names), mean, deviation, normal, parameters, anchors)


def fit_combination(rule: str, names: Sequence[str], films: Population) -> Combination:
    """The films' subscores must be out-of-fold."""
    subscores = films.columns(names)
    mean = subscores.mean(axis=0)
    deviation = subscores.std(axis=0) + 1e-9
    parameters = FITTERS[rule](normalised(subscores, mean, deviation), films.labels)
    return _anchored(rule, names, films, mean, deviation, parameters)


def maximum_of_logits(names: Sequence[str], films: Population) -> Combination:
    """The maximum rule on subscores that are logits already. The films set only the score's scale."""
    count = len(names)
    return _anchored("maximum", names, films, np.zeros(count), np.full(count, LOGIT_SPREAD), {})


def patient_folds(films: Population) -> Iterator[tuple[Array, Array]]:
    """Rows to fit on and rows held out, with no patient in both."""
    fewest = min(len(set(films.patients[films.labels == value])) for value in (False, True))
    if fewest < FEWEST_PATIENTS:
        raise InputError(f"Cross-validation needs at least {FEWEST_PATIENTS} patients of each class.")
    splitter = StratifiedGroupKFold(min(CROSS_VALIDATION_FOLDS, fewest), shuffle=True, random_state=0)
    yield from splitter.split(films.labels, films.labels, films.patients)


def cross_validated(rule: str, names: Sequence[str], films: Population) -> Array:
    """Each film's score from the rule fitted without that patient."""
    scores = np.zeros(len(films.labels))
    for fit, held in patient_folds(films):
        scores[held] = films.rows(held).scores(fit_combination(rule, names, films.rows(fit)))
    return scores
