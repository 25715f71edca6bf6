"""Which table a header belongs to, and its rows under the columns' English names and with English values."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from dxgraph.domain.characters import key_of
from dxgraph.errors import InputError
from dxgraph.etl.cells import value_of
from dxgraph.etl.definitions import DEFINITIONS, Column, TableDefinition

# A remark in brackets, the star of a needed column, and whatever parts the words of a name.
_DECORATION = re.compile(r"\(.*\)|[*_-]")


class Fit(NamedTuple):
    """`columns` has the column of each header that the table knows."""

    table: TableDefinition
    columns: Mapping[str, Column]

    @property
    def lacking(self) -> list[Column]:
        return [c for c in self.table.columns if c.role == "needed" and c not in self.columns.values()]


def spelling(header: str) -> str:
    """An English name may be singular or plural: `finding` for `findings`."""
    return _DECORATION.sub("", key_of(header)).rstrip("es")


def is_known(header: str) -> bool:
    spelt = spelling(header)
    return any(spelt in _spellings(table.name) for table in DEFINITIONS)


def best_fit(headers: Iterable[str]) -> Fit | None:
    """Of the tables whose first column is there, the one that knows most headers, though it may lack a needed one.

    So `disease,grade,findngs` is evidence with a fault, and never a table of diseases.
    """
    spelt = {header: spelling(header) for header in headers}
    fits = []
    for table in DEFINITIONS:
        known = _spellings(table.name)
        fit = Fit(table, {header: known[name] for header, name in spelt.items() if name in known})
        if table.columns[0] in fit.columns.values():
            fits.append(fit)
    # Only evidence and rivals need several columns, and one more of those tells what the author meant.
    return max(fits, key=lambda fit: (_needed_count(fit) > 1, len(fit.columns), not fit.lacking), default=None)


def check_fit(fit: Fit, origin: str) -> None:
    for column in fit.lacking:
        header = f"`{column.name}` ({column.chinese.split()[0]})"
        raise InputError(f"{origin}: this looks like a table of {fit.table.name}, but it has no column {header}.")
    first: dict[str, str] = {}
    for header, column in fit.columns.items():
        if first.setdefault(column.name, header) != header:
            raise InputError(f"{origin}: `{first[column.name]}` and `{header}` are one column. Remove one of them.")


def in_english(cells: Mapping[str, str], fit: Fit) -> dict[str, str]:
    """A value that no spelling fits is left for the adapter to refuse."""
    english = {}
    for header, cell in cells.items():
        column = fit.columns.get(header)
        english[column.name if column else header] = value_of(cell, column.values) if column else cell
    return english


def _needed_count(fit: Fit) -> int:
    return len({column.name for column in fit.columns.values() if column.role == "needed"})


@cache
def _spellings(table: str) -> dict[str, Column]:
    columns = next(definition.columns for definition in DEFINITIONS if definition.name == table)
    return {spelling(name): column for column in columns for name in (column.name, *column.chinese.split())}
