"""Rows that carry their own keys: JSON lines, JSON documents, and Python's mappings and data frames."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from dxgraph.errors import InputError
from dxgraph.files.cells import TOO_DEEP, Expected, Row, bad_row, header_key, make_row
from dxgraph.files.decoding import open_text, read_lines
from dxgraph.files.limits import JSON_MEGABYTES, LINE_CHARACTERS

# The standard decoder takes what Python and pandas write (NaN, raw tabs), and keeps every digit of a long id.
_decode = json.JSONDecoder(strict=False).decode
_BLANKS = " \t\r\n\x1a\u3000"


def rows_from(records: Iterable[Any], source: str = "records") -> Iterator[Row]:
    """Mappings, or a data frame, as rows. Each keeps its place, even an empty one, so that results line up."""
    if hasattr(records, "itertuples"):
        frame: Any = records
        if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
            frame = frame.reset_index()
        if frame.columns.has_duplicates:
            raise InputError(f"{source}: column {frame.columns.duplicated().argmax() + 1} has an earlier one's name.")
        names = list(frame.columns)
        records = (dict(zip(names, values, strict=True)) for values in frame.itertuples(index=False, name=None))
    for number, record in enumerate(records, 1):
        yield _row(f"{source}, row {number}", number, record)


def json_rows(path: Path, expected: Expected | None) -> Iterator[Row]:
    """Either suffix is used for either form, so the content decides."""
    rows = rows_from(_records_in(_read_document(path), expected), str(path)) if _is_document(path) else _line_rows(path)
    return (row for row in rows if row.error or any(row.cells.values()))


def json_values(path: Path) -> Iterator[tuple[str, object]]:
    """The origin and the value of each line, or of the one document, whatever its shape."""
    if _is_document(path):
        yield str(path), _read_document(path)
        return
    for number, line in enumerate(read_lines(path), 1):
        try:
            yield from [(f"{path}, row {number}", _decode(line))] if line.strip(_BLANKS) else ()
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, row {number}: {_cause(error)}.") from None


def _is_document(path: Path) -> bool:
    with open_text(path) as file:
        lines = filter(str.strip, iter(lambda: file.readline(LINE_CHARACTERS), ""))
        first, second = (next(lines, "").lstrip("\ufeff").rstrip() for _ in range(2))
    if path.suffix.lower() == ".json":
        return bool(first) and not (first[0] == second[:1] == "{" and "}" in (first[-1], second[-1]))
    return bool(first) and (not second or first in ("[", "{") or (first.startswith("[{") and first[-1] == ","))


def _line_rows(path: Path) -> Iterator[Row]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip(_BLANKS):
            origin = f"{path}, row {number}"
            try:
                yield _row(origin, number, _decode(line))
            except (ValueError, RecursionError) as error:
                yield bad_row(origin, number, _cause(error))


def _read_document(path: Path) -> object:
    if path.stat().st_size > JSON_MEGABYTES * 10**6:
        raise InputError(f"{path}: larger than the limit of {JSON_MEGABYTES} MB for JSON. Save it as JSON lines.")
    try:
        with open_text(path) as file:
            return _decode(file.read().removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{path}{line}: {_cause(error)}.") from None


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return TOO_DEEP if isinstance(error, RecursionError) else "it holds a number or bytes that cannot be read"


def _records_in(document: object, expected: Expected | None) -> list[Any]:
    """A list of records, one record, or a wrapper such as {"RECORDS": [...]}."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    lists = [value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(document) > 1:
        wraps = expected and not _matches(document, expected)  # a record may hold a list of spans
        lists = [records for records in lists if expected and wraps and _matches(records[0], expected)]
    return [record for records in lists for record in records] or [document]


def _matches(record: Mapping[str, Any], expected: Expected) -> bool:
    return any(expected(header_key(key)) for key, value in record.items() if not isinstance(value, list))


def _row(origin: str, number: int, record: object) -> Row:
    if not isinstance(record, Mapping):
        return bad_row(origin, number, "it is not an object with named fields")
    headers = {header_key(name): str(name) for name in record}
    if len(headers) < len(record):
        return bad_row(origin, number, "two of its fields have the same name, but for case or spaces")
    return make_row(origin, number, dict(zip(headers, record.values(), strict=True)), headers)
