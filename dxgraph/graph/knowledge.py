"""Part of the graph, read in one query into an immutable `Knowledge`."""

import hashlib
import json
import warnings
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from dxgraph.domain.facts import Properties, Tier
from dxgraph.domain.knowledge import Alias, Concept, Edge, Knowledge, Scope
from dxgraph.domain.namesakes import with_namesakes_settled
from dxgraph.domain.network import NETWORK
from dxgraph.domain.vocabularies import properties_in
from dxgraph.errors import KnowledgeWarning
from dxgraph.graph.bulk import collector_paused
from dxgraph.graph.connection import Graph, Transaction
from dxgraph.graph.identity import NodeId, identify
from dxgraph.graph.isolation import read_whole
from dxgraph.graph.queries import query
from dxgraph.graph.schema import NODE_BOOKKEEPING

_NOT_CONTENT = frozenset({"name", "description", *NODE_BOOKKEEPING})
_canonical = json.JSONEncoder(sort_keys=True, default=str, check_circular=False).encode


class _Standing:
    """How much each source counts. One that was never loaded is taken for the user."""

    def __init__(self, sources: list[dict[str, Any]], scope: Scope) -> None:
        self.scope = scope
        self.foreign = frozenset(s["name"] for s in sources if (s["vocabulary"] or "network") != scope.vocabulary)
        self.references = frozenset(source["name"] for source in sources if source["tier"] == "reference")
        self.left_out = self.foreign if scope.references else self.foreign | self.references
        self._not_curating = self.foreign | self.references
        self._ranks = {source["name"]: 2 if source["bundled"] else 1 for source in sources}
        self._ranks |= dict.fromkeys(self.references, 3)

    def rank(self, source: str) -> int:
        return self._ranks.get(source, 0)

    def tier(self, sources: object) -> Tier:
        return "reference" if _all_among(sources, self._not_curating) else "curated"


@collector_paused()
def read_knowledge(
    graph: Graph | Transaction, scope: Scope, wanted: Callable[[str, str], bool] | None = None
) -> Knowledge:
    """The scope's concepts, their aliases and the edges between them. Equal edges share one `properties`.

    `wanted` chooses among edges by their type and source.
    """
    # A scope without types asks for NAMES, which never joins two concepts.
    cypher = query("internal/read_knowledge", labels=scope.labels, types=scope.types or "NAMES")
    row = read_whole(graph, lambda: graph.read(cypher, labels=list(scope.labels))[0])
    standing = _Standing(row["sources"], scope)
    _leave_out_other_sources(row, standing.left_out)
    concepts, places = _concepts(row["nodes"], standing)
    groups = [g for g in row["edges"] if not wanted or wanted(g["type"], str(g["properties"].get("source", "")))]
    edges, edge_content = _edges(groups, places, standing)
    aliases = _aliases(row["aliases"], places, standing)
    digest = hashlib.sha256(_canonical([concepts, edge_content, aliases]).encode()).hexdigest()
    knowledge = Knowledge(concepts, edges, aliases, digest[:16])
    return with_namesakes_settled(knowledge) if scope == NETWORK else knowledge


def _leave_out_other_sources(row: dict[str, Any], left_out: frozenset[str]) -> None:
    """A node that only they define stays if the user has drawn an edge between it and one of the scope's own."""
    if not left_out:
        return
    row["aliases"] = [group for group in row["aliases"] if str(group["source"]) not in left_out]
    row["edges"] = [group for group in row["edges"] if str(group["properties"].get("source")) not in left_out]
    nodes = [list(zip(group["ids"], group["properties"], strict=True)) for group in row["nodes"]]
    others = {number for group in nodes for number, stored in group if _all_among(stored.get("sources"), left_out)}
    drawn = (zip(g["starts"], g["ends"], strict=True) for g in row["edges"] if "source" not in g["properties"])
    others -= {end for pairs in drawn for pair in pairs if not others.issuperset(pair) for end in pair}
    for group, members in zip(row["nodes"], nodes, strict=True):
        group["ids"] = [number for number, _ in members if number not in others]
        group["properties"] = [stored for number, stored in members if number not in others]


def _all_among(sources: object, names: frozenset[str]) -> bool:
    return isinstance(sources, list) and bool(sources) and names.issuperset(sources)


def _concepts(groups: list[dict[str, Any]], standing: _Standing) -> tuple[tuple[Concept, ...], dict[int, int]]:
    """The concepts, and the place among them of each of Neo4j's ids."""
    nodes = {
        number: (number, group["label"], properties)
        for group in groups
        for number, properties in zip(group["ids"], group["properties"], strict=True)
    }
    identities = identify(nodes.values())
    for number in nodes.keys() - identities.keys():
        _warn(f"Skipped a :{nodes[number][1]} node that has no name: MATCH (n) WHERE id(n) = {number} RETURN n")
    concepts: dict[NodeId, Concept] = {}
    for number, identity in identities.items():
        stored = nodes[number][2]
        name = stored.get("name")
        properties: Properties = {field: value for field, value in stored.items() if field not in _NOT_CONTENT}
        if isinstance(sources := stored.get("sources"), list) and not standing.foreign.isdisjoint(sources):
            properties = properties_in(standing.scope.vocabulary, properties, shared=True)
        elif standing.scope.vocabulary != "network":
            properties = properties_in(standing.scope.vocabulary, properties, shared=False)
        if twin := concepts.get(identity):
            name, properties = twin.name, {**twin.properties, **properties}
        elif not isinstance(name, str) or not name.strip():
            name = identity[1]
            _warn(f"The :{identity[0]} node with the key {name} has lost its name, so its key is used")
        concepts[identity] = Concept(*identity, name, properties, standing.tier(sources))
    place_of = {identity: place for place, identity in enumerate(sorted(concepts))}
    places = {number: place_of[identity] for number, identity in identities.items()}
    return tuple(concepts[identity] for identity in place_of), places


def _edges(
    groups: list[dict[str, Any]], places: dict[int, int], standing: _Standing
) -> tuple[dict[str, tuple[Edge, ...]], list[Any]]:
    """The edges by type, and their content for the hash. A group is all edges of one type and equal properties."""
    kinds = []
    for group in groups:
        properties = dict(group["properties"])
        source = str(properties.pop("source", ""))
        kinds.append((standing.rank(source), source, _canonical(properties), properties, group))
    size = max(places.values(), default=0) + 1
    chosen: dict[str, dict[int, Edge]] = defaultdict(dict)
    content: dict[tuple[str, str, Tier], list[int]] = defaultdict(list)
    counted: dict[tuple[str, str], dict[int, Edge]] = defaultdict(dict)
    for _, source, text, properties, group in sorted(kinds, key=lambda kind: kind[:3]):
        tier = standing.tier([source])
        of_type, of_kind = chosen[group["type"]], content[group["type"], text, tier]
        if group["type"] in standing.scope.counted and "count" in properties:
            of_type = counted[group["type"], source]
        for start, end in zip(map(places.get, group["starts"]), map(places.get, group["ends"]), strict=True):
            if start is not None and end is not None and (pair := start * size + end) not in of_type:
                of_type[pair] = Edge(start, end, properties, source, tier)
                of_kind.append(pair)
    edges = {name: tuple(map(pairs.__getitem__, sorted(pairs))) for name, pairs in sorted(chosen.items()) if pairs}
    for (name, _), pairs in sorted(counted.items()):
        edges[name] = (*edges.get(name, ()), *map(pairs.__getitem__, sorted(pairs)))
    return edges, [[kind, sorted(pairs)] for kind, pairs in sorted(content.items()) if pairs]


def _aliases(groups: list[dict[str, Any]], places: dict[int, int], standing: _Standing) -> tuple[Alias, ...]:
    tiers: dict[tuple[str, int], Tier] = {}
    for group in groups:
        tier = standing.tier([str(group["source"])])
        for text, number in zip(group["texts"], group["ids"], strict=True):
            if not isinstance(text, str) or not text.strip():
                _warn(f"Skipped an :Alias that has no name: MATCH (a:Alias)-->(n) WHERE id(n) = {number} RETURN a")
            elif number in places and tiers.get(pair := (text, places[number])) != "curated":
                tiers[pair] = tier
    return tuple(Alias(text, place, tier) for (text, place), tier in sorted(tiers.items()))


def _warn(message: str) -> None:
    warnings.warn(message, KnowledgeWarning, stacklevel=4)
