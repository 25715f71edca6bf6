from concurrent.futures import ThreadPoolExecutor

import pytest

from dxgraph.domain.facts import Fact, Node, Ref, Source
from dxgraph.domain.knowledge import Alias, Concept, Edge, Scope
from dxgraph.etl.loading import load
from dxgraph.graph.knowledge import read_knowledge
from dxgraph.graph.schema import read_marker

SCOPE = Scope(("Finding", "Disease"), ("INDICATES",))


def graded(name, grade, count=1, **options):
    findings = [Ref("Finding", f"症{number}") for number in range(count)]
    nodes = [Node("Disease", "胃炎"), *(Node(*finding) for finding in findings)]
    facts = [Fact(finding, "INDICATES", Ref("Disease", "胃炎"), {"grade": grade}) for finding in findings]
    return Source(name, nodes=nodes, facts=facts, **options)


def test_nodes_made_in_browser_need_only_a_name(empty_graph):
    empty_graph.write(
        "CREATE (:Finding {name: 'Ｍurphy 征'})-[:INDICATES {grade: 'exam'}]->"
        "(d:Disease {name: '胆囊炎', icd10: 'K81'}), (:Alias {name: '胆炎'})-[:NAMES]->(d)"
    )
    knowledge = read_knowledge(empty_graph, SCOPE)
    assert knowledge.concepts == (
        Concept("Disease", "胆囊炎", "胆囊炎", {"icd10": "K81"}),
        Concept("Finding", "murphy征", "Ｍurphy 征", {}),
    )
    assert knowledge.of("INDICATES") == (Edge(1, 0, {"grade": "exam"}),)
    assert knowledge.aliases == (Alias("胆炎", 0),)


def test_a_second_node_of_the_same_name_is_the_same_concept(empty_graph):
    load(empty_graph, graded("ward", "common"))
    empty_graph.write("CREATE (:Finding {name: '嗳气'})-[:INDICATES]->(:Disease {name: '胃炎', icd10: 'K29'})")
    knowledge = read_knowledge(empty_graph, SCOPE)
    assert list(knowledge.labelled("Disease").values()) == [Concept("Disease", "胃炎", "胃炎", {"icd10": "K29"})]
    assert [edge.end for edge in knowledge.of("INDICATES")] == [0, 0]


def test_parallel_edges_count_once_in_order_of_standing(empty_graph):
    def winner():
        (edge,) = read_knowledge(empty_graph, SCOPE).of("INDICATES")
        return edge.properties, edge.source, edge.tier

    load(empty_graph, graded("a-crawl", "unrated", tier="reference"))
    assert winner() == ({"grade": "unrated"}, "a-crawl", "reference")
    load(empty_graph, graded("bundled-test", "common", bundled=True))
    assert winner() == ({"grade": "common"}, "bundled-test", "curated")
    load(empty_graph, graded("ward", "exam"))
    assert winner() == ({"grade": "exam"}, "ward", "curated")
    empty_graph.write("MATCH (f:Finding), (d:Disease) CREATE (f)-[:INDICATES {grade: 'hallmark'}]->(d)")
    assert winner() == ({"grade": "hallmark"}, "", "curated")


def test_the_hash_follows_the_scopes_content_alone(empty_graph, wipe):
    source = graded("ward", "common", 5)
    load(empty_graph, source)
    first = read_knowledge(empty_graph, SCOPE).hash
    wipe(empty_graph)
    load(empty_graph, Source("renamed", nodes=source.nodes[::-1], facts=source.facts[::-1]))
    empty_graph.write("MATCH (f:Finding) CREATE (f)-[:SUGGESTS]->(:Element {name: '胃'}), (f)-[:IS_A]->(f)")
    seen = [read_knowledge(empty_graph, SCOPE).hash]
    assert seen == [first]
    for edit in ("SET r.grade = 'exam'", "SET f.name = '新'", "SET d.seen = date('2020-01-01')", "DELETE r"):
        empty_graph.write(f"MATCH (f {{key: '症0'}})-[r:INDICATES]->(d) {edit}")
        seen.append(read_knowledge(empty_graph, SCOPE).hash)
    assert len(set(seen)) == len(seen)


@pytest.mark.parametrize("read_only", [False, True])
def test_no_reading_sees_half_of_a_load(empty_graph, monkeypatch, read_only):
    if read_only:
        monkeypatch.setattr("dxgraph.graph.isolation._wait_for_load", lambda graph: False)
    versions = [graded("ward", "common", 2000), graded("ward", "exam", 1500)]
    whole = set()
    for version in versions:
        load(empty_graph, version)
        whole.add(read_knowledge(empty_graph, SCOPE).hash)
    seen = set()
    with ThreadPoolExecutor(2) as pool:
        loads = [pool.submit(load, empty_graph, version) for version in versions * 3]
        while not all(each.done() for each in loads):
            seen.add(read_knowledge(empty_graph, SCOPE).hash)
    assert all(each.result() for each in loads)
    assert seen
    assert seen <= whole


@pytest.mark.parametrize("read_only", [False, True])
def test_a_killed_loaders_flag_blocks_nobody(empty_graph, monkeypatch, read_only):
    load(empty_graph, graded("ward", "common"))
    empty_graph.write("MATCH (marker:DxGraph) SET marker.loading = true")
    if read_only:
        monkeypatch.setattr(empty_graph, "write", empty_graph.read)
    assert len(read_knowledge(empty_graph, SCOPE).concepts) == 2
    assert ("loading" in read_marker(empty_graph)) == read_only
