"""All the knowledge just as it is stored, with its bookkeeping: what an export holds."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Properties
from dxgraph.graph.connection import Reader
from dxgraph.graph.queries import query

canonical = json.JSONEncoder(sort_keys=True, default=repr, check_circular=False).encode


class StoredNode(NamedTuple):
    """`labels` begins with the one that is ours. Any others are the user's."""

    labels: tuple[str, ...]
    properties: Properties


class StoredEdge(NamedTuple):
    start: str
    type: str
    end: str
    properties: Properties


@dataclass(frozen=True)
class Contents:
    """Nodes go by an id such as Disease:胃癌, the same in every database. `sources` holds the Source nodes."""

    nodes: dict[str, StoredNode] = field(default_factory=dict)
    edges: list[StoredEdge] = field(default_factory=list)
    sources: list[dict[str, Any]] = field(default_factory=list)


class Whereabouts(NamedTuple):
    """Neo4j's ids of some contents. `attached` has the nodes that something outside them touches, as a case does."""

    nodes: dict[str, int]
    edges: list[int]
    attached: set[str]


def read_contents(reader: Reader, labels: Collection[str]) -> tuple[Contents, Whereabouts]:
    """The nodes of these labels and all edges between them, in an order that depends on the content alone."""
    row = reader.read(query("internal/read_contents", labels=sorted(labels)))[0]
    sources = [{name: value for name, value in source.items() if value is not None} for source in row["sources"]]
    contents, whereabouts = Contents(sources=sources), Whereabouts({}, [], set())
    found = []
    for number, stored_labels, properties, attached in row["nodes"]:
        node = StoredNode(tuple(sorted(stored_labels, key=lambda label: (label not in labels, label))), properties)
        key = key_of(str(properties.get("key", properties.get("name", ""))))
        name = f"{node.labels[0]}:{key if key.isprintable() else ascii(key)}"
        found.append((name, "" if "key" in properties else canonical(node), number, node, attached))
    for name, _, number, node, attached in sorted(found, key=lambda entry: entry[:3]):
        while name in contents.nodes:
            name += "'"
        contents.nodes[name], whereabouts.nodes[name] = node, number
        if attached:
            whereabouts.attached.add(name)
    names = {number: name for name, number in whereabouts.nodes.items()}
    edges = []
    for group in row["edges"]:
        text = canonical(group["properties"])
        for number, start, end in zip(group["ids"], group["starts"], group["ends"], strict=True):
            edges.append((group["type"], names[end], names[start], text, number, group["properties"]))
    for kind, end, start, _, number, properties in sorted(edges):
        contents.edges.append(StoredEdge(start, kind, end, properties))
        whereabouts.edges.append(number)
    return contents, whereabouts
