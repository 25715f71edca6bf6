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

    def named(self, rows: np.ndarray) -> list[Triple]:
        return [(self.entities[h], self.relations[r], self.entities[t]) for h, r, t in rows.tolist()]


class Split(NamedTuple):
    training: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def split(triples: Triples, share: float = 0.1, seed: int = 0) -> Split:
    """Up to `share` of the triples for validation, and as many for the test.

    Each entity and relation keeps a training triple, so a sparse graph gives fewer. If it gives too few, all train.
    """
    rows = triples.rows[np.random.default_rng(seed).permutation(len(triples.rows))]
    needed = np.zeros(len(rows), dtype=bool)
    needed[np.unique(rows[:, [0, 2]], return_index=True)[1] // 2] = True
    needed[np.unique(rows[:, 1], return_index=True)[1]] = True
    # The rows that are first for an entity lean to rare entities; drawing afresh among the rest adds no more bias.
    spare = np.random.default_rng(seed + 1).permutation(np.flatnonzero(~needed))
    size = min(int(share * len(rows)), len(spare) // 2)
    size = size if size >= FEWEST_HELD_OUT else 0
    return Split(np.delete(rows, spare[: 2 * size], axis=0), rows[spare[:size]], rows[spare[size : 2 * size]])
