"""The graphs that can be embedded, and their triples."""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import replace

from dxgraph.domain.knowledge import Concept, Edge, Knowledge, Scope
from dxgraph.domain.tcm import TCM
from dxgraph.embeddings.triples import Triple
from dxgraph.graph.identity import NodeId
from dxgraph.labs.ranges import Grade

# Terms, aliases and ranges are how notes are read, and say nothing clinical.
_CLINICAL = Scope(
    ("Disease", "Examination", "Finding"),
    (
        *("CONTRADICTS", "HAS_COMPLICATION", "HAS_DIFFERENTIAL", "INDICATES"),
        *("IS_A", "NEEDS_CHECK", "REQUIRES", "RESULT_OF"),
    ),
)
GRAPHS: dict[str, Scope] = {
    "network": _CLINICAL,
    "gastro": _CLINICAL,
    "tcm": TCM._replace(
        labels=("Element", "Finding", "Syndrome", "TcmEntity"),
        types=("HAS_ELEMENT", "IS_A", "RELATED", "SEEN_IN", "SUGGESTS"),
    ),
    "labs": Scope(("Finding", "Indicator", "LabValue"), ("MEASURED_BY", *Grade.__members__)),
}


def without_diseases(knowledge: Knowledge, left_out: Container[NodeId]) -> Knowledge:
    """The edges of the other diseases, and of the findings that those use. One left out may still be their rival."""
    edges_of: dict[int, list[tuple[str, Edge]]] = defaultdict(list)
    for kind, edges in knowledge.edges.items():
        for edge in edges:
            edges_of[edge.end if kind in ("INDICATES", "CONTRADICTS") else edge.start].append((kind, edge))
    diseases = knowledge.labelled("Disease")
    waiting = [place for place, disease in diseases.items() if disease[:2] not in left_out]
    reached, kept = set(diseases), defaultdict[str, list[Edge]](list)
    while waiting:
        for kind, edge in edges_of[waiting.pop()]:
            kept[kind].append(edge)
            waiting += {edge.start, edge.end} - reached
            reached.update(edge[:2])
    ordered = {kind: sorted(edges, key=lambda edge: edge[:2]) for kind, edges in sorted(kept.items())}
    return replace(knowledge, edges=ordered)


def entity_of(concept: Concept) -> str:
    return f"{concept.label}:{concept.name}"


def triples_of(knowledge: Knowledge) -> Iterator[Triple]:
    names = list(map(entity_of, knowledge.concepts))
    for kind, edges in knowledge.edges.items():
        for edge in edges:
            for relation in _relations(kind, edge, knowledge.concepts[edge.end]):
                yield names[edge.start], relation, names[edge.end]


def _relations(kind: str, edge: Edge, end: Concept) -> list[str]:
    """An edge's properties may make it another relation, or several, or one that speaks against."""
    properties = edge.properties
    if kind == "RELATED" and isinstance(relations := properties.get("relations"), list):
        return list(map(str, relations))
    if kind == "INDICATES" and properties.get("when") == "absent":
        return ["INDICATES_when_absent"]
    if kind != "SUGGESTS":
        return [kind]
    if isinstance(weight := properties.get("weight"), int | float) and weight <= 0:
        return []
    roles = ("symptom", "complaint") if properties.get("complaints") else ("symptom",)
    return [f"{role}_{end.properties.get('kind')}" for role in roles]
