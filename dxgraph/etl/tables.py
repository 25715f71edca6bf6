"""Knowledge tables become one source: each table is recognised by its header, and rows about one thing add up."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Fact, Node, Properties, Source
from dxgraph.errors import InputError, InputWarning
from dxgraph.etl import tcm_tables
from dxgraph.etl.definitions import COMMENT
from dxgraph.etl.load_report import refuse
from dxgraph.etl.recognising import KnowledgeTable, grids_of, is_revision, tables_among
from dxgraph.files.rows import Row

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_FOOTERS = ("合计", "总计", "小计", "total", "```")
_LISTS_THAT_ADD_UP = ("slots", "told_by")


def read_source(paths: Sequence[Path], name: str, bundled: bool = False) -> Source:
    """Every table in these files and folders, or an error that lists the bad rows."""
    problems: list[str] = []
    read = list(read_tables(paths, problems))
    source = gather(read, name, problems, bundled)
    refuse(problems)
    return replace(source, vocabulary=tcm_tables.vocabulary_of(read))


def read_tables(paths: Sequence[Path], problems: list[str]) -> Iterator[Node | Fact]:
    for path in paths:
        inside = sorted(file for file in path.rglob("[!~.]*") if file.suffix.lower() in _TABLE_SUFFIXES)
        for file in inside if path.is_dir() else [path]:
            grids = grids_of(file)
            if is_revision(grids):
                raise InputError(f"{file} is an exported specialty. Load it by itself.")
            for table in tables_among(grids):
                yield from read_table(table, problems)


class _Cells(dict[str, str]):
    """A row's cells, which note the columns that an adapter asks for."""

    def __init__(self, row: Row, asked: set[str]) -> None:
        super().__init__((name.replace(" ", "_"), cell) for name, cell in row.cells.items())
        self._asked = asked

    def get(self, column: str, default: Any = None) -> Any:
        self._asked.add(column)
        return super().get(column, default)


def read_table(table: KnowledgeTable, problems: list[str]) -> Iterator[Node | Fact]:
    filled, asked = set[str](), {COMMENT.name}
    for row in table.rows:
        row = row._replace(cells=_Cells(row, asked))
        filled.update(name for name, cell in row.cells.items() if cell)
        if (first := next(iter(row.cells.values()), "")).lower() in _FOOTERS:
            problems.append(f"{row.origin}: {first} is no name. Remove this row.")
        try:
            yield from list(table.adapter(row))
        except InputError as error:
            problems.append(str(error))
    if not problems and (unread := ", ".join(f"`{name}`" for name in sorted(filled - asked))):
        warnings.warn(
            f"{table.origin}: {unread} is no column of this kind of table, and was not read.", InputWarning, 2
        )


def gather(read: Iterable[Node | Fact], name: str, problems: list[str], bundled: bool = False) -> Source:
    """One node for each concept and one fact for each pair. Rows that disagree are problems."""
    nodes: dict[tuple[str, ...], Node] = {}
    facts: dict[tuple[str, ...], Fact] = {}
    for item in read:
        if isinstance(item, Node):
            first = nodes.setdefault(identity := (item.label, key_of(item.name)), item)
            if first is not item:
                merged = _add_up(first, item, item.name, problems)
                nodes[identity] = first._replace(properties=merged, was=first.was or item.was)
        else:
            pair = (item.start.label, key_of(item.start.name), item.type, item.end.label, key_of(item.end.name))
            if (earlier := facts.setdefault(pair, item)) is not item:
                merged = _add_up(earlier, item, f"{item.start.name} → {item.end.name}", problems)
                facts[pair] = earlier._replace(properties=merged)
    return Source(name, "curated", list(nodes.values()), list(facts.values()), bundled)


def _add_up(first: Node | Fact, second: Node | Fact, subject: str, problems: list[str]) -> Properties:
    merged = dict(first.properties)
    for field, value in second.properties.items():
        if field in _LISTS_THAT_ADD_UP:
            merged[field] = list(dict.fromkeys([*merged.get(field, ()), *value]))
        elif merged.setdefault(field, value) != value:
            problems.append(
                f"{second.origin}: `{field}` of {subject} is {value}, but {merged[field]} in {first.origin}."
            )
    return merged
