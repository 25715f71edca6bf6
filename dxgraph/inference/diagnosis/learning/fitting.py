"""Weights under which the recorded diagnoses are likeliest, held near where they started by a Gaussian prior.

The same fit makes the bundled weights, from nothing, and a hospital's, from the bundled ones.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from dxgraph.inference.diagnosis.selection import OTHER_TERMS
from dxgraph.inference.diagnosis.terms import DISEASE_TERMS, MAIN_TERMS, Terms


@dataclass(frozen=True)
class FitSettings:
    """The standard deviations of a term's weight, and of a disease's prior, before any record is seen.

    `doubt` is the chance that a label has no grounds in its note, which keeps such a record from bending the weights.
    """

    term_freedom: float = 0.4
    prior_freedom: float = 1.0
    doubt: float = 0.003


class Example(NamedTuple):
    """`right` marks each candidate that is right as the main diagnosis, and last whether "none of these" is.

    `others` has a row of `OTHER_TERMS` for each other diagnosis that was weighed, and `recorded` marks the right ones.
    """

    terms: Terms
    right: np.ndarray
    others: np.ndarray
    recorded: np.ndarray
    weight: float = 1.0


class MainProblem:
    """The loss over all examples' candidates, laid end to end. `priors` has a column for each prior to be fitted,
    which marks the diseases that share it."""

    def __init__(self, examples: Sequence[Example], priors: sparse.csr_array, doubt: float) -> None:
        sizes = [len(example.right) for example in examples]
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._owners = np.arange(len(examples)).repeat(sizes)
        self._right = np.concatenate([example.right for example in examples]).astype(float)
        self._weights, self._doubt = np.array([example.weight for example in examples]), doubt
        self._terms = np.zeros((sum(sizes), len(MAIN_TERMS)))
        for start, size, example in zip(self._starts, sizes, examples, strict=True):
            self._terms[start : start + size - 1, : len(DISEASE_TERMS)] = example.terms.values.T
            self._terms[start + size - 1, len(DISEASE_TERMS) :] = example.terms.none
        # "None of these" is one more disease, with no prior.
        diseases = np.concatenate([[*example.terms.candidates, priors.shape[0]] for example in examples]).astype(
            np.intp
        )
        self._priors = sparse.vstack([priors, sparse.csr_array((1, priors.shape[1]))], format="csr")[diseases]

    def loss(self, values: np.ndarray) -> tuple[float, np.ndarray]:
        """With its gradient. `values` are the weights of `MAIN_TERMS`, then the priors."""
        starts, owners = self._starts, self._owners
        logits = self._terms @ values[: len(MAIN_TERMS)] + self._priors @ values[len(MAIN_TERMS) :]
        odds = np.exp(logits - np.maximum.reduceat(logits, starts)[owners])
        chances = odds / np.add.reduceat(odds, starts)[owners]
        right = np.add.reduceat(chances * self._right, starts)
        pull = (self._weights / (right + self._doubt))[owners] * chances * (right[owners] - self._right)
        loss = -self._weights @ np.log(right + self._doubt)
        return float(loss), np.concatenate([pull @ self._terms, pull @ self._priors])


def fit_main(
    examples: Sequence[Example],
    start: Mapping[str, float],
    priors: sparse.csr_array,
    settings: FitSettings,
    fixed: Sequence[str] = (),
) -> tuple[dict[str, float], np.ndarray, float]:
    """The weights of `MAIN_TERMS`, the priors, and the loss. The `fixed` terms keep their starting weights."""
    problem = MainProblem(examples, priors, settings.doubt)
    centre = np.array([*(start[name] for name in MAIN_TERMS), *[0.0] * priors.shape[1]])
    of_terms = (0.0 if name in fixed else settings.term_freedom for name in MAIN_TERMS)
    freedom = np.array([*of_terms, *[settings.prior_freedom] * priors.shape[1]])

    def penalised(standardised: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = problem.loss(centre + standardised * freedom)
        return loss + standardised @ standardised / 2, gradient * freedom + standardised

    values = centre + freedom * minimize(penalised, np.zeros(len(centre)), jac=True, method="L-BFGS-B", tol=1e-7).x
    weights = dict(zip(MAIN_TERMS, values.round(3).tolist(), strict=False))
    return weights, values[len(MAIN_TERMS) :].round(3), problem.loss(values)[0]


def fit_others(
    examples: Sequence[Example], start: Mapping[str, float], settings: FitSettings, fixed: Sequence[str] = ()
) -> dict[str, float]:
    """The weights of `OTHER_TERMS`, by logistic regression."""
    terms = np.concatenate([example.others for example in examples])
    recorded = np.concatenate([example.recorded for example in examples])
    centre = np.array([start[name] for name in OTHER_TERMS])
    freedom = np.array([0.0 if name in fixed else settings.term_freedom for name in OTHER_TERMS])

    def penalised(standardised: np.ndarray) -> tuple[float, np.ndarray]:
        logits = terms @ (centre + standardised * freedom)
        loss = np.logaddexp(0, logits).sum() - logits @ recorded + standardised @ standardised / 2
        return loss, (expit(logits) - recorded) @ terms * freedom + standardised

    values = centre + freedom * minimize(penalised, np.zeros(len(centre)), jac=True, method="L-BFGS-B").x
    return dict(zip(OTHER_TERMS, values.round(3).tolist(), strict=True))
