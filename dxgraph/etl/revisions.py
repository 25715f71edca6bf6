"""An exported specialty comes back: what its rows now add, change and leave out. No graph is needed to tell."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Fact, Node, Properties, Ref, Revision, Source
from dxgraph.domain.reviews import without_review
from dxgraph.errors import InputError
from dxgraph.etl.cells import listed_in
from dxgraph.etl.definitions import DEFINITIONS
from dxgraph.etl.load_report import refuse
from dxgraph.etl.recognising import KnowledgeTable, grids_of, tables_among
from dxgraph.etl.specialties import Baseline
from dxgraph.etl.tables import gather, read_table
from dxgraph.etl.tcm_tables import vocabulary_of
from dxgraph.etl.workbook import baseline_in
from dxgraph.files.rows import Row
from dxgraph.graph.identity import NodeId

# The others, aliases and examinations, are only ever named in a cell.
_WITH_ROWS = {table.label for table in DEFINITIONS}
_GRADED = ("INDICATES", "CONTRADICTS", "REQUIRES")


def read_revision(path: Path, name: str | None) -> Source:
    """Its nodes and facts are what the workbook adds. A sheet or a column that is gone changes nothing."""
    grids = grids_of(path)
    baseline, tables = baseline_in(path, grids), tables_among(grids)
    if name in baseline.sources:
        raise InputError(f"{path} builds on the source {name}, and so cannot replace it. Give --source another name.")
    names = (f"{path.stem}-{number}" if number > 1 else path.stem for number in count(1))
    name = name or next(free for free in names if free not in baseline.sources)
    exported, faulty = _exported(baseline, tables)
    problems: list[str] = []
    # A faulty edit in Browser was exported as it stood, and is not the reviewer's to answer for.
    tables = [table._replace(rows=(row for row in table.rows if _filled(row) not in faulty)) for table in tables]
    read = [item for table in tables for item in read_table(table, problems)]
    returned = gather(read, name, problems)
    refuse(problems)
    if vocabulary_of(read) != "network":
        raise InputError(f"{path}: a specialty's workbook cannot hold TCM tables. Load them apart.")
    return _Comparison(exported, returned).source(baseline.specialty)


def _exported(baseline: Baseline, tables: Sequence[KnowledgeTable]) -> tuple[Source, list[dict[str, str]]]:
    """The exported rows, as far as the same sheets and columns came back; and those that cannot be read."""
    read: list[Node | Fact] = []
    faulty = []
    for name, rows in baseline.tables.items():
        if table := next((table for table in tables if table.name == name), None):
            for cells in rows:
                row = Row(table.origin, {column: cell for column, cell in cells.items() if column in table.columns})
                try:
                    read += list(table.adapter(row))
                except InputError:
                    faulty.append(row.cells)
    return gather(read, "", []), faulty


def _filled(row: Row) -> dict[str, str]:
    return {column: cell for column, cell in row.cells.items() if cell}


def _identity(node: Node) -> NodeId:
    return node.label, key_of(node.name)


class _Comparison:
    def __init__(self, exported: Source, returned: Source) -> None:
        self._returned = returned
        self._old_nodes = {_identity(node): node for node in exported.nodes}
        renamed = [node for node in returned.nodes if (node.label, key_of(node.was)) in self._old_nodes]
        self._old_keys = {_identity(node): key_of(node.was) for node in renamed}
        self._new_names = {(node.label, key_of(node.was)): node.name for node in renamed}
        self._nodes: dict[NodeId, Node] = {}
        for node in returned.nodes:
            if (first := self._nodes.setdefault((node.label, self._key(Ref(*node[:2]))), node)) is not node:
                raise InputError(f"{node.origin}: {node.name} and {first.name} would be one. Keep one of their rows.")
        self._old_facts, self._facts = (
            {self._pair(fact, renames): fact for fact in source.facts}
            for source, renames in ((exported, {}), (returned, self._old_keys))
        )

    def source(self, specialty: str) -> Source:
        old_nodes, nodes, old_facts, facts = self._old_nodes, self._nodes, self._old_facts, self._facts
        gone = {named: node for named, node in old_nodes.items() if named not in nodes and node.label in _WITH_ROWS}
        refuse(list(self._still_used(gone)))
        removed = [fact for pair, fact in old_facts.items() if pair not in facts and not _describes(fact, gone)]
        regraded = {_ends(fact): fact.properties for fact in removed if fact.type in _GRADED}
        added = [
            Fact(self._renamed(start), kind, self._renamed(end), _signed(stated, regraded.get(_ends(fact), {})), origin)
            for pair, fact in facts.items()
            if pair not in old_facts
            for start, kind, end, stated, origin in [fact]
        ]
        refuse(list(_run_together(removed, added)))
        named = {(end.label, key_of(end.name)) for fact in added for end in (fact.start, fact.end)}
        new_nodes = [
            node
            for own, node in nodes.items()
            if own not in old_nodes or (own in named and node.label not in _WITH_ROWS)
        ]
        revision = Revision(
            specialty,
            [
                (old, new._replace(properties=_signed(new.properties, old.properties)))
                for own, old in old_nodes.items()
                if old.label in _WITH_ROWS and (new := nodes.get(own)) and new[:3] != old[:3]
            ],
            [
                (old, fact._replace(properties=_signed(fact.properties, old.properties)))
                for pair, old in old_facts.items()
                if (fact := facts.get(pair)) and _content(fact.properties) != _content(old.properties)
            ],
            list(gone.values()),
            removed,
        )
        return replace(self._returned, nodes=new_nodes, facts=added, revision=revision)

    def _still_used(self, gone: Mapping[NodeId, Node]) -> Iterator[str]:
        """A name typed over in one sheet looks like a deletion, which must not take all the evidence with it."""
        unreported = dict(gone)
        for fact in (fact for fact in self._facts.values() if fact.type in _GRADED):
            for end in (fact.start, fact.end):
                if node := unreported.pop((end.label.split("|")[0], key_of(end.name)), None):
                    yield (
                        f"{fact.origin}: the row that defines {node.name} was deleted, but this evidence was not. "
                        "Delete it too; or to rename, write the old name under `was` (原名) beside the new one."
                    )

    def _key(self, ref: Ref, renames: Mapping[NodeId, str] | None = None) -> str:
        renames, key = self._old_keys if renames is None else renames, key_of(ref.name)
        return next((renames[label, key] for label in ref.label.split("|") if (label, key) in renames), key)

    def _pair(self, fact: Fact, renames: Mapping[NodeId, str]) -> tuple[str, ...]:
        start, end = fact.start, fact.end
        return start.label, self._key(start, renames), fact.type, end.label, self._key(end, renames)

    def _renamed(self, ref: Ref) -> Ref:
        names = (self._new_names.get((label, key_of(ref.name))) for label in ref.label.split("|"))
        return ref._replace(name=next(filter(None, names), ref.name))


def _run_together(removed: Sequence[Fact], added: Sequence[Fact]) -> Iterator[str]:
    """An alias typed after another with 、 would delete that one, and be read in no note itself."""
    lost = {(key_of(fact.start.name), key_of(fact.end.name)) for fact in removed if fact.type == "NAMES"}
    for alias, kind, concept, _, origin in added:
        listed = listed_in(alias.name) if kind == "NAMES" else []
        if len(listed) > 1 and any((key_of(name), key_of(concept.name)) in lost for name in listed):
            yield f"{origin}: {alias.name} would be one alias. Put | between several: {'|'.join(listed)}."


def _describes(fact: Fact, concepts: Mapping[NodeId, Node]) -> bool:
    """Whether it stood in a cell of the row of one of these."""
    owner = fact.end if fact.type == "NAMES" else fact.start
    return fact.type not in _GRADED and (owner.label, key_of(owner.name)) in concepts


def _ends(fact: Fact) -> frozenset[str]:
    return frozenset(key_of(end.name) for end in (fact.start, fact.end))


def _content(properties: Properties) -> Properties:
    return {name: sorted(value) if name == "slots" else value for name, value in properties.items()}


def _signed(new: Properties, old: Properties) -> Properties:
    """A changed row that still bears its old reviewer and date is not what that person saw."""
    same_review = all(new.get(name) == old.get(name) for name in ("reviewed_by", "reviewed_on"))
    return without_review(new) if same_review and new != old else new
