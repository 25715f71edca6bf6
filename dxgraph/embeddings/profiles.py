"""How strongly the graph suggests each entry for each subject of one relation, such as findings for diseases.

score = share · company · refinement

`share` is the weighted share of the subject's nearest neighbours that have the entry. `company` is how often the entry
goes with the subject's own. `refinement` is 2 if the subject has the entry's parent. The constants were chosen with
`benchmarks/proposals.py --seeds 0`, where blending in trained vectors found no more.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from dxgraph.embeddings.ranking import chunks
from dxgraph.embeddings.rules import Shape, shape_of
from dxgraph.embeddings.triples import Triples

_NEIGHBOURS, _REFINEMENT = 30, 2.0
# A high power lets one close companion outweigh many loose ones. The floor serves a subject with no entry yet.
_COMPANY_POWER, _LEAST_COMPANY = 4, 0.1


class Votes(NamedTuple):
    """For some `rows` of `Profiles.subjects`: each neighbour's weight (rows, subjects), and (rows, entries) shares."""

    rows: np.ndarray
    weights: sparse.csr_array
    shares: np.ndarray


class Profiles:
    """`subjects` and `entries` are places in `triples.entities`, and `has` is (subjects, entries)."""

    def __init__(self, triples: Triples, relation: str, shape: Shape) -> None:
        self.relation, self.shape = relation, shape
        heads, _, tails = triples.of_relation(relation).T
        subjects, entries = shape.ends(heads, tails)
        diseases = _described_diseases(triples) if "Disease" in shape.subjects else subjects[:0]
        self.subjects, self.entries = np.union1d(subjects, diseases), np.unique(entries)
        square = (len(triples.entities),) * 2
        self.has = _matrix(subjects, entries, square)[self.subjects][:, self.entries]
        self._descriptions = _descriptions(triples, self.subjects)
        holders = _unit_rows(self.has.T)
        company = holders @ holders.T
        company.setdiag(0)
        self._company = company.power(_COMPANY_POWER)
        children, _, parents = triples.of_relation("IS_A").T
        self._children = _matrix(parents, children, square)[self.entries][:, self.entries]

    def votes(self) -> Iterator[Votes]:
        for rows in chunks(np.arange(len(self.subjects)), max(self.has.shape)):
            likeness = (self._descriptions[rows] @ self._descriptions.T).toarray()
            likeness[np.arange(len(rows)), rows] = 0
            count = min(_NEIGHBOURS, len(self.subjects))
            likeness[likeness < np.partition(likeness, -count)[:, [-count]]] = 0
            weights = _unit_rows(sparse.csr_array(likeness)).power(2)
            yield Votes(rows, weights, (weights @ self.has).toarray())

    def scores(self, votes: Votes) -> np.ndarray:
        """(rows, entries). It is 0 where the neighbours do not suggest the entry."""
        own = self.has[votes.rows]
        company = ((own @ self._company).toarray() + _LEAST_COMPANY**_COMPANY_POWER) ** (1 / _COMPANY_POWER)
        scores: np.ndarray = votes.shares * company
        if self.shape.refines:
            scores[(own @ self._children).nonzero()] *= _REFINEMENT
        else:
            # Outside a list of findings, what only one neighbour has is mostly peculiar to it.
            scores[(votes.weights.sign() @ self.has).toarray() < 2] = 0
        return scores

    def suggesters(self, votes: Votes, row: int, entry: int) -> list[int]:
        """The neighbours of `votes.rows[row]` that have the entry, nearest first, as places in `triples.entities`."""
        weights = votes.weights[[row]]
        having = weights.data * self.has[weights.indices, np.full(weights.nnz, entry)]
        nearest = np.lexsort((weights.indices, -having))[: np.count_nonzero(having)]
        return list(self.subjects[weights.indices[nearest]])


def _described_diseases(triples: Triples) -> np.ndarray:
    """Those with a profile of any relation. One that is only another's rival belongs to a graph that is left out."""
    found: set[int] = set()
    for relation in triples.relations:
        if shape := shape_of(relation):
            heads, _, tails = triples.of_relation(relation).T
            found.update(shape.ends(heads, tails)[0].tolist())
    return np.array([place for place in found if triples.entities[place].startswith("Disease:")], np.int64)


def _descriptions(triples: Triples, subjects: np.ndarray) -> sparse.csr_array:
    """Unit vectors over all that the subjects are joined to, by any relation. What is rare weighs more."""
    heads, relations, tails = triples.rows.T
    size = len(triples.entities)
    links = np.concatenate([2 * relations * size + tails, (2 * relations + 1) * size + heads])
    distinct, columns = np.unique(links, return_inverse=True)
    joined = _matrix(np.concatenate([heads, tails]), columns, (size, len(distinct)))[subjects]
    return _unit_rows(joined * np.log1p(len(subjects) / joined.sum(0).clip(min=1)))


def _matrix(rows: np.ndarray, columns: np.ndarray, size: tuple[int, ...]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), size)


def _unit_rows(matrix: sparse.sparray) -> sparse.csr_array:
    lengths = np.sqrt(matrix.power(2).sum(1)).clip(min=1e-12)
    return sparse.csr_array(matrix * (1 / lengths)[:, None], dtype=np.float32)
