"""GentleBoost (Friedman, Hastie and Tibshirani 2000) as a scikit-learn classifier."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from tbreader.common.arrays import Array
from tbreader.engine.scoring.stumps import stump_sum

BINS = 32  # candidate cuts are each feature's quantiles


class GentleBoost(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Two classes, weighted equally. `stumps_` holds the model, as `stumps.stump_sum` takes it."""

    def __init__(self, n_stumps: int = 100) -> None:
        self.n_stumps = n_stumps

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: Array, y: Array) -> "GentleBoost":
        X, y = validate_data(self, X, y, dtype=[np.float64, np.float32])
        check_classification_targets(y)
        self.classes_, label = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError("Only binary classification is supported, and not with 1 class.")
        count, width = X.shape
        cuts = np.quantile(X, np.arange(1, BINS) / BINS, axis=0).T.astype(X.dtype)
        bins = np.column_stack([np.searchsorted(cuts[j], X[:, j]) for j in range(width)])
        # One product with this sums the weights by class, feature and bin.
        cells = (bins + BINS * (np.arange(width) + width * label[:, None])).ravel().astype(np.int32)
        starts = np.arange(count + 1, dtype=np.int32) * width
        histogram = csr_array((np.ones(len(cells), np.float32), cells, starts), (count, 2 * width * BINS)).T
        sign, weight = 2.0 * label - 1, 1 / np.bincount(label)[label]
        stumps = []
        for _ in range(self.n_stumps):
            weight /= weight.sum()
            sums = (histogram @ weight.astype(np.float32)).reshape(2, width, BINS).cumsum(axis=2, dtype=float)
            sides = np.stack([sums[..., :-1], sums[..., -1:] - sums[..., :-1]])
            margin, mass = sides[:, 1] - sides[:, 0], sides.sum(axis=1) + 1e-9
            feature, cut = np.unravel_index((margin**2 / mass).sum(axis=0).argmax(), cuts.shape)
            below, above = (margin / mass)[:, feature, cut]
            stumps.append((feature, cuts[feature, cut], below, above))
            weight *= np.exp(-sign * np.where(bins[:, feature] > cut, above, below))
        self.stumps_ = np.array(stumps, float)
        return self

    def decision_function(self, X: Array) -> Array:
        check_is_fitted(self)
        return stump_sum(self.stumps_, validate_data(self, X, reset=False, dtype=[np.float64, np.float32]))

    def predict_proba(self, X: Array) -> Array:
        likelihood = expit(2 * self.decision_function(X).astype(float))
        return np.column_stack([1 - likelihood, likelihood])

    def predict(self, X: Array) -> Array:
        positive = self.decision_function(X) > 0
        return np.asarray(self.classes_[positive.astype(int)])
