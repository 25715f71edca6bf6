"""The one reader of tables."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    """A non-empty row, under lower-cased headers. `origin` names its file and row, for messages."""

    origin: str
    cells: dict[str, str]


def read_rows(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        table = csv.reader(file)
        header = [name.strip().lower() for name in next(table)]
        for cells in table:
            if any(cells):
                stripped = (cell.strip() for cell in cells)
                yield Row(f"{path}, row {table.line_num}", dict(zip(header, stripped, strict=False)))
