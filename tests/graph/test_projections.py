import random

import numpy as np
import pytest

from dxgraph.errors import InputError
from dxgraph.graph import projections
from dxgraph.graph.projections import page_rank, projected


def names(graph):
    return {row["graphName"] for row in graph.read("CALL gds.graph.list() YIELD graphName RETURN graphName")}


@pytest.mark.parametrize(("seed", "damping"), [(0, 0.85), (1, 0.5), (2, 0.95)])
def test_page_rank_solves_its_equation(empty_graph, seed, damping):
    chance = random.Random(seed)
    ids = chance.sample(range(10**9), 12)
    edges = [(a, b, chance.choice([1, 3, 7])) for a in range(9) for b in range(11) if chance.random() < 0.3]
    weights = np.zeros((12, 12))
    for a, b, weight in edges:
        weights[a, b] = weight
    steps = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)
    sources = [0, 1, 11]  # The last has no edge.
    expected = np.linalg.solve(np.eye(12) - damping * steps.T, (1 - damping) * np.isin(range(12), sources))

    starts, ends, sizes = np.array(edges).T
    scores = page_rank(empty_graph, np.take(ids, starts), np.take(ids, ends), sizes, np.take(ids, sources), damping)
    assert [scores.get(each, 0) for each in ids] == pytest.approx(expected, abs=1e-11)
    assert names(empty_graph) == set()


def test_page_rank_refuses_to_go_without_sources(empty_graph):
    with pytest.raises(InputError, match="at least one source"):
        page_rank(empty_graph, [1], [2], [1], [])


def test_page_rank_never_returns_unconverged_scores(empty_graph, monkeypatch):
    monkeypatch.setattr(projections, "MAX_ITERATIONS", 3)
    with pytest.raises(InputError, match="did not converge"):
        page_rank(empty_graph, [1, 2], [2, 1], [1, 1], [1])


def test_a_projection_is_dropped_after_an_error(empty_graph):
    with pytest.raises(ZeroDivisionError), projected(empty_graph, [1], [2], [1]) as projection:
        assert names(empty_graph) == {projection.name}
        raise ZeroDivisionError
    assert names(empty_graph) == set()


def test_only_our_own_stale_projections_are_dropped(empty_graph, monkeypatch):
    left, theirs = f"dxgraph-{'0' * 32}", "dxgraph-my-analysis"
    for name in (left, theirs):
        empty_graph.read("RETURN gds.graph.project($name, 1, 2)", name=name)
    page_rank(empty_graph, [1], [2], [1], [1])
    assert names(empty_graph) == {left, theirs}
    monkeypatch.setattr(projections, "STALE_SECONDS", 0)
    page_rank(empty_graph, [1], [2], [1], [1])
    assert names(empty_graph) == {theirs}
    empty_graph.read("CALL gds.graph.drop($name) YIELD graphName RETURN graphName", name=theirs)
