"""The graph as a load finds it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dxgraph.domain.facts import Properties
from dxgraph.graph.connection import Reader
from dxgraph.graph.identity import NodeId, identify
from dxgraph.graph.queries import query
from dxgraph.graph.schema import NODE_BOOKKEEPING

EdgeId = tuple[NodeId, str, NodeId]


class LiveNode(NamedTuple):
    """`fields` holds the name and the properties. `holds` counts its edges, and any labels that the user added."""

    id: int
    fields: Properties
    sources: tuple[str, ...] = ()
    pinned: tuple[str, ...] = ()
    holds: int = 0
    has_key: bool = True


class LiveEdge(NamedTuple):
    id: int
    properties: Properties


class Naming(NamedTuple):
    """A NAMES edge of any source."""

    text: str
    concept: NodeId
    source: str


@dataclass(frozen=True)
class Snapshot:
    """All nodes of some labels, their aliases, and the edges that bear one source's name."""

    labels: frozenset[str]
    nodes: dict[NodeId, LiveNode] = field(default_factory=dict)
    edges: dict[EdgeId, list[LiveEdge]] = field(default_factory=dict)
    namings: list[Naming] = field(default_factory=list)


def read_snapshot(reader: Reader, labels: Collection[str], source: str) -> Snapshot:
    return read_snapshots(reader, labels, [source])[source]


def read_snapshots(reader: Reader, labels: Collection[str], sources: Collection[str]) -> dict[str, Snapshot]:
    """One for each source. They share their nodes and aliases, which are read once."""
    snapshot = Snapshot(frozenset(labels))
    snapshots = {source: replace(snapshot, edges={}) for source in sources}
    if not labels:
        return snapshots
    cypher = query("internal/read_snapshot", labels=sorted(labels))
    row = reader.read(cypher, labels=list(labels), sources=list(sources))[0]
    identities: dict[int, list[NodeId]] = defaultdict(list)  # A node has several if the user gave it a second label.
    for group in row["nodes"]:
        stored = {number: (properties, holds) for number, properties, holds in group["nodes"]}
        for number, identity in identify((n, group["label"], node[0]) for n, node in stored.items()).items():
            if identity not in snapshot.nodes:
                snapshot.nodes[identity] = _live_node(number, *stored[number])
                identities[number].append(identity)
    for group in row["edges"]:
        properties = {name: value for name, value in group["properties"].items() if name != "source"}
        edges = snapshots[group["properties"]["source"]].edges
        for number, start_number, end_number in zip(group["ids"], group["starts"], group["ends"], strict=True):
            for start in identities[start_number]:
                for end in identities[end_number]:
                    edges.setdefault((start, group["type"], end), []).append(LiveEdge(number, properties))
    for text, number, by in row["namings"]:
        snapshot.namings.extend(Naming(str(text), concept, str(by)) for concept in identities[number])
    return snapshots


def _live_node(number: int, stored: Properties, holds: int) -> LiveNode:
    fields = {name: value for name, value in stored.items() if name not in NODE_BOOKKEEPING}
    sources, pinned = (stored.get(name) for name in ("sources", "pinned"))
    return LiveNode(
        number,
        fields,
        tuple(sources) if isinstance(sources, list) else (),
        tuple(pinned) if isinstance(pinned, list) else (),
        holds,
        isinstance(stored.get("key"), str),
    )
