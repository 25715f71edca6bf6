"""What the user made that no reading finds, since a label or a type is misspelt or an edge joins the wrong nodes."""

from collections.abc import Iterator
from typing import NamedTuple

from dxgraph.domain.knowledge import Scope
from dxgraph.etl.mistakes import mends
from dxgraph.etl.mistakes.edges import drawn, misplaced
from dxgraph.etl.mistakes.guessing import meant
from dxgraph.etl.mistakes.problem import Mistake
from dxgraph.etl.mistakes.schema import CONCEPTS, ENDS
from dxgraph.graph.connection import Reader
from dxgraph.graph.part import PartEdge, PartNode
from dxgraph.graph.queries import is_identifier, query
from dxgraph.graph.schema import OWN_LABELS, read_marker

OWN_TYPE_PREFIX = "MY_"


class Strays(NamedTuple):
    """`nodes` holds the edges' ends and the `misspelt` nodes. `claimed` are the labels that some source uses."""

    edges: list[PartEdge]
    nodes: dict[int, PartNode]
    misspelt: list[int]
    claimed: frozenset[str]

    @property
    def linked(self) -> set[int]:
        return {end for edge in self.edges if edge.type in ENDS for end in (edge.start, edge.end)}


def read_strays(reader: Reader, scope: Scope) -> Strays:
    tokens = reader.read(query("internal/read_tokens"))[0]
    strays = Strays([], {}, [], frozenset({*CONCEPTS, *OWN_LABELS, *read_marker(reader).get("labels", ())}))

    def add_node(number: int, labels: list[str], properties: dict[str, object]) -> int:
        strays.nodes[number] = PartNode(number, sorted(labels, key=lambda label: label not in CONCEPTS), properties)
        return number

    # Saved cases may have millions of edges.
    if types := [t for t in tokens["types"] if is_identifier(t) and not t.startswith(("SAVED_", OWN_TYPE_PREFIX))]:
        cypher = query("internal/read_stray_edges", labels=scope.labels, types=types, concepts=CONCEPTS)
        for row in reader.read(cypher, read=list(scope.types), known=list(ENDS)):
            start, end = (add_node(*node) for node in row["ends"])
            strays.edges.append(PartEdge(row["id"], start, row["type"], end, "", row["properties"]))
    # The database may be shared, so a :Symptom that touches nothing of ours is someone else's.
    unclaimed = (label for label in tokens["labels"] if label not in strays.claimed and is_identifier(label))
    if labels := [label for label in unclaimed if meant(label, (*scope.labels, "Alias"), by_spelling_alone=True)]:
        rows = reader.read(query("internal/read_stray_nodes", labels=labels), ours=sorted(strays.claimed))
        strays.misspelt.extend(add_node(row["id"], row["labels"], row["properties"]) for row in rows)
    return strays


def stray_mistakes(strays: Strays) -> Iterator[Mistake]:
    nodes = strays.nodes
    intended = {number: _spelt_like(nodes[number]) for number in strays.misspelt}
    for edge in strays.edges:
        start, end = nodes[edge.start], nodes[edge.end]
        labels = _concept_label(start), _concept_label(end)
        if all(labels):
            if edge.type not in ENDS:
                yield _unknown_type(edge, nodes, labels)
            elif labels not in ENDS[edge.type]:
                yield misplaced(edge, nodes, labels)
            continue
        side, node = (1, end) if labels[0] else (0, start)
        if strays.claimed.isdisjoint(node.labels):
            fitting = {pair[side] for pair in ENDS.get(edge.type, ()) if pair[1 - side] == labels[1 - side]}
            if fitting and edge.type != "RELATED":
                usual = "Finding" if "Finding" in fitting else min(fitting)
                intended[node.id] = _spelt_like(node) or usual
    for number, label in intended.items():
        yield _unknown_label(nodes[number], label)


def _concept_label(node: PartNode) -> str:
    return node.label if node.labels and node.label in CONCEPTS else ""


def _spelt_like(node: PartNode) -> str:
    return next(filter(None, (meant(label, CONCEPTS) for label in node.labels)), "")


def _unknown_label(node: PartNode, label: str) -> Mistake:
    if not node.labels and not node.name:
        text = (
            "A relationship ends at an empty node, as when CREATE uses a variable that no MATCH bound. To delete both:"
        )
        return Mistake("unknown label", text, f"MATCH (n WHERE id(n) = {node.id} AND labels(n) = []) DETACH DELETE n")
    has = f"the label :{':'.join(node.labels)}" if node.labels else "no label"
    text = f"{node.name or 'A node'} has {has}, so nothing reads it or its relationships. If you meant :{label}:"
    return Mistake(
        "unknown label", text, mends.relabel(node, [own for own in node.labels if meant(own, [label])], label)
    )


def _unknown_type(edge: PartEdge, nodes: dict[int, PartNode], labels: tuple[str, str]) -> Mistake:
    text = f"{drawn(edge, nodes)} has a type that nothing reads."
    fitting = [kind for kind, ends in ENDS.items() if labels in ends or labels[::-1] in ends]
    if kind := meant(edge.type, fitting):
        mend = mends.redraw(edge, nodes, kind, reverse=labels not in ENDS[kind])
        return Mistake("unknown type", f"{text} If you meant {kind}:", mend)
    text += f" Those between such nodes are {', '.join(fitting)}. To keep it as a note of your own:"
    return Mistake("unknown type", text, mends.redraw(edge, nodes, OWN_TYPE_PREFIX + edge.type))
