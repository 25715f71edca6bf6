"""A scored record, cut down to what fitting needs."""

from typing import NamedTuple

import numpy as np

from dxgraph.inference.noderank.scoring import Scored

_CANDIDATES = 30
_SECONDARY = 0.3


class Contest(NamedTuple):
    """One label's diseases, `wanted`, should outscore the rest of the candidates in `among`."""

    among: np.ndarray
    wanted: np.ndarray
    weight: float


class Example(NamedTuple):
    """`scores`, `direct` and `support` have an entry for each of the `candidates`. Each of the `links` gives one of
    the `votes` to the candidate that `owners` numbers. `recorded` holds the diseases that the labels are linked to.
    """

    patient: str
    recorded: tuple[int, ...]
    candidates: np.ndarray
    scores: np.ndarray
    direct: np.ndarray
    support: np.ndarray
    links: np.ndarray
    owners: np.ndarray
    votes: np.ndarray
    contests: list[Contest]


def example_of(
    scored: Scored,
    targets: np.ndarray,
    main: np.ndarray,
    others: list[np.ndarray],
    patient: str,
    recorded: tuple[int, ...],
) -> Example:
    """`main` and each of `others` mark the diseases that are right for a label; `targets` is each link's disease."""
    right = np.logical_or.reduce([main, *others])
    is_candidate = right.copy()
    is_candidate[np.argsort(-scored.scores, kind="stable")[:_CANDIDATES]] = True
    is_candidate &= scored.scores > 0
    candidates = np.flatnonzero(is_candidate)
    voting = is_candidate[targets[scored.links]] & (scored.votes > 0)
    links = scored.links[voting]
    # The main diagnosis should come first; another need only beat the diseases that the patient lacks.
    contests = [(np.ones_like(main), main, 1.0), *((other | ~right, other, _SECONDARY) for other in others)]
    return Example(
        patient,
        recorded,
        candidates,
        scored.scores[candidates],
        scored.direct[candidates],
        scored.support[candidates],
        links,
        np.searchsorted(candidates, targets[links]),
        scored.votes[voting],
        [
            Contest(np.flatnonzero(among[candidates]), wanted[candidates][among[candidates]], weight)
            for among, wanted, weight in contests
            if wanted[candidates].any()
        ],
    )
