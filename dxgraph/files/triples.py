"""Triple files as they are found: h,r,t or h,t,r, with a header or none, or OpenKE's numbered layout."""

import csv
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from dxgraph.errors import InputError
from dxgraph.files.decoding import BAD_BYTES, is_damaged, read_lines
from dxgraph.files.rows import read_rows

ORDERS = ("hrt", "htr")
_COLUMNS = (
    ("head", "h", "subject", "头实体", "实体1", "主语"),
    ("relation", "r", "predicate", "rel", "关系", "谓语"),
    ("tail", "t", "object", "尾实体", "实体2", "宾语"),
)
_HEADERS = {name for names in _COLUMNS for name in names}
_OPENKE_TRIPLES = ("train2id.txt", "valid2id.txt", "test2id.txt")
_TEXT_SUFFIXES = (".txt", ".tsv", ".csv", "")
_SEPARATORS = ("\t", ",", ";", "|", "，", " ")
_LINES_LOOKED_AT = 200


class TripleRow(NamedTuple):
    head: str
    relation: str
    tail: str
    origin: str


def is_openke(path: Path) -> bool:
    return (path / "entity2id.txt").is_file() if path.is_dir() else path.name in _OPENKE_TRIPLES


def holds_triples(path: Path, tables: Collection[str]) -> bool:
    """`tables` holds the headers of other kinds of table, which a file of three columns may also be."""
    if is_openke(path) or _has_header(path):
        return True
    if path.suffix.lower() not in _TEXT_SUFFIXES:
        return False
    rows = [cells for _, cells in islice(_split(path), _LINES_LOOKED_AT)]
    if not rows or len(rows[0]) != 3 or any(cell.lower() in tables for row in rows[:30] for cell in row):
        return False
    # The first row of a .csv is more likely the header of something else, unless its relation comes again.
    return path.suffix.lower() != ".csv" or any(
        row[n : n + 1] == rows[0][n : n + 1] for row in rows[1:] for n in (1, 2)
    )


def read_triples(path: Path, order: str | None = None, relations: Collection[str] = ()) -> list[TripleRow]:
    """Without a header or an `order`, the relation is the column that holds `relations`, or has far fewer values."""
    if order not in (None, *ORDERS):
        raise InputError(f"The order of a triple's columns is hrt or htr, not {order!r}.")
    if is_openke(path):
        return list(_openke(path))
    if _has_header(path):
        return [
            TripleRow(*_checked([_cell(row.cells, names) for names in _COLUMNS], row.origin), row.origin)
            for row in read_rows(path, _HEADERS)
        ]
    rows = [(*_checked(cells, origin), origin) for origin, cells in _split(path)]
    if (order or _order(path, rows, relations)) == "hrt":
        return list(map(TripleRow._make, rows))
    return [TripleRow(head, relation, tail, origin) for head, tail, relation, origin in rows]


def _has_header(path: Path) -> bool:
    try:
        keys = next((row.cells for row in read_rows(path, _HEADERS, lenient=True) if row.cells), {})
    except InputError:  # as a header, the first triple may name a column twice
        return False
    return all(not keys.keys().isdisjoint(names) for names in _COLUMNS)


def _cell(cells: dict[str, str], names: tuple[str, ...]) -> str:
    return next((cells[name] for name in names if name in cells), "")


def _split(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Non-empty lines, by the separator that gives three cells most often. A title or a count above is passed over."""
    head = list(islice(read_lines(path), _LINES_LOOKED_AT))
    separator = max(_SEPARATORS, key=lambda mark: sum(len(_cells(line, mark)) == 3 for line in head))
    begun = False
    for number, line in enumerate(read_lines(path), 1):
        cells = _cells(line, separator)
        if cells and (begun := begun or len(cells) > 1):
            yield f"{path}, row {number}", cells


def _cells(line: str, separator: str) -> list[str]:
    # Between tabs, an unpaired quote is part of a name.
    quote = None if separator == "\t" and line.count('"') % 2 else '"'
    try:
        row = next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True, quotechar=quote), [])
    except csv.Error:
        row = [line]
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _checked(cells: list[str], origin: str) -> tuple[str, str, str]:
    if len(cells) != 3 or not all(cells):
        raise InputError(f"{origin}: a triple has three cells, and this row has {sum(map(bool, cells))}.")
    if is_damaged("".join(cells)):
        raise InputError(f"{origin}: {BAD_BYTES}.")
    return cells[0], cells[1], cells[2]


def _order(path: Path, rows: list[tuple[str, str, str, str]], relations: Collection[str]) -> str:
    second, third = ({row[column] for row in rows} for column in (1, 2))
    if second.isdisjoint(relations) != third.isdisjoint(relations):
        return "htr" if second.isdisjoint(relations) else "hrt"
    if 2 * min(len(second), len(third)) > max(len(second), len(third)):
        raise InputError(f"{path}: either of its last two columns could be the relation. Say --order hrt or htr.")
    return "hrt" if len(second) < len(third) else "htr"


def _openke(path: Path) -> Iterator[TripleRow]:
    folder = path if path.is_dir() else path.parent
    entities, relations = (_numbered(folder / f"{kind}2id.txt") for kind in ("entity", "relation"))
    files = [folder / name for name in _OPENKE_TRIPLES if (folder / name).is_file()] if path.is_dir() else [path]
    if not files:
        raise InputError(f"{folder}: an OpenKE folder needs train2id.txt.")
    for origin, cells in (row for file in files for row in _split(file)):
        head, tail, relation = _checked(cells, origin)
        try:
            yield TripleRow(entities[head], relations[relation], entities[tail], origin)
        except KeyError as error:
            raise InputError(f"{origin}: no entity or relation has the number {error}.") from error


def _numbered(path: Path) -> dict[str, str]:
    if not path.is_file():
        raise InputError(f"{path}: no such file. OpenKE's triples need it for their names.")
    pairs = (line.strip().rsplit(maxsplit=1) for line in read_lines(path))
    return {pair[1]: pair[0] for pair in pairs if len(pair) == 2}
