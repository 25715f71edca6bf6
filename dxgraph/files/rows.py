"""The one reader of tables."""

from collections.abc import Collection, Iterator
from pathlib import Path

from dxgraph.errors import InputError
from dxgraph.files.cells import Expected, Row, header_key
from dxgraph.files.delimited import delimited_rows
from dxgraph.files.records import json_rows, rows_from

__all__ = ["Row", "read_rows", "rows_from"]

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_DOCUMENTS = (".doc", ".docx", ".pdf", ".zip", ".gz", ".parquet", ".png", ".jpg")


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
    if path.suffix.lower() in _OTHER_DOCUMENTS:
        raise InputError(f"{path}: {path.suffix} files are not read. Save it as text, CSV, xlsx or JSON lines.")
    with path.open("rb") as file:
        start = file.read(4)
    # Hospital systems export text as .xls, so the content decides.
    if start in _WORKBOOK_MARKS:
        from dxgraph.files.workbooks import workbook_rows

        return workbook_rows(path, expected)
    if path.suffix.lower() in _JSON_SUFFIXES or start.startswith((b'{"', b'[{"')):
        return json_rows(path, expected)
    return delimited_rows(path, expected)
