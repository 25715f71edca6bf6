"""Running a user's query, and its answer as plain values."""

from typing import Any

from dxgraph.domain.table import Table
from dxgraph.errors import InputError
from dxgraph.graph.connection import Graph, QueryError
from dxgraph.graph.driver import import_driver

_NEEDS_WRITE = "This query would change the database, so it was not run. Give --write to allow that."


def answer(graph: Graph, cypher: str, parameters: dict[str, Any], write: bool = False) -> Table:
    """Without `write` it runs in a transaction in which the server refuses every change."""
    try:
        records, summary, columns = graph.run(cypher, parameters, write=write)
    except QueryError as error:
        if not write and error.code == "Neo.ClientError.Statement.AccessMode":
            raise InputError(_NEEDS_WRITE) from error
        raise
    changes = {name: count for name, count in vars(summary.counters).items() if count and not name.startswith("_")}
    return Table(columns, [dict(zip(columns, map(_plain, record), strict=True)) for record in records], changes)


def _plain(value: Any) -> Any:
    """A node is its properties and `labels`, a relationship its properties and `type`, and a path a line of text."""
    if value is None or isinstance(value, str | int | float):
        return value
    types = import_driver().graph
    if isinstance(value, types.Node):
        return {"labels": sorted(value.labels), **_plain(dict(value))}
    if isinstance(value, types.Relationship):
        return {"type": value.type, **_plain(dict(value))}
    if isinstance(value, types.Path):
        line = _caption(value.start_node)
        for edge, node in zip(value.relationships, value.nodes[1:], strict=True):
            line += step(edge.type, edge.end_node == node, _caption(node))
        return line
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return f"<{len(value):,} bytes>" if isinstance(value, bytes | bytearray) else str(value)


def step(relation: str, forwards: bool, name: str) -> str:
    """One step of a path in text."""
    return f" -{relation}-> {name}" if forwards else f" <-{relation}- {name}"


def _caption(node: Any) -> str:
    return str(node.get("name") or node.get("id") or node.get("key") or ":".join(sorted(node.labels)))
