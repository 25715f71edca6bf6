"""Triple files as they are found: with a header or none, as JSON or N-Triples, or in OpenKE's numbered layout."""

import csv
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from dxgraph.domain.relations import usual_meaning
from dxgraph.errors import InputError
from dxgraph.files.decoding import BAD_BYTES, is_damaged, read_lines
from dxgraph.files.records import json_values
from dxgraph.files.rows import is_json, read_rows
from dxgraph.files.triple_records import (
    Entities,
    TripleRow,
    entity_in,
    has_triple_columns,
    is_triple_header,
    triples_in,
)

ORDERS = ("hrt", "htr")
_OPENKE_TRIPLES = ("train2id.txt", "valid2id.txt", "test2id.txt")
_TEXT_SUFFIXES = (".txt", ".tsv", ".csv", ".spo", ".triples", ".nt", "")
_SEPARATORS = ("\t", ",", ";", "|", "，", " ")
_LINES_LOOKED_AT = 200
# The last part of an address, or a literal.
_RDF_TERM = re.compile(r'<(?:[^>]*[/#])?([^>]*)>|"((?:[^"\\]|\\.)*)"(?:\^\^<[^>]*>)?')
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
# CPubMed-KG writes 偏头痛@@疾病.
_TYPE_MARK = "@@"
_WRAPPERS = ("spo_list", "spo", "triples", "triple_list", "data", "records", "nodes", "links", "edges", "relationships")
_ID_COLUMN = re.compile(r":ID\b")


def is_openke(path: Path) -> bool:
    return (path / "entity2id.txt").is_file() if path.is_dir() else path.name in _OPENKE_TRIPLES


def holds_triples(path: Path, is_table_header: Callable[[Sequence[str]], bool]) -> bool:
    """A file of three columns may also be another kind of table."""
    if is_openke(path) or has_triple_columns(_headers(path)) or _holds_nodes(path):
        return True
    if is_json(path):
        try:
            items = (item for _, item in _json_items(path) if isinstance(item, list) or not entity_in(item))
            return any(isinstance(item, list) or has_triple_columns(item) for item in islice(items, 1))
        except InputError:  # whichever reader it is meant for will say what is wrong
            return False
    if path.suffix.lower() not in _TEXT_SUFFIXES:
        return False
    rows = [cells for _, cells in islice(_split(path), _LINES_LOOKED_AT)]
    if not rows or len(rows[0]) != 3 or any(map(is_table_header, rows[:30])):
        return False
    # The first row of a .csv is more likely the header of something else, unless its relation comes again.
    return path.suffix.lower() != ".csv" or any(
        row[n : n + 1] == rows[0][n : n + 1] for row in rows[1:] for n in (1, 2)
    )


def read_triple_files(paths: Sequence[Path], order: str | None, relations: Collection[str]) -> list[TripleRow]:
    """Among them may be neo4j-admin's files of nodes, which name the ends of the others' relationships."""
    nodes = list(filter(_holds_nodes, paths))
    entities = dict(filter(None, (entity_in(row.cells) for path in nodes for row in read_rows(path))))
    triples = [row for path in paths if path not in nodes for row in read_triples(path, order, relations, entities)]
    if not triples:
        raise InputError(f"{paths[0]}: there are no triples to load. A file of nodes needs that of its relationships.")
    return triples


def read_triples(
    path: Path, order: str | None = None, relations: Collection[str] = (), entities: Entities | None = None
) -> list[TripleRow]:
    """Without a header or an `order`, the relation is the column that holds `relations`, or has far fewer values."""
    if order not in (None, *ORDERS):
        raise InputError(f"The order of a triple's columns is hrt or htr, not {order!r}.")
    if is_openke(path):
        return list(_openke(path))
    items: list[tuple[str, Any]]
    if is_json(path):
        items = list(_json_items(path))
    elif has_triple_columns(_headers(path)):
        items = [(row.origin, row.cells) for row in read_rows(path, _is_header)]
    else:
        items = list(_split(path))
    records = [(origin, item) for origin, item in items if isinstance(item, dict)]
    rows = [(*_checked(item, origin), origin) for origin, item in items if isinstance(item, list)]
    if rows and (order or _order(path, rows, relations)) == "htr":
        rows = [(head, relation, tail, origin) for head, tail, relation, origin in rows]
    return list(map(_typed, (*(TripleRow(*row) for row in rows), *_named(records, entities or {}))))


def _named(records: list[tuple[str, dict[str, Any]]], entities: Entities) -> Iterator[TripleRow]:
    nodes = [entity_in(record) for _, record in records]
    entities = {**entities, **dict(filter(None, nodes))}
    for (origin, record), node in zip(records, nodes, strict=True):
        if (triples := [] if node else triples_in(record, origin, entities)) is None:
            raise InputError(f"{origin}: a triple needs a head, a relation and a tail.")
        for triple in triples:
            _checked(list(triple[:3]), origin)
            yield triple


def _typed(triple: TripleRow) -> TripleRow:
    (head, _, head_type), (tail, _, tail_type) = (name.partition(_TYPE_MARK) for name in (triple.head, triple.tail))
    if not (head and tail and (head_type or tail_type)):
        return triple
    return triple._replace(head=head, tail=tail, head_type=head_type, tail_type=tail_type)


def _json_items(path: Path) -> Iterator[tuple[str, Any]]:
    """Its lists of three and its objects, at whatever depth they are wrapped: {"text": …, "spo_list": [[…]]}."""
    for origin, value in json_values(path):
        for number, item in enumerate(_unwrapped(value), 1):
            yield (origin if item is value else f"{origin}, item {number}"), item


def _unwrapped(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        if value and not any(isinstance(item, list | dict) for item in value):
            yield ["" if item is None else str(item).strip() for item in value]
        else:
            yield from (found for item in value for found in _unwrapped(item))
    elif isinstance(value, dict):
        held = [inner for key, inner in value.items() if key.lower() in _WRAPPERS and isinstance(inner, list)]
        yield from _unwrapped(held) if held else [value]


def _is_header(header: str) -> bool:
    return is_triple_header(header) or bool(usual_meaning(header))


def _headers(path: Path) -> list[str]:
    try:
        return list(next((row.cells for row in read_rows(path, _is_header, lenient=True) if row.cells), {}))
    except InputError:  # as a header, the first triple may name a column twice
        return []


def _holds_nodes(path: Path) -> bool:
    return path.suffix.lower() == ".csv" and any(_ID_COLUMN.search(line) for line in islice(read_lines(path), 1))


def _split(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Non-empty lines, by the separator that gives three cells most often. A title or a count above is passed over."""
    if path.suffix.lower() == ".nt":
        yield from _n_triples(path)
        return
    head = list(islice(read_lines(path), _LINES_LOOKED_AT))
    separator = max(_SEPARATORS, key=lambda mark: sum(len(_cells(line, mark)) == 3 for line in head))
    begun = False
    for number, line in enumerate(read_lines(path), 1):
        cells = _cells(line, separator)
        if cells and (begun := begun or len(cells) > 1):
            yield f"{path}, row {number}", cells


def _n_triples(path: Path) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip() and not line.startswith("#"):
            names = (unquote(address) or literal for address, literal in _RDF_TERM.findall(line))
            yield f"{path}, row {number}", [_ESCAPE.sub(lambda code: chr(int(code[1], 16)), name) for name in names]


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
        if (usual := any(map(usual_meaning, second))) != any(map(usual_meaning, third)):
            return "hrt" if usual else "htr"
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
