"""`analyze`, against worked answers and NetworkX."""

import math
import random
from itertools import islice, pairwise

import networkx
import pytest

import dxgraph
from dxgraph.graph.schema import read_marker

KINDS = {"central": (), "similar": (), "communities": (), "confusable": (), "paths": ("甲", "戊"), "coverage": ()}


def test_central_findings_are_networkx_s_pagerank(small_graph):
    small_graph.write("MATCH (d {name: '甲一型'}) DETACH DELETE d")
    weights = dxgraph.Settings().grade_weights
    facts = small_graph.read("MATCH (f)-[r:INDICATES]->(d) RETURN f.name AS f, d.name AS d, r.grade AS grade")
    network = networkx.Graph((row["f"], row["d"], {"weight": weights[row["grade"]]}) for row in facts)
    expected = networkx.pagerank(network, tol=1e-10, max_iter=1000)
    table = dxgraph.analyze("central", graph=small_graph)
    assert [table.rows[0][name] for name in ("finding", "diseases")] == ["黄疸", 3]
    for row in table:
        assert row["pagerank"] == pytest.approx(expected[row["finding"]] * len(network), abs=1e-3)


def test_similarity_is_the_weighted_jaccard_index_and_leaves_out_kin(small_graph):
    table = dxgraph.analyze("similar", "老甲", small_graph)
    low, middle, high = map(dxgraph.Settings().grade_weights.get, ("occasional", "common", "exam"))
    expected = {
        "乙": (high + middle + low) / (3 * high + middle + low),
        "丙": 2 * middle / (3 * high + low),
        "丁": low / (3 * high + 2 * middle + low),
    }
    assert {row["other"]: row["similarity"] for row in table} == pytest.approx(expected, abs=1e-4)
    assert table.rows[0]["shared"] == ["黄疸", "腹痛", "发热"]
    pairs = [frozenset((row["disease"], row["other"])) for row in dxgraph.analyze("similar", graph=small_graph)]
    assert len(pairs) == len(set(pairs))
    assert {"甲", "甲一型"} not in pairs


def test_communities_are_the_two_groups(small_graph):
    table = dxgraph.analyze("communities", graph=small_graph)
    assert [set(row["diseases"]) for row in table] == [{"甲", "甲一型", "乙", "丙"}, {"丁", "戊"}]
    assert set(table.rows[1]["typical_findings"][:2]) == {"咳嗽", "咯血"}


def test_the_most_confusable_pair_differs_only_in_its_tests(small_graph):
    (row,) = dxgraph.analyze("confusable", graph=small_graph, top=1)
    assert list(row.values()) == ["乙", "甲", 1.0, True, ["黄疸", "腹痛", "发热"], ["乙抗体"], ["甲抗体"]]


def test_paths_have_the_best_degree_products_of_a_random_graph(empty_graph):
    chance = random.Random(1)
    network = networkx.Graph((f"f{chance.randrange(12)}", f"d{chance.randrange(8)}") for _ in range(45))
    empty_graph.write(
        "UNWIND $edges AS e MERGE (d:Disease {name: e[0]}) MERGE (f:Finding {name: e[1]}) CREATE (f)-[:INDICATES]->(d)",
        edges=list(map(sorted, network.edges)),
    )

    def product(path):
        return math.prod((network.degree(a) * network.degree(b)) ** -0.4 for a, b in pairwise(path))

    best = networkx.shortest_simple_paths(network, "d0", "d1", weight=lambda a, b, _: -math.log(product([a, b])))
    table = dxgraph.analyze("paths", ["d0", "d1"], empty_graph, top=6)
    assert [row["score"] for row in table] == pytest.approx(list(map(product, islice(best, 6))), rel=1e-3)


def test_entities_without_a_connection_have_no_path(small_graph):
    small_graph.write("MATCH (f {name: '发热'}) DETACH DELETE f CREATE (:Disease {name: '孤'})")
    assert not dxgraph.analyze("paths", ["甲", "戊"], small_graph)
    assert not dxgraph.analyze("paths", ["甲", "孤"], small_graph)


def test_a_crawl_counts_in_coverage_and_elsewhere_only_on_request(small_graph):
    small_graph.write(
        """MATCH (f:Finding {name: '咳嗽'}) CREATE (:Source {name: 'crawl', tier: 'reference', loaded: true}),
        (f)-[:INDICATES {grade: 'unrated', source: 'crawl'}]
        ->(:Disease {name: '庚', sources: ['crawl'], icd10: 'J00'})"""
    )
    coverage = dxgraph.analyze("coverage", graph=small_graph).to_frame().set_index("source")
    counts = coverage[["diseases", "coded", "with_results", "evidence"]]
    assert (list(counts.loc["crawl"]), list(counts.loc["user"])) == ([1, 1, 0, 1], [6, 0, 2, 16])
    for kind, names in (("similar", ["庚"]), ("paths", ["庚", "戊"])):
        with pytest.raises(dxgraph.InputError, match="--references"):
            dxgraph.analyze(kind, names, small_graph)
    assert dxgraph.analyze("similar", "庚", small_graph, references=True).rows[0]["other"] == "戊"


def test_writing_back_is_on_request_repeatable_and_changes_no_diagnosis(small_graph):
    before, count = (
        dxgraph.diagnose("腹痛、黄疸", small_graph),
        "RETURN COUNT { () } AS nodes, COUNT { ()-->() } AS edges",
    )
    size = small_graph.read(count)
    tables = {kind: dxgraph.analyze(kind, names, small_graph) for kind, names in KINDS.items()}
    assert (small_graph.read(count), read_marker(small_graph)) == (size, {})
    for kind, names in [*KINDS.items(), ("confusable", ())]:
        assert dxgraph.analyze(kind, names, small_graph, write=True) == tables[kind]
    assert small_graph.read("MATCH (n:SavedAnalysis) RETURN count(n) AS n") == [{"n": sum(map(len, tables.values()))}]
    about = small_graph.read("MATCH ({key: 'confusable-1', likeness: 1.0})-[:SAVED_ABOUT]->(d) RETURN d.name AS name")
    assert {row["name"] for row in about} == {"甲", "乙"}
    assert dxgraph.diagnose("腹痛、黄疸", small_graph) == before
    assert dxgraph.forget_analyses(small_graph) == len(KINDS)
    assert small_graph.read(count)[0]["edges"] == size[0]["edges"]
    assert small_graph.read("CALL gds.graph.list() YIELD graphName RETURN graphName") == []


@pytest.mark.parametrize(
    ("kind", "names", "message"),
    [
        ("paths", ["甲"], "takes two names"),
        ("paths", ["甲", "老甲"], "Both names mean 甲"),
        ("central", ["甲"], "takes no name"),
        ("similar", ["腹痛"], "no Disease named"),
        ("clusters", [], "must be one of"),
    ],
)
def test_wrong_arguments_are_explained(small_graph, kind, names, message):
    with pytest.raises(dxgraph.InputError, match=message):
        dxgraph.analyze(kind, names, small_graph)


def test_an_empty_graph_is_explained(empty_graph):
    with pytest.raises(dxgraph.InputError, match="dxgraph load"):
        dxgraph.analyze("central", graph=empty_graph)


def test_a_path_leads_from_a_syndrome_to_a_disease_through_the_command(bundled_graph, command):
    header, first = command("analyze", "paths", "肝胃不和证", "胃食管反流病", "--top", "1").splitlines()
    assert header.split() == ["score", "length", "path"]
    assert "肝胃不和证 <-SEEN_IN- " in first
    assert first.endswith("-INDICATES-> 胃食管反流病")
