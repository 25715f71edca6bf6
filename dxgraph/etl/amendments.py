"""Bringing the graph in line with a revision's amendments, or taking them back."""

from dxgraph.domain.facts import Revision
from dxgraph.etl.amender import Amender
from dxgraph.etl.draft import Draft
from dxgraph.etl.load_report import LoadReport, Notice
from dxgraph.etl.records import Record, encode
from dxgraph.graph.connection import Transaction
from dxgraph.graph.contents import read_contents
from dxgraph.graph.differences import write_differences
from dxgraph.graph.schema import CONCEPT_LABELS


def write_amendments(
    transaction: Transaction, records: dict[str, Record], name: str, revision: Revision | None, reset: bool
) -> LoadReport:
    """Without a `revision`, the source's earlier amendments are undone. `records` is kept up to date."""
    if not (revision or (name in records and records[name].specialty)):
        return LoadReport(name)
    records.setdefault(name, Record(name))
    labels = set(CONCEPT_LABELS).union(*(record.labels for record in records.values()))
    contents, whereabouts = read_contents(transaction, labels)
    draft = Draft(contents, records)
    amender = Amender(draft, records, name, reset)
    amender.amend(revision or Revision())
    changes = draft.differences()
    sources = [encode(record) if source in amender.touched else {"name": source} for source, record in records.items()]
    write_differences(transaction, changes, whereabouts, sources)
    unlinked = [
        Notice("revised", draft.name(node), "A saved case or a node of yours was linked to it, and no longer is.")
        for node in changes.removed_nodes
        if node in whereabouts.attached
    ]
    added, removed = ({edge[:3] for edge in edges} for edges in (changes.new_edges, changes.removed_edges.values()))
    return LoadReport(
        name,
        nodes_added=len(changes.new_nodes),
        nodes_changed=len(changes.changed_nodes),
        nodes_removed=len(changes.removed_nodes),
        edges_added=len(added - removed),
        edges_changed=len(added & removed),
        edges_removed=len(removed - added),
        notices=amender.notices + unlinked,
    )
