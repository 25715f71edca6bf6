"""Proposed edges, on small invented graphs."""

import csv
import random

import pytest
from typer.testing import CliRunner

import dxgraph
from dxgraph.cli import app
from dxgraph.domain.facts import Fact, Node, Ref, Source
from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.embeddings.graphs import GRAPHS, entity_of, triples_of
from dxgraph.embeddings.proposals import Proposer
from dxgraph.embeddings.rules import Rules, shape_of
from dxgraph.embeddings.triples import Triples
from dxgraph.errors import KnowledgeWarning
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.loading import load

LABELS = {"d": "Disease", "f": "Finding", "e": "Examination"}


def source_of(edges, fields=None, name="test"):
    """An edge is `head TYPE tail`, and perhaps its `when`. A name's first letter gives its label."""
    facts = [
        Fact(Ref(LABELS[head[0]], head), kind, Ref(LABELS[tail[0]], tail), _properties(kind, *when))
        for head, kind, tail, *when in map(str.split, edges)
    ]
    refs = sorted({ref for fact in facts for ref in (fact.start, fact.end)})
    nodes = [Node(*ref, (fields or {}).get(ref.name, {})) for ref in refs]
    return Source(name, nodes=nodes, facts=facts, bundled=name.startswith("bundled-"))


def _properties(kind, when="present"):
    grade = {"INDICATES": "common", "CONTRADICTS": "against"}.get(kind)
    return {"grade": grade, "when": when} if grade else {}


def proposer_of(knowledge):
    return Proposer(Triples.of(triples_of(knowledge)), Rules(knowledge))


def profiles(diseases, findings):
    return [f"{finding} INDICATES {disease}" for disease in diseases.split() for finding in findings.split()]


def allowed(proposal, edges, fields=None):
    head, relation, tail = proposal.split()
    mentions = [f"{head} NEEDS_CHECK e0", f"{tail} NEEDS_CHECK e0"]
    rules = Rules(knowledge_of([source_of([*edges, *mentions], fields)], GRAPHS["network"]))
    shape = shape_of(relation)
    return rules.allow(shape, *shape.ends(*(rules.places[f"{LABELS[name[0]]}:{name}"] for name in (head, tail))))


@pytest.mark.parametrize(
    ("proposal", "edges"),
    [
        ("f INDICATES d", ["f INDICATES d history"]),
        ("f INDICATES d", ["f INDICATES d absent"]),
        ("f INDICATES d", ["f CONTRADICTS d"]),
        ("f INDICATES d", ["f2 INDICATES d", "f2 IS_A f1", "f1 IS_A f"]),
        ("f INDICATES d", ["f INDICATES d2", "d IS_A d1", "d1 IS_A d2"]),
        ("f INDICATES d", ["f1 CONTRADICTS d1", "f IS_A f1", "d IS_A d1"]),
        ("d1 INDICATES d", ["d IS_A d1"]),
        ("f CONTRADICTS d", ["f INDICATES d"]),
        ("f CONTRADICTS d", ["d REQUIRES f"]),
        ("f CONTRADICTS d", ["f1 INDICATES d1", "f1 IS_A f", "d1 IS_A d"]),
        ("f CONTRADICTS d", ["f1 CONTRADICTS d", "f IS_A f1"]),
        ("d1 CONTRADICTS d", ["d HAS_COMPLICATION d1"]),
        ("f INDICATES_when_absent d", ["f1 INDICATES d", "f1 IS_A f"]),
        ("d HAS_DIFFERENTIAL d1", ["d1 HAS_DIFFERENTIAL d"]),
        ("d HAS_DIFFERENTIAL d1", ["d1 IS_A d"]),
        ("d HAS_COMPLICATION d1", ["d2 HAS_COMPLICATION d3", "d IS_A d2", "d1 IS_A d3"]),
        ("f RESULT_OF e", ["f1 RESULT_OF e", "f IS_A f1"]),
    ],
)
def test_what_the_graph_denies_or_implies_is_not_allowed(proposal, edges):
    assert allowed(proposal, [])
    assert not allowed(proposal, edges)


@pytest.mark.parametrize("proposal", ["d INDICATES f", "e INDICATES d", "d HAS_COMPLICATION f", "d HAS_DIFFERENTIAL d"])
def test_what_the_schema_has_no_place_for_is_not_allowed(proposal):
    assert not allowed(proposal, [])


def test_a_narrower_finding_adds_to_a_wider_one():
    assert allowed("f INDICATES d", ["f1 INDICATES d", "f IS_A f1"])


@pytest.mark.parametrize(
    ("finding", "parent_disease", "fits"),
    [
        ({"sex": "female"}, {"sex": "male"}, False),
        ({"sex": "女"}, {"sex": "male"}, False),
        ({"sex": "female"}, {}, True),
        ({"age_min": 12}, {"age_max": 1}, False),
        ({"age_min": 12}, {"age_max": 14}, True),
    ],
)
def test_some_patient_must_be_able_to_have_both(finding, parent_disease, fits):
    assert allowed("f INDICATES d", ["d IS_A d1"], {"f": finding, "d1": parent_disease}) == fits


def test_a_missing_finding_comes_first_with_the_neighbours_that_have_it():
    edges = [*profiles("d1 d2", "f1 f2 f3"), *profiles("d", "f1 f2"), *profiles("d3 d4 d5", "f7 f8")]
    proposer = proposer_of(knowledge_of([source_of([*edges, "f9 INDICATES d2"])], GRAPHS["network"]))
    first, second = proposer.of({"Disease:d"}, 10)
    assert (*first[:3], first.neighbours) == ("Finding:f3", "INDICATES", "Disease:d", ("Disease:d1", "Disease:d2"))
    assert (second.head, second.neighbours) == ("Finding:f9", ("Disease:d2",))
    assert proposer.overall()[0] == first


@pytest.mark.parametrize("seed", range(8))
def test_in_a_random_graph_each_proposal_is_new_unopposed_and_has_true_neighbours(seed):
    chance = random.Random(seed)
    kinds = {"f INDICATES d": 150, "f CONTRADICTS d": 60, "d HAS_COMPLICATION d": 40, "f IS_A f": 12, "d IS_A d": 5}
    edges = [
        f"{head}{chance.randrange(25)} {kind} {tail}{chance.randrange(25)}"
        for (head, kind, tail), count in zip(map(str.split, kinds), kinds.values(), strict=True)
        for _ in range(count)
    ]
    knowledge = knowledge_of([source_of(edges)], GRAPHS["network"])
    names, hierarchy = list(map(entity_of, knowledge.concepts)), Hierarchy(knowledge)
    lineage = {name: {name, *(names[above] for above in hierarchy[place])} for place, name in enumerate(names)}
    triples = set(triples_of(knowledge))
    proposals = proposer_of(knowledge).of(set(names), 5)
    assert {found.relation for found in proposals} == {"INDICATES", "CONTRADICTS", "HAS_COMPLICATION"}
    for head, relation, tail, _, _, neighbours in proposals:
        assert neighbours
        if relation == "HAS_COMPLICATION":
            assert {(neighbour, relation, tail) for neighbour in neighbours} <= triples
            assert not {(head, relation, tail), (tail, relation, head)} & triples
        else:
            assert {(head, relation, neighbour) for neighbour in neighbours} <= triples
            assert not any(head in lineage[finding] and disease in lineage[tail] for finding, _, disease in triples)


@pytest.fixture
def departments(empty_graph, tmp_path, monkeypatch):
    (gastro := tmp_path / "knowledge" / "gastro").mkdir(parents=True)
    (gastro / "diseases.csv").write_text("disease\nd\nd1\nd2\n", "utf-8")
    monkeypatch.setattr("dxgraph.etl.bundled.KNOWLEDGE", gastro.parent)
    digestive = [*profiles("d1 d2", "f1 f2 f3 f4 f5"), *profiles("d", "f1 f2 f5"), "f1 IS_A f0", "f0 RESULT_OF e0"]
    other = [*profiles("d7", "f1 f7 f8"), *profiles("d8", "f7"), "f4 CONTRADICTS d", "f7 RESULT_OF e7"]
    load(empty_graph, source_of(digestive + other, name="bundled-gastro"))
    load(empty_graph, source_of(profiles("d9", "f8"), name="mine"))
    return empty_graph


def test_gastro_leaves_out_the_other_departments_and_network_has_them(departments, tmp_path):
    settings = dxgraph.EmbeddingSettings(8, epochs=1)
    gastro, network = (dxgraph.embed(g, tmp_path / g, departments, settings=settings) for g in ("gastro", "network"))
    assert {"Disease:d", "Disease:d9", "Examination:e0"} <= set(gastro.embedding.entities)
    assert set(network.embedding.entities) - set(gastro.embedding.entities) == {
        "Disease:d7",
        "Disease:d8",
        "Examination:e7",
        "Finding:f7",
    }
    assert network.index_name == "dxgraph_network_vectors"
    assert network.counts["CONTRADICTS"] == {"training": 1, "validation": 0, "test": 0}
    assert [found.head for found in gastro.suggestions] == ["Finding:f3"]


def test_proposals_rest_on_validated_knowledge(departments):
    departments.write(
        "MATCH (d:Disease {name: 'd'}), (d1:Disease {name: 'd1'}), (f:Finding {name: 'f3'}) "
        "SET d1.name = 'renamed' CREATE (d)-[:INDICATES {grade: 'common'}]->(f)"
    )
    with pytest.warns(KnowledgeWarning) as warned:
        assert dxgraph.propose("gastro", departments, disease="renamed") == []
    assert any("f3" in str(warning.message) for warning in warned)


def test_proposals_on_request_leave_out_what_the_user_deleted(departments, tmp_path, monkeypatch):
    departments.write("MATCH (:Finding {name: 'f5'})-[edge]->(:Disease {name: 'd'}) DELETE edge")
    assert [found.head for found in dxgraph.propose("gastro", departments, disease="D")] == ["Finding:f3"]
    assert {found.tail for found in dxgraph.propose(graph=departments, source="mine")} == {"Disease:d9"}

    monkeypatch.setattr("dxgraph.api.session.outdated_folders", lambda _: {})
    shown = CliRunner().invoke(app, ["propose", "--disease", "d", "--top", "1"])
    assert shown.stdout == "  Finding:f3 -INDICATES-> Disease:d  (like d1、d2)\n"
    CliRunner().invoke(app, ["propose", "--disease", "d8", "-o", str(tmp_path / "out.csv")])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = {(row["head"], row["neighbours"]) for row in csv.DictReader(file)}
    assert rows == {("Finding:f1", "Disease:d7"), ("Finding:f8", "Disease:d7")}

    for name, request, message in [
        ("network", {"disease": "测试病甲"}, "no Disease named"),
        ("network", {"source": "yours"}, "It has: bundled-gastro, mine"),
        ("network", {"disease": "d", "source": "mine"}, "not both"),
        ("gastro", {"disease": "d7"}, "no relationship in the gastro graph"),
    ]:
        with pytest.raises(dxgraph.InputError, match=message):
            dxgraph.propose(name, departments, **request)
