"""A revision's changes and deletions, as edits to other sources' facts that can be taken back. Pure.

The earlier amendments are undone in a draft, and the wanted ones made afresh, so only the difference is written.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Fact, Node, Properties, Ref, Revision
from dxgraph.domain.reviews import REVIEW_FIELDS, without_review
from dxgraph.errors import InputError
from dxgraph.etl.draft import Draft, Subject, edge_id, node_id
from dxgraph.etl.load_report import Notice
from dxgraph.etl.records import Amendment, Claim, Record

_OF_ITS_ROW = ("IS_A", "COMPOSED_OF", "MEASURED_BY", "RESULT_OF")
_GONE = "The graph no longer has it."


class Amender:
    """Changes `records` in place, and names those that it changed in `touched`."""

    def __init__(self, draft: Draft, records: Mapping[str, Record], name: str, reset: bool) -> None:
        self._draft, self._records, self._own, self._reset = draft, records, records[name], reset
        self._made: list[Amendment] = []
        self._overtaken: dict[Subject, Amendment] = {}
        self._once_supplied = {amendment.subject: amendment.supplied for amendment in self._own.amendments}
        self.notices: list[Notice] = []
        self.touched = {name}

    def amend(self, revision: Revision) -> None:
        earlier = self._own.amendments
        for amendment in reversed(earlier):
            self._undo(amendment)
        self._draft.index_names()
        diseases = (found for row in revision.removed_nodes if row.label == "Disease" for found in self._find(row))
        facts_of_removed = {disease: set(self._draft.edges_of(disease)) for disease in diseases}
        going_with_them = set[Subject]().union(*facts_of_removed.values())
        for old_fact, new_fact in revision.changed_facts:
            self._change_fact(old_fact, new_fact)
        for fact in revision.removed_facts:
            for subject in list(self._draft.copies_of(fact)):
                self._edit(subject, lambda _: None, fact.origin)
                if subject not in going_with_them:
                    self._note("revised", subject, "Deleted.", fact.origin)
        # A terminal shows the first few, which must not leave out a deleted disease or a lowered urgency.
        of_facts, self.notices = self.notices, []
        for old_node, new_node in revision.changed_nodes:
            self._change_node(old_node, new_node)
        self._remove_nodes(
            {found: node for node in revision.removed_nodes for found in self._find(node)}, facts_of_removed
        )
        self.notices += of_facts
        deleted = {amendment.subject for amendment in self._made if amendment.after is None}
        for amendment in earlier:
            if amendment.subject in self._overtaken:
                self._hand_on(amendment)
            elif amendment.after is None and amendment.subject not in deleted:
                self._forget_deletion(amendment)
        self._own.specialty, self._own.amendments = revision.specialty, self._made

    def _undo(self, amendment: Amendment) -> None:
        subject, before, after, supplied = amendment
        if (live := self._draft.get(subject)) == after:
            owners = _owners(amendment)
            if not (after is None and owners and all(map(self._is_unloaded, owners))):
                # An upgrade may have come in between.
                self._draft.set(subject, (before == supplied and self._draft.supplied(subject)) or before)
        elif live != before:
            self._overtaken[subject] = amendment

    def _is_unloaded(self, source: str) -> bool:
        return source in self._records and not self._records[source].loaded

    def _edit(self, subject: Subject, change: Callable[[Any], Any], origin: str) -> None:
        earlier = self._overtaken.pop(subject, None)
        if earlier and not self._reset and change(earlier.before) == earlier.after:
            self._made.append(earlier)
            self._note("kept", subject, "It was edited after this revision, and stays so.", origin)
        elif (after := change(before := self._draft.get(subject))) != before:
            # A source no longer says anything of what it has seen deleted.
            supplied = self._draft.supplied(subject) or self._once_supplied.get(subject)
            self._made.append(Amendment(subject, before, after, supplied))
            self._draft.set(subject, after)

    def _change_fact(self, old: Fact, new: Fact) -> None:
        changes = _changes(old.properties, new.properties)

        def change(copies: list[Properties]) -> list[Properties]:
            return [
                {name: value for name, value in {**copy, **changes}.items() if value is not None} for copy in copies
            ]

        if not (subjects := list(self._draft.copies_of(old))):
            self.notices.append(Notice("skipped", f"{old.start.name} -{old.type}-> {old.end.name}", _GONE, new.origin))
        # Where several sources have the fact, the export showed only the one that counts.
        live = [{"when": "present", **copy} for subject in subjects for copy in self._draft.get(subject)]
        if subjects and self._announce(subjects[0], live, old.properties, changes, new.origin):
            for subject in subjects:
                self._edit(subject, change, new.origin)

    def _change_node(self, old: Node, new: Node) -> None:
        if not (found := self._find(old)):
            self.notices.append(Notice("skipped", f"{old.label} {old.name}", _GONE, new.origin))
            return
        if any(other != found[0] and key_of(self._draft.name(other)) == key_of(new.name) for other in self._find(new)):
            raise InputError(f"{new.origin}: {old.name} cannot be renamed {new.name}, which the graph already has.")
        exported = {**old.properties, "name": old.name}
        changes = _changes(exported, {**new.properties, "name": new.name})
        if self._announce(node := ("node", found[0]), [self._draft.get(node)[1]], exported, changes, new.origin):
            for name, value in changes.items():
                self._edit(("field", found[0], name), lambda _, value=value: value, new.origin)  # type: ignore[misc]

    def _announce(
        self, subject: Subject, live: Sequence[Properties], exported: Properties, changes: Properties, origin: str
    ) -> bool:
        """Whether to make the changes. A review alone is not put on something that the reviewer did not see."""
        seen, edits = without_review(exported), without_review(changes)
        as_seen = any(all(copy.get(name) in (v, changes.get(name, v)) for name, v in seen.items()) for copy in live)
        if not (as_seen or edits or subject in self._overtaken):
            self._note("skipped", subject, "It has changed since the export, so it is not marked reviewed.", origin)
            return False
        if edits:
            listed = "; ".join(
                f"`{name}` {seen.get(name, 'empty')} → {'empty' if v is None else v}" for name, v in edits.items()
            )
            self._note("revised", subject, f"{listed}.", origin)
        if not (as_seen or subject in self._overtaken):
            self._note("clash", subject, "The graph's has changed since the export too. The workbook counts.", origin)
        return True

    def _remove_nodes(self, rows: Mapping[str, Node], earlier_facts: Mapping[str, set[Subject]]) -> None:
        """A disease takes every fact that names it. A finding or a term that others still use stays."""
        for node, row in rows.items():
            edges = self._draft.edges_of(node)
            others = (e for e in edges if e[2] != "NAMES" and not (e[2] in _OF_ITS_ROW and e[1] in rows))
            if row.label != "Disease" and (other := next(others, None)):
                self._note("kept", ("node", node), f"Its row was deleted, but {self._text(other)} uses it.", row.origin)
                continue
            lost = len(earlier_facts.get(node, edges))
            self._note("revised", ("node", node), f"Deleted, with {lost:,} relationship(s).", row.origin)
            for subject in (*edges, ("node", node)):
                self._overtaken.pop(subject, None)
                self._edit(subject, lambda _: None, row.origin)

    def _forget_deletion(self, amendment: Amendment) -> None:
        """A load of the owner since then took the deletion for the user's, and may have passed over new rows."""
        subject, _, _, supplied = amendment
        for source in _owners(amendment):
            if not (owner := self._records.get(source)):
                continue
            if subject[0] == "node" and (node := node_id(subject[1])) in owner.deleted_nodes:
                del owner.deleted_nodes[node]
                owner.nodes |= {node: Claim(*supplied[source])} if owner.loaded else {}
            elif subject[0] == "edge" and supplied and (edge := edge_id(subject)) in owner.deleted_edges:
                owner.deleted_edges.remove(edge)
                stated = {name: value for name, value in supplied[0].items() if name != "source"}
                owner.edges |= {edge: stated} if owner.loaded and self._draft.get(subject) else {}
                owner.version = "" if owner.bundled else owner.version
            self.touched.add(source)

    def _hand_on(self, amendment: Amendment) -> None:
        """If it was a later revision that changed it again, unloading that one now goes all the way back."""
        for record in self._records.values():
            for place, later in enumerate(record.amendments):
                if (later.subject, later.before) == (amendment.subject, amendment.after):
                    record.amendments[place] = later._replace(before=amendment.before)
                    self.touched.add(record.name)

    def _find(self, node: Node) -> list[str]:
        return self._draft.find(Ref(node.label, node.name))

    def _note(self, kind: Any, subject: Subject, message: str, origin: str) -> None:
        self.notices.append(Notice(kind, self._text(subject), message, origin))

    def _text(self, subject: Subject) -> str:
        name = self._draft.name(subject[1])
        if subject[0] == "edge":
            return f"{name} -{subject[2]}-> {self._draft.name(subject[3])}"
        return f"{node_id(subject[1])[0]} {name}"


def _owners(amendment: Amendment) -> Sequence[str]:
    """The sources of a node, or the one of an edge."""
    return list(amendment.supplied or ()) if amendment.subject[0] == "node" else amendment.subject[4:]


def _changes(old: Properties, new: Properties) -> Properties:
    """None removes a property. A review is replaced whole."""
    changed = [name for name in {**old, **new} if old.get(name) != new.get(name)]
    review = REVIEW_FIELDS if set(changed).intersection(REVIEW_FIELDS) else ()
    return {name: new.get(name) for name in (*changed, *review)}
