"""Which knowledge tables a file holds, and which adapter reads each."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from dxgraph.domain.facts import Fact, Node
from dxgraph.errors import InputError, InputWarning
from dxgraph.etl import lab_tables, network_tables, tcm_tables
from dxgraph.etl.definitions import DEFINITIONS
from dxgraph.etl.headers import best_fit, check_fit, in_english, is_known
from dxgraph.etl.icd_codes import is_header_of_codes
from dxgraph.files.rows import Grid, Row, read_grids

Adapter = Callable[[Row], Iterable[Node | Fact]]

# By the names in definitions.py.
NETWORK_ADAPTERS: dict[str, Adapter] = {
    "diseases": network_tables.disease_row,
    "evidence": network_tables.evidence_row,
    "findings": network_tables.finding_row,
    "rivals": network_tables.rival_row,
    "terms": network_tables.term_row,
}
# The first entry whose columns a table has reads it.
_OTHER_ADAPTERS: list[tuple[tuple[str, ...], Adapter]] = [
    (("examination", "invasive"), network_tables.examination_row),
    (("range_of",), lab_tables.range_row),
    (("critical_of",), lab_tables.critical_row),
    (("indicator",), lab_tables.indicator_row),
    (("tcm_finding",), tcm_tables.finding_row),
    (("tcm_term",), tcm_tables.term_row),
    (("tcm_element",), tcm_tables.element_row),
    (("tcm_syndrome",), tcm_tables.syndrome_row),
]
_OTHER_HEADERS = {column for columns, _ in _OTHER_ADAPTERS for column in columns}
_KEY_HEADERS = _OTHER_HEADERS | {c.name for table in DEFINITIONS for c in table.columns if c.role == "needed"} - {
    "grade"
}
TEMPLATE_GUIDES, REVIEW_GUIDES = ("Guide", "说明"), ("Review guide", "审阅说明")
BASELINE_SHEET = "dxgraph"
_OWN_SHEETS = (*TEMPLATE_GUIDES, *REVIEW_GUIDES, BASELINE_SHEET)


class KnowledgeTable(NamedTuple):
    """`name` is that of its definition, if it has one. `columns` and the rows' cells are in English."""

    origin: str
    name: str | None
    adapter: Adapter
    columns: set[str]
    rows: Iterator[Row]


def kind_of_tables(path: Path) -> Literal["revision", "tables"] | None:
    """None unless it is plainly ours, by a header that is mostly of our columns. Other kinds of file share a few."""
    try:
        grids = grids_of(path)
    except InputError:  # whichever reader it is meant for will say what is wrong
        return None
    if is_revision(grids):
        return "revision"
    fitting = [grid for grid in grids if _is_mostly_ours(grid.headers)]
    return "tables" if len(fitting) > 1 or any(not is_header_of_codes(grid.headers) for grid in fitting) else None


def is_revision(grids: Sequence[Grid]) -> bool:
    return any(grid.sheet in (BASELINE_SHEET, *REVIEW_GUIDES) for grid in grids)


def is_table_header(cells: Sequence[str]) -> bool:
    """One Chinese header proves nothing: 症状 and 检查 are relations of triples too."""
    return not _KEY_HEADERS.isdisjoint(map(str.lower, cells)) or _is_mostly_ours(cells)


def _is_mostly_ours(headers: Sequence[str]) -> bool:
    fit = best_fit(headers)
    return fit is not None and not fit.lacking and 2 * len(fit.columns) > max(len(headers), 2)


def _is_expected(header: str) -> bool:
    return header in _OTHER_HEADERS or is_known(header)


def grids_of(path: Path) -> list[Grid]:
    return read_grids(path, _is_expected)


def tables_among(grids: Sequence[Grid]) -> list[KnowledgeTable]:
    """Beside a table, a sheet that has none of our columns is someone's notes."""
    grids = [grid for grid in grids if grid.sheet not in _OWN_SHEETS]
    tables = []
    for grid in grids:
        if len(grids) > 1 and not any(map(_is_expected, grid.headers)):
            if not grid.hidden:
                warnings.warn(f"{grid.origin} was not read: it is no knowledge table.", InputWarning, 2)
        elif grid.hidden:
            warnings.warn(f"{grid.origin} was not read: it is hidden.", InputWarning, 2)
        else:
            tables.append(_table(grid))
    return tables


def _table(grid: Grid) -> KnowledgeTable:
    columns = {header.replace(" ", "_") for header in grid.headers}
    other = next((adapter for needed, adapter in _OTHER_ADAPTERS if columns.issuperset(needed)), None)
    if (fit := best_fit(grid.headers)) and not (other and fit.columns.keys().isdisjoint(_KEY_HEADERS - {"findings"})):
        check_fit(fit, grid.origin)
        rows = (row._replace(cells=in_english(row.cells, fit)) for row in grid.rows)
        names = {column.name for column in fit.columns.values()}
        return KnowledgeTable(grid.origin, fit.table.name, NETWORK_ADAPTERS[fit.table.name], names, rows)
    if other:
        return KnowledgeTable(grid.origin, None, other, columns, grid.rows)
    known = [[column.name for column in table.columns if column.role == "needed"] for table in DEFINITIONS]
    offered = "; ".join(" + ".join(names) for names in (*known, *(needed for needed, _ in _OTHER_ADAPTERS)))
    raise InputError(
        f"{grid.origin}: this is no knowledge table. Its header needs one of: {offered}. `dxgraph template` writes "
        "one in Chinese. A file of triples needs the columns head, relation and tail."
    )
