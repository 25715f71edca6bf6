"""The targets that both estimators accept: one class for each sample, or a matrix of labels."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d


def indicator_matrix(y: Any) -> tuple[np.ndarray, np.ndarray, bool]:
    """A boolean (samples, labels) matrix, its classes, and whether `y` was such a matrix already."""
    y = y.toarray() if sparse.issparse(y) else np.asarray(y)
    if y.ndim == 2 and y.shape[1] > 1:
        if not np.isin(y, (0, 1)).all():
            raise ValueError("A matrix of labels holds only 0 and 1.")
        return y.astype(bool), np.arange(y.shape[1]), True
    y = column_or_1d(y, warn=True)
    check_classification_targets(y)
    classes = np.unique(y)
    return y[:, None] == classes, classes, False
