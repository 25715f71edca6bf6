"""Reading the cells of a knowledge table, with errors that name the row."""

import math
import re
from collections.abc import Collection, Iterator, Mapping

from dxgraph.domain.characters import fold, key_of
from dxgraph.domain.facts import Fact, Node, Ref
from dxgraph.domain.spellings import EITHER_SEX, word_among
from dxgraph.errors import InputError
from dxgraph.etl.definitions import Values
from dxgraph.files.rows import Row

_SEPARATOR = re.compile(r"[|｜\n]")
_PUNCTUATION = re.compile("[、，,;；]")


def items(row: Row, column: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, _SEPARATOR.split(row.cells.get(column, ""))))))


def listed_in(item: str) -> list[str]:
    """What it lists if its punctuation was meant for `|`. That is not certain: 呼吸、心跳骤停 is one name."""
    return list(filter(None, map(str.strip, _PUNCTUATION.split(item))))


def required(row: Row, column: str) -> str:
    if not (value := row.cells.get(column, "")):
        raise InputError(f"{row.origin}: `{column}` is empty.")
    return value


def value_of(cell: str, values: Collection[str]) -> str:
    """The stored value that the cell spells, or else the cell."""
    if not (cell and values) or cell in values:
        return cell
    return "" if "male" in values and key_of(cell) in EITHER_SEX else word_among(values, cell) or cell


def choice(row: Row, column: str, allowed: Collection[str] | Values) -> str | None:
    value = value_of(row.cells.get(column, "").lower(), allowed)
    if value and value not in allowed:
        chinese = list(allowed.values()) if isinstance(allowed, Mapping) else []
        offered = ", ".join(allowed) + f" ({'、'.join(chinese)})" * bool(chinese)
        raise InputError(f"{row.origin}: `{column}` is {value!r}, but must be one of {offered}.")
    return value or None


def numbers(row: Row, column: str, lengths: Collection[int] = (1,)) -> list[float]:
    """The cell's non-negative numbers, of which there must be none or one of `lengths`."""
    cell = row.cells.get(column, "")
    try:
        values = [float(fold(item)) for item in _SEPARATOR.split(cell)] if cell else []
    except ValueError:
        values = [math.nan]
    if values and (len(values) not in lengths or not all(0 <= value < math.inf for value in values)):
        wanted = " or ".join(map(str, lengths))
        raise InputError(f"{row.origin}: `{column}` is {cell!r}, but must be {wanted} number(s), none negative.")
    return values


def define(row: Row, label: str, name: str, /, **properties: object) -> Node:
    """A node with the properties that the row fills in."""
    stated = {field: value for field, value in properties.items() if value is not None}
    return Node(label, name, stated, row.origin, row.cells.get("was", ""))


def links(row: Row, column: str, start: Ref, relationship_type: str, label: str) -> Iterator[Fact]:
    for name in items(row, column):
        yield Fact(start, relationship_type, Ref(label, name), {}, row.origin)


def aliases(row: Row, column: str, concept: Ref) -> Iterator[Node | Fact]:
    for text in items(row, column):
        if key_of(text) != key_of(concept.name):
            yield Node("Alias", text, {}, row.origin)
            yield Fact(Ref("Alias", text), "NAMES", concept, {}, row.origin)
