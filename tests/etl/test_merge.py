"""Each kind of edit, made in Cypher, through reloads, upgrades and unloads with several sources."""

from dataclasses import replace

import pytest

from dxgraph.domain.facts import Fact, Node, Ref, Source
from dxgraph.domain.knowledge import Scope
from dxgraph.errors import InputError
from dxgraph.etl.deletions import overridden_deletions
from dxgraph.etl.loading import load, rehearse, unload
from dxgraph.graph.knowledge import read_knowledge

SCOPE = Scope(("Finding", "Disease"), ("INDICATES", "IS_A"))


def indicates(finding, disease, grade="common", origin=""):
    return Fact(Ref("Finding|Disease", finding), "INDICATES", Ref("Disease", disease), {"grade": grade}, origin)


def source(name, *rows, tier="curated"):
    """A row is a Node, a Fact or (alias, disease)."""
    nodes = [row for row in rows if isinstance(row, Node)]
    facts = [row for row in rows if isinstance(row, Fact)]
    for text, disease in (row for row in rows if type(row) is tuple):
        nodes.append(Node("Alias", text))
        facts.append(Fact(Ref("Alias", text), "NAMES", Ref("Disease", disease)))
    return Source(name, tier, nodes, facts, bundled=name.startswith("bundled-"))


def findings(*names):
    return [Node("Finding", name) for name in names]


FIRST = source(
    "bundled-test",
    Node("Disease", "胃癌", {"icd10": "C16", "urgency": "soon"}),
    Node("Disease", "胃炎", {"icd10": "K29"}),
    *findings("腹痛", "消瘦", "黑便", "嗳气"),
    indicates("腹痛", "胃癌"),
    indicates("消瘦", "胃癌"),
    indicates("黑便", "胃癌"),
    indicates("嗳气", "胃炎"),
    ("胃恶性肿瘤", "胃癌"),
)
UPGRADE = source(
    "bundled-test",
    Node("Disease", "胃癌", {"icd10": "C16.9", "urgency": "urgent"}),
    Node("Disease", "胃炎", {"icd10": "K29"}),
    *findings("腹痛", "消瘦", "黑便", "呕血"),
    indicates("腹痛", "胃癌", "occasional"),
    indicates("消瘦", "胃癌", "hallmark"),
    indicates("黑便", "胃癌"),
    indicates("呕血", "胃癌"),
    indicates("黑便", "胃炎"),
    ("胃恶性肿瘤", "胃癌"),
)
CRAWL = source(
    "crawl",
    Node("Disease", "胃恶性肿瘤", {"icd10": "X00", "department": "肿瘤科"}),
    Node("Disease", "感冒"),
    *findings("腹痛", "咳嗽"),
    indicates("腹痛", "胃恶性肿瘤", "unrated"),
    indicates("咳嗽", "感冒", "unrated"),
    ("胃炎", "感冒"),
    tier="reference",
)
WARD = source("ward", *findings("贫血"), indicates("贫血", "胃癌"))


def grades(graph):
    knowledge = read_knowledge(graph, SCOPE)
    names = [concept.name for concept in knowledge.concepts]
    return {(names[edge.start], names[edge.end]): edge.properties["grade"] for edge in knowledge.of("INDICATES")}


def concepts(graph):
    return {concept.name: concept for concept in read_knowledge(graph, SCOPE).concepts}


def aliases(graph):
    return {alias.text for alias in read_knowledge(graph, SCOPE).aliases}


def stamp(graph):
    return read_knowledge(graph, SCOPE).hash


def everything(graph):
    return graph.read("MATCH (n) RETURN id(n), properties(n), [(n)-[r]->(m) | [id(r), properties(r), id(m)]]")


def subjects(report, kind):
    return [notice.subject for notice in report.of(kind)]


@pytest.fixture
def graph(empty_graph):
    load(empty_graph, FIRST)
    return empty_graph


def edge(finding, disease="胃癌"):
    return f"MATCH (f {{key: '{finding}'}})-[r:INDICATES {{source: 'bundled-test'}}]->(d {{key: '{disease}'}}) "


EDITS = {
    "changed grade": (edge("消瘦") + "SET r.grade = 'exam'", lambda g: grades(g)["消瘦", "胃癌"] == "exam"),
    "changed edge that the upgrade drops": (
        edge("嗳气", "胃炎") + "SET r.grade = 'exam'",
        lambda g: grades(g)["嗳气", "胃炎"] == "exam",
    ),
    "deleted edge": (edge("消瘦") + "DELETE r", lambda g: ("消瘦", "胃癌") not in grades(g)),
    "added edge": (
        "MATCH (f {key: '嗳气'}), (d {key: '胃癌'}) CREATE (f)-[:INDICATES {grade: 'exam'}]->(d)",
        lambda g: grades(g)["嗳气", "胃癌"] == "exam",
    ),
    "parallel edge": (
        edge("腹痛") + "CREATE (f)-[:INDICATES {grade: 'exam'}]->(d)",
        lambda g: grades(g)["腹痛", "胃癌"] == "exam",
    ),
    "edge moved with its source": (
        edge("消瘦") + "MATCH (o:Disease {key: '胃炎'}) CREATE (f)-[n:INDICATES]->(o) SET n = properties(r) DELETE r",
        lambda g: ("消瘦", "胃炎") in grades(g) and ("消瘦", "胃癌") not in grades(g),
    ),
    "added node that the upgrade defines": (
        "MATCH (d {key: '胃炎'}) CREATE (:Finding {name: '呕血', kind: 'sign'})-[:INDICATES {grade: 'exam'}]->(d)",
        lambda g: grades(g)["呕血", "胃炎"] == "exam" and concepts(g)["呕血"].properties == {"kind": "sign"},
    ),
    "changed field": (
        "MATCH (d {key: '胃癌'}) SET d.icd10 = 'C16.1'",
        lambda g: concepts(g)["胃癌"].properties["icd10"] == "C16.1",
    ),
    "removed field": (
        "MATCH (d {key: '胃癌'}) REMOVE d.icd10",
        lambda g: "icd10" not in concepts(g)["胃癌"].properties,
    ),
    "added field": (
        "MATCH (f {key: '嗳气'}) SET f.alarm = true",
        lambda g: concepts(g)["嗳气"].properties == {"alarm": True},
    ),
    "renamed node": (
        "MATCH (f {key: '消瘦'}) SET f.name = '体重下降'",
        lambda g: ("体重下降", "胃癌") in grades(g) and "消瘦" not in concepts(g),
    ),
    "deleted node": ("MATCH (f {key: '黑便'}) DETACH DELETE f", lambda g: "黑便" not in concepts(g)),
    "deleted node of two sources": ("MATCH (f {key: '腹痛'}) DETACH DELETE f", lambda g: "腹痛" not in concepts(g)),
    "deleted node that a table uses": ("MATCH (d {key: '胃癌'}) DETACH DELETE d", lambda g: "胃癌" not in concepts(g)),
    "changed label": (
        "MATCH (f {key: '黑便'}) REMOVE f:Finding SET f:Disease",
        lambda g: [c.label for c in read_knowledge(g, SCOPE).concepts if c.name == "黑便"] == ["Disease"],
    ),
    "added alias": (
        "MATCH (d {key: '胃癌'}) CREATE (:Alias {name: '胃Ca'})-[:NAMES]->(d)",
        lambda g: "胃Ca" in aliases(g),
    ),
    "deleted alias": (
        "MATCH (a:Alias {key: '胃恶性肿瘤'}) DETACH DELETE a",
        lambda g: "胃恶性肿瘤" not in aliases(g) | concepts(g).keys(),
    ),
}


@pytest.mark.parametrize("kind", EDITS)
def test_an_edit_survives(graph, kind):
    cypher, holds = EDITS[kind]
    load(graph, CRAWL)
    load(graph, WARD)
    graph.write(cypher)
    assert holds(graph)
    for step in (FIRST, UPGRADE, CRAWL, WARD, "crawl", "ward"):
        unload(graph, step) if isinstance(step, str) else load(graph, step)
        assert holds(graph), step
    unload(graph, "bundled-test")
    load(graph, UPGRADE)
    assert holds(graph)
    assert not load(graph, UPGRADE).changed


def test_loading_twice_changes_nothing(graph):
    load(graph, CRAWL)
    before = everything(graph)
    assert not load(graph, FIRST).changed
    assert not load(graph, CRAWL).changed
    assert everything(graph) == before
    assert graph.read("MATCH ()-[r]->() WHERE r.source IS NULL RETURN r") == []


def test_an_upgrade_equals_a_first_load(graph, wipe):
    report = load(graph, UPGRADE)
    assert (report.nodes_added, report.nodes_changed, report.nodes_removed) == (1, 1, 1)
    assert (report.edges_added, report.edges_changed, report.edges_removed) == (2, 2, 1)
    upgraded = stamp(graph)
    wipe(graph)
    load(graph, UPGRADE)
    assert stamp(graph) == upgraded


def test_conflicts_are_listed_and_other_fields_follow_the_file(graph):
    graph.write(EDITS["changed field"][0])
    graph.write(EDITS["changed grade"][0])
    graph.write(EDITS["deleted node"][0])
    assert not load(graph, FIRST).of("conflict")
    report = load(graph, UPGRADE)
    assert sorted(subjects(report, "conflict")) == ["Disease 胃癌", "消瘦 -INDICATES-> 胃癌"]
    assert subjects(report, "skipped") == ["黑便 -INDICATES-> 胃炎"]
    assert concepts(graph)["胃癌"].properties == {"icd10": "C16.1", "urgency": "urgent"}


def test_an_edit_outlasts_a_file_that_agreed_with_it_for_a_while(graph):
    graph.write(edge("消瘦") + "SET r.grade = 'hallmark', d.icd10 = 'C16.9'")
    load(graph, UPGRADE)
    load(graph, FIRST)
    assert grades(graph)["消瘦", "胃癌"] == "hallmark"
    assert concepts(graph)["胃癌"].properties == {"icd10": "C16.9", "urgency": "soon"}


def test_reset_forgets_the_edits_to_one_source(graph):
    load(graph, CRAWL)
    pristine = stamp(graph)
    for kind in ("changed grade", "changed field", "added field", "renamed node", "deleted node", "deleted alias"):
        graph.write(EDITS[kind][0])
    edited = stamp(graph)
    load(graph, CRAWL, reset=True)
    assert stamp(graph) == edited
    load(graph, FIRST, reset=True)
    assert stamp(graph) == pristine


def test_a_crawl_joins_by_alias_and_overwrites_nothing(graph):
    report = load(graph, CRAWL)
    found = concepts(graph)
    assert found["胃癌"].properties == {"icd10": "C16", "urgency": "soon", "department": "肿瘤科"}
    assert [found[name].tier for name in ("胃癌", "腹痛", "胃炎", "感冒")] == ["curated"] * 3 + ["reference"]
    assert "胃恶性肿瘤" not in found
    assert grades(graph)["腹痛", "胃癌"] == "common"
    assert sorted(subjects(report, "clash")) == ["Alias 胃炎", "Disease 胃癌"]


def test_curated_fields_win_in_either_order(graph, wipe):
    codes = source("codes", Node("Disease", "胃癌", {"icd10": "X00", "chapter": 2}), tier="reference")
    load(graph, codes)
    expected = stamp(graph)
    wipe(graph)
    load(graph, codes)
    load(graph, FIRST)
    assert stamp(graph) == expected


def test_unloading_restores_the_hash_and_the_users_nodes(graph):
    graph.write("CREATE (:Finding {name: '咳嗽'}), (:Finding {name: '贫血', kind: 'lab'})")
    ward = source(
        "ward",
        Node("Finding", "贫血", {"kind": "lab", "alarm": True}),
        Node("Disease", "胃腺癌", {"urgency": "urgent"}, was="胃癌"),
        indicates("腹痛", "胃腺癌", "exam"),
    )
    before = stamp(graph)
    load(graph, CRAWL)
    load(graph, ward)
    assert grades(graph)["腹痛", "胃腺癌"] == "exam"
    assert concepts(graph)["咳嗽"].tier == "curated"
    unload(graph, "crawl")
    unload(graph, "ward")
    assert stamp(graph) == before


def test_a_node_stays_only_while_something_touches_it(graph):
    load(graph, WARD)
    unload(graph, "bundled-test")
    assert concepts(graph).keys() == {"胃癌", "贫血"}
    assert concepts(graph)["胃癌"].properties["icd10"] == "C16"
    unload(graph, "ward")
    assert graph.read("MATCH (n) WHERE NOT n:Source AND NOT n:DxGraph RETURN n") == []


def test_a_table_renames_through_was(graph):
    graph.write(edge("消瘦") + "SET r.grade = 'exam'")
    nodes = [Node("Finding", "体重下降", was="消瘦") if node.name == "消瘦" else node for node in FIRST.nodes]
    facts = [indicates("体重下降", "胃癌") if fact.start.name == "消瘦" else fact for fact in FIRST.facts]
    load(graph, replace(FIRST, nodes=nodes, facts=facts))
    assert concepts(graph)["体重下降"].key == "消瘦"
    # The column may go once it has done its work, and the old name may return as another concept.
    later = replace(FIRST, nodes=[node._replace(was="") for node in nodes] + findings("消瘦"), facts=facts)
    assert load(graph, later).nodes_added == 1
    assert not load(graph, later).changed
    assert grades(graph)["体重下降", "胃癌"] == "exam"
    assert "消瘦" in concepts(graph)


def test_an_upgrade_may_turn_its_alias_into_a_concept(graph):
    load(graph, source("bundled-test", Node("Disease", "胃癌"), Node("Disease", "胃恶性肿瘤")))
    assert concepts(graph).keys() == {"胃癌", "胃恶性肿瘤"}


def test_an_ambiguous_alias_joins_nothing(graph):
    load(graph, source("ward", ("胃病", "胃癌"), ("胃病", "胃炎")))
    with pytest.raises(InputError, match="row 2: 胃病 is an alias of Disease 胃炎 and Disease 胃癌"):
        load(graph, source("more", indicates("腹痛", "胃病", origin="row 2")))
    report = load(graph, source("crawl", Node("Disease", "胃病"), tier="reference"))
    assert subjects(report, "clash") == ["Disease 胃病"]
    assert "胃病" in concepts(graph)


def test_a_table_follows_the_users_node_through_a_rename(graph):
    graph.write("CREATE (:Finding {name: '早饱'})")
    ward = source("ward", indicates("早饱", "胃恶性肿瘤"))
    load(graph, ward)
    graph.write("MATCH (f {name: '早饱'}) SET f.name = '早饱感'")
    assert not load(graph, ward).changed
    assert ("早饱感", "胃癌") in grades(graph)


def test_a_choice_of_labels_prefers_the_curated_concept(graph):
    load(graph, source("crawl", *findings("胃炎"), tier="reference"))
    load(graph, source("ward", indicates("胃炎", "胃癌")))
    assert graph.read("MATCH (n)-[{source: 'ward'}]->() RETURN labels(n) AS labels") == [{"labels": ["Disease"]}]


def test_overridden_deletions_are_listed(graph):
    graph.write(edge("腹痛") + "DELETE r")
    graph.write(EDITS["deleted node"][0])
    assert overridden_deletions(graph) == []
    load(graph, CRAWL)
    assert subjects(load(graph, source("more", *findings("黑便"), tier="reference")), "skipped") == ["Finding 黑便"]
    load(graph, source("ward", *findings("黑便")))
    assert [notice.subject for notice in overridden_deletions(graph)] == ["Finding 黑便", "腹痛 -INDICATES-> 胃癌"]
    unload(graph, "ward")
    assert "黑便" not in concepts(graph)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (indicates("头痛", "胃癌", origin="t.csv, row 3"), "no Finding or Disease is named 头痛"),
        (Node("Finding`) DETACH DELETE (n", "x", origin="t.csv, row 3"), "cannot be a label"),
        (Node("Source", "x", origin="t.csv, row 3"), "reserved"),
        (Node("Finding", " ", origin="t.csv, row 3"), "name is missing"),
        (Node("Finding", "长" * 5000, origin="t.csv, row 3"), "longer than"),
        (Node("Finding", "x", {"key": "y"}, "t.csv, row 3"), "cannot be called"),
        (Node("Finding", "x", {"size": {"a": 1}}, "t.csv, row 3"), "`size` holds"),
        (Node("Finding", "x", {"size": [1, "a"]}, "t.csv, row 3"), "mixes"),
        (Fact(Ref("Finding", "贫血"), "IS A", Ref("Finding", "腹痛"), {}, "t.csv, row 3"), "relationship type"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(graph, row, cause):
    before = everything(graph)
    with pytest.raises(InputError, match=f"t.csv, row 3: .*{cause}"):
        load(graph, source("ward", *findings("贫血"), row))
    assert everything(graph) == before


def test_a_failure_while_writing_rolls_everything_back(graph, monkeypatch):
    before = everything(graph)
    monkeypatch.setattr("dxgraph.etl.loading.encode", lambda record: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        load(graph, UPGRADE)
    assert everything(graph) == before


def test_a_table_cannot_use_what_it_no_longer_defines(graph):
    with pytest.raises(InputError, match="named 嗳气"):
        load(graph, replace(FIRST, nodes=[node for node in FIRST.nodes if node.name != "嗳气"]))


def test_a_dry_run_reports_the_same_and_writes_nothing(empty_graph):
    rehearsed = rehearse(empty_graph, [FIRST, WARD])
    assert load(empty_graph, FIRST, dry_run=True) == rehearsed[0]
    assert everything(empty_graph) == []
    assert [replace(load(empty_graph, each), dry_run=True) for each in (FIRST, WARD)] == rehearsed


def test_any_label_and_text_is_stored_as_it_is(empty_graph):
    name = "'}) DETACH DELETE n // `$x"
    herb = Node("中药", name, {"limits": (0, 1.5, float("inf")), "none": None})
    herbs = source("herbs", herb, herb, Fact(Ref("中药", name), "配伍", Ref("中药", name)))
    load(empty_graph, herbs)
    knowledge = read_knowledge(empty_graph, Scope(("中药",), ("配伍",)))
    assert [(c.name, c.properties) for c in knowledge.concepts] == [(name, {"limits": [0, 1.5, float("inf")]})]
    assert len(knowledge.of("配伍")) == 1
    assert not load(empty_graph, herbs).notices
    assert unload(empty_graph, "herbs").nodes_removed == 1


def test_unloading_an_unknown_source_lists_the_known(graph):
    with pytest.raises(InputError, match="Loaded sources: bundled-test"):
        unload(graph, "ward")


def test_notices_give_names_and_never_folded_keys(empty_graph):
    crohn = Node("Disease", "克罗恩病", {"icd10": "K50"})
    rows = (crohn, Node("Disease", "肠炎"), *findings("粘液便", "CRP升高"), indicates("CRP升高", "克罗恩病"))
    load(empty_graph, source("ward", *rows))
    empty_graph.write("MATCH (d:Disease {name: '克罗恩病'}) SET d.icd10 = 'K50.9'")
    empty_graph.write("MATCH (:Finding)-[r]->() DELETE r")
    empty_graph.write("MATCH (f:Finding {name: '粘液便'}) DELETE f")
    more = (crohn._replace(properties={"icd10": "K51"}), indicates("粘液便", "克罗恩病"), ("克罗恩病", "肠炎"))
    report = load(empty_graph, source("ward", *rows, *more))
    assert sorted(subjects(report, "kept")) == ["CRP升高 -INDICATES-> 克罗恩病", "Disease 克罗恩病", "Finding 粘液便"]
    assert subjects(report, "clash") == ["Disease 克罗恩病", "Alias 克罗恩病"]
    assert [notice for notice in report.notices if {"啰", "黏"} & set(notice.subject + notice.message)] == []
