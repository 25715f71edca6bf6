"""Named triples as integers, and a split that leaves no entity unseen."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dxgraph.errors import InputError

Triple = tuple[str, str, str]
# With fewer held-out triples than this, a rank says nothing.
FEWEST_HELD_OUT = 20


@dataclass(frozen=True)
class Triples:
    """Sorted names, and sorted distinct rows of (head, relation, tail), so that the input's order changes nothing."""

    entities: list[str]
    relations: list[str]
    rows: np.ndarray

    @classmethod
    def of(cls, triples: Iterable[Triple]) -> "Triples":
        distinct = sorted(set(triples))
        if not distinct:
            raise InputError("There are no relationships to embed.")
        entities = sorted({name for head, _, tail in distinct for name in (head, tail)})
        relations = sorted({relation for _, relation, _ in distinct})
        entity, relation = ({name: place for place, name in enumerate(names)} for names in (entities, relations))
        rows = np.array([(entity[h], relation[r], entity[t]) for h, r, t in distinct], dtype=np.int64)
        return cls(entities, relations, rows)

    def of_relation(self, relation: str) -> np.ndarray:
        place = self.relations.index(relation) if relation in self.relations else -1
        rows: np.ndarray = self.rows[self.rows[:, 1] == place]
        return rows

    def named(self, rows: np.ndarray) -> list[Triple]:
        return [(self.entities[h], self.relations[r], self.entities[t]) for h, r, t in rows.tolist()]


class Split(NamedTuple):
    training: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def split(triples: Triples, share: float = 0.1, seed: int = 0) -> Split:
    """Up to `share` of the triples for validation, and as many for the test, with some of every possible relation.

    Each entity and relation keeps a training triple, so a sparse graph gives fewer. If it gives too few, all train.
    """
    rows = triples.rows[np.random.default_rng(seed).permutation(len(triples.rows))]
    size = min(int(share * len(rows)), len(_spare(rows, seed)) // 2)
    if size < FEWEST_HELD_OUT:
        return Split(rows, rows[:0], rows[:0])
    reserved = rows[:0]
    while True:
        spare = _spare(rows, seed)
        validation, test = np.array_split(spare[: 2 * size], 2)
        parts = Split(np.delete(rows, spare[: 2 * size], axis=0), rows[validation], np.vstack([rows[test], reserved]))
        untested = _dispensable(rows) & ~np.isin(rows[:, 1], parts.test[:, 1])
        if not untested.any():
            return parts
        # The draw missed a rare relation: one of its triples is set aside, and the rest are drawn again.
        reserved, rows = np.vstack([reserved, rows[untested.argmax()]]), np.delete(rows, untested.argmax(), axis=0)


def _spare(rows: np.ndarray, seed: int) -> np.ndarray:
    """In random order, the places of rows that can all go at once."""
    needed = np.zeros(len(rows), dtype=bool)
    needed[np.unique(rows[:, [0, 2]], return_index=True)[1] // 2] = True
    needed[np.unique(rows[:, 1], return_index=True)[1]] = True
    # The rows that are first for an entity lean to rare entities; drawing afresh among the rest adds no more bias.
    return np.random.default_rng(seed + 1).permutation(np.flatnonzero(~needed))


def _dispensable(rows: np.ndarray) -> np.ndarray:
    """Whether each row's relation and ends are in another row too."""
    heads, relations, tails = rows.T
    uses = np.bincount(np.concatenate([heads, tails[tails != heads]]))
    dispensable: np.ndarray = (uses[heads] > 1) & (uses[tails] > 1) & (np.bincount(relations)[relations] > 1)
    return dispensable
