"""The table of a query or an analysis, for a terminal or a file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from rich.cells import cell_len

from dxgraph.domain.table import Table
from dxgraph.errors import InputError
from dxgraph.files.output import TABLE_SUFFIXES, Cell, atomic, check_output, write_table
from dxgraph.reports.terminal import printable

# One long cell should not push the next columns of every row off the screen.
_WIDEST_COLUMN = 48


def table_lines(table: Table) -> Iterator[str]:
    grid = [list(table.columns), *([_text(row[column]) for column in table.columns] for row in table)]
    grid = [list(map(printable, row)) for row in grid]
    widths = [min(_WIDEST_COLUMN, max(map(cell_len, column))) for column in zip(*grid, strict=True)]
    for row in grid:
        yield "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()


def check_table_output(path: Path) -> None:
    """To be called before a query runs, since one that writes cannot be run again for its answer."""
    if path.suffix.lower() not in (".jsonl", *TABLE_SUFFIXES):
        raise InputError(f"{path}: the name must end in .jsonl, {', '.join(TABLE_SUFFIXES)}.")
    check_output(path)


def write_answer(table: Table, path: Path) -> None:
    if path.suffix.lower() == ".jsonl":
        with atomic(path) as draft:
            draft.write_bytes(msgspec.json.Encoder().encode_lines(table.rows))
    else:
        write_table(path, table.columns, ([_cell(row[column]) for column in table.columns] for row in table))


def _cell(value: Any) -> Cell:
    return _text(value) if isinstance(value, list | dict) else value


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "；".join(map(_text, value))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_text(item)}" for name, item in value.items()) + "}"
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
