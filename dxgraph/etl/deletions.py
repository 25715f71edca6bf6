"""Deletions that have no effect, because another source supplies the same node or fact."""

from dxgraph.etl.load_report import Notice, NoticeNames
from dxgraph.etl.loading import read_records
from dxgraph.etl.merge import with_deleted_nodes
from dxgraph.graph.connection import Graph
from dxgraph.graph.isolation import read_whole
from dxgraph.graph.schema import USER
from dxgraph.graph.snapshot import read_snapshots


def overridden_deletions(graph: Graph) -> list[Notice]:
    """Includes deletions made since the last load."""
    return read_whole(graph, lambda: _overridden(graph))


def _overridden(graph: Graph) -> list[Notice]:
    records = read_records(graph)
    snapshots = read_snapshots(graph, {label for record in records.values() for label in record.labels}, records)
    notices = []
    for name, snapshot in snapshots.items():
        record = with_deleted_nodes(records[name], snapshot)
        names = NoticeNames(snapshot, {}, [record])
        for node in sorted(record.deleted_nodes.keys() & snapshot.nodes.keys()):
            if (suppliers := snapshot.nodes[node].sources) and USER not in suppliers:
                notices.append(_notice(names.node(node), name, list(suppliers)))
        for edge in sorted((record.deleted_edges | record.edges.keys()) - snapshot.edges.keys()):
            if others := [other for other, theirs in snapshots.items() if edge in theirs.edges]:
                notices.append(_notice(names.edge(edge), name, others))
    return notices


def _notice(subject: str, source: str, suppliers: list[str]) -> Notice:
    return Notice("overridden", subject, f"You deleted it from {source}, but {' and '.join(suppliers)} supplies it.")
