"""The most specific connections between two entities.

A path scores its path-degree product, as in Hetionet: each edge contributes (degree of its start × degree of its end)
to the power -0.4, so a path through a hub counts for little. The negative logarithm of that is a cost that adds up.
"""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from dxgraph.analytics import algorithms
from dxgraph.analytics.analysis import Analysis, Row, analysis_of
from dxgraph.domain.knowledge import Knowledge
from dxgraph.graph.answers import step
from dxgraph.graph.connection import Graph
from dxgraph.graph.names import Named

LABELS = ("Disease", "Finding", "Syndrome", "Element", "Examination", "Indicator")
# Where several join two entities, the first is shown.
TYPES = (
    *("IS_A", "HAS_COMPLICATION", "INDICATES", "HAS_DIFFERENTIAL", "RESULT_OF", "MEASURED_BY"),
    *("HAS_ELEMENT", "SEEN_IN", "SUGGESTS"),
)
DAMPING = 0.4


def weighted_paths(graph: Graph, parts: Iterable[Knowledge], start: Named, end: Named, top: int) -> Analysis:
    steps = _steps(parts)
    degrees = Counter(here for here, _ in steps)
    entities = sorted(degrees)
    number = {entity: place for place, entity in enumerate(entities)}
    rows = []
    if start in number and end in number:
        costs = {(number[a], number[b]): DAMPING * math.log(degrees[a] * degrees[b]) for a, b in sorted(steps)}
        for nodes in algorithms.cheapest_paths(graph, costs, number[start], number[end], top):
            score = math.exp(-sum(map(costs.__getitem__, pairwise(nodes))))
            path = [entities[node] for node in nodes]
            text = start[1] + "".join(map(steps.__getitem__, pairwise(path)))
            rows.append(Row([float(f"{score:.4g}"), len(path) - 1, text], path))
    return analysis_of(["score", "length", "path"], sorted(rows, key=lambda row: (-row.cells[0], *row.cells[1:])))


def _steps(parts: Iterable[Knowledge]) -> dict[tuple[Named, Named], str]:
    """Each way from an entity to a neighbour, as text. What speaks against something is no connection."""
    steps: dict[tuple[Named, Named], str] = {}
    for knowledge in parts:
        named = [(concept.label, concept.name) for concept in knowledge.concepts]
        for relation in TYPES:
            for edge in knowledge.of(relation):
                a, b, weight = named[edge.start], named[edge.end], edge.properties.get("weight")
                against = edge.properties.get("when") == "absent" or (isinstance(weight, int | float) and weight <= 0)
                if a != b and a[0] in LABELS and b[0] in LABELS and not against:
                    steps.setdefault((a, b), step(relation, True, b[1]))
                    steps.setdefault((b, a), step(relation, False, a[1]))
    return steps
