"""The library's queries as pasted into Browser, where no Python helps them."""

import random
import re

import pytest

import dxgraph
from dxgraph.domain.facts import Node, Source
from dxgraph.domain.library import edits, library
from dxgraph.etl.loading import load


@pytest.fixture
def pasted(ward):
    """Runs a query with these values typed over its examples."""

    def run(name, /, **values):
        text = library()[name].text
        for parameter, value in values.items():
            text = re.sub(rf"(?m)^(WITH | {{5}}).+( AS {parameter},? //)", rf"\g<1>{value!r}\2", text, count=1)
        return ward.read(text)

    return run


def cells(rows, *columns):
    return {tuple(row[column] for column in columns) for row in rows}


def test_every_query_and_edit_looks_names_up_alike():
    naming = [entry for entry in (library() | edits()).values() if any(p.labels for p in entry.parameters)]
    assert len({re.search(r"(?ms)^CALL \(wanted\) \{.*?^\}", entry.text)[0] for entry in naming}) == 1


def test_every_query_and_edit_says_which_name_it_did_not_find(ward):
    known = {"Disease": "甲病", "Finding": "腹痛", "Indicator": "甲素"}
    for entry in (library() | edits()).values():
        values = {parameter.name: parameter.example for parameter in entry.parameters}
        if named := [p for p in entry.parameters if p.labels or p.name == "id"]:
            values |= {p.name: known[p.labels[0]] for p in named[:-1]}
            values[named[-1].name] = ["无此名"] if isinstance(named[-1].example, list) else "无此名"
            (row,) = ward.write(entry.cypher, **values)
            assert next(iter(row.values())) == "× 未找到 Not found: 无此名", entry.name
    assert not dxgraph.query("your-facts", ward)


def test_an_alias_serves_in_any_case_and_width_unless_it_names_two(ward, pasted):
    assert pasted("tell-apart", first=" ＪＩＡ病", second="乙病") == pasted("tell-apart", first="甲病", second="乙病")
    assert "Not found: 肚子痛" in pasted("diseases-for-findings", findings=["肚子疼", "肚子痛"])[0]["disease"]
    ward.write(
        "MATCH (a:Alias {name: 'Jia病'}), (d:Disease {name: '丙病'}) "
        "CREATE (a)-[:NAMES]->(d)<-[:NAMES]-(:Alias {name: '乙病'})"
    )
    assert "Ambiguous: Jia病 = 丙病 甲病" in pasted("tell-apart", first="Jia病", second="乙病")[0]["finding"]
    assert cells(pasted("disease-facts", disease="乙病"), "icd10") == {("K90.002",)}


def test_the_hierarchies_hold(ward):
    def ask(name, *columns, **values):
        return cells(dxgraph.query(name, ward, **values), *columns)

    # 腹痛 does not favour 乙病, since 甲病 has a form of it. 高热 is a 发热, which speaks against 乙病.
    assert ask("tell-apart", "finding", "favours", "in_first", "in_second", first="甲病一型", second="乙病") == {
        ("血清甲素浓度明显升高", "甲病一型", "exam", None),
        ("发热", "甲病一型", "common", "against"),
        ("高热", "甲病一型", "common", "against"),
        ("黄疸", "甲病一型", "occasional", None),
        ("瘙痒", "乙病", None, "common"),
    }
    profile = ask("disease-profile", "finding", "grade", disease="甲病一型")
    assert {("黄疸", "occasional"), ("发热", "common")} <= profile
    assert ("黄疸", "hallmark") not in profile
    assert ask("finding-diseases", "disease", "grade", "through", finding="高热") == {
        ("甲病一型", "common", None),
        ("甲病", "common", "发热"),
        ("乙病", "against", "发热"),
    }
    assert ask("diseases-for-findings", "disease", "matched", findings=["高热", "肚子疼"]) == {
        *(("甲病一型", 2), ("甲病", 2), ("乙病", 1), ("丙病", 1))
    }
    assert ask("urgent-diseases", "disease", finding="高热") == {("甲病",), ("甲病一型",)}
    assert ("甲病一型 -IS_A-> 甲病 <-INDICATES- 血清甲素浓度明显升高",) in ask(
        "disease-graph", "path", disease="甲病一型"
    )
    assert ("右下腹痛 -IS_A-> 腹痛 -INDICATES-> 乙病",) in ask("compare-graph", "path", first="甲病", second="乙病")


def test_a_value_counts_in_any_letter_case(ward):
    ward.write("MATCH (f:Finding {name: '黄疸'}), (r:Range {age_min: 1}) SET f.alarm = true, r.sex = 'female'")
    asked = {
        **{name: {"disease": "甲病"} for name in ("disease-graph", "disease-examinations", "alarm-findings")},
        **{name: {"first": "甲病", "second": "乙病"} for name in ("tell-apart", "compare-graph")},
        **{name: {"findings": ["黄疸", "腹痛"]} for name in ("noderank", "diseases-for-findings")},
        "urgent-diseases": {"finding": "黄疸"},
        "examination-results": {"examination": "验血"},
        "lab-diseases": {"indicator": "甲素"},
        "lab-grade": {"indicator": "甲素", "value": 90, "sex": "female"},
    }

    def answers():
        rows = {name: dxgraph.query(name, ward, **values).rows for name, values in asked.items()}
        rows["order"] = [row["finding"] for row in dxgraph.query("disease-profile", ward, disease="甲病")]
        return {name: repr(answer).lower() for name, answer in rows.items()}

    as_loaded = answers()
    assert "[]" not in as_loaded.values()
    ward.write("MATCH ()-[fact]->() SET fact.grade = toUpper(fact.grade), fact.when = toUpper(fact.when)")
    ward.write(
        "MATCH (n) SET n.urgency = toUpper(n.urgency), n.kind = toUpper(n.kind), n.sex = toUpper(n.sex), "
        "n.alarm = CASE WHEN n.alarm THEN 'Yes' END"
    )
    assert answers() == as_loaded
    dxgraph.edit("set-evidence", ward, finding="黄疸", disease="甲病", grade="against")
    facts = dxgraph.query("fact-source", ward, first="黄疸", second="甲病")
    assert {(row["grade"], row["when"]) for row in facts if row["counts"]} == {("against", "present")}


def test_a_quoted_number_is_a_number_and_anything_else_is_refused(ward, pasted):
    def graded(**values):
        (row,) = ward.read(library()["lab-grade"].cypher, **{"indicator": "js", "sex": "男", "age": 40} | values)
        return row["grade"] or row["indicator"]

    assert cells(pasted("lab-grade", indicator="JS", value="900", age="40"), "grade") == {("SEVERELY_HIGH",)}
    assert graded(value=" 41 ") == "SLIGHTLY_HIGH"
    assert graded(value=900, age="0.5") == "NO_RANGE"
    for value in ("900U/L", "NaN", "", None):
        assert "`value` must" in graded(value=value)
    assert "`age` must" in graded(value=900, age="6d")
    assert "`sex` must" in graded(value=900, sex="x")
    assert cells(pasted("thin-profiles", fewer_than="3"), "disease") == {("乙病",), ("丙病",)}
    assert "must be a number" in pasted("thin-profiles", fewer_than="三")[0]["disease"]


def test_changes_made_in_plain_cypher_are_credited_to_the_user(ward, ward_files):
    ward.write(
        """MATCH (d:Disease {name: '甲病'})<-[regraded]-({name: '黄疸'}), (d)<-[deleted]-({name: '发热'}),
                 (other:Disease {name: '丙病'}), (limits:Range {cutoffs: [1000.0]})
        SET regraded.grade = 'common', d.name = '老甲病', d.urgency = null, limits.cutoffs = [900.0]
        CREATE (:Finding {name: '新征'})-[:INDICATES {grade: 'common'}]->(d)
        DELETE deleted DETACH DELETE other"""
    )
    for _ in ("at once", "after a load has recorded them"):
        yours = dxgraph.query("your-facts", ward)
        assert cells(yours, "start", "relation", "end", "change") == {
            ("黄疸", "INDICATES", "老甲病", "changed"),
            ("发热", "INDICATES", "老甲病", "deleted"),
            ("新征", "INDICATES", "老甲病", "added"),
            ("新征", ":Finding", None, "added"),
            ("老甲病", ":Disease", None, "changed"),
            ("丙病", ":Disease", None, "deleted"),
            ("甲素 critical", ":Range", None, "changed"),
        }
        was = {row["start"]: row["was"] for row in yours}
        assert (was["黄疸"], was["老甲病"]) == (["ward", "grade=hallmark"], ["ward", "name=甲病", "urgency=urgent"])
        for finding, expected in {
            "黄疸": ("common", "user", "changed", True),
            "发热": (None, "user", "deleted", False),
            "右下腹痛": ("common", "ward", None, True),
        }.items():
            facts = dxgraph.query("fact-source", ward, first="老甲病", second=finding)
            assert cells(facts, "grade", "source", "change", "counts") == {expected}
        profile = cells(dxgraph.query("disease-profile", ward, disease="老甲病"), "finding", "source")
        assert {("黄疸", "user"), ("右下腹痛", "ward")} <= profile
        diseases = cells(dxgraph.query("finding-diseases", ward, finding="黄疸"), "disease", "source")
        assert diseases == {("老甲病", "user"), ("甲病一型", "ward")}
        dxgraph.load(ward_files, ward)


def test_a_source_of_an_earlier_release_is_compared_after_any_load(ward, tmp_path):
    ward.write("MATCH (s:Source), ({name: '咳嗽'})-[fact]->() SET s.baseline = null, fact.grade = 'common'")
    (row,) = dxgraph.query("your-facts", ward)
    assert "dxgraph load" in row["change"]
    load(ward, Source("other", nodes=[Node("Finding", "头晕")]))
    assert cells(dxgraph.query("your-facts", ward), "start", "change") == {("咳嗽", "changed")}
    dxgraph.export(tmp_path / "export", ward)
    ward.write("MATCH (n) DETACH DELETE n")
    dxgraph.load(tmp_path / "export", ward)
    assert cells(dxgraph.query("your-facts", ward), "start", "change") == {("咳嗽", "changed")}


def test_no_value_looks_changed_by_being_loaded(empty_graph):
    chance = random.Random(0)
    numbers = [float(f"{chance.uniform(-9, 9):.{chance.randrange(6)}f}e{chance.randrange(-9, 12)}") for _ in range(200)]
    values = [*numbers, 0.0, 1e-3, 1e7, float("inf"), 7, True, "", "甲\t乙\n丙=丁", [], [1.5, 2e-5], ["a|b", "c"]]
    load(empty_graph, Source("odd", nodes=[Node("Finding", f"F {n}", {"x": value}) for n, value in enumerate(values)]))
    assert dxgraph.query("your-facts", empty_graph).rows == []
