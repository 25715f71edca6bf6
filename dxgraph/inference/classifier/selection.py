"""The best n words for each disease, by class-discriminative degree or by chi-square."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin, chi2
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from dxgraph.inference.classifier.targets import indicator_matrix


class WordSelector(SelectorMixin, BaseEstimator):
    """Keeps the columns of a count matrix that are among the best `n` for any label.

    `scores_` and `own_` are (labels, words): each word's score, and whether it is one of that label's own.
    """

    def __init__(self, n: int = 50, criterion: str = "degree") -> None:
        self.n, self.criterion = n, criterion

    def fit(self, X: Any, y: Any) -> Self:
        if self.criterion not in ("degree", "chi2") or not (isinstance(self.n, int | np.integer) and self.n > 0):
            raise ValueError("`criterion` must be degree or chi2, and `n` a positive integer.")
        X, y = validate_data(self, X, y, accept_sparse="csr", multi_output=True, dtype=np.float64)
        check_non_negative(X, type(self).__name__)
        counts, (labels, self.classes_, _) = sparse.csr_array(X), indicator_matrix(y)
        self.scores_ = (discriminative_degrees if self.criterion == "degree" else _chi_squares)(counts, labels)
        self.own_ = np.zeros(self.scores_.shape, dtype=bool)
        np.put_along_axis(self.own_, np.argsort(-self.scores_, axis=1, kind="stable")[:, : self.n], True, axis=1)
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.asarray(self.own_.any(axis=0))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def discriminative_degrees(counts: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    """log(W_i / w_i) · (r_i / R_i) · Σ_{j≠i} log((R_j + 1) / (r_j + 1)), and 0 where w_i is 0.

    Disease i has R_i records, with W_i words in all; the word occurs in them w_i times, in r_i records.
    The ones keep a word that another disease never has from scoring infinitely.
    """
    members = labels.T.astype(float)
    occurrences, holders = members @ counts, members @ (counts > 0).astype(float)
    records, words = members.sum(axis=1, keepdims=True), occurrences.sum(axis=1, keepdims=True)
    unrepeated = np.log(np.divide(words, occurrences, out=np.ones_like(occurrences), where=occurrences > 0))
    rarity = np.log((records + 1) / (holders + 1))
    return unrepeated * holders / np.maximum(records, 1) * (rarity.sum(axis=0) - rarity)


def _chi_squares(counts: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    """Each label against the rest, on whether a record has the word."""
    present = (counts > 0).astype(float)
    with np.errstate(invalid="ignore"):
        return np.nan_to_num([chi2(present, members)[0] for members in labels.T])
