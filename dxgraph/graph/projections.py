"""GDS graphs that exist only in the server's memory, and PageRank on them."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from dxgraph.errors import InputError, ServerError
from dxgraph.graph.connection import Graph
from dxgraph.graph.queries import query

PREFIX = "dxgraph-"
STALE_SECONDS = 3600
TOLERANCE = 1e-14
MAX_ITERATIONS = 5000


class Projection(NamedTuple):
    """In a cluster only the member that made it knows `name`, so run every algorithm through `member`."""

    member: Graph
    name: str


@contextmanager
def _projection_name(graph: Graph) -> Iterator[str]:
    """A unique name to project under. What it names is dropped afterwards, with any that a killed client left."""
    graph.require_gds()
    name = f"{PREFIX}{uuid.uuid4().hex}"
    try:
        yield name
    finally:
        # A server that has died took its projections with it, and the first error is the one to report.
        with suppress(ServerError):
            ours = f"{PREFIX}[0-9a-f]{{32}}"
            graph.read(query("internal/drop_projections"), name=name, ours=ours, seconds=STALE_SECONDS)


@contextmanager
def projected(
    graph: Graph, starts: Iterable[int], ends: Iterable[int], weights: Iterable[float]
) -> Iterator[Projection]:
    """A projection of these directed edges, with the property `weight`. Ids are any integers from 0."""
    edges: dict[str, list[float]] = {"starts": list(map(int, starts)), "ends": list(map(int, ends))}
    edges["weights"] = list(map(float, weights))
    lengths = set(map(len, edges.values()))
    if len(lengths) > 1 or lengths == {0}:
        raise InputError("A projection needs at least one edge, and a start, an end and a weight for each.")
    with graph.one_member() as member, _projection_name(member) as name:
        member.read(query("internal/project_edges"), name=name, **edges)
        yield Projection(member, name)


def page_rank(
    graph: Graph,
    starts: Iterable[int],
    ends: Iterable[int],
    weights: Iterable[float],
    sources: Iterable[int],
    damping: float = 0.85,
) -> dict[int, float]:
    """Converged personalised PageRank of every node: PR(v) = (1-d)·[v is a source] + d·Σ PR(u)·w(u,v)/W(u).

    Scores are not normalised, and a node without outgoing edges loses its mass.
    """
    starts, ends, seeds = list(starts), list(ends), set(map(int, sources))
    if not seeds:
        raise InputError("PageRank needs at least one source: with none, GDS would rank the whole graph.")
    if not 0 <= damping < 1:
        raise InputError(f"The damping factor must be at least 0 and below 1, not {damping}.")
    # GDS knows only the nodes that have an edge.
    isolated = seeds.difference(starts, ends)
    scores = dict.fromkeys(isolated, 1 - damping)
    if isolated == seeds:
        return dict.fromkeys(map(int, starts + ends), 0.0) | scores
    with projected(graph, starts, ends, weights) as (member, name):
        settings = {"sources": sorted(seeds - isolated), "damping": float(damping), "tolerance": TOLERANCE}
        row = member.read(query("internal/page_rank"), name=name, iterations=MAX_ITERATIONS, **settings)[0]
    if not row["converged"]:
        raise InputError(f"PageRank did not converge in {MAX_ITERATIONS} iterations. Lower the damping of {damping}.")
    return scores | dict(zip(row["ids"], row["scores"], strict=True))
