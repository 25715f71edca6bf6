"""What `load` does with TCM records and triple files, and how every TCM command reads its graph."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from dxgraph.api.session import using
from dxgraph.domain.knowledge import Knowledge, Scope
from dxgraph.domain.tcm import CURATED_TCM, TcmRecord
from dxgraph.errors import InputError
from dxgraph.etl import loading
from dxgraph.etl.formats import kind_of, name_of
from dxgraph.etl.load_report import LoadReport
from dxgraph.etl.mistakes.validating import valid_knowledge
from dxgraph.etl.provenance import read_from
from dxgraph.etl.tcm_records import records_source
from dxgraph.etl.tcm_triples import triples_source
from dxgraph.files.columns import Columns
from dxgraph.files.tcm_records import read_tcm_records
from dxgraph.files.triples import read_triple_files
from dxgraph.graph.connection import Graph
from dxgraph.inference.privacy import anonymous_text


def load_tcm(
    paths: Sequence[Path],
    graph: Graph | None,
    given_name: str | None,
    relations: Mapping[str, str],
    order: str | None,
    dry_run: bool,
    reset: bool,
) -> LoadReport:
    """The files are all TCM records, or all triples."""
    name, kinds = given_name or name_of(paths), set(map(kind_of, paths))
    if len(kinds) > 1:
        raise InputError("TCM records and triples are separate sources. Load each kind by itself.")
    records = anonymous_records(paths) if kinds == {"records"} else []
    triples = [] if records else read_triple_files(paths, order, relations)
    with using(graph, upgrade=not dry_run) as connected:
        curated = tcm_knowledge(connected, CURATED_TCM)
        source, notices = (
            records_source(records, curated, name) if records else triples_source(triples, relations, curated, name)
        )
        report = loading.load(connected, read_from(source, paths, named_by_user=bool(given_name)), dry_run, reset)
    return report.with_notices(notices)


def anonymous_records(sources: Sequence[Path | Iterable[Any]], columns: Columns | None = None) -> list[TcmRecord]:
    """Names, addresses and diagnoses are struck from each note before anything learns from it."""
    change = msgspec.structs.replace
    return [
        change(record, note=change(record.note, text=anonymous_text(record.note.text, record.identity)), identity=())
        for record in read_tcm_records(sources, columns)
    ]


def tcm_knowledge(graph: Graph, scope: Scope) -> Knowledge:
    knowledge = valid_knowledge(graph, scope)
    if not knowledge.labelled("Element"):
        raise InputError("The graph holds no TCM elements. `dxgraph load` loads the bundled ones.")
    return knowledge
