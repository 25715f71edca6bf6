"""CSV, TSV and their kin."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from dxgraph.errors import InputError
from dxgraph.files.cells import Expected, Row
from dxgraph.files.decoding import read_lines
from dxgraph.files.grids import grid_rows
from dxgraph.files.header_rows import HEAD_ROWS, find_header
from dxgraph.files.limits import LINE_CHARACTERS

SEPARATORS = ",\t;|，"


def delimited_rows(path: Path, expected: Expected | None) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LINE_CHARACTERS))
    lines = read_lines(path)
    head = list(islice(lines, HEAD_ROWS))
    if head and head[0].count("\0") > 1:
        raise InputError(f"{path}: this is not text, or is UTF-16 without a byte order mark. Save it as UTF-8.")
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    separator = max(usual + SEPARATORS.replace(usual, ""), key=lambda mark: _fit(head, mark, expected))
    if header := find_header(list(csv.reader(head, delimiter=separator, skipinitialspace=True)), expected):
        yield from grid_rows(str(path), _split(path, chain(head, lines), separator), header, expected, delimited=True)


def _fit(head: list[str], separator: str, expected: Expected | None) -> tuple[int, ...]:
    """Cells often hold lists, so a separator is judged by the header that it gives before the rows."""
    if not any(separator in line for line in head):
        return (sum(bool(expected(line.strip('" \r\n').lower())) for line in head) > 0 if expected else 0, 0, 0, 0)
    try:
        rows = list(csv.reader(head, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return (-1,)
    if not (header := find_header(rows, expected)):
        return (-1,)
    body = [row for row in rows[header.place :] if row]
    splits = len(header.names) > 1 and 2 * sum(len(row) > 1 for row in body) > len(body)
    return (header.matches, splits, -header.place, len(header.names) if splits else 0)


def _split(path: Path, lines: Iterator[str], separator: str) -> Iterator[Sequence[str]]:
    record: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    table = csv.reader(recorded(), delimiter=separator, strict=True)
    while True:
        record.clear()
        try:
            cells = next(table)
            if len(cells) > 1 and f'{separator} "' in record[0] and any(cell[:2] == ' "' for cell in cells):
                cells = next(csv.reader(record, delimiter=separator, skipinitialspace=True))  # typed as: a, "b"
            yield cells
        except StopIteration:
            return
        except csv.Error as error:
            if len(record) > 1:
                # The quote has swallowed lines, and nothing tells which of them were rows.
                first = table.line_num - len(record) + 1
                raise InputError(f"{path}, line {first}: a quote is not closed, or not doubled in a cell.") from error
            if separator == "\t":  # tab-separated exports seldom escape their quotes
                yield record[0].rstrip("\r\n").split("\t")
            else:
                yield "a quote is not closed, or not doubled in a cell"
