"""Link prediction: how high true triples rank."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from dxgraph.embeddings.vectors import Embedding

_SCORES_AT_ONCE = 4_000_000


class Ranks(NamedTuple):
    """Filtered ranks among all entities, of heads and tails together. A tie counts as its middle place."""

    mr: float
    mrr: float
    hits_at_1: float
    hits_at_3: float
    hits_at_10: float


class KnownTriples:
    """The true triples, which filtering leaves out of each other's rankings."""

    def __init__(self, rows: np.ndarray, entities: int) -> None:
        self.tails: dict[int, sparse.csr_array] = {}
        for relation in np.unique(rows[:, 1]).tolist():
            heads, _, tails = rows[rows[:, 1] == relation].T
            self.tails[relation] = sparse.csr_array((np.ones(len(heads), bool), (heads, tails)), (entities, entities))
        self.heads = {relation: matrix.T.tocsr() for relation, matrix in self.tails.items()}


def rank(embedding: Embedding, rows: np.ndarray, known: KnownTriples) -> Ranks:
    """`known` must hold `rows` too."""
    found = []
    vectors = embedding.vectors
    for place in np.unique(rows[:, 1]).tolist():
        relation = embedding.relation(place)
        for chunk in chunks(rows[rows[:, 1] == place], len(vectors)):
            heads, _, tails = chunk.T
            found.append(_ranks(relation.tail_scores(vectors[heads], vectors), tails, known.tails[place][heads]))
            found.append(_ranks(relation.head_scores(vectors[tails], vectors), heads, known.heads[place][tails]))
    ranks = np.concatenate(found)
    return Ranks(*(float(values.mean()) for values in (ranks, 1 / ranks, ranks <= 1, ranks <= 3, ranks <= 10)))


def _ranks(scores: np.ndarray, answers: np.ndarray, true: sparse.csr_array) -> np.ndarray:
    own = scores[np.arange(len(scores)), answers][:, None]
    scores[true.nonzero()] = -np.inf
    return 1 + np.count_nonzero(scores > own, axis=1) + np.count_nonzero(scores == own, axis=1) / 2


def chunks(items: np.ndarray, candidates: int) -> Iterator[np.ndarray]:
    size = max(1, _SCORES_AT_ONCE // candidates)
    return (items[start : start + size] for start in range(0, len(items), size))
