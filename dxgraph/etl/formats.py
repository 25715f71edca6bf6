"""Which adapter each file given to `load` is for. Its content decides."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dxgraph.domain.facts import Source, Tier
from dxgraph.errors import InputError
from dxgraph.etl.crawls import crawl_source, holds_crawl
from dxgraph.etl.export_files import FILES, SOURCES, is_export
from dxgraph.etl.icd_codes import codes_source, holds_codes
from dxgraph.etl.load_report import Notice
from dxgraph.etl.network_triples import triples_source, vocabulary_of
from dxgraph.etl.recognising import is_table_header, kind_of_tables
from dxgraph.etl.revisions import read_revision
from dxgraph.etl.tables import read_source
from dxgraph.files.tcm_records import holds_tcm_records
from dxgraph.files.triple_records import TripleRow
from dxgraph.files.triples import holds_triples, is_openke, read_triple_files
from dxgraph.graph.bulk import collector_paused

# In the order of loading: tables may name a crawl's diseases.
_KINDS = ("export", "revision", "tcm", "crawl", "triples", "tables", "codes")


class Options(NamedTuple):
    departments: Sequence[str] = ()
    relations: Mapping[str, str] = {}
    order: str | None = None
    tier: Tier | None = None


def kind_of(path: Path) -> str:
    """export, revision, crawl, codes, triples, records (of TCM) or tables, whose reader refuses any other file."""
    if is_export(path):
        return "export"
    if not path.is_file():
        return "triples" if is_openke(path) else "tables"
    if (path.parent / SOURCES).is_file() and path.name in FILES:
        raise InputError(f"{path} is part of an export. Load its folder.")
    if kind := kind_of_tables(path):
        return kind
    if holds_crawl(path):
        return "crawl"
    if holds_codes(path):
        return "codes"
    if holds_triples(path, is_table_header):
        return "triples"
    try:
        return "records" if holds_tcm_records(path) else "tables"
    except InputError:  # whichever reader it is meant for will say what is wrong
        return "tables"


def sort_by_kind(paths: Sequence[Path], options: Options) -> dict[str, list[Path]]:
    """As `kind_of`, but TCM's records and triples are both "tcm". Refuses an option that no file has a use for."""
    found: dict[str, list[Path]] = defaultdict(list)
    for path in paths:
        found[kind_of(path)].append(path)
    if options.departments and "crawl" not in found:
        raise InputError("--department is for a crawl such as medical.json or disease.csv, and none was given.")
    if (options.relations or options.order) and "triples" not in found:
        raise InputError("--relation and --order are for triple files, and none was given.")
    if "triples" in found and vocabulary_of(_triples(found["triples"], options), options.relations) == "tcm":
        found["tcm"] += found.pop("triples")
    if "records" in found:
        found["tcm"] += found.pop("records")
    if options.tier and "triples" not in found:
        raise InputError("--tier is for triples of the diagnostic network, and none were given.")
    return {kind: found[kind] for kind in _KINDS if kind in found}


@collector_paused()
def read_sources(
    kinds: Mapping[str, Sequence[Path]], name: str | None, options: Options
) -> list[tuple[Source, list[Notice]]]:
    """One source for each kind, with its adapter's notices."""
    if "revision" in kinds:
        if sum(map(len, kinds.values())) > 1:
            raise InputError(f"{kinds['revision'][0]} is an exported specialty. Load it by itself.")
        return [(read_revision(kinds["revision"][0], name), [])]
    names = [name or name_of(paths) for paths in kinds.values()]
    if len(set(names)) < len(names):
        raise InputError("Files of two kinds would give two sources one name. Load each kind by itself, with --source.")
    return [_read(kind, paths, name, options) for (kind, paths), name in zip(kinds.items(), names, strict=True)]


def name_of(paths: Sequence[Path]) -> str:
    return paths[0].resolve().stem


def _read(kind: str, paths: Sequence[Path], name: str, options: Options) -> tuple[Source, list[Notice]]:
    if kind == "crawl":
        return crawl_source(paths, name, options.departments)
    if kind == "codes":
        return codes_source(paths, name)
    if kind == "triples":
        return triples_source(_triples(paths, options), options.relations, name, options.tier or "reference")
    source = read_source(paths, name)
    # Merging nothing would unload an earlier source of this name.
    if not (source.nodes or source.facts):
        raise InputError(f"{paths[0]}: there are no rows to load. `dxgraph unload` removes a source.")
    return source, []


def _triples(paths: Sequence[Path], options: Options) -> list[TripleRow]:
    return read_triple_files(paths, options.order, options.relations)
