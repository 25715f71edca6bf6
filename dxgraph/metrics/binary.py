"""How well probabilities of one condition match who has it. A figure that the labels leave undefined is NaN."""

import math
from typing import NamedTuple

import numpy as np


class Decisions(NamedTuple):
    """`recall` is that of the condition, and `macro_recall` its mean with `specificity`."""

    accuracy: float
    recall: float
    specificity: float
    macro_recall: float
    precision: float
    f1: float


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan


def counts_above(labels: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The true and the false positives at each distinct score, from none chosen to all."""
    order = np.argsort(-scores)
    last = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    true = np.cumsum(labels[order])[last]
    return np.append(0, true), np.append(0, last + 1 - true)


def auc(labels: np.ndarray, scores: np.ndarray) -> float:
    true, false = counts_above(labels, scores)
    return _ratio(np.diff(false) @ (true[1:] + true[:-1]) / 2, true[-1] * false[-1])


def average_precision(labels: np.ndarray, scores: np.ndarray) -> float:
    true, false = counts_above(labels, scores)
    return _ratio(np.diff(true) @ (true[1:] / (true + false)[1:]), true[-1])


def reliability(labels: np.ndarray, risks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean risk and the observed rate in each tenth of the people, by risk."""
    tenths = np.array_split(np.argsort(risks, kind="stable"), min(10, len(risks)))
    return np.array([risks[tenth].mean() for tenth in tenths]), np.array([labels[tenth].mean() for tenth in tenths])


def calibration_error(labels: np.ndarray, risks: np.ndarray) -> float:
    predicted, observed = reliability(labels, risks)
    return float(np.abs(predicted - observed).mean())


def decisions(labels: np.ndarray, chosen: np.ndarray) -> Decisions:
    cases, picked, right = labels.sum(), chosen.sum(), labels[chosen].sum()
    cleared = len(labels) - cases - picked + right
    recall, specificity = _ratio(right, cases), _ratio(cleared, len(labels) - cases)
    return Decisions(
        _ratio(right + cleared, len(labels)),
        recall,
        specificity,
        (recall + specificity) / 2,
        _ratio(right, picked),
        _ratio(2 * right, cases + picked),
    )


def threshold_for(labels: np.ndarray, risks: np.ndarray, sensitivity: float) -> float:
    """The highest threshold that at least this share of the cases reach."""
    cases = np.sort(risks[labels == 1])
    return float(cases[-math.ceil(round(sensitivity * len(cases), 6))])


def expected_threshold_for(risks: np.ndarray, sensitivity: float) -> float:
    """The same with no labels, for calibrated risks: each person counts as that part of a case."""
    falling = np.sort(risks)[::-1]
    found = falling.cumsum()
    return float(falling[np.searchsorted(found, sensitivity * found[-1])])
