"""The one reader of tables."""

from collections.abc import Collection, Iterator
from pathlib import Path

from dxgraph.errors import InputError
from dxgraph.files.cells import Expected, Row, header_key
from dxgraph.files.delimited import delimited_rows
from dxgraph.files.markup import is_markup, markup_sheets
from dxgraph.files.records import json_rows, rows_from
from dxgraph.files.sheets import sheet_rows
from dxgraph.files.word import WORD_SUFFIX, word_sheets

__all__ = ["Row", "read_rows", "rows_from"]

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_DOCUMENTS = (".doc", ".wps", ".rtf", ".odt", ".pdf", ".zip", ".gz", ".parquet", ".png", ".jpg")


def read_rows(path: Path, expected: Collection[str] | Expected = (), *, lenient: bool = False) -> Iterator[Row]:
    """The non-empty rows of a JSONL, JSON, CSV, TSV or Excel file, in order.

    `expected` holds the headers that the caller knows, or tests a lower-cased one. It settles which row is the header,
    and which separator and sheet are meant. A bad row raises `InputError`, or if `lenient` comes with its `error`.
    """
    try:
        for row in _rows(path, _as_test(expected)):
            if row.error and not lenient:
                raise InputError(row.error)
            yield row
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    except UnicodeError as error:
        raise InputError(f"{path}: its text is cut off or damaged. Save it again as UTF-8.") from error


def _as_test(expected: Collection[str] | Expected) -> Expected | None:
    if callable(expected):
        return expected
    return {header_key(name) for name in expected}.__contains__ if expected else None


def _rows(path: Path, expected: Expected | None) -> Iterator[Row]:
    if not path.is_file():
        raise InputError(f"{path}: {'this is a folder or a pipe, not a file' if path.exists() else 'no such file'}.")
    suffix = path.suffix.lower()
    if suffix in _OTHER_DOCUMENTS:
        raise InputError(f"{path}: {suffix} files are not read. Save it as text, .docx, CSV, xlsx or JSON lines.")
    if suffix == WORD_SUFFIX:
        return sheet_rows(path, word_sheets(path), expected)
    with path.open("rb") as file:
        start = file.read(4)
    # Hospital systems export text, web pages and XML as .xls, so the content decides.
    if start in _WORKBOOK_MARKS:
        from dxgraph.files.workbooks import workbook_sheets

        return sheet_rows(path, workbook_sheets(path), expected)
    if suffix in _JSON_SUFFIXES or start.startswith((b'{"', b'[{"')):
        return json_rows(path, expected)
    if is_markup(path):
        return sheet_rows(path, markup_sheets(path), expected)
    return delimited_rows(path, expected)
