"""A scope's nodes and edges just as they are stored, under Neo4j's ids: what is validated, and becomes `Knowledge`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dxgraph.domain.facts import Tier
from dxgraph.domain.knowledge import Scope
from dxgraph.graph.connection import Reader
from dxgraph.graph.queries import query

BROWSER_RANK, FILE_RANK, BUNDLED_RANK, REFERENCE_RANK = range(4)
NO_ID = -1
# Chooses among edges by their type and source.
Wanted = Callable[[str, str], bool]


class Standing:
    """How much each source counts. One that was never loaded is taken for the user."""

    def __init__(self, sources: list[dict[str, Any]], scope: Scope) -> None:
        self.foreign = frozenset(s["name"] for s in sources if (s["vocabulary"] or "network") != scope.vocabulary)
        self.references = frozenset(source["name"] for source in sources if source["tier"] == "reference")
        self.left_out = self.foreign if scope.references else self.foreign | self.references
        self._not_curating = self.foreign | self.references
        self._ranks = {source["name"]: BUNDLED_RANK if source["bundled"] else FILE_RANK for source in sources}
        self._ranks |= dict.fromkeys(self.references, REFERENCE_RANK)

    def __eq__(self, other: object) -> bool:
        """`read_whole` may have to compare two readings."""
        return isinstance(other, Standing) and vars(self) == vars(other)

    def rank(self, source: str) -> int:
        """Among parallel edges, the lowest counts."""
        return self._ranks.get(source, BROWSER_RANK)

    def tier(self, sources: object) -> Tier:
        return "reference" if _all_among(sources, self._not_curating) else "curated"


@dataclass(slots=True)
class PartNode:
    """`labels` has those of the scope. `properties` holds the name and the bookkeeping too."""

    id: int
    labels: list[str]
    properties: dict[str, Any]

    @property
    def label(self) -> str:
        return self.labels[0]

    @property
    def name(self) -> str:
        """Empty if it has none that is text."""
        return name.strip() if isinstance(name := self.properties.get("name"), str) else ""

    @property
    def key(self) -> str | None:
        """A node that was made in Browser has none until a load touches it."""
        return key if isinstance(key := self.properties.get("key"), str) else None

    @property
    def sources(self) -> list[str]:
        return sources if isinstance(sources := self.properties.get("sources"), list) else []


class PartEdge(NamedTuple):
    id: int
    start: int
    type: str
    end: int
    source: str
    properties: dict[str, Any]


@dataclass(slots=True)
class EdgeGroup:
    """All edges of one type, source and properties. `source` is empty for the user's own."""

    type: str
    source: str
    properties: dict[str, Any]
    ids: list[int]
    starts: list[int]
    ends: list[int]

    def __iter__(self) -> Iterator[PartEdge]:
        for number, start, end in zip(self.ids, self.starts, self.ends, strict=True):
            yield PartEdge(number, start, self.type, end, self.source, self.properties)


class AliasGroup(NamedTuple):
    """One source's aliases, and the ids of the nodes that they name."""

    source: str
    texts: list[Any]
    nodes: list[int]


@dataclass
class Part:
    """The last three fields are what validation decides: the node that another counts as, and what does not count."""

    scope: Scope
    standing: Standing
    nodes: dict[int, PartNode]
    edges: list[EdgeGroup]
    aliases: list[AliasGroup]
    joined: dict[int, int] = field(default_factory=dict)
    skipped_edges: set[int] = field(default_factory=set)
    skipped_aliases: set[tuple[str, int]] = field(default_factory=set)

    def ends_of(self, edge: PartEdge) -> tuple[int, int]:
        return self.joined.get(edge.start, edge.start), self.joined.get(edge.end, edge.end)

    def add_edge(self, edge: PartEdge) -> None:
        """One that counts, though it is not stored so."""
        self.edges.append(EdgeGroup(edge.type, edge.source, edge.properties, [NO_ID], [edge.start], [edge.end]))


def read_part(reader: Reader, scope: Scope, wanted: Wanted | None = None) -> Part:
    # A scope without types asks for NAMES, which never joins two concepts.
    cypher = query("internal/read_knowledge", labels=scope.labels, types=scope.types or "NAMES")
    row = reader.read(cypher, labels=list(scope.labels))[0]
    nodes = {
        number: PartNode(number, group["labels"], properties)
        for group in row["nodes"]
        for number, properties in zip(group["ids"], group["properties"], strict=True)
    }
    edges = [EdgeGroup(source=str(group["properties"].pop("source", "")), **group) for group in row["edges"]]
    aliases = [AliasGroup(str(group["source"] or ""), group["texts"], group["ids"]) for group in row["aliases"]]
    part = Part(scope, Standing(row["sources"], scope), nodes, edges, aliases)
    _leave_out_other_sources(part)
    part.edges = [group for group in part.edges if not wanted or wanted(group.type, group.source)]
    return part


def _leave_out_other_sources(part: Part) -> None:
    """A node that only they define stays if the user has drawn an edge between it and one of the scope's own."""
    if not (left_out := part.standing.left_out):
        return
    part.aliases = [group for group in part.aliases if group.source not in left_out]
    part.edges = [group for group in part.edges if group.source not in left_out]
    others = {number for number, node in part.nodes.items() if _all_among(node.sources, left_out)}
    drawn = (zip(group.starts, group.ends, strict=True) for group in part.edges if not group.source)
    others -= {end for pairs in drawn for pair in pairs if not others.issuperset(pair) for end in pair}
    for number in others:
        del part.nodes[number]


def _all_among(sources: object, names: frozenset[str]) -> bool:
    return isinstance(sources, list) and bool(sources) and names.issuperset(sources)
