"""Files that appear whole or not at all, and tables that are safe to open in a spreadsheet."""

import csv
import math
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from dxgraph.errors import InputError
from dxgraph.files.permissions import copy_permissions, create_draft
from dxgraph.files.scratch import scratch_folder

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.format import Format
    from xlsxwriter.worksheet import Worksheet

Cell = str | int | float | bool | None

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_FORMULA = re.compile(r"[\t\r]|\s*(?:[=@＝＠]|[-+－＋](?!\d*(?:\.\d+)?\Z))")
_EXCEL_ROWS = 1_048_576
_EXCEL_CHARACTERS = 32_767
_CUT = "…[cut: Excel's limit]"


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuses, before any work is done, an output that cannot be written or would replace an input."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist.")
    if path.exists():
        if not path.is_file():
            raise InputError(f"{path}: this is not a file. Name a file to write.")
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path}: this is an input, and would be overwritten. Name another output.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's refusals into a message."""
    try:
        yield
    except OSError as error:
        hint = " If it is open in Excel, close it and run again." if isinstance(error, PermissionError) else ""
        raise InputError(f"{path}: cannot be written ({error.strerror or error}).{hint}") from error


def publish(draft: Path, path: Path) -> None:
    """Renames a finished file into place. One that it replaces passes on its permissions."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    if path.exists():
        copy_permissions(path, draft)
    draft.replace(path)


@contextmanager
def atomic(path: Path, inputs: Sequence[Path] = ()) -> Iterator[Path]:
    """An empty file of the same name, which becomes `path` if the block ends well. It is as private as `inputs`."""
    check_output(path)
    with writing(path), scratch_folder(path) as folder:
        create_draft(draft := folder / path.name, path, inputs)
        yield draft
        publish(draft, path)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Streams rows to .csv, .tsv or .xlsx. Text stays text: it never becomes a formula or a link."""
    suffix = path.suffix.lower()
    if suffix not in TABLE_SUFFIXES:
        raise InputError(f"{path}: a table's name must end in {', '.join(TABLE_SUFFIXES)}.")
    with atomic(path) as draft:
        if suffix == ".xlsx":
            with new_workbook(draft) as book:
                _write_sheets(book, header, iter(rows))
        else:
            # Without the byte order mark, Excel reads UTF-8 as the local code page.
            with draft.open("w", encoding="utf-8-sig", newline="") as file:
                table = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
                table.writerows(map(_defused, row) for row in chain([header], rows))


def _defused(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


@contextmanager
def new_workbook(path: Path) -> Iterator["Workbook"]:
    """Each sheet's rows must be written in order."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # The rows are spooled beside the output, and not in a temporary folder that others share.
    book = Workbook(path, {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True})
    try:
        yield book
    finally:
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _write_sheets(book: "Workbook", header: Sequence[str], rows: Iterator[Sequence[Cell]]) -> None:
    first = list(islice(rows, 200))
    widths = [column_width(row[n] for row in [header, *first] if n < len(row)) for n in range(len(header))]
    bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})

    def add_sheet() -> "Worksheet":
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        write_row(sheet, 0, header, bold)
        return sheet

    sheet = add_sheet()
    for count, row in enumerate(chain(first, rows)):
        place = count % (_EXCEL_ROWS - 1)
        if count and not place:
            sheet = add_sheet()
        write_row(sheet, place + 1, row, text)


def write_row(sheet: "Worksheet", place: int, row: Sequence[Cell], style: "Format") -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, str) and cell:
            fitted = cell if len(cell) <= _EXCEL_CHARACTERS else cell[: _EXCEL_CHARACTERS - len(_CUT)] + _CUT
            if fitted.startswith("<r>") and fitted.endswith("</r>"):  # XlsxWriter would take this for its own XML
                sheet.write_rich_string(place, column, fitted[0], fitted[1], fitted[2:], style)
            else:
                sheet.write_string(place, column, fitted, style)
        elif cell is not None and not isinstance(cell, str) and math.isfinite(cell):
            sheet.write(place, column, cell)


def column_width(cells: Iterable[Cell]) -> int:
    # A Chinese character is two columns wide, as it is two bytes long in GBK.
    return min(60, 2 + max(6, *(len(str(cell)[:60].encode("gbk", "replace")) for cell in cells)))
