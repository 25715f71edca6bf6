"""The one writer of knowledge: a set of changes, applied in batches inside the caller's transaction."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from dxgraph.domain.facts import Properties
from dxgraph.graph.connection import Transaction
from dxgraph.graph.identity import NodeId
from dxgraph.graph.queries import query
from dxgraph.graph.snapshot import EdgeId, Snapshot

T = TypeVar("T")
BATCH = 10_000


@dataclass
class Changes:
    """What one source's merge does to a snapshot. A changed node lists only its changed properties, None to remove."""

    new_nodes: dict[NodeId, Properties] = field(default_factory=dict)
    changed_nodes: dict[NodeId, Properties] = field(default_factory=dict)
    removed_nodes: list[NodeId] = field(default_factory=list)
    new_edges: dict[EdgeId, Properties] = field(default_factory=dict)
    changed_edges: dict[int, Properties] = field(default_factory=dict)
    removed_edges: dict[int, EdgeId] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(vars(self).values())


def write_changes(transaction: Transaction, snapshot: Snapshot, changes: Changes, source: str) -> None:
    def run(name: str, rows: Iterable[Any]) -> None:
        for batch in _batches(list(rows)):
            transaction.write(query(f"internal/{name}"), rows=batch, source=source)

    ids = {identity: node.id for identity, node in snapshot.nodes.items()}
    run("remove_edges", changes.removed_edges)
    run("remove_nodes", (ids[identity] for identity in changes.removed_nodes))
    run("change_nodes", ([ids[identity], fields] for identity, fields in changes.changed_nodes.items()))
    run("change_edges", map(list, changes.changed_edges.items()))

    by_label: dict[str, list[Properties]] = defaultdict(list)
    for (label, key), fields in changes.new_nodes.items():
        by_label[label].append({**fields, "key": key})
    for label, nodes in by_label.items():
        for batch in _batches(nodes):
            created = transaction.write(query("internal/create_nodes", label=label), rows=batch)[0]["created"]
            ids.update(((label, key), number) for key, number in created)

    # Finding the ends by id costs no index lookup, and the planner cannot get it wrong on an empty database.
    by_type: dict[str, list[list[Any]]] = defaultdict(list)
    for (start, relationship_type, end), properties in changes.new_edges.items():
        by_type[relationship_type].append([ids[start], ids[end], properties])
    for relationship_type, edges in by_type.items():
        for rows in _batches(edges):
            transaction.write(query("internal/create_edges", type=relationship_type), rows=rows, source=source)


def _batches(rows: list[T]) -> Iterator[list[T]]:
    return (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))
