"""What `load` does with TCM records and triple files, and how every TCM command reads its graph."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from dxgraph.api.session import using
from dxgraph.domain.knowledge import Knowledge, Scope
from dxgraph.domain.tcm import CURATED_TCM, TcmRecord
from dxgraph.errors import InputError
from dxgraph.etl import loading
from dxgraph.etl.load_report import LoadReport
from dxgraph.etl.tables import ADAPTERS
from dxgraph.etl.tcm_records import records_source
from dxgraph.etl.tcm_triples import triples_source
from dxgraph.files.columns import Columns
from dxgraph.files.tcm_records import holds_tcm_records, read_tcm_records
from dxgraph.files.triples import holds_triples, is_openke, read_triples
from dxgraph.graph.connection import Graph
from dxgraph.graph.reading import read_knowledge
from dxgraph.inference.privacy import anonymous_text


def load_tcm(
    paths: Sequence[Path],
    graph: Graph | None,
    name: str,
    relations: Mapping[str, str] | None,
    order: str | None,
    dry_run: bool,
    reset: bool,
) -> LoadReport | None:
    """None if the files are neither records nor triples."""
    kinds = {_kind(path) for path in paths}
    if len(kinds) > 1:
        raise InputError("TCM records, triples and knowledge tables are separate sources. Load each kind by itself.")
    if kinds != {"triples"} and (relations or order):
        raise InputError(f"--relation and --order are for triple files, and {paths[0]} is none.")
    if kinds == {None}:
        return None
    relations = relations or {}
    records = anonymous_records(paths) if kinds == {"records"} else []
    triples = [] if records else [triple for path in paths for triple in read_triples(path, order, relations)]
    with using(graph) as connected:
        curated = tcm_knowledge(connected, CURATED_TCM)
        source, notices = (
            records_source(records, curated, name) if records else triples_source(triples, relations, curated, name)
        )
        report = loading.load(connected, source, dry_run, reset)
    return replace(report, notices=sorted([*report.notices, *notices], key=lambda notice: notice.kind != "counted"))


def anonymous_records(sources: Sequence[Path | Iterable[Any]], columns: Columns | None = None) -> list[TcmRecord]:
    """Names, addresses and diagnoses are struck from each note before anything learns from it."""
    change = msgspec.structs.replace
    return [
        change(record, note=change(record.note, text=anonymous_text(record.note.text, record.identity)), identity=())
        for record in read_tcm_records(sources, columns)
    ]


def tcm_knowledge(graph: Graph, scope: Scope) -> Knowledge:
    knowledge = read_knowledge(graph, scope)
    if not knowledge.labelled("Element"):
        raise InputError("The graph holds no TCM elements. `dxgraph load` loads the bundled ones.")
    return knowledge


def _kind(path: Path) -> str | None:
    if not path.is_file():
        return "triples" if is_openke(path) else None
    if holds_triples(path, {column for columns, _ in ADAPTERS for column in columns}):
        return "triples"
    try:
        return "records" if holds_tcm_records(path) else None
    except InputError:  # whichever reader it is meant for will say what is wrong
        return None
