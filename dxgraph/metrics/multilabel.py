"""Multi-label metrics, as scikit-learn defines them, but for each record, so that they can be resampled cheaply.

Each takes (records, labels) matrices. A tie always counts against the true label.
"""

from collections.abc import Iterator

import numpy as np


def hamming_loss(truth: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    return (truth != chosen).mean(axis=1)


def first_rank(wanted: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The place, from 1, of the best wanted label; infinite if there is none, or it scores -inf (is not ranked)."""
    best = np.where(wanted, scores, -np.inf).max(axis=1, keepdims=True)
    return np.where(best[:, 0] > -np.inf, 1 + ((scores >= best) & ~wanted).sum(axis=1), np.inf)


def one_error(truth: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return (first_rank(truth, scores) > 1).astype(float)


def precision_at(truth: np.ndarray, scores: np.ndarray, k: int) -> np.ndarray:
    """The share of the first `k` places that true labels take."""
    first = np.lexsort((truth, -scores), axis=1)[:, :k]
    return np.take_along_axis(truth, first, axis=1).sum(axis=1) / k


def ranking_loss(truth: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The share of (true, false) pairs of labels that are in the wrong order."""
    count = truth.shape[1]
    return np.array(
        [(ranks - hits).sum() / max(len(ranks) * (count - len(ranks)), 1) for ranks, hits in _ranks(truth, scores)]
    )


def average_precision(truth: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Over the true labels, the mean share of true labels among those ranked as high."""
    return np.array([(hits / ranks).mean() if len(ranks) else 1.0 for ranks, hits in _ranks(truth, scores)])


def confusion(truth: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """True positives, false positives and false negatives, in three columns."""
    return np.column_stack([(truth & chosen).sum(axis=1), (~truth & chosen).sum(axis=1), (truth & ~chosen).sum(axis=1)])


def f1(counts: np.ndarray) -> float:
    """Micro-F1 of rows of `confusion`."""
    right, spurious, missed = counts.sum(axis=0)
    return float(2 * right / max(2 * right + spurious + missed, 1))


def _ranks(truth: np.ndarray, scores: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each true label: how many labels, and how many true ones, score at least as much."""
    for true, row in zip(truth, scores, strict=True):
        as_high = row >= row[true][:, None]
        yield as_high.sum(axis=1), as_high[:, true].sum(axis=1)
