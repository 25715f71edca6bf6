"""The one reader of tables."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from dxgraph.errors import InputError
from dxgraph.files.cells import Expected, Row, header_key
from dxgraph.files.delimited import delimited_rows
from dxgraph.files.markup import is_markup, markup_sheets
from dxgraph.files.records import json_rows, rows_from
from dxgraph.files.sheets import Grid, Sheet, sheet_grids, sheet_rows
from dxgraph.files.word import WORD_SUFFIX, word_sheets

__all__ = ["Grid", "Row", "read_grids", "read_rows", "rows_from"]

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_DOCUMENTS = (".doc", ".wps", ".rtf", ".odt", ".pdf", ".zip", ".gz", ".parquet", ".png", ".jpg")


def read_rows(path: Path, expected: Collection[str] | Expected = (), *, lenient: bool = False) -> Iterator[Row]:
    """The non-empty rows of a JSONL, JSON, CSV, TSV or Excel file, in order.

    `expected` holds the headers that the caller knows, or tests a lower-cased one. It settles which row is the header,
    and which separator and sheet are meant. A bad row raises `InputError`, or if `lenient` comes with its `error`.
    """
    test = _as_test(expected)
    with _reading(path):
        sheets = _sheets(path)
        rows = _text_rows(path, test) if sheets is None else sheet_rows(path, sheets, test)
    yield from _checked(path, rows, lenient)


def read_grids(path: Path, expected: Expected) -> list[Grid]:
    """As `read_rows`, for a file whose sheets are different tables. Hidden sheets come too."""
    with _reading(path):
        if (sheets := _sheets(path, with_hidden=True)) is not None:
            return [grid._replace(rows=_checked(path, grid.rows)) for grid in sheet_grids(path, sheets, expected)]
        rows = _checked(path, _text_rows(path, expected))
    return [Grid(str(path), list(first.cells), chain([first], rows)) for first in islice(rows, 1)]


def _checked(path: Path, rows: Iterator[Row], lenient: bool = False) -> Iterator[Row]:
    with _reading(path):
        for row in rows:
            if row.error and not lenient:
                raise InputError(row.error)
            yield row


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    except UnicodeError as error:
        raise InputError(f"{path}: its text is cut off or damaged. Save it again as UTF-8.") from error


def _as_test(expected: Collection[str] | Expected) -> Expected | None:
    if callable(expected):
        return expected
    return {header_key(name) for name in expected}.__contains__ if expected else None


def _sheets(path: Path, with_hidden: bool = False) -> Iterable[Sheet] | None:
    """None for delimited text and JSON."""
    if not path.is_file():
        raise InputError(f"{path}: {'this is a folder or a pipe, not a file' if path.exists() else 'no such file'}.")
    suffix = path.suffix.lower()
    if suffix in _OTHER_DOCUMENTS:
        raise InputError(f"{path}: {suffix} files are not read. Save it as text, .docx, CSV, xlsx or JSON lines.")
    if suffix == WORD_SUFFIX:
        return word_sheets(path)
    # Hospital systems export text, web pages and XML as .xls, so the content decides.
    if _start(path) in _WORKBOOK_MARKS:
        from dxgraph.files.workbooks import workbook_sheets

        return workbook_sheets(path, with_hidden)
    return markup_sheets(path) if not is_json(path) and is_markup(path) else None


def _text_rows(path: Path, expected: Expected | None) -> Iterator[Row]:
    return json_rows(path, expected) if is_json(path) else delimited_rows(path, expected)


def is_json(path: Path) -> bool:
    return path.suffix.lower() in _JSON_SUFFIXES or _start(path).startswith((b'{"', b'[{"'))


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)
