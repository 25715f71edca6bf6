"""An immutable reading of part of the graph: all that a predictor knows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dxgraph.domain.facts import Properties, Tier, Vocabulary


class Concept(NamedTuple):
    """A node. It is of the reference tier only if no curated source, and no user, defines it."""

    label: str
    key: str
    name: str
    properties: Properties
    tier: Tier = "curated"


class Edge(NamedTuple):
    """A relationship between two places in `Knowledge.concepts`. `source` is empty for the user's own."""

    start: int
    end: int
    properties: Properties
    source: str = ""
    tier: Tier = "curated"


class Alias(NamedTuple):
    """Another wording for the concept at a place in `Knowledge.concepts`."""

    text: str
    concept: int
    tier: Tier = "curated"


class Scope(NamedTuple):
    """The part of the graph that a predictor reads: nodes of these labels, and these types between them.

    Sources of another vocabulary are left out, and so are those of the reference tier unless `references` is on.
    Among the `counted` types, an edge with a `count` is never merged with its parallels: counts add up.
    """

    labels: tuple[str, ...]
    types: tuple[str, ...]
    vocabulary: Vocabulary = "network"
    references: bool = True
    counted: tuple[str, ...] = ()


@dataclass(frozen=True)
class Knowledge:
    """Concepts sorted by (label, key); edges by type, sorted by their ends, with parallel edges counted once.

    `hash` depends on the content alone, and stamps every result. `codes` are the user's ICD tables, by name.
    """

    concepts: Sequence[Concept]
    edges: Mapping[str, Sequence[Edge]]
    aliases: Sequence[Alias]
    hash: str
    codes: Mapping[str, str] = field(default_factory=dict)

    def of(self, relationship_type: str) -> Sequence[Edge]:
        return self.edges.get(relationship_type, ())

    def labelled(self, label: str) -> dict[int, Concept]:
        return {place: concept for place, concept in enumerate(self.concepts) if concept.label == label}
