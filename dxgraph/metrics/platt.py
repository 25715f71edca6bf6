"""Platt scaling: a logistic curve from scores to probabilities. It keeps their order."""

from typing import NamedTuple

import numpy as np


class Platt(NamedTuple):
    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return (1 + np.tanh((self.slope * np.asarray(scores, float) + self.intercept) / 2)) / 2


def fit_platt(labels: np.ndarray, scores: np.ndarray) -> Platt:
    """Platt's (1999) softened targets keep the curve finite where the scores separate the classes."""
    from scipy.optimize import minimize

    cases = labels.sum()
    targets = np.where(labels, (cases + 1) / (cases + 2), 1 / (len(labels) - cases + 2))
    design = np.column_stack([scores, np.ones(len(scores))])

    def loss(curve: np.ndarray) -> tuple[float, np.ndarray]:
        logits = design @ curve
        return np.mean(np.logaddexp(0, logits) - targets * logits), (Platt()(logits) - targets) @ design / len(logits)

    return Platt(*map(float, minimize(loss, np.zeros(2), jac=True, bounds=[(1e-3, None), (None, None)]).x))
