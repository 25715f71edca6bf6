"""Excel workbooks."""

import re
import zipfile
from functools import reduce
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from dxgraph.errors import InputError
from dxgraph.files.limits import SHEET_CELLS
from dxgraph.files.sheets import Merge, Sheet, check_size

_LAST_CELL = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def workbook_sheets(path: Path, with_hidden: bool = False) -> list[Sheet]:
    """The sheets that hold anything."""
    try:
        check_size(path)
        _check_reach(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        hidden = {sheet.name: sheet.visible != SheetVisibleEnum.Visible for sheet in book.sheets_metadata}
        names = [name for name in hidden if with_hidden or not hidden[name]]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=path.suffix != ".ods") for name in names)
        return [
            Sheet(sheet.name, sheet.iter_rows, _merges(sheet), hidden[sheet.name]) for sheet in sheets if sheet.height
        ]
    except (CalamineError, zipfile.BadZipFile):
        # The library's message may quote a cell.
        raise InputError(f"{path}: this workbook is damaged, has a password, or is no workbook.") from None


def _merges(sheet: CalamineSheet) -> list[Merge]:
    left = sheet.start[1] if sheet.start else 0
    return [
        Merge(column - left, top, min(bottom, sheet.total_height))
        for (top, column), (bottom, _) in sheet.merged_cell_ranges or ()
        if 0 <= column - left < sheet.width
    ]


def _check_reach(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        # One stray cell far from the table would make the reader allocate every cell before it.
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            with archive.open(name) as sheet:
                last = _LAST_CELL.search(sheet.read(4096))
            if last and reduce(lambda n, letter: n * 26 + letter - 64, last[1], 0) * int(last[2]) > SHEET_CELLS:
                raise InputError(
                    f"{path}: a sheet reaches cell {(last[1] + last[2]).decode()}, past the limit of "
                    f"{SHEET_CELLS:,} cells. Delete the rows and columns beyond the table."
                )
