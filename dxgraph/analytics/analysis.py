"""What every analysis gives."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from dxgraph.domain.table import Table
from dxgraph.graph.names import Named

DECIMALS = 4


class Row(NamedTuple):
    """`about` has the concepts to which the row is linked if it is written back."""

    cells: Sequence[Any]
    about: Sequence[Named]


class Analysis(NamedTuple):
    table: Table
    about: list[Sequence[Named]]


def analysis_of(columns: Sequence[str], rows: Iterable[Row]) -> Analysis:
    rows = list(rows)
    table = Table(list(columns), [dict(zip(columns, row.cells, strict=True)) for row in rows])
    return Analysis(table, [row.about for row in rows])
