"""Triples whose parts have names: a table with a header, JSON, or the nodes and relationships of a graph's export."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from dxgraph.domain.characters import key_of
from dxgraph.domain.relations import label_of, usual_meaning
from dxgraph.errors import InputError
from dxgraph.files.cells import as_text

# Each in the order of preference: beside `relation`, a column `type` is not the relation.
_HEADS = (
    "head h subject s 头实体 实体1 主语 主体 entity1 e1 node1 "
    "startid start startnode source src from x 起点 实体 entity"
)
_TAILS = (
    "tail t object o 尾实体 实体2 宾语 客体 entity2 e2 node2 endid end endnode target dst to y 终点 值 属性值 value"
)
_RELATIONS = (
    "relation r predicate p rel relationship 关系 谓语 关系类型 关系名称 "
    "relationtype reltype relationshiptype 属性 attribute"
)
_LAST_RESORTS = ("label", "type", "类型")
_NAME, _TYPE = ("name", "名称", "", "id"), ("type", "label", "labels", "类型", "类别")
_DECORATION = re.compile(r"(?<=id)\(.*\)|[:_.-]")
# What Browser writes for `RETURN a.name, type(r), b.name`.
_RETURNED_TYPE = re.compile(r"type\(\w+\)")
_ASIDE = re.compile(r"#\d+|unnamed.*|id|index|序号|编号|备注|来源|source|(note|comment|remark)s?")
_SEVERAL = re.compile(r"[|｜、;；\n]")


class TripleRow(NamedTuple):
    """The types are as the file writes them, and empty if it has none."""

    head: str
    relation: str
    tail: str
    origin: str
    head_type: str = ""
    tail_type: str = ""


Entities = Mapping[str, tuple[str, str]]
"""The name and the type of each node, by its id."""


class _Columns(NamedTuple):
    head: str
    relation: str
    tail: str
    head_type: str
    tail_type: str


def is_triple_header(header: str) -> bool:
    return _plain(header) in _known_headers() or bool(_RETURNED_TYPE.fullmatch(header)) or header.endswith(".name")


def has_triple_columns(headers: Iterable[str]) -> bool:
    return bool(_columns(names := tuple(headers)) or _relation_columns(names))


def entity_in(record: Mapping[str, Any]) -> tuple[str, tuple[str, str]] | None:
    """The id, name and type of a node of an export, or None for any other record."""
    fields = {**record, **(inner if isinstance(inner := record.get("properties"), dict) else {})}
    plain = {
        _plain(header): ":".join(map(str, v)) if isinstance(v, list) else as_text(v) for header, v in fields.items()
    }
    identity = next((as_text(fields[h]) for h in fields if h in ("id", "_id") or ":id" in h.lower()), "")
    columns = _columns(tuple(record))
    if not identity or (columns and record.get(columns.head) not in ("", None)):
        return None
    name = plain.get("name") or plain.get("名称") or identity
    return identity, (name, next((plain[h] for h in ("labels", "label", "category", "type") if plain.get(h)), ""))


def triples_in(record: Mapping[str, Any], origin: str, entities: Entities) -> list[TripleRow] | None:
    """None if the record has no such columns."""
    if columns := _columns(tuple(record)):
        head, head_type = _end(record[columns.head], record.get(columns.head_type), entities)
        tail, tail_type = _end(record[columns.tail], record.get(columns.tail_type), entities)
        if _plain(columns.head) in ("startid", "start") and head.isdigit() and tail.isdigit():
            raise InputError(f"{origin}: its ends are numbers. Give the file of the nodes too, which has their names.")
        return [TripleRow(head, _text(record[columns.relation]), tail, origin, head_type, tail_type)]
    if not (headers := _relation_columns(tuple(record))):
        return None
    disease, *relations = headers
    cells = ((relation, _SEVERAL.split(as_text(record[relation]))) for relation in relations)
    pairs = ((relation, tail.strip()) for relation, tails in cells for tail in tails)
    return [TripleRow(_text(record[disease]), relation, tail, origin) for relation, tail in pairs if tail]


def _end(value: Any, entity_type: Any, entities: Entities) -> tuple[str, str]:
    if isinstance(value, dict) and (inline := entity_in({"id": _text(value), **value})):
        name, known_type = entities.get(inline[0], inline[1])
    else:
        name, known_type = entities.get(written := _text(value), (written, ""))
    return name, _text(entity_type) or known_type


def _text(value: Any) -> str:
    """Browser's export leaves the quotes of a Cypher string in the cell."""
    if isinstance(value, dict):
        value = next((value[key] for key in ("@value", "name", "id") if key in value), "")
    text = as_text(value).strip()
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] == '"' else text


def _plain(header: str) -> str:
    return _DECORATION.sub("", key_of(header))


@cache
def _known_headers() -> frozenset[str]:
    ends = map("".join, product(f"{_HEADS} {_TAILS}".split(), _NAME + _TYPE))
    return frozenset((*ends, *_RELATIONS.split(), *_LAST_RESORTS))


@cache
def _columns(headers: tuple[str, ...]) -> _Columns | None:
    written = {_plain(header): header for header in headers}

    def first(names: Iterable[str]) -> str:
        return next((written[name] for name in names if name in written), "")

    def end(stems: str, suffixes: tuple[str, ...]) -> str:
        return first(stem + suffix for stem, suffix in product(stems.split(), suffixes))

    relation = first(_RELATIONS.split()) or next(filter(_RETURNED_TYPE.fullmatch, headers), first(_LAST_RESORTS))
    head, tail = end(_HEADS, _NAME), end(_TAILS, _NAME)
    if relation and len(names := [header for header in headers if header.endswith(".name")]) == 2:
        labels = (f"labels({name.removesuffix('.name')})" for name in names)
        return _Columns(names[0], relation, names[1], *labels)
    return (
        _Columns(head, relation, tail, end(_HEADS, _TYPE), end(_TAILS, _TYPE)) if head and relation and tail else None
    )


@cache
def _relation_columns(headers: tuple[str, ...]) -> tuple[str, ...]:
    """The column of diseases, then one for each relation: 疾病,症状. Any other would mean another kind of table."""
    relations = [header for header in headers if usual_meaning(header)]
    others = [header for header in headers if header not in relations and not _ASIDE.fullmatch(header)]
    return (*others, *relations) if relations and [label_of(header) for header in others] == ["Disease"] else ()
