"""What delimited text and sheets share: finding the header, and putting cells under it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from statistics import median_high, median_low
from typing import Any, NamedTuple

from dxgraph.errors import InputError
from dxgraph.files.cells import Expected, Row, as_text, bad_row, header_key, make_row

# The header is looked for among this many rows.
HEAD_ROWS = 30


class Header(NamedTuple):
    """`place` counts rows from 0, and `matches` counts the expected columns."""

    place: int
    names: list[str]
    matches: int


def find_header(head: Sequence[Sequence[Any]], expected: Expected | None) -> Header | None:
    """The row with most expected names; failing that, the first that is as wide as the table, which a title is not."""
    rows = []
    for place, cells in enumerate(head):
        names = [as_text(cell).strip() for cell in cells]
        while names and not names[-1]:
            names.pop()
        if names:
            matches = {key for key in map(header_key, names) if key and expected(key)} if expected else ()
            rows.append(Header(place, names, len(matches)))
    if not rows:
        return None
    if (best := max(rows, key=lambda row: row.matches)).matches:
        return _with_names_above(best, head, expected)
    wide = [row for row in rows if sum(map(bool, row.names)) > 1] or rows
    usual = (median_high if len(wide) > 2 else median_low)(len(row.names) for row in wide)
    return next(row for row in wide if len(row.names) >= usual)


def _with_names_above(header: Header, head: Sequence[Sequence[Any]], expected: Expected | None) -> Header:
    """A header of two rows, saved as text, has the names that spanned both in the upper one alone."""
    above = [as_text(cell).strip() for cell in head[header.place - 1]] if header.place and expected else []
    spanning = [name if name and expected and expected(header_key(name)) else "" for name in above]
    names = [own or upper for own, upper in zip_longest(header.names, spanning, fillvalue="")]
    while not names[-1]:
        names.pop()
    return header._replace(names=names)


def grid_rows(
    source: str, grid: Iterable[Sequence[Any]], header: Header, expected: Expected | None, delimited: bool = False
) -> Iterator[Row]:
    """The rows under the header. In place of a row that could not be split, `grid` has the cause, as a string."""
    headers = _name_columns(f"{source}, row {header.place + 1}", header.names, expected)
    keys, width = list(headers), len(headers)
    for number, cells in enumerate(grid, 1):
        if number <= header.place + 1:
            continue
        origin = f"{source}, row {number}"
        if isinstance(cells, str):
            yield bad_row(origin, number, cells)
            continue
        cause = ""
        if len(cells) < width:
            cells = [*cells, *[""] * (width - len(cells))]
        # In a sheet, a cell beside the table is a remark. In text, it means that the cells before it have shifted.
        elif delimited and "".join(cells[width:]).strip():
            cause = f"it has {len(cells)} cells, but the header has {width}. Quote any cell that holds the separator"
        row = make_row(origin, number, dict(zip(keys, cells, strict=False)), headers, cause)
        texts = list(row.cells.values())
        if row.error or (any(texts) and texts != header.names):  # paged exports repeat their header
            yield row


def _name_columns(origin: str, names: list[str], expected: Expected | None) -> dict[str, str]:
    headers: dict[str, str] = {}
    for column, name in enumerate(names, 1):
        key = header_key(name)
        if key in headers and (expected is None or expected(key)):
            raise InputError(f"{origin}: two columns are named `{name}`. Rename or remove one.")
        headers[key if key and key not in headers else f"{key}#{column}"] = name
    return headers
