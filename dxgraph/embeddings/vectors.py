"""Trained vectors as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dxgraph.embeddings.geometry import Method, Relation


@dataclass(frozen=True)
class Embedding:
    """`vectors` is (entities, d) and `translations` (relations, d). TransH adds `normals`, TransR `projections`."""

    method: Method
    entities: list[str]
    relations: list[str]
    vectors: np.ndarray
    translations: np.ndarray
    normals: np.ndarray | None = None
    projections: np.ndarray | None = None

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.entities)}

    def vectors_of(self, names: Sequence[str]) -> np.ndarray:
        """(names, d). An unknown entity gets zeros, which add nothing to a sum."""
        places = np.array([self.places.get(name, -1) for name in names], dtype=np.int64)
        return self.vectors[places] * (places >= 0)[:, None]

    def relation(self, place: int) -> Relation:
        parts = (self.translations, self.normals, self.projections)
        return Relation(*(None if part is None else part[place] for part in parts))

    def scores(self, heads: Sequence[str], relation: str, tails: Sequence[str]) -> np.ndarray:
        """(heads, tails) for known names; higher is likelier."""
        head_vectors, tail_vectors = (self.vectors[[self.places[name] for name in names]] for names in (heads, tails))
        return self.relation(self.relations.index(relation)).tail_scores(head_vectors, tail_vectors)

    def arrays(self) -> dict[str, np.ndarray]:
        """What to save. `Embedding(method, entities, relations, **arrays)` restores it."""
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
