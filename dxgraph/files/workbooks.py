"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from dxgraph.errors import InputError, InputWarning
from dxgraph.files.cells import Expected, Row
from dxgraph.files.grids import HEAD_ROWS, Header, find_header, grid_rows
from dxgraph.files.limits import SHEET_CELLS, UNPACKED_MEGABYTES, WORKBOOK_MEGABYTES

_LAST_CELL = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def workbook_rows(path: Path, expected: Expected | None) -> Iterator[Row]:
    """The visible sheet that fits best, and every other with the same header, which is how long tables are split."""
    sheets = _read_sheets(path, expected)
    if not sheets:
        return
    best = max((header for _, header in sheets), key=lambda header: header.matches)
    for sheet, header in sheets:
        source = f"{path}, sheet {sheet.name}" if len(sheets) > 1 else str(path)
        if sorted(header.names) == sorted(best.names):
            yield from grid_rows(source, _unmerged(sheet, header), header, expected)
        else:
            warnings.warn(f"{source} was not read: it has other columns.", InputWarning, stacklevel=2)


def _unmerged(sheet: CalamineSheet, header: Header) -> Iterator[list[Any]]:
    """A cell that is merged down several rows, such as one admission's number, belongs to each."""
    left = sheet.start[1] if sheet.start else 0
    merged: dict[int, list[int]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        if top > header.place and 0 <= column - left < sheet.width:
            for place in range(top + 1, min(bottom, sheet.total_height) + 1):
                merged.setdefault(place, []).append(column - left)
    above: list[Any] = []
    for place, cells in enumerate(sheet.iter_rows()):
        filled = list(cells)
        for column in merged.get(place, ()):
            filled[column] = above[column]
        above = filled
        yield filled if cells.count("") < len(cells) else cells


def _read_sheets(path: Path, expected: Expected | None) -> list[tuple[CalamineSheet, Header]]:
    try:
        _check_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=path.suffix != ".ods") for name in names)
        filled = [sheet for sheet in sheets if sheet.height]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: this workbook is damaged, has a password, or is no workbook ({error}).") from error
    headers = (find_header(list(islice(sheet.iter_rows(), HEAD_ROWS)), expected) for sheet in filled)
    return [(sheet, header) for sheet, header in zip(filled, headers, strict=True) if header]


def _check_size(path: Path) -> None:
    if path.stat().st_size > WORKBOOK_MEGABYTES * 10**6:
        raise InputError(f"{path}: larger than the limit of {WORKBOOK_MEGABYTES} MB for a workbook. Save it as CSV.")
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > UNPACKED_MEGABYTES * 10**6:
            raise InputError(f"{path}: it unpacks to more than the limit of {UNPACKED_MEGABYTES} MB. Save it as CSV.")
        # One stray cell far from the table would make the reader allocate every cell before it.
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            with archive.open(name) as sheet:
                last = _LAST_CELL.search(sheet.read(4096))
            if last and reduce(lambda n, letter: n * 26 + letter - 64, last[1], 0) * int(last[2]) > SHEET_CELLS:
                raise InputError(
                    f"{path}: a sheet reaches cell {(last[1] + last[2]).decode()}, past the limit of "
                    f"{SHEET_CELLS:,} cells. Delete the rows and columns beyond the table."
                )
