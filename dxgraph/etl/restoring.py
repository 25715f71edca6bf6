"""Reading the graph for an export, and making a graph equal to one."""

from collections.abc import Iterable, Iterator, Mapping

from dxgraph.errors import InputError
from dxgraph.etl.baselines import write_baselines
from dxgraph.etl.load_report import LoadReport, Notice
from dxgraph.etl.loading import read_records
from dxgraph.etl.merge_nodes import definition
from dxgraph.etl.records import Record, decode
from dxgraph.graph.bulk import collector_paused
from dxgraph.graph.connection import Graph, Reader
from dxgraph.graph.contents import Contents, StoredEdge, StoredNode, Whereabouts, read_contents
from dxgraph.graph.differences import Differences, differences, write_differences
from dxgraph.graph.identity import NodeId
from dxgraph.graph.isolation import exclusive, read_whole
from dxgraph.graph.schema import CONCEPT_LABELS, OWN_LABELS, check_schema, ensure_schema

_LOSSES_SHOWN = 5


@collector_paused()
def contents_of(graph: Graph) -> Contents:
    """The knowledge of every source and of the user. Saved cases, vectors and nodes of other labels are none of it."""
    return read_whole(graph, lambda: read_contents(graph, _labels(read_records(graph).values()))[0])


@collector_paused()
def restore(graph: Graph, wanted: Contents, name: str, dry_run: bool = False, reset: bool = False) -> LoadReport:
    """Make the knowledge equal to `wanted`. If that would undo the user's edits or sources, only with `reset`."""
    columns = ("name", "tier", "bundled", "version", "loaded", "vocabulary", "rows")
    labels = _labels(decode({key: source[key] for key in columns if key in source}) for source in wanted.sources)
    for node, (own, *others) in ((node, stored.labels) for node, stored in wanted.nodes.items()):
        if own not in labels or not set(others).isdisjoint(OWN_LABELS):
            raise InputError(f"{name}: the labels of {node} must begin with one of {', '.join(sorted(labels))}.")
    if dry_run:
        check_schema(graph, labels)
        changes, _, losses = read_whole(graph, lambda: _plan(graph, wanted, labels))
    else:
        ensure_schema(graph, labels)
        with exclusive(graph) as transaction:
            changes, whereabouts, losses = _plan(transaction, wanted, labels)
            if losses and not reset:
                shown = "".join(f"\n  {loss.subject}: {loss.message}" for loss in losses[:_LOSSES_SHOWN])
                raise InputError(
                    f"{name} is an export, and would undo {len(losses):,} thing(s) of yours in this graph:{shown}\n"
                    "Give --reset to go on, or load it into another DXGRAPH_HOME. --dry-run --review FILE lists all."
                )
            write_differences(transaction, changes, whereabouts, wanted.sources)
            write_baselines(transaction)
    return LoadReport(
        name,
        nodes_added=len(changes.new_nodes),
        nodes_changed=len(changes.changed_nodes),
        nodes_removed=len(changes.removed_nodes),
        edges_added=len(changes.new_edges),
        edges_removed=len(changes.removed_edges),
        notices=losses,
        dry_run=dry_run,
    )


def _labels(records: Iterable[Record]) -> set[str]:
    return set(CONCEPT_LABELS).union(*(record.labels for record in records))


def _plan(reader: Reader, wanted: Contents, labels: set[str]) -> tuple[Differences, Whereabouts, list[Notice]]:
    records = read_records(reader)
    present, whereabouts = read_contents(reader, labels | _labels(records.values()))
    changes = differences(present, wanted)
    return changes, whereabouts, list(_losses(present, wanted, changes, whereabouts, records))


def _losses(
    present: Contents, wanted: Contents, changes: Differences, whereabouts: Whereabouts, records: Mapping[str, Record]
) -> Iterator[Notice]:
    """Only unedited bundled knowledge can give way, since dxgraph can load it again."""
    exported = {source["name"] for source in wanted.sources}
    for name in sorted(records.keys() - exported):
        if not records[name].bundled and (
            records[name].loaded or records[name].deleted_edges or records[name].deleted_nodes
        ):
            yield Notice("undone", f"Source {name}", "The export does not have it.")
    for name in [*changes.removed_nodes, *changes.changed_nodes]:
        subject = _node_text(present.nodes[name])
        if name in whereabouts.attached and name not in changes.changed_nodes:
            yield Notice(
                "undone", subject, "The export does not have it, and a case or a node of yours is linked to it."
            )
        elif not _is_as_bundled(present.nodes[name], records):
            yield Notice("undone", subject, "The export has it otherwise, or not at all.")
    for node in changes.new_nodes.values():
        if any(
            _identity(node) in known for record in records.values() for known in (record.nodes, record.deleted_nodes)
        ):
            yield Notice("undone", _node_text(node), "You deleted it, and the export has it.")
    replaced = {edge[:3] for edge in changes.removed_edges.values()}
    for edge in changes.removed_edges.values():
        record = records.get(str(edge.properties.get("source")))
        stated = {field: value for field, value in edge.properties.items() if field != "source"}
        if not (record and record.bundled and record.edges.get(_edge_identity(edge, present)) == stated):
            yield Notice("undone", _edge_text(edge, present), "The export has it otherwise, or not at all.")
    for edge in changes.new_edges:
        record, identity = records.get(str(edge.properties.get("source"))), _edge_identity(edge, wanted)
        if record and edge[:3] not in replaced and (identity in record.edges or identity in record.deleted_edges):
            yield Notice("undone", _edge_text(edge, wanted), "You deleted it, and the export has it.")


def _is_as_bundled(node: StoredNode, records: Mapping[str, Record]) -> bool:
    identity = _identity(node)
    claims = [(record, record.nodes[identity]) for record in records.values() if identity in record.nodes]
    defined = definition(identity, claims)
    as_loaded = {**defined.fields, "key": identity[1], "sources": defined.sources}
    return node == ((identity[0],), as_loaded) and all(record.bundled for record, _ in claims)


def _identity(node: StoredNode) -> NodeId:
    return node.labels[0], str(node.properties.get("key", ""))


def _edge_identity(edge: StoredEdge, contents: Contents) -> tuple[NodeId, str, NodeId]:
    return _identity(contents.nodes[edge.start]), edge.type, _identity(contents.nodes[edge.end])


def _node_text(node: StoredNode) -> str:
    return f"{node.labels[0]}:{node.properties.get('name', _identity(node)[1])}"


def _edge_text(edge: StoredEdge, contents: Contents) -> str:
    return f"{_node_text(contents.nodes[edge.start])} -{edge.type}-> {_node_text(contents.nodes[edge.end])}"
