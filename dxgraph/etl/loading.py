"""Loading and unloading sources. Each is one transaction: it happens whole or not at all."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dxgraph.domain.facts import Source
from dxgraph.errors import InputError
from dxgraph.etl.amendments import write_amendments
from dxgraph.etl.baselines import write_baselines
from dxgraph.etl.joining import CONSULTED_LABELS, is_users_network
from dxgraph.etl.load_report import LoadReport
from dxgraph.etl.merge import Plan, plan_load, plan_unload
from dxgraph.etl.provenance import check_replacement
from dxgraph.etl.records import Record, decode, encode
from dxgraph.etl.validation import validated
from dxgraph.graph.bulk import collector_paused
from dxgraph.graph.connection import Graph, Reader, Transaction
from dxgraph.graph.isolation import exclusive, read_whole
from dxgraph.graph.queries import query
from dxgraph.graph.schema import check_schema, ensure_schema
from dxgraph.graph.snapshot import Snapshot, read_snapshot
from dxgraph.graph.sources import BUNDLED_PREFIX, list_sources
from dxgraph.graph.writer import write_changes


@collector_paused()
def load(graph: Graph, source: Source, dry_run: bool = False, reset: bool = False, version: str = "") -> LoadReport:
    """Merge a source into the graph, keeping the user's edits unless `reset` forgets those to this source's facts.

    `version` is stored on the Source node; by default it is a hash of the content.
    """
    if not dry_run:
        return load_together(graph, [source], reset, version)[0]
    source = _checked(source)
    check_schema(graph, _labels(source))
    _, plan = read_whole(graph, lambda: _plan(graph, read_records(graph), source, version, reset))
    return _report(source.name, plan, dry_run=True)


@collector_paused()
def load_together(graph: Graph, sources: Sequence[Source], reset: bool = False, version: str = "") -> list[LoadReport]:
    """Several sources in one transaction, so that a bad row in the last leaves nothing of the first."""
    sources = list(map(_checked, sources))
    ensure_schema(graph, set().union(*map(_labels, sources)))
    with exclusive(graph) as transaction:
        return [_merge(transaction, source, version, reset) for source in sources]


@collector_paused()
def rehearse(
    graph: Graph,
    sources: Sequence[Source],
    reset: bool = False,
    after: Sequence[Source] = (),
    observe: Callable[[Transaction], None] | None = None,
) -> list[LoadReport]:
    """A dry run of sources that build on each other, and on `after`: they are written in turn, and rolled back.

    `observe` may read the graph just before the sources are written, and just after.
    """
    if len(sources) == 1 and not (after or observe or sources[0].revision):
        return [load(graph, sources[0], dry_run=True, reset=reset)]
    sources, after = list(map(_checked, sources)), list(map(_checked, after))
    check_schema(graph, set().union(*map(_labels, [*after, *sources])))
    with graph.transaction() as transaction:
        transaction.write(query("internal/lock_marker"))
        for source in after:
            # An upgrade that cannot be merged is passed over by a real load too.
            with suppress(InputError):
                _merge(transaction, source, "", reset=False)
        if observe:
            observe(transaction)
        reports = [replace(_merge(transaction, source, "", reset), dry_run=True) for source in sources]
        if observe:
            observe(transaction)
        transaction.roll_back()
    return reports


@collector_paused()
def unload(graph: Graph, name: str) -> LoadReport:
    """Remove a source's unedited facts, and those of its nodes that nothing else touches."""
    check_schema(graph)
    loaded = [source.name for source in list_sources(graph) if source.loaded]
    if name not in loaded:
        raise InputError(f"No source named {name} is loaded. Loaded sources: {', '.join(loaded) or 'none'}.")
    with exclusive(graph) as transaction:
        records = read_records(transaction)
        amended = write_amendments(transaction, records, name, None, reset=False)
        snapshot = read_snapshot(transaction, records[name].labels, name)
        plan = plan_unload(snapshot, records, name)
        _write(transaction, snapshot, plan, name)
    return _report(name, plan).plus(amended)


def read_records(reader: Reader) -> dict[str, Record]:
    rows = reader.read(query("internal/read_records"), only_without_baseline=False)
    return {row["source"]["name"]: decode(row["source"]) for row in rows}


def _checked(source: Source) -> Source:
    if source.name.startswith(BUNDLED_PREFIX) and not source.bundled:
        raise InputError(f"Names that start with {BUNDLED_PREFIX} are kept for the bundled knowledge. Choose another.")
    return validated(source)


def _labels(source: Source) -> set[str]:
    choices = {ref.label for fact in source.facts for ref in (fact.start, fact.end)}
    return {node.label for node in source.nodes} | {label for choice in choices for label in choice.split("|")}


def _plan(
    reader: Reader, records: dict[str, Record], source: Source, version: str, reset: bool
) -> tuple[Snapshot, Plan]:
    earlier = records[source.name].labels if source.name in records else set()
    consulted = CONSULTED_LABELS if is_users_network(source) else ()
    snapshot = read_snapshot(reader, {*_labels(source), *earlier, *consulted}, source.name)
    plan = plan_load(snapshot, records, source, version or _content_hash(source), reset)
    for merged in plan.records:
        if merged.name == source.name and source.name in records:
            check_replacement(source, records[source.name], merged)
    return snapshot, plan


def _merge(transaction: Transaction, source: Source, version: str, reset: bool) -> LoadReport:
    records = read_records(transaction)
    is_loaded = source.name in records and records[source.name].loaded
    if source.revision and not any((is_loaded, source.nodes, source.facts, *source.revision[1:])):
        return LoadReport(source.name)
    amended = write_amendments(transaction, records, source.name, source.revision, reset)
    snapshot, plan = _plan(transaction, records, source, version, reset)
    _write(transaction, snapshot, plan, source.name)
    return _report(source.name, plan).plus(amended)


def _content_hash(source: Source) -> str:
    content: list[list[Any]] = [[node[:3] for node in source.nodes], [fact[:4] for fact in source.facts]]
    if revision := source.revision:
        content.append([item[:3] for item in (*revision.removed_nodes, *revision.removed_facts)])
        content += [node[:3] for _, node in revision.changed_nodes], [fact[:4] for _, fact in revision.changed_facts]
    return hashlib.sha256(json.dumps(content, check_circular=False).encode()).hexdigest()[:16]


def _write(transaction: Transaction, snapshot: Snapshot, plan: Plan, name: str) -> None:
    if plan.changes or plan.records:
        write_changes(transaction, snapshot, plan.changes, name)
        transaction.write(query("internal/write_records"), sources=list(map(encode, plan.records)))
    write_baselines(transaction)


def _report(name: str, plan: Plan, dry_run: bool = False) -> LoadReport:
    changes = plan.changes
    return LoadReport(
        name,
        nodes_added=len(changes.new_nodes),
        nodes_changed=len(changes.changed_nodes),
        nodes_removed=len(changes.removed_nodes),
        edges_added=len(changes.new_edges),
        edges_changed=len(changes.changed_edges),
        edges_removed=len(changes.removed_edges),
        notices=plan.notices,
        dry_run=dry_run,
        joins=plan.joins,
    )
