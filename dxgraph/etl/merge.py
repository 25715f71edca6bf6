"""Loading, reloading, upgrading and unloading as one three-way merge. Pure: it plans, and the writer writes.

The base is the source's record of its last load, "ours" is the graph with the user's edits, and "theirs" is the file.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from dxgraph.domain.facts import Properties, Source
from dxgraph.etl.joining import is_users_network
from dxgraph.etl.load_report import DESCRIPTIVE, Join, Notice, brief
from dxgraph.etl.merge_nodes import Definition, definition, is_edited, merge_fields
from dxgraph.etl.records import Claim, Record, offered
from dxgraph.etl.resolving import Resolved
from dxgraph.graph.identity import NodeId
from dxgraph.graph.schema import USER
from dxgraph.graph.snapshot import EdgeId, Snapshot
from dxgraph.graph.writer import Changes


@dataclass
class Plan:
    """`records` holds only those that change."""

    changes: Changes = field(default_factory=Changes)
    records: list[Record] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    joins: list[Join] = field(default_factory=list)


def plan_load(
    snapshot: Snapshot, records: Mapping[str, Record], source: Source, version: str = "", reset: bool = False
) -> Plan:
    """`source` must have passed `validated`, and the snapshot must cover its labels and its record's."""
    merge = _Merge(snapshot, records, source, reset)
    merge.record.loaded, merge.record.version, merge.record.files = True, version, source.files
    merge.record.renamed, merge.record.joined = merge.incoming.renamed, merge.incoming.joined
    return merge.plan()


def plan_unload(snapshot: Snapshot, records: Mapping[str, Record], name: str) -> Plan:
    earlier = records[name]
    empty = Source(name, earlier.tier, bundled=earlier.bundled, vocabulary=earlier.vocabulary)
    merge = _Merge(snapshot, records, empty, reset=False)
    merge.record.loaded = False
    return merge.plan()


def with_deleted_nodes(record: Record, snapshot: Snapshot) -> Record:
    """A copy that knows which of its nodes are gone. One that the user made anew under the same name is theirs."""
    record = replace(record, nodes=dict(record.nodes), deleted_nodes=dict(record.deleted_nodes))
    for node in list(record.nodes):
        live = snapshot.nodes.get(node)
        if node[0] in snapshot.labels and (live is None or record.name not in live.sources):
            claim = record.nodes.pop(node)
            if not record.offers:
                record.deleted_nodes[node] = claim.name
    return record


class _Merge:
    def __init__(self, snapshot: Snapshot, stored: Mapping[str, Record], source: Source, reset: bool) -> None:
        self.snapshot, self.stored, self.reset = snapshot, stored, reset
        records = {source.name: Record(source.name), **stored}
        records = {name: with_deleted_nodes(record, snapshot) for name, record in records.items()}
        self.incoming = Resolved(source, snapshot, records)
        self.base = records.pop(source.name)
        self.others = list(records.values())
        self.record = replace(
            self.base,
            tier=source.tier,
            bundled=source.bundled,
            vocabulary=source.vocabulary,
            nodes={},
            edges={},
            offers=self.incoming.offers,
            deleted_nodes={} if reset else self.base.deleted_nodes,
            deleted_edges=set() if reset else set(self.base.deleted_edges),
        )
        self.changes, self.names = Changes(), self.incoming.names
        self.notices = list(self.incoming.clashes)
        self.outranks_bundled = is_users_network(source)

    def plan(self) -> Plan:
        self._claim_nodes()
        for edge in {**self.base.edges, **self.incoming.edges}:
            self._merge_edge(edge, self.base.edges.get(edge), self.incoming.edges.get(edge))
        gained = Counter(node for start, _, end in self.changes.new_edges for node in {start, end})
        lost = Counter(node for start, _, end in self.changes.removed_edges.values() for node in {start, end})
        for node in {**self.base.nodes, **self.record.nodes, **gained, **lost}:
            self._merge_node(node, gained[node] - lost[node])
        records = [record for record in (self.record, *self.others) if record != self.stored.get(record.name)]
        return Plan(self.changes, records, self.notices, self.incoming.joins)

    def _claim_nodes(self) -> None:
        for node, claim in self.incoming.nodes.items():
            if self.reset:
                for other in self.others:
                    other.deleted_nodes.pop(node, None)
            if node in self.record.deleted_nodes:
                self._notice("kept", node, "You deleted it.")
            elif self._was_deleted_elsewhere(node):
                self._notice("skipped", node, "You deleted it from another source.")
            else:
                self.record.nodes[node] = claim

    def _was_deleted_elsewhere(self, node: NodeId) -> bool:
        """Only the user's own tables can bring back a node that the user deleted."""
        if node in self.snapshot.nodes or not (self.record.bundled or self.record.tier == "reference"):
            return False
        return any(node in other.deleted_nodes for other in self.others)

    def _merge_edge(self, edge: EdgeId, before: Properties | None, after: Properties | None) -> None:
        # A copy that the user made, source and all, is theirs.
        copies = self.snapshot.edges.get(edge)
        live = copies and min(copies, key=lambda copy: (copy.properties != before, copy.id))
        if not live or edge in self.record.deleted_edges:
            self._merge_absent_edge(edge, before, after)
        elif live.properties == before or (self.reset and (before, after) != (None, None)):
            if after is None:
                self.changes.removed_edges[live.id] = edge
                return
            self.record.edges[edge] = after
            if after != live.properties:
                self.changes.changed_edges[live.id] = after
        elif after is None:
            self.record.edges[edge] = before or {}
            self._notice("conflict", edge, f"Your {live.properties} stays; the source no longer has this fact.")
        elif after == live.properties:
            # The file has come to agree with the edit. The old base keeps it an edit if the file changes again.
            self.record.edges[edge] = after if before is None else before
        else:
            self.record.edges[edge] = after
            if after == before:
                self._notice("kept", edge, f"Your {live.properties} stays.")
            else:
                self._notice("conflict", edge, f"Your {live.properties} stays; the source now has {after}.")

    def _merge_absent_edge(self, edge: EdgeId, before: Properties | None, after: Properties | None) -> None:
        if before is not None and not self.reset:
            self.record.deleted_edges.add(edge)
        if after is None:
            return
        missing = [node for node in edge[::2] if node not in self.record.nodes and node not in self.snapshot.nodes]
        if edge in self.record.deleted_edges:
            if before not in (None, after):
                self._notice("conflict", edge, f"You deleted it; the source now has {after}.")
            elif not missing:
                self._notice("kept", edge, "You deleted it.")
        elif missing:
            self._notice("skipped", edge, f"You deleted {self.names.node(missing[0])}.")
        else:
            self.record.edges[edge] = self.changes.new_edges[edge] = after
            self._note_regraded(edge, after.get("grade"))

    def _merge_node(self, node: NodeId, edges_gained: int) -> None:
        live = self.snapshot.nodes.get(node)
        if live is None:
            for other in self.others:
                if other.offers and (claim := offered(other.offers, node, self.record.nodes[node].name)):
                    other.nodes[node] = claim
        new = definition(node, self._claims(node, self.record))
        if live is None:
            self.changes.new_nodes[node] = {**new.fields, "sources": new.sources}
            return
        update: dict[str, Any] = {} if live.has_key else {"key": node[1]}  # From now on it may be renamed.
        base = definition(node, self._claims(node, self.base))
        users = USER in live.sources or not base.sources
        defining = [claim for record, claim in self._claims(node, self.record) if not record.offers]
        if not users and all(claim.leftover for claim in defining):
            edited = is_edited(live, base) and not (self.reset and node in self.base.nodes)
            if not edited and live.holds + edges_gained == 0:
                self.changes.removed_nodes.append(node)
                for other in self.others:
                    other.nodes.pop(node, None)
                return
            # Where another source already left the node behind, it goes back to being that source's.
            if node in self.base.nodes and not defining:
                self.record.nodes[node] = self.base.nodes[node]._replace(leftover=True)
                new = definition(node, self._claims(node, self.record))
                why = "you edited it" if edited else "other facts use it"
                self._notice("kept", node, f"The source no longer has it, but {why}.")
        if node in self.base.nodes or node in self.record.nodes:
            resetting = self.record.name if self.reset else None
            merged = merge_fields(node, live, base, new, users=users, resetting=resetting)
            self.notices += (notice._replace(origin=self.incoming.origins.get(node, "")) for notice in merged.notices)
            self._note_outranked(node, new)
            self._note_replaced(node, live.fields, base, merged.fields)
            sources = [USER] * (users and bool(new.sources)) + new.sources
            stored = {**live.fields, "sources": list(live.sources) or None, "pinned": list(live.pinned) or None}
            wanted = {**merged.fields, "sources": sources or None, "pinned": merged.pinned or None}
            update |= {name: wanted.get(name) for name in stored | wanted if wanted.get(name) != stored.get(name)}
        if update:
            self.changes.changed_nodes[node] = update

    def _claims(self, node: NodeId, own: Record) -> Iterator[tuple[Record, Claim]]:
        return ((record, record.nodes[node]) for record in (own, *self.others) if node in record.nodes)

    def _note_outranked(self, node: NodeId, new: Definition) -> None:
        if len(new.sources) > 1 and (claim := self.record.nodes.get(node)):
            for name, value in claim.properties.items():
                if value != new.fields[name] and name not in DESCRIPTIVE:
                    counting = f"{brief(new.fields[name])} of {new.suppliers[name]}"
                    message = f"`{name}` is {brief(value)} here, but {counting} counts."
                    self._notice("clash", node, message)

    def _note_replaced(self, node: NodeId, live: Properties, base: Definition, merged: Properties) -> None:
        """A row that was meant to add a disease may lower the urgency, or change the code, of one that is there."""
        if not (self.outranks_bundled and (claim := self.record.nodes.get(node))):
            return
        replaced = [
            f"`{name}` {brief(live[name])} of {base.suppliers[name]} → {brief(value)}"
            for name, value in claim.properties.items()
            if name not in DESCRIPTIVE and base.suppliers.get(name, self.record.name) != self.record.name
            if live.get(name, value) != value == merged.get(name)
        ]
        if replaced:
            self._notice("replaced", node, f"{'; '.join(replaced)}. An empty cell keeps what is there.")

    def _note_regraded(self, edge: EdgeId, grade: str | None) -> None:
        for other in self.others if self.outranks_bundled and grade else ():
            if other.bundled and (theirs := other.edges.get(edge, {}).get("grade", grade)) != grade:
                self._notice("regraded", edge, f"`grade` {theirs} of {other.name} → {grade}.")

    def _notice(self, kind: Any, subject: NodeId | EdgeId, message: str) -> None:
        text = self.names.node(subject) if len(subject) == 2 else self.names.edge(subject)
        self.notices.append(Notice(kind, text, message, self.incoming.origins.get(subject, "")))
