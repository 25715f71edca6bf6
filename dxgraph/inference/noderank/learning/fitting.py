"""Weights under which the recorded diagnoses rank higher, held near the graph's own.

A disease's score is proportional to its support, so under weights θ its logarithm moves by

    log ((Σ vote · exp(θ_link) + complications' spread + Σ θ_together · the other's votes) / support) + θ_prior

The loss is -log P(a right disease), with P a softmax of the log scores, plus a Gaussian prior on θ.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, minimize

from dxgraph.inference.noderank.learning.examples import Example
from dxgraph.inference.noderank.learning.weights import SCALE, TOGETHER, Key, Reweighter, Weight
from dxgraph.inference.privacy import shared_terms

_LIMIT, _MOST_TOGETHER, _NEGLIGIBLE = 1.5, 0.5, 0.001


@dataclass(frozen=True)
class FitSettings:
    """`freedom` is the standard deviation of each kind of weight before any record is seen.

    `doubt` is the chance that a label has no grounds in its note, which keeps such a record from bending the weights.
    """

    freedom: Mapping[str, float] = field(
        default_factory=lambda: {
            # These move many rankings at once, and with a few hundred records spoil more than they mend if left freer.
            **dict.fromkeys(("kind", "grade", "breadth", "prior"), 0.15),
            **{"finding": 0.4, "edge": 0.6, TOGETHER: 0.2},
        }
    )
    sharpness: float = 3.0
    doubt: float = 0.01
    iterations: int = 40


def fit(reweighter: Reweighter, examples: Sequence[Example], settings: FitSettings) -> list[Weight]:
    if not (examples := [example for example in examples if example.contests]):
        return []
    problem = Problem(reweighter, examples, settings)
    if not problem.keys:
        return []
    together = np.array([key[0] == TOGETHER for key in problem.keys])
    limits = np.where(together, 0.0, -_LIMIT), np.where(together, _MOST_TOGETHER, _LIMIT)
    bounds = Bounds(*(limit / problem.freedom for limit in limits))
    options = {"maxiter": settings.iterations, "ftol": 1e-5}
    found = minimize(problem.loss, np.zeros(len(together)), jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    values = found.x * problem.freedom
    weights = [Weight(key, round(float(value), 3)) for key, value in zip(problem.keys, values, strict=True)]
    return [w for w in (Weight(SCALE, problem.scale(values)), *weights) if abs(w.value) >= _NEGLIGIBLE]


class Problem:
    """The loss over all examples' candidates, laid end to end as cells."""

    def __init__(self, reweighter: Reweighter, examples: Sequence[Example], settings: FitSettings) -> None:
        self._settings = settings
        self._starts = starts = np.cumsum([0, *(len(example.candidates) for example in examples)])
        scores, direct, support, self._votes, candidates, links = (
            np.concatenate([getattr(example, name) for example in examples])
            for name in ("scores", "direct", "support", "votes", "candidates", "links")
        )
        self._base, self._per_vote, self._indirect = np.log(scores), np.log(scores / support), support - direct
        self._cells = np.concatenate([e.owners + start for e, start in zip(examples, starts, strict=False)])
        contests = [(contest, start) for e, start in zip(examples, starts, strict=False) for contest in e.contests]
        self._entrants = np.concatenate([contest.among + start for contest, start in contests])
        self._wanted = np.concatenate([contest.wanted for contest, _ in contests])
        self._contest = np.repeat(np.arange(len(contests)), [len(contest.among) for contest, _ in contests])
        self._weights = np.array([contest.weight for contest, _ in contests])

        network, names = reweighter.network, list(reweighter.numbers)
        of_links = _incidence(reweighter.of_links, len(network.links), len(names))
        of_priors = _incidence(reweighter.of_priors, len(network.diseases), len(names))
        patients = [example.patient for example in examples]
        seen = ({*of_links[e.links].indices.tolist(), *of_priors[e.candidates].indices.tolist()} for e in examples)
        # A weight that few patients bear on would describe those patients.
        kept = [number for number in shared_terms(seen, patients) if settings.freedom.get(names[number][0])]
        pairs = shared_terms((permutations(e.recorded, 2) for e in examples), patients)
        pairs = pairs if settings.freedom.get(TOGETHER) else []
        keys = reweighter.disease_keys
        self.keys: list[Key] = [names[number] for number in kept] + [(TOGETHER, keys[a], keys[b]) for a, b in pairs]
        self.freedom = np.array([settings.freedom[key[0]] for key in self.keys])
        used, self._links = np.unique(links, return_inverse=True)
        self._of_links, self._of_priors = of_links[used][:, kept], of_priors[candidates][:, kept]
        self._together, self._split = _together(examples, starts, pairs), len(kept)

    def loss(self, standardised: np.ndarray) -> tuple[float, np.ndarray]:
        """With its gradient. The argument is the weights divided by their freedom."""
        sharpness, contest = self._settings.sharpness, self._contest
        logs, votes, support = self._forward(standardised * self.freedom)
        odds = np.exp(sharpness * logs[self._entrants])
        chances = odds / np.bincount(contest, odds)[contest]
        right = np.bincount(contest, chances * self._wanted)
        loss = -self._weights @ np.log(right + self._settings.doubt) + standardised @ standardised / 2

        pull = (self._weights / (right + self._settings.doubt))[contest] * chances * (right[contest] - self._wanted)
        by_log = sharpness * np.bincount(self._entrants, pull, len(logs))
        by_support = by_log / support
        by_link = np.bincount(self._links, by_support[self._cells] * votes, self._of_links.shape[0])
        gradient = np.concatenate([by_link @ self._of_links + by_log @ self._of_priors, by_support @ self._together])
        return float(loss), gradient * self.freedom + standardised

    def log_scores(self, values: np.ndarray) -> np.ndarray:
        return self._forward(values)[0]

    def scale(self, values: np.ndarray) -> float:
        """What keeps the typical top score where it was, so that the threshold of selection means the same."""
        before, after = (np.maximum.reduceat(logs, self._starts[:-1]) for logs in (self._base, self.log_scores(values)))
        return round(float(np.median(before - after)), 3)

    def _forward(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        factors, shares = values[: self._split], values[self._split :]
        votes = self._votes * np.exp(self._of_links @ factors)[self._links]
        support = np.bincount(self._cells, votes, len(self._base)) + self._indirect + self._together @ shares
        return self._per_vote + np.log(support) + self._of_priors @ factors, votes, support


def _incidence(pairs: np.ndarray, items: int, weights: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(items, weights))


def _together(examples: Sequence[Example], starts: np.ndarray, pairs: Sequence[tuple[int, ...]]) -> sparse.csr_array:
    """For each pair (a, b), at each cell of b: a's direct votes in the same record."""
    cells, columns, votes = [], [], []
    for example, start in zip(examples, starts, strict=False):
        places = {disease: place for place, disease in enumerate(example.candidates.tolist())}
        for column, (one, other) in enumerate(pairs):
            if one in places and other in places:
                cells.append(start + places[other])
                columns.append(column)
                votes.append(example.direct[places[one]])
    return sparse.csr_array((votes, (cells, columns)), shape=(starts[-1], len(pairs)))
