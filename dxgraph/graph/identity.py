"""The key of each stored node, including those that a user made in Browser with only a name."""

from collections.abc import Iterable, Mapping
from typing import Any

from dxgraph.domain.characters import key_of

StoredNode = tuple[int, str, Mapping[str, Any]]
NodeId = tuple[str, str]


def identify(nodes: Iterable[StoredNode]) -> dict[int, NodeId]:
    """(label, key) by Neo4j's id, for the nodes that have a key or a name; those with a key come first.

    A node without a key is one concept with any other node of its label and name.
    """
    identities: dict[int, NodeId] = {}
    names: dict[NodeId, Any] = {}
    keyless = []
    for number, label, properties in nodes:
        key, name = properties.get("key"), properties.get("name")
        if isinstance(key, str):
            identities[number] = (label, key)
            names[label, key] = name
        elif isinstance(name, str) and name.strip():
            keyless.append((number, label, key_of(name)))
    if keyless:
        named = {(label, key_of(str(name))): (label, key) for (label, key), name in sorted(names.items())}
        for number, label, key in sorted(keyless):
            identities[number] = named.get((label, key)) or unused_id(label, key, names)
    return identities


def unused_id(label: str, key: str, taken: Mapping[NodeId, object] | set[NodeId]) -> NodeId:
    """A renamed node keeps its key, so a new node under the old name needs another."""
    while (label, key) in taken:
        key += "'"
    return label, key
