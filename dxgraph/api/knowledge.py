"""Loading, unloading and checking knowledge."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from dxgraph.api.labelled import CASEBOOK, Data, labelled_records
from dxgraph.api.rehearsing import rehearse
from dxgraph.api.session import using
from dxgraph.domain.facts import Source, Tier
from dxgraph.domain.records import Record
from dxgraph.errors import InputError
from dxgraph.etl import loading
from dxgraph.etl.bundled import bundled_sources, load_bundled, outdated_folders
from dxgraph.etl.check import weaknesses
from dxgraph.etl.deletions import overridden_deletions
from dxgraph.etl.export_files import read_export
from dxgraph.etl.formats import Options, read_sources, sort_by_kind
from dxgraph.etl.load_report import LoadReport, Notice
from dxgraph.etl.mistakes.problem import Problem
from dxgraph.etl.mistakes.validating import graph_mistakes, warn_after_load
from dxgraph.etl.provenance import read_from
from dxgraph.etl.restoring import restore
from dxgraph.etl.review import check_review, write_review
from dxgraph.files.label_columns import LabelOptions
from dxgraph.graph.bulk import collector_paused
from dxgraph.graph.connection import Graph
from dxgraph.graph.isolation import read_whole
from dxgraph.graph.knowledge import knowledge_in

PathLike = str | os.PathLike[str]


def load(
    files: PathLike | Sequence[PathLike] = (),
    graph: Graph | None = None,
    *,
    source: str | None = None,
    dry_run: bool = False,
    reset: bool = False,
    departments: str | Sequence[str] = (),
    relations: Mapping[str, str] | None = None,
    order: str | None = None,
    tier: Tier | None = None,
    review: PathLike | None = None,
    cases: Data | None = None,
    labelling: LabelOptions | None = None,
) -> list[LoadReport]:
    """Merge files or folders into the graph. Those of one kind are one source, named after the first or by `source`.

    Other files than a source's own replace it only if `source` names it.
    With no files, the bundled knowledge is loaded. Edits made in the graph are kept, unless `reset` forgets them.
    `departments` chooses among a crawl's diseases. For triples, `relations` maps a relation to its meaning, `order` is
    hrt or htr, and `tier` may make them curated. `review` names a table to write the reports' notices to.
    A dry run diagnoses `cases`, which are labelled records or "casebook", and reports those whose answer changes.
    """
    paths = [Path(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    options = Options([departments] if isinstance(departments, str) else departments, relations or {}, order, tier)
    if review is not None:
        check_review(Path(review), [*paths, *([Path(cases)] if isinstance(cases, str | os.PathLike) else [])])
    if not paths and source:
        raise InputError("--source names the files' source, and no file was given.")
    kinds = sort_by_kind(paths, options)
    if cases is not None and not dry_run:
        raise InputError("--cases is for a dry run. Give --dry-run too.")
    if not (kinds and kinds.keys().isdisjoint(("export", "tcm"))) and cases is not None and str(cases) != CASEBOOK:
        raise InputError("--cases is for files that add to the diagnostic network, and none was given.")
    if not kinds:
        with using(graph, upgrade=False) as connected:
            reports = load_bundled(connected, dry_run, reset)
            warn_after_load(connected)
    elif len(kinds) > 1 and (source or not kinds.keys().isdisjoint(("export", "tcm"))):
        raise InputError(f"These files are of several kinds ({', '.join(kinds)}). Load each kind by itself.")
    elif "export" in kinds:
        if len(paths) > 1 or source:
            raise InputError("An export is a whole graph with its own sources. Load one alone, without --source.")
        contents = read_export(paths[0])
        with using(graph, upgrade=False) as connected:
            reports = [restore(connected, contents, paths[0].resolve().name, dry_run, reset)]
            if not dry_run:
                warn_after_load(connected)
    elif "tcm" in kinds:
        from dxgraph.api.tcm_loading import load_tcm

        reports = [load_tcm(paths, graph, source, options.relations, order, dry_run, reset)]
    else:
        read = [
            (read_from(found, own_paths, named_by_user=bool(source)), notices)
            for (found, notices), own_paths in zip(read_sources(kinds, source, options), kinds.values(), strict=True)
        ]
        records = [] if cases is None else labelled_records(cases, labelling)
        reports = _merge(read, graph, dry_run, reset, records, labelling)
    if review is not None:
        write_review(Path(review), reports)
    return reports


def _merge(
    read: list[tuple[Source, list[Notice]]],
    graph: Graph | None,
    dry_run: bool,
    reset: bool,
    records: list[Record],
    labelling: LabelOptions | None,
) -> list[LoadReport]:
    sources = [source for source, _ in read]
    with using(graph, upgrade=not dry_run) as connected:
        if dry_run:
            # A real load would come after any upgrade that is due, so that is rehearsed too.
            due = outdated_folders(connected) if graph is None and connected.address.managed else {}
            reports = rehearse(connected, sources, reset, list(bundled_sources(due)), records, labelling)
        else:
            reports = loading.load_together(connected, sources, reset)
            warn_after_load(connected, sources)
    return [report.with_notices(notices) for report, (_, notices) in zip(reports, read, strict=True)]


def unload(source: str, graph: Graph | None = None, *, review: PathLike | None = None) -> LoadReport:
    """Remove a source's unedited facts, and those of its nodes that nothing else touches."""
    if review is not None:
        check_review(Path(review))
    with using(graph, upgrade=False) as connected:
        report = loading.unload(connected, source)
    if review is not None:
        write_review(Path(review), [report])
    return report


@collector_paused()
def check(graph: Graph | None = None) -> list[Problem]:
    """Every mistake, with the Cypher that mends it; then weaknesses, and deletions that have no effect."""
    with using(graph) as connected:
        (network, _), mistakes = read_whole(connected, lambda: graph_mistakes(connected))
        overridden = [Problem(n.kind, f"{n.subject}: {n.message}") for n in overridden_deletions(connected)]
    return [mistake.problem() for mistake in mistakes] + weaknesses(knowledge_in(network)) + overridden
