"""A whole database, whoever made its nodes, copied value by value through a spool. Deleted bytes do not come along."""

import pickle
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from dxgraph.errors import ServerError
from dxgraph.graph.bulk import collector_paused
from dxgraph.graph.connection import Graph
from dxgraph.graph.queries import query

# A node may hold a whole note or a vector.
_NODES_A_BATCH, _EDGES_A_BATCH = 2_000, 10_000


class Outline(NamedTuple):
    nodes: int
    edges: int
    schema: list[str]


@collector_paused()
def copy_out(graph: Graph, spool: IO[bytes]) -> None:
    """Nothing else may write to `graph` meanwhile."""
    (extent,) = graph.read(query("internal/copy_extent"))
    pickle.dump(_outline(graph), spool)
    for kind, last, size in (
        ("nodes", extent["last_node"], _NODES_A_BATCH),
        ("edges", extent["last_edge"], _EDGES_A_BATCH),
    ):
        for first in range(0, last + 1, size):
            (batch,) = graph.read(query(f"internal/copy_read_{kind}"), first=first, last=first + size - 1)
            pickle.dump(batch["rows"], spool)
        pickle.dump(None, spool)


@collector_paused()
def copy_in(graph: Graph, spool: IO[bytes]) -> None:
    """Fills an empty database from what `copy_out` wrote."""
    spool.seek(0)
    outline: Outline = pickle.load(spool)
    new_ids: dict[int, int] = {}
    for rows in _batches(spool):
        new_ids.update(graph.write(query("internal/copy_write_nodes"), rows=rows)[0]["ids"])
    for rows in _batches(spool):
        renumbered = [[new_ids[start], new_ids[end], *rest] for start, end, *rest in rows]
        graph.write(query("internal/copy_write_edges"), rows=renumbered)
    for statement in outline.schema:
        graph.write(statement)
    graph.read(query("internal/await_indexes"))
    if _outline(graph)[:2] != outline[:2]:
        raise ServerError("The copy of the database is not whole.")
    # Neo4j's ids are new, and whoever holds the old ones watches the revision.
    graph.write(query("internal/advance_revision"))


def _outline(graph: Graph) -> Outline:
    (extent,) = graph.read(query("internal/copy_extent"))
    schema = graph.read(query("internal/copy_constraints")) + graph.read(query("internal/copy_indexes"))
    return Outline(extent["nodes"], extent["edges"], [row["createStatement"] for row in schema])


def _batches(spool: IO[bytes]) -> Iterator[list[Any]]:
    return iter(lambda: pickle.load(spool), None)
