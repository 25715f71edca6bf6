"""A row of any table, and its values as text."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from dxgraph.errors import InputError
from dxgraph.files.decoding import BAD_BYTES, is_damaged
from dxgraph.files.limits import CELL_CHARACTERS, JSON_DEPTH

Expected = Callable[[str], object]
TOO_DEEP = f"it is nested deeper than the limit of {JSON_DEPTH} levels"
_MISSING = ("nan", "<NA>", "NaT")


class Row(NamedTuple):
    """A non-empty row: stripped text under lower-cased headers. `origin` names its file and row, for messages.

    Under the same keys, `raw` has the values as stored (unstripped text, numbers, lists, objects) and `headers` has
    the headers as written. `number` is the row as a spreadsheet shows it. `error` begins with the origin.
    A `short` row had fewer cells than the header, and the rest were taken as empty.
    """

    origin: str
    cells: dict[str, str]
    raw: Mapping[str, Any] = {}
    headers: Mapping[str, str] = {}
    number: int = 0
    error: str | None = None
    short: bool = False


def header_key(header: object) -> str:
    return as_text(header).strip().strip("\ufeff\u200b").lower()


def as_text(value: object, depth: int = 0) -> str:
    """A value as a person would have typed it: 123.0 is 123, a missing value is empty, and a list is its items."""
    if isinstance(value, str):
        return value
    if depth >= JSON_DEPTH:
        raise InputError(TOO_DEEP)
    if isinstance(value, list | tuple):
        return "；".join(as_text(item, depth + 1) for item in value)
    if isinstance(value, dict):
        return "，".join(f"{key}：{as_text(item, depth + 1)}" for key, item in value.items())
    if value is None or (text := str(value)) in _MISSING:
        return ""
    if isinstance(value, float):
        return text.removesuffix(".0")
    return text.removesuffix(" 00:00:00") if isinstance(value, datetime) else text


def make_row(origin: str, number: int, raw: dict[str, Any], headers: Mapping[str, str], cause: str = "") -> Row:
    try:
        cells = {key: (value if type(value) is str else as_text(value)).strip() for key, value in raw.items()}
    except InputError as error:
        return bad_row(origin, number, str(error))
    whole = "".join(cells.values())
    if len(whole) > CELL_CHARACTERS and max(map(len, cells.values())) > CELL_CHARACTERS:
        cause = f"a cell is longer than the limit of {CELL_CHARACTERS:,} characters"
        cells = {key: cell if len(cell) <= CELL_CHARACTERS else "" for key, cell in cells.items()}
    if is_damaged(whole):
        cause = BAD_BYTES
        cells = {key: "" if is_damaged(cell) else cell for key, cell in cells.items()}
    if '="' in whole:  # ="007" is how exports stop Excel from dropping zeros
        cells = {key: cell[2:-1] if cell[:2] == '="' and cell[-1] == '"' else cell for key, cell in cells.items()}
    return Row(origin, cells, raw, headers, number, f"{origin}: {cause}." if cause else None)


def bad_row(origin: str, number: int, cause: str) -> Row:
    return Row(origin, {}, number=number, error=f"{origin}: {cause}.")
