"""Sheets of cells, whether from a workbook, a web page or a Word file."""

import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from dxgraph.errors import InputError, InputWarning
from dxgraph.files.cells import Expected, Row, header_key
from dxgraph.files.grids import grid_rows
from dxgraph.files.header_rows import HEAD_ROWS, Header, find_header
from dxgraph.files.limits import SHEET_CELLS, UNPACKED_MEGABYTES, WORKBOOK_MEGABYTES


class Merge(NamedTuple):
    """A cell that reaches from the row `top` down to the row `bottom`. All count from 0."""

    column: int
    top: int
    bottom: int


class Sheet(NamedTuple):
    name: str
    rows: Callable[[], Iterable[list[Any]]]
    merges: Sequence[Merge] = ()
    hidden: bool = False


class Grid(NamedTuple):
    """One table of a file: a sheet, or all of a text file. `headers` are lower-cased, as its rows' are."""

    origin: str
    headers: list[str]
    rows: Iterator[Row]
    sheet: str = ""
    hidden: bool = False


class SheetBuilder:
    """For formats that leave out the cells which a merged one covers."""

    def __init__(self, path: Path, name: str = "") -> None:
        self._path, self._name = path, name
        self._rows: list[list[str]] = []
        self._merges: list[Merge] = []
        self._covered_to: dict[int, int] = {}
        self._cells = 0

    def new_row(self, place: int = 0) -> None:
        """At `place` if that skips some rows."""
        count = max(1, place + 1 - len(self._rows))
        self._count(count)
        self._rows += ([] for _ in range(count))

    def add(self, text: str, across: int = 1, down: int = 1, column: int | None = None) -> None:
        """In the next free column of the last row, unless `column` is given."""
        row, place = self._rows[-1], len(self._rows) - 1
        if column is None:
            column = len(row)
            while self._covered_to.get(column, -1) >= place:
                column += 1
        self._count(max(0, column - len(row)) + across * down)
        row += [*[""] * (column - len(row)), text, *[""] * (across - 1)]
        if down > 1:
            self._merges.append(Merge(column, place, place + down - 1))
            self._covered_to |= dict.fromkeys(range(column, column + across), place + down - 1)

    def sheet(self) -> Sheet:
        return Sheet(self._name, lambda: self._rows, self._merges)

    def _count(self, cells: int) -> None:
        self._cells += cells
        if self._cells > SHEET_CELLS:
            raise InputError(f"{self._path}: a sheet is past the limit of {SHEET_CELLS:,} cells. Save it as CSV.")


def sheet_rows(path: Path, sheets: Iterable[Sheet], expected: Expected | None) -> Iterator[Row]:
    """The sheet that fits best, and every other with the same header, which is how long tables are split."""
    if not (tables := _with_headers((sheet for sheet in sheets if not sheet.hidden), expected)):
        return
    best = max((header for _, header in tables), key=lambda header: header.matches)
    for sheet, header in tables:
        source = f"{path}, sheet {sheet.name}" if len(tables) > 1 else str(path)
        if sorted(map(header_key, header.names)) == sorted(map(header_key, best.names)):
            yield from grid_rows(source, _unmerged(sheet, header), header, expected)
        else:
            warnings.warn(f"{source} was not read: it has other columns.", InputWarning, stacklevel=2)


def sheet_grids(path: Path, sheets: Iterable[Sheet], expected: Expected | None) -> Iterator[Grid]:
    """Every sheet, each under its own header."""
    tables = _with_headers(sheets, expected)
    for sheet, header in tables:
        origin = f"{path}, sheet {sheet.name}" if len(tables) > 1 else str(path)
        rows = grid_rows(origin, _unmerged(sheet, header), header, expected)
        yield Grid(origin, list(filter(None, map(header_key, header.names))), rows, sheet.name, sheet.hidden)


def _with_headers(sheets: Iterable[Sheet], expected: Expected | None) -> list[tuple[Sheet, Header]]:
    headers = ((sheet, find_header(list(islice(sheet.rows(), HEAD_ROWS)), expected)) for sheet in sheets)
    return [(sheet, header) for sheet, header in headers if header]


def _unmerged(sheet: Sheet, header: Header) -> Iterator[list[Any]]:
    """A cell that is merged down several rows, such as one admission's number, belongs to each."""
    merged: dict[int, list[int]] = {}
    for column, top, bottom in sheet.merges:
        for place in range(top + 1, bottom + 1) if top > header.place else ():
            merged.setdefault(place, []).append(column)
    above: list[Any] = []
    for place, cells in enumerate(sheet.rows()):
        filled = list(cells)
        for column in merged.get(place, ()):
            filled += [""] * (column + 1 - len(filled))
            filled[column] = above[column]
        above = filled
        yield filled if cells.count("") < len(cells) else cells


def check_size(path: Path) -> None:
    """For a file that is read whole."""
    if path.stat().st_size > WORKBOOK_MEGABYTES * 10**6:
        raise InputError(f"{path}: larger than the limit of {WORKBOOK_MEGABYTES} MB. Save it as CSV or text.")
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > UNPACKED_MEGABYTES * 10**6:
                raise InputError(
                    f"{path}: it unpacks past the limit of {UNPACKED_MEGABYTES} MB. Save it as CSV or text."
                )
