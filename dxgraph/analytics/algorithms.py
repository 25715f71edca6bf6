"""GDS algorithms on weighted edges between numbered nodes, through `graphdatascience`.

Each runs on one thread, so that the same graph gives the same answer.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from dxgraph.graph.connection import Graph
from dxgraph.graph.projections import projected

if TYPE_CHECKING:
    from graphdatascience import GraphDataScience

Edges = Mapping[tuple[int, int], float]
_OPTIONS: dict[str, Any] = {"relationship_weight_property": "weight", "concurrency": 1, "log_progress": False}


def both_ways(edges: Edges) -> Edges:
    return {**edges, **{(end, start): weight for (start, end), weight in edges.items()}}


def page_ranks(graph: Graph, edges: Edges) -> dict[int, float]:
    with _projection(graph, edges) as (gds, projection):
        found = gds.page_rank.stream(projection, max_iterations=200, tolerance=1e-9, **_OPTIONS)
    return dict(zip(found["nodeId"].tolist(), found["score"].tolist(), strict=True))


def nearest(graph: Graph, edges: Edges, metric: str, count: int, of: list[int] | None = None) -> Edges:
    """For each start of an edge, or each in `of`, the `count` others whose ends are most like its own."""
    with _projection(graph, edges) as (gds, projection):
        options = {"similarity_metric": metric, "top_k": count, **_OPTIONS}
        if of is None:
            found = gds.node_similarity.stream(projection, **options)
        else:
            others = sorted({start for start, _ in edges})
            found = gds.node_similarity.filtered.stream(projection, of, others, **options)
    pairs = zip(found["node1"].tolist(), found["node2"].tolist(), strict=True)
    return dict(zip(pairs, found["similarity"].tolist(), strict=True))


def louvain(graph: Graph, edges: Edges) -> dict[int, int]:
    """Each node's community."""
    with _projection(graph, edges) as (gds, projection):
        found = gds.louvain.stream(projection, **_OPTIONS)
    return dict(zip(found["nodeId"].tolist(), found["communityId"].tolist(), strict=True))


def cheapest_paths(graph: Graph, edges: Edges, start: int, end: int, count: int) -> list[list[int]]:
    """Yen's algorithm: the nodes of the `count` cheapest paths without a loop."""
    with _projection(graph, edges) as (gds, projection):
        found = gds.shortest_path.yens.stream(projection, start, end, count, **_OPTIONS)
    return [list(nodes) for nodes in found["nodeIds"]]


@contextmanager
def _projection(graph: Graph, edges: Edges) -> Iterator[tuple["GraphDataScience", Any]]:
    from graphdatascience import GraphDataScience

    starts, ends = zip(*edges, strict=True)
    with projected(graph, starts, ends, edges.values()) as (member, name), member.explained():
        gds = GraphDataScience(member.driver, database=member.address.database, arrow=False, show_progress=False)
        yield gds, gds.graph.get(name)
