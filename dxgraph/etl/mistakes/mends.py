"""Cypher that mends a mistake. It is printed and never run, so its values cannot be parameters, and are quoted here."""

import json
import re
from collections.abc import Mapping, Sequence

from dxgraph.graph.part import PartEdge, PartNode

# Stands where only the user knows the value. Left as it is, it is named as a mistake in its turn.
BLANK = "?"
_PLAIN = re.compile(r"[A-Za-z_\u4e00-\u9fa5][A-Za-z0-9_\u4e00-\u9fa5]*")


def literal(value: object) -> str:
    """On one line, and with nothing in it that a terminal would act on."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if value is None or isinstance(value, int | float):
        return json.dumps(value).replace("e+", "e")
    escaped = str(value).replace("\\", "\\\\").replace("'", "\\'")
    return "'" + "".join(char if char.isprintable() else _code_units(char) for char in escaped) + "'"


def _code_units(char: str) -> str:
    return "\\u" + char.encode("utf-16-be", "surrogatepass").hex(" ", 2).replace(" ", "\\u")


def _token(name: str) -> str:
    """A label or a relationship type."""
    return name if _PLAIN.fullmatch(name) else f"$({literal(name)})"


def _property(variable: str, name: str) -> str:
    return f"{variable}.{name}" if _PLAIN.fullmatch(name) else f"{variable}[{literal(name)}]"


def node_pattern(variable: str, node: PartNode) -> str:
    """Only a key is unique. An id passes to another node after a deletion, so the name goes with it."""
    label = f":{node.label}" if node.labels and _PLAIN.fullmatch(node.label) else ""
    if node.key is not None and label:
        return f"({variable}{label} {{key: {literal(node.key)}}})"
    name = f" {{name: {literal(node.properties['name'])}}}" if node.name else ""
    return f"({variable}{label}{name} WHERE id({variable}) = {node.id})"


def match_node(node: PartNode) -> str:
    return f"MATCH {node_pattern('n', node)}"


def match_edge(edge: PartEdge, nodes: Mapping[int, PartNode]) -> str:
    """It binds `a`, `r` and `b`."""
    start, end = node_pattern("a", nodes[edge.start]), node_pattern("b", nodes[edge.end])
    return f"MATCH {start}-[r:{edge.type} WHERE id(r) = {edge.id}]->{end}"


def assign(variable: str, values: Mapping[str, object]) -> str:
    """None removes a property."""
    kept = ", ".join(f"{_property(variable, name)} = {literal(v)}" for name, v in values.items() if v is not None)
    removed = ", ".join(_property(variable, name) for name, value in values.items() if value is None)
    return " ".join(f"{clause} {items}" for clause, items in (("SET", kept), ("REMOVE", removed)) if items)


def rename_property(variable: str, wrong: str, right: str) -> str:
    return f"SET {variable}.{right} = {_property(variable, wrong)} REMOVE {_property(variable, wrong)}"


def relabel(node: PartNode, wrong: Sequence[str], right: str = "") -> str:
    clauses = [f"SET n:{right}"] * bool(right) + [f"REMOVE n:{_token(label)}" for label in wrong]
    return " ".join([match_node(node), *clauses])


def redraw(edge: PartEdge, nodes: Mapping[int, PartNode], kind: str, reverse: bool = False) -> str:
    """Neo4j can change neither a relationship's type nor its direction."""
    start, end = "ba" if reverse else "ab"
    return f"{match_edge(edge, nodes)} CREATE ({start})-[new:{kind}]->({end}) SET new = properties(r) DELETE r"


def merge_nodes(extra: PartNode, kept: PartNode, gaps: Mapping[str, object]) -> str:
    copy = "[new:$(type(r))]"
    clauses = [
        f"MATCH {node_pattern('extra', extra)}, {node_pattern('n', kept)}",
        f"CALL (extra, n) {{ MATCH (extra)-[r]->(b WHERE b <> n) CREATE (n)-{copy}->(b) SET new = properties(r) }}",
        f"CALL (extra, n) {{ MATCH (a WHERE a <> n)-[r]->(extra) CREATE (a)-{copy}->(n) SET new = properties(r) }}",
        assign("n", gaps),
        "DETACH DELETE extra",
    ]
    return " ".join(filter(None, clauses))
