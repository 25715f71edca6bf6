"""Part of the graph as an immutable `Knowledge`."""

import hashlib
import json
from collections import defaultdict
from typing import Any

from dxgraph.domain.facts import Properties, Tier
from dxgraph.domain.knowledge import Alias, Concept, Edge, Knowledge, Scope
from dxgraph.domain.namesakes import with_namesakes_settled
from dxgraph.domain.network import NETWORK
from dxgraph.domain.vocabularies import properties_in
from dxgraph.graph.bulk import collector_paused
from dxgraph.graph.connection import Graph
from dxgraph.graph.identity import NodeId, identify
from dxgraph.graph.isolation import read_whole
from dxgraph.graph.part import Part, read_part
from dxgraph.graph.schema import NODE_BOOKKEEPING

_NOT_CONTENT = frozenset({"name", "description", *NODE_BOOKKEEPING})
_canonical = json.JSONEncoder(sort_keys=True, default=str, check_circular=False).encode


@collector_paused()
def read_knowledge(graph: Graph, scope: Scope) -> Knowledge:
    """As it is stored, mistakes and all. A command reads `valid_knowledge` instead."""
    return knowledge_in(read_whole(graph, lambda: read_part(graph, scope)))


def knowledge_in(part: Part) -> Knowledge:
    """The concepts, their aliases and the edges between them. Equal edges share one `properties`."""
    concepts, places = _concepts(part)
    edges, edge_content = _edges(part, places)
    aliases = _aliases(part, places)
    digest = hashlib.sha256(_canonical([concepts, edge_content, aliases]).encode()).hexdigest()
    knowledge = Knowledge(concepts, edges, aliases, digest[:16])
    return with_namesakes_settled(knowledge) if part.scope == NETWORK else knowledge


def _concepts(part: Part) -> tuple[tuple[Concept, ...], dict[int, int]]:
    """The concepts, and the place among them of each of Neo4j's ids. A second node only fills the first one's gaps."""
    standing, vocabulary = part.standing, part.scope.vocabulary
    identities = identify((n.id, n.label, n.properties) for n in part.nodes.values() if n.id not in part.joined)
    identities |= {number: identities[kept] for number, kept in sorted(part.joined.items())}
    concepts: dict[NodeId, Concept] = {}
    for number, identity in identities.items():
        node = part.nodes[number]
        name = node.properties["name"] if node.name else identity[1]
        properties: Properties = {field: value for field, value in node.properties.items() if field not in _NOT_CONTENT}
        if not standing.foreign.isdisjoint(node.sources):
            properties = properties_in(vocabulary, properties, shared=True)
        elif vocabulary != "network":
            properties = properties_in(vocabulary, properties, shared=False)
        tier = standing.tier(node.sources)
        if first := concepts.get(identity):
            name, properties = first.name, {**properties, **first.properties}
            tier = "curated" if first.tier == "curated" else tier
        concepts[identity] = Concept(*identity, name, properties, tier)
    place_of = {identity: place for place, identity in enumerate(sorted(concepts))}
    places = {number: place_of[identity] for number, identity in identities.items()}
    return tuple(concepts[identity] for identity in place_of), places


def _edges(part: Part, places: dict[int, int]) -> tuple[dict[str, tuple[Edge, ...]], list[Any]]:
    """The edges by type, and their content for the hash."""
    kinds = [
        (part.standing.rank(group.source), group.source, _canonical(group.properties), group) for group in part.edges
    ]
    size, skipped = max(places.values(), default=0) + 1, part.skipped_edges
    chosen: dict[str, dict[int, Edge]] = defaultdict(dict)
    content: dict[tuple[str, str, Tier], list[int]] = defaultdict(list)
    counted: dict[tuple[str, str], dict[int, Edge]] = defaultdict(dict)
    for _, source, text, group in sorted(kinds, key=lambda kind: kind[:3]):
        tier = part.standing.tier([source])
        of_type, of_kind = chosen[group.type], content[group.type, text, tier]
        if group.type in part.scope.counted and "count" in group.properties:
            of_type = counted[group.type, source]
        ends = zip(group.ids, map(places.get, group.starts), map(places.get, group.ends), strict=True)
        for number, start, end in ends:
            if start is None or end is None or number in skipped:
                continue
            if (pair := start * size + end) not in of_type:
                of_type[pair] = Edge(start, end, group.properties, source, tier)
                of_kind.append(pair)
    edges = {name: tuple(map(pairs.__getitem__, sorted(pairs))) for name, pairs in sorted(chosen.items()) if pairs}
    for (name, _), pairs in sorted(counted.items()):
        edges[name] = (*edges.get(name, ()), *map(pairs.__getitem__, sorted(pairs)))
    return edges, [[kind, sorted(pairs)] for kind, pairs in sorted(content.items()) if pairs]


def _aliases(part: Part, places: dict[int, int]) -> tuple[Alias, ...]:
    tiers: dict[tuple[str, int], Tier] = {}
    for group in part.aliases:
        tier = part.standing.tier([group.source])
        for text, number in zip(group.texts, group.nodes, strict=True):
            counts = isinstance(text, str) and text.strip() and (text, number) not in part.skipped_aliases
            if counts and number in places and tiers.get(pair := (text, places[number])) != "curated":
                tiers[pair] = tier
    return tuple(Alias(text, place, tier) for (text, place), tier in sorted(tiers.items()))
