"""ML-kNN (Zhang and Zhou, 2007), with the cosine distance."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from dxgraph.inference.classifier.targets import indicator_matrix

_ROWS_AT_ONCE = 256


class MLkNN(ClassifierMixin, BaseEstimator):
    """A label's odds follow by Bayes from how many of the `k` nearest training samples have it.

    `y` is a matrix of labels, or one class for each sample.
    """

    def __init__(self, k: int = 20, smoothing: float = 1.0) -> None:
        self.k, self.smoothing = k, smoothing

    def fit(self, X: Any, y: Any, label_weights: np.ndarray | None = None) -> Self:
        """With `label_weights` (labels, features), the distance to a sample is taken in the words of its own labels."""
        if not (isinstance(self.k, int | np.integer) and self.k > 0 and self.smoothing > 0):
            raise ValueError("`k` must be a positive integer, and `smoothing` positive.")
        X, y = validate_data(self, X, y, accept_sparse="csr", multi_output=True, dtype=np.float64, ensure_min_samples=2)
        labels, self.classes_, self.multilabel_ = indicator_matrix(y)
        samples = sparse.csr_array(X)
        if label_weights is None:
            spaces, space_of = np.ones((1, X.shape[1])), np.zeros(len(labels), dtype=np.intp)
        else:
            sets, space_of = np.unique(labels, axis=0, return_inverse=True)
            spaces = np.array([label_weights[own].max(axis=0, initial=0) ** 2 for own in sets])
        weighted = samples.copy()
        rows = np.repeat(np.arange(len(labels)), np.diff(samples.indptr))
        weighted.data *= spaces[space_of[rows], samples.indices]
        weighted.data /= np.sqrt(np.maximum(weighted.multiply(samples).sum(axis=1), 1e-24))[rows]
        k = min(self.k, len(labels) - 1)
        tables = {"samples": weighted, "spaces": spaces, "space_of": space_of, "labels": labels}
        votes = _votes(tables, samples, k, leave_one_out=True)

        odds = np.zeros((labels.shape[1], k + 1))
        for label, (has, among) in enumerate(zip(labels.T, votes.T, strict=True)):
            for sign, members in ((1, has), (-1, ~has)):
                tally = np.bincount(among[members], minlength=k + 1) + self.smoothing
                odds[label] += sign * np.log((members.sum() + self.smoothing) * tally / tally.sum())
        self.tables_ = tables | {"odds": odds.round(10)}  # so that equal odds tie exactly
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        odds = self._log_odds(X)
        return odds[:, 1] - odds[:, 0] if odds.shape[1] == 2 and not self.multilabel_ else odds

    def predict_proba(self, X: Any) -> np.ndarray:
        odds = self._log_odds(X)
        return expit(odds) if self.multilabel_ else softmax(odds, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        odds = self._log_odds(X)
        return (odds > 0).astype(int) if self.multilabel_ else self.classes_[odds.argmax(axis=1)]

    def _log_odds(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return log_odds(self.tables_, sparse.csr_array(X))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.classifier_tags.multi_label = True
        return tags


def log_odds(tables: dict[str, Any], samples: sparse.csr_array) -> np.ndarray:
    """(samples, labels), from a fitted estimator's `tables_`, which are plain arrays."""
    odds = tables["odds"]
    return odds[np.arange(len(odds)), _votes(tables, samples, odds.shape[1] - 1)]


def _votes(tables: dict[str, Any], samples: sparse.csr_array, k: int, leave_one_out: bool = False) -> np.ndarray:
    votes = []
    for start in range(0, samples.shape[0], _ROWS_AT_ONCE):
        rows = samples[start : start + _ROWS_AT_ONCE]
        lengths = np.sqrt(np.maximum(rows.multiply(rows) @ tables["spaces"].T, 1e-24))
        cosines = ((rows @ tables["samples"].T).toarray() / lengths[:, tables["space_of"]]).round(12)
        if leave_one_out:
            np.fill_diagonal(cosines[:, start:], -np.inf)
        votes.append(tables["labels"][np.argsort(-cosines, axis=1, kind="stable")[:, :k]].sum(axis=1))
    return np.concatenate(votes)
