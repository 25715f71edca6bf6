"""A source checked for what Neo4j can store, before anything is written."""

from dataclasses import replace
from functools import cache
from typing import Any

from dxgraph.domain.facts import Fact, Node, Properties, Source
from dxgraph.errors import InputError
from dxgraph.etl.load_report import refuse
from dxgraph.etl.mistakes.schema import crossed_ages
from dxgraph.graph.queries import is_identifier
from dxgraph.graph.schema import EDGE_BOOKKEEPING, NODE_BOOKKEEPING, OWN_LABELS, USER

LONGEST_NAME = 1000  # Neo4j's index takes 8 kB.
_NODE_RESERVED = ("name", *NODE_BOOKKEEPING)


def validated(source: Source) -> Source:
    """The source with its properties as Neo4j returns them (lists, and no None), or an error that lists bad rows."""
    if not source.name.strip() or source.name == USER or len(source.name) > LONGEST_NAME:
        raise InputError(f"A source cannot be named {source.name[:40]!r}. Choose another name.")
    if source.tier not in ("curated", "reference"):
        raise InputError(f"A source's tier is curated or reference, not {source.tier!r}.")
    problems: list[str] = []
    nodes: list[Node] = []
    facts: list[Fact] = []
    for node in source.nodes:
        try:
            _check_label(node.label)
            _check_name(node.name)
            if fault := crossed_ages(node.properties):
                raise ValueError(fault)
            nodes.append(Node(node.label, node.name, _stored(node.properties, _NODE_RESERVED), node.origin, node.was))
        except ValueError as error:
            problems.append(f"{node.origin or source.name}: {error}.")
    for start, kind, end, properties, origin in source.facts:
        try:
            _check_fact(start.label, kind, end.label)
            facts.append(Fact(start, kind, end, _stored(properties, EDGE_BOOKKEEPING), origin))
        except ValueError as error:
            problems.append(f"{origin or source.name}: {error}.")
    refuse(problems)
    return replace(source, nodes=nodes, facts=facts)


@cache
def _check_fact(starts: str, kind: str, ends: str) -> None:
    if not is_identifier(kind):
        raise ValueError(f"{kind!r} cannot be a relationship type; use letters, digits and underscores")
    for label in f"{starts}|{ends}".split("|"):
        _check_label(label)


@cache
def _check_label(label: str) -> None:
    if label in OWN_LABELS:
        raise ValueError(f"the label {label} is reserved")
    if not is_identifier(label):
        raise ValueError(f"{label!r} cannot be a label; use letters, digits and underscores")


def _check_name(name: str) -> None:
    if not isinstance(name, str) or not name.strip():
        raise ValueError("a name is missing")
    if len(name) > LONGEST_NAME:
        raise ValueError(f"the name {name[:20]}… is longer than {LONGEST_NAME} characters")
    name.encode()  # Half of a surrogate pair, which JSON allows, raises a ValueError here.


def _stored(properties: Properties, reserved: tuple[str, ...]) -> Properties:
    stored = {}
    for name, value in properties.items():
        if not isinstance(name, str) or not name or name in reserved:
            raise ValueError(f"a property cannot be called {name!r}")
        if isinstance(value, list | tuple):
            stored[name] = [_plain(name, item) for item in value]
            if len({float if type(item) is int else type(item) for item in stored[name]}) > 1:
                raise ValueError(f"`{name}` mixes kinds of value in one list")
        elif value is not None:
            stored[name] = _plain(name, value)
    return stored


def _plain(name: str, value: Any) -> Any:
    if isinstance(value, str):
        return value.encode().decode()
    if isinstance(value, int) and abs(value) < 2**63:
        return value
    if isinstance(value, float) and value == value:  # NaN would always look edited.
        return float(value)
    raise ValueError(f"`{name}` holds {value!r}, but a property is text, a number, true or false, or a list of them")
