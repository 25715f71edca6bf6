"""What delimited text and sheets share: putting cells under the header."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dxgraph.errors import InputError
from dxgraph.files.cells import Expected, Row, as_text, bad_row, header_key, make_row
from dxgraph.files.header_rows import Header


def grid_rows(
    source: str, grid: Iterable[Sequence[Any]], header: Header, expected: Expected | None, delimited: bool = False
) -> Iterator[Row]:
    """The rows under the header. In place of a row that could not be split, `grid` has the cause, as a string."""
    headers = _name_columns(f"{source}, row {header.place + 1}", header.names, expected)
    keys, width = list(headers), len(headers)
    above = []  # paged exports repeat their title and header
    for number, cells in enumerate(grid, 1):
        if number <= header.place + 1:
            above.append(_filled(as_text(cell).strip() for cell in cells))
            continue
        origin = f"{source}, row {number}"
        if isinstance(cells, str):
            yield bad_row(origin, number, cells)
            continue
        cause, short = "", len(cells) < width
        if short:
            cells = [*cells, *[""] * (width - len(cells))]
        # In a sheet, a cell beside the table is a remark. In text, it means that the cells before it have shifted.
        elif delimited and "".join(cells[width:]).strip():
            cause = f"it has {len(cells)} cells, but the header has {width}. Quote any cell that holds the separator"
        row = make_row(origin, number, dict(zip(keys, cells, strict=False)), headers, cause)
        texts = list(row.cells.values())
        if row.error or (any(texts) and _filled(texts) not in above):
            yield row._replace(short=True) if short and delimited else row


def _filled(texts: Iterable[str]) -> list[str]:
    return list(filter(None, texts))


def _name_columns(origin: str, names: list[str], expected: Expected | None) -> dict[str, str]:
    headers: dict[str, str] = {}
    for column, name in enumerate(names, 1):
        key = header_key(name)
        if key in headers and (expected is None or expected(key)):
            raise InputError(f"{origin}: two columns are named `{name}`. Rename or remove one.")
        headers[key if key and key not in headers else f"{key}#{column}"] = name
    return headers
