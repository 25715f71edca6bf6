"""The marker node, the constraints, and the rule that keeps us out of a database that is someone else's."""

import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from dxgraph.errors import ServerError
from dxgraph.graph.connection import Graph, QueryError, Reader
from dxgraph.graph.queries import query

SCHEMA_VERSION = 1
OWN_LABELS = ("DxGraph", "Source")
CONCEPT_LABELS = (
    *("Alias", "Disease", "Element", "Examination", "Finding"),
    *("Indicator", "LabValue", "Range", "Syndrome", "Term"),
)
# Properties that the loader keeps for itself.
NODE_BOOKKEEPING = ("key", "sources", "pinned")
EDGE_BOOKKEEPING = ("source",)
# Stands in a node's `sources` when the user made the node before a source defined it too.
USER = "user"


def read_marker(reader: Reader) -> dict[str, Any]:
    """The marker node's properties; empty if nothing was ever loaded."""
    rows = reader.read(query("internal/read_marker"))
    return rows[0]["marker"] if rows else {}


def check_schema(graph: Graph, labels: Collection[str] = ()) -> dict[str, Any]:
    """Refuse a newer schema, or a database in which our labels, or these, hold another's data. Returns the marker."""
    marker = read_marker(graph)
    version = marker.get("schema_version", SCHEMA_VERSION)
    if not isinstance(version, int) or version > SCHEMA_VERSION:
        raise ServerError(
            f"This graph has schema version {version}, and this dxgraph knows only {SCHEMA_VERSION}. Upgrade dxgraph."
        )
    unclaimed = {"Source", *CONCEPT_LABELS, *labels} - set(marker.get("labels", ()))
    if unclaimed and not graph.address.managed:
        used = graph.read(query("internal/used_labels", labels=sorted(unclaimed)))[0]["labels"]
        # Another dxgraph may have claimed them in the meantime.
        if foreign := sorted(unclaimed.intersection(used) - set(read_marker(graph).get("labels", ()))):
            raise ServerError(
                f"The database at {graph.address.uri} has :{', :'.join(foreign)} nodes that are not dxgraph's. "
                "Point NEO4J_DATABASE or NEO4J_URI at an empty one, or unset NEO4J_URI to use the managed server."
            )
    return marker


def ensure_schema(graph: Graph, labels: Collection[str] = ()) -> None:
    """Create the marker node, and a unique key for each of our labels and these."""
    marker = check_schema(graph, labels)
    new = sorted({"Source", *CONCEPT_LABELS, *labels} - set(marker.get("labels", ())))
    if not new:
        return
    keys = {"DxGraph": "schema_version"} | {label: "name" if label == "Source" else "key" for label in new}
    for label, key in keys.items():
        _create_constraint(graph, label, key)
    graph.write(query("internal/create_marker"), version=SCHEMA_VERSION, labels=new)


def _create_constraint(graph: Graph, label: str, key: str) -> None:
    cypher = query("internal/create_constraint", name=f"dxgraph_{label}", label=label, key=key)
    for _ in range(10):
        # Of two first commands that create the same constraint at once, one fails.
        with suppress(QueryError):
            graph.write(cypher)
            return
        time.sleep(0.2)
    graph.write(cypher)
