"""The queries for users, their own Cypher, and Browser."""

import csv
import html
import json
import random
import re
import runpy
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

import dxgraph
from dxgraph.api.browsing import browser_home
from dxgraph.domain.library import edits, library
from dxgraph.domain.network import NETWORK
from dxgraph.domain.tcm import TCM
from dxgraph.graph.schema import CONCEPT_LABELS
from dxgraph.labs.indicators import indicators_of
from dxgraph.settings import Address

ROOT = Path(__file__).parents[2]


def column(table, name):
    return [row[name] for row in table]


def test_every_query_gives_the_same_rows_pasted_and_through_the_command(bundled_graph, quick_forget, command, tmp_path):
    dxgraph.diagnose(ROOT / "examples" / "notes.jsonl", bundled_graph, save=True)
    dxgraph.analyze("confusable", graph=bundled_graph, write=True)
    bundled_graph.write("MATCH (d:Disease {name: '胃癌'}) CREATE (:Finding {name: '自编'})-[:INDICATES]->(d)")
    assert column(dxgraph.query("your-facts", bundled_graph), "start") == ["自编", "自编"]
    # That one reads the whole graph, so once is enough.
    for entry in (entry for entry in dxgraph.queries() if entry.name != "your-facts"):
        command("query", entry.name, "-o", tmp_path / "rows.jsonl")
        rows = (tmp_path / "rows.jsonl").read_text("utf-8").splitlines()
        assert rows, entry.name
        assert sorted(map(repr, map(json.loads, rows))) == sorted(
            map(repr, dxgraph.run_cypher(entry.text, bundled_graph))
        )
    assert bundled_graph.read("CALL gds.graph.list() YIELD graphName RETURN graphName") == []
    bundled_graph.write("MATCH (f:Finding {name: '自编'}) DETACH DELETE f")
    assert (dxgraph.forget(graph=bundled_graph), dxgraph.forget_analyses(bundled_graph)) == (5, 1)


def test_every_query_is_documented_and_has_parameters(command):
    manual, listing = (ROOT / "docs" / "browser.md").read_text("utf-8"), command("query")
    assert len(library()) >= 25
    for name, entry in library().items():
        assert entry.parameters, name
        assert all(f"${parameter.name} AS" in entry.cypher for parameter in entry.parameters)
        assert f"| `{name}` | {', '.join(f'`{parameter.name}`' for parameter in entry.parameters)} |" in manual
        assert entry.summary in listing
        # Browser takes a semicolon for the end of a statement, and shows no rows for several.
        assert ";" not in entry.text


def test_noderank_in_cypher_and_in_gds_is_the_published_method(small_graph):
    small_graph.write(
        """MATCH (f {name: '黄疸'}), (d {name: '丙'}) CREATE (:Source {name: 'file', tier: 'curated', bundled: false}),
        (f)-[:INDICATES {grade: 'exam', source: 'file'}]->(d), (:Finding {name: '无关'})"""
    )
    (result,) = dxgraph.diagnose("腹痛、黄疸、发热", small_graph, method="paper")
    expected = {diagnosis.name: diagnosis.score for diagnosis in result.diagnoses}
    assert len(expected) == 4
    for name in ("noderank", "noderank-gds"):
        table = dxgraph.query(name, small_graph, findings="腹痛，黄疸、发热")
        assert {row["disease"]: row["score"] for row in table} == pytest.approx(expected, abs=2e-5)
        assert not small_graph.read(library()[name].cypher, findings=["无关"], damping="0.85")


def test_the_grade_of_a_value_is_the_reader_s(bundled_graph, bundled_knowledge):
    chance = random.Random(0)
    indicators = [found for found in indicators_of(bundled_knowledge).values() if any(found.range_layers)]
    compared = set()
    (pulse,) = (found for found in indicators if found.name == "心率")  # it has every grade
    for indicator in (*chance.choices(indicators, k=25), *[pulse] * 35):
        sex, age = chance.choice(["male", "female"]), chance.choice([0.05, 2, 10, 18, 45, 80])
        if not (covering := indicator.range_for(sex, age)):
            continue
        value = chance.choice([cut for cut in covering.cutoffs if abs(cut) < 1e300]) * chance.choice([0.9, 1, 1.1])
        cypher = library()["lab-grade"].cypher
        (row,) = bundled_graph.read(cypher, indicator=indicator.name, value=value, sex=sex, age=age)
        assert row["grade"] == indicator.grade(value, sex, age).name, (indicator.name, value, sex, age)
        compared.add(row["grade"])
    assert len(compared) == 7


def test_a_range_of_your_own_wins_and_borrows_the_outer_cut_offs(empty_graph):
    empty_graph.write(
        """CREATE (i:Indicator {name: 'ALT'})-[:HAS_RANGE {source: 'bundled-labs'}]
        ->(:Range {cutoffs: [1, 2, 7, 40, 200, 400]}),
        (i)-[:HAS_RANGE]->(:Range {sex: 'male', cutoffs: [64], cutoff_names: ['high']})"""
    )
    grades = [column(dxgraph.query("lab-grade", empty_graph, value=value), "grade") for value in (50, 500)]
    assert grades == [["SLIGHTLY_HIGH", "NORMAL"], ["SEVERELY_HIGH", "SEVERELY_HIGH"]]


def test_what_the_queries_say(small_graph):
    small_graph.write(
        """MATCH (:Finding {name: '腹痛'})-[fact]->(d {name: '乙'}) SET fact.source = 'bundled-gastro'
        WITH startNode(fact) AS f, d CREATE (f)-[:INDICATES {grade: 'unrated', source: 'crawl'}]->(d)"""
    )
    apart = dxgraph.query("tell-apart", small_graph, first="老甲", second="乙")
    assert {row["finding"]: row["favours"] for row in apart} == {"甲抗体": "甲", "乙抗体": "乙"}
    profile = dxgraph.query("disease_profile", small_graph, disease="甲一型")
    assert column(profile, "finding")[:2] == ["甲抗体", "黄疸"]
    assert set(column(profile, "recorded_for")) == {"甲", "甲一型"}
    assert column(dxgraph.query("diseases-for-findings", small_graph, findings=["咳嗽", "发热"]), "disease")[0] == "丁"
    assert dxgraph.query("similar-entities", small_graph, name="甲").rows[:2] == [
        {"name": "甲一型", "similarity": 0.8, "shared": 4},
        {"name": "乙", "similarity": 0.6, "shared": 3},
    ]
    assert column(dxgraph.query("fact-source", small_graph, first="甲", second="黄疸"), "source") == ["user"]
    paths = dxgraph.query("shortest-paths", small_graph, first="瘙痒", second="甲抗体")
    assert column(paths, "path") == ["瘙痒 -INDICATES-> 甲一型 -IS_A-> 甲 <-INDICATES- 甲抗体"]


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("disease-profil", {}, "Did you mean disease-profile"),
        ("internal/remove_nodes", {}, "no query"),
        ("disease-profile", {"illness": "甲"}, "It takes disease"),
        ("disease-profile", {"disease": "甲二型"}, "Did you mean 甲一型"),
        ("disease-profile", {"disease": "'}) DETACH DELETE n //"}, "no Disease named"),
        ("noderank", {"findings": " , "}, "at least one name"),
        ("lab-grade", {"value": "高"}, "must be a number"),
        ("case-evidence", {"id": "无此例"}, "Not found: 无此例"),
        ("set-urgency", {}, "dxgraph edit set-urgency"),
    ],
)
def test_a_wrong_name_or_value_is_explained(small_graph, name, parameters, message):
    with pytest.raises(dxgraph.InputError, match=message):
        dxgraph.query(name, small_graph, **parameters)


def test_an_alias_of_two_diseases_is_not_guessed(small_graph):
    small_graph.write("MATCH (a:Alias), (d:Disease {name: '乙'}) CREATE (a)-[:NAMES]->(d)")
    with pytest.raises(dxgraph.InputError, match="alias of 乙、甲"):
        dxgraph.query("disease-profile", small_graph, disease="老甲")


@pytest.mark.parametrize(
    "cypher",
    [
        "MATCH (n) DETACH DELETE n",
        "CALL () { MATCH (n) SET n.name = 'x' } IN TRANSACTIONS",
        "CREATE INDEX probe FOR (n:Probe) ON n.x",
        "CALL db.createLabel('Probe')",
    ],
)
def test_your_cypher_cannot_write_by_default(small_graph, cypher):
    with pytest.raises(dxgraph.InputError, match="--write"):
        dxgraph.run_cypher(cypher, small_graph)
    assert len(dxgraph.run_cypher("MATCH (d:Disease) RETURN DISTINCT d.name", small_graph)) == 6


def test_your_cypher_through_the_command(bundled_graph, command, tmp_path):
    create = ["query", "--cypher", "CREATE (n:Mine {id: $id, size: $size}) RETURN n", "-p", "id=007", "-p", "size=2"]
    with pytest.raises(dxgraph.InputError, match="must end in"):
        command(*create, "--write", "-o", tmp_path / "out.html")
    assert "labels: Mine" in command(*create, "--write")
    removed = dxgraph.run_cypher("MATCH (n:Mine {id: '007', size: 2}) DELETE n", bundled_graph, write=True)
    assert removed.changes == {"nodes_deleted": 1}

    command(
        "query",
        "--cypher",
        "RETURN '=1+1' AS text, [1, 'b'] AS list, date('2024-02-29') AS day",
        "-o",
        tmp_path / "a.csv",
    )
    assert list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))[1] == [
        "'=1+1",
        "1；b",
        "2024-02-29",
    ]
    command("query", "--cypher", "MATCH (n:Mine) RETURN n.id AS id", "-o", tmp_path / "none.csv")
    assert (tmp_path / "none.csv").read_text("utf-8-sig").split() == ["id"]
    assert "\x1b" not in command("query", "--cypher", "RETURN $text AS text", "-p", "text=\x1b[2J")


@pytest.mark.parametrize(
    "arguments", [["search", "--write"], ["search", "--cypher", "RETURN 1"], ["search", "-p", "text"], ["--show"]]
)
def test_a_usage_error_exits_with_2(command, arguments):
    command("query", *arguments, status=2)


def test_browser_gets_the_style_sheet_and_a_guide_with_every_edit(small_graph):
    (row,) = small_graph.read(
        "CALL dbms.clientConfig() YIELD name, value WHERE name ENDS WITH 'connect_cmd' RETURN value"
    )
    style, guide = (command.split(maxsplit=1)[1] for command in row["value"].split(";"))
    rules = json.loads(style)
    assert len({rules[f"node.{label}"]["color"] for label in CONCEPT_LABELS}) == len(CONCEPT_LABELS)
    assert not any(rules[f"relationship.{name}"]["caption"].isascii() for name in (*NETWORK.types, *TCM.types))

    place = urlsplit(guide)
    assert place.netloc == urlsplit(dxgraph.browser(small_graph, launch=False)).netloc
    connection = HTTPConnection(place.netloc)
    connection.request("GET", place.path)
    runnable = re.findall(r"<pre[^>]*>(.*?)</pre>", connection.getresponse().read().decode(), re.DOTALL)
    connection.close()
    bodies = {entry.text.split("\n", 2)[2] for entry in edits().values()}
    assert bodies < set(map(html.unescape, runnable)) <= bodies | {q.text.split("\n", 2)[2] for q in library().values()}


def test_the_command_opens_browser_without_the_password(bundled_graph, command, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    printed = command("browser", "tell-apart")
    command("browser", "--no-open")
    (url,) = opened
    assert url in printed
    assert bundled_graph.address.password not in printed
    assert parse_qs(urlsplit(url).query)["arg"] == [command("query", "tell-apart", "--show")]


def test_browser_s_address_for_your_own_server(monkeypatch):
    address = Address("neo4j://127.0.0.1:7687", "li", "secret", "kb")
    assert browser_home(address) == "http://127.0.0.1:7474/browser/?dbms=neo4j://li@127.0.0.1:7687&db=kb"
    monkeypatch.setenv("DXGRAPH_BROWSER_URL", "http://127.0.0.1:8000/browser/")
    assert browser_home(address).startswith("http://127.0.0.1:8000/browser/?dbms=")


def test_the_py2neo_example_reads_the_graph(bundled_graph, capsys):
    runpy.run_path(str(ROOT / "examples" / "read_with_py2neo.py"))
    printed = capsys.readouterr().out
    assert printed.startswith("急性阑尾炎 K35")
    assert "hallmark: 麦氏点压痛" in printed
    assert "complication: " in printed
