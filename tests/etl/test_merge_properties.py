"""Laws of the merge, over seeded histories of loads, unloads and edits on real Neo4j."""

import random

import pytest

from dxgraph.domain.facts import Fact, Node, Ref, Source
from dxgraph.domain.knowledge import Scope
from dxgraph.etl.loading import load, unload
from dxgraph.graph.knowledge import read_knowledge

SCOPE = Scope(("Finding",), ("IS_A",))
NAMES = "甲乙丙丁戊己庚辛"
TIERS = {"bundled-test": "curated", "ward": "curated", "crawl": "reference"}
EDITS = [
    "MATCH (n:Finding {key: $a}) SET n.size = $value",
    "MATCH (n:Finding {key: $a}) SET n.name = $a + '改'",
    "MATCH (n:Finding {key: $a}) REMOVE n.size",
    "MATCH (n:Finding {key: $a}) DETACH DELETE n",
    "MATCH (:Finding {key: $a})-[r:IS_A]-() SET r.size = $value",
    "MATCH (:Finding {key: $a})-[r:IS_A]->() DELETE r",
    "MATCH (a:Finding {key: $a}), (b:Finding {key: $b}) CREATE (a)-[:IS_A {size: $value}]->(b)",
    "CREATE (:Finding {name: $a, size: $value})",
]
MARKED = "MATCH (n:Finding) RETURN sum(COUNT { (n)-[{size: 9}]->() }) AS edges, count(CASE n.size WHEN 9 THEN 1 END)"


def invented(chance, name, tier):
    names = chance.sample(NAMES, chance.randint(2, 6))
    nodes = [Node("Finding", each, {"size": chance.choice([None, 1, 2])}) for each in names]
    refs = [Ref("Finding", each) for each in names]
    facts = [Fact(a, "IS_A", b, {"size": chance.randint(1, 2)}) for a in refs for b in refs if chance.random() < 0.2]
    alias = chance.choice(NAMES)
    facts.append(Fact(Ref("Alias", alias), "NAMES", refs[0]))
    return Source(name, tier, [*nodes, Node("Alias", alias)], facts, bundled=name.startswith("bundled-"))


@pytest.mark.parametrize("seed", range(6))
def test_laws_hold_after_any_history(empty_graph, seed):
    graph, chance, loaded = empty_graph, random.Random(seed), {}
    for step in range(8):
        a, b = chance.sample(NAMES, 2)
        graph.write(chance.choice(EDITS), a=a, b=b, value=chance.choice([1, 9, 9]))
        marked = graph.read(MARKED)
        name = chance.choice(list(TIERS))
        if name in loaded and chance.random() < 0.3:
            unload(graph, loaded.pop(name).name)
        else:
            loaded[name] = invented(chance, name, TIERS[name])
            load(graph, loaded[name])
            assert not load(graph, loaded[name]).changed, "loading twice changes nothing"
        assert graph.read(MARKED) == marked, "no source has the value 9, so it is an edit and must stay"

        before = read_knowledge(graph, SCOPE)
        load(graph, invented(chance, f"visitor {step}", chance.choice(["curated", "reference"])))
        unload(graph, f"visitor {step}")
        assert read_knowledge(graph, SCOPE) == before, "unloading undoes loading"
