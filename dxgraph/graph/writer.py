"""The one writer of knowledge: a set of changes, applied in batches inside the caller's transaction."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from dxgraph.domain.facts import Properties
from dxgraph.graph.connection import Rows, Transaction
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
        write_batches(transaction, query(f"internal/{name}"), list(rows), source=source)

    ids = {identity: node.id for identity, node in snapshot.nodes.items()}
    run("remove_edges", changes.removed_edges)
    run("remove_nodes", (ids[identity] for identity in changes.removed_nodes))
    run("change_nodes", ([ids[identity], fields] for identity, fields in changes.changed_nodes.items()))
    run("change_edges", map(list, changes.changed_edges.items()))
    nodes = ((node, node[0], {**fields, "key": node[1]}) for node, fields in changes.new_nodes.items())
    ids |= create_nodes(transaction, nodes)
    edges = ((ids[start], kind, ids[end], fields) for (start, kind, end), fields in changes.new_edges.items())
    create_edges(transaction, edges, source)


def create_nodes(transaction: Transaction, nodes: Iterable[tuple[T, str, Properties]]) -> dict[T, int]:
    """Each node comes as (anything, label, properties). Returns Neo4j's ids under the first of those."""
    by_label: dict[str, dict[T, Properties]] = defaultdict(dict)
    for name, label, properties in nodes:
        by_label[label][name] = properties
    ids: dict[T, int] = {}
    for label, named in by_label.items():
        batches = write_batches(transaction, query("internal/create_nodes", label=label), list(named.values()))
        ids.update(zip(named, (number for batch in batches for number in batch["created"]), strict=True))
    return ids


def create_edges(
    transaction: Transaction, edges: Iterable[tuple[int, str, int, Properties]], source: str | None = None
) -> None:
    """Finding the ends by id costs no index lookup, and the planner cannot get it wrong on an empty database."""
    by_type: dict[str, list[list[Any]]] = defaultdict(list)
    for start, relationship_type, end, properties in edges:
        by_type[relationship_type].append([start, end, properties])
    for relationship_type, rows in by_type.items():
        write_batches(transaction, query("internal/create_edges", type=relationship_type), rows, source=source)


def write_batches(transaction: Transaction, cypher: str, rows: list[Any], **parameters: Any) -> Rows:
    """Runs a query that unwinds `$rows`, and gives what its batches return."""
    batches = (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))
    return [row for batch in batches for row in transaction.write(cypher, rows=batch, **parameters)]
