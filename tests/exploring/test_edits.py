"""The usual edits: what they do to a diagnosis, that they may be run again, and that they can be undone."""

import random
import re
from functools import partial
from pathlib import Path

import pytest

import dxgraph
from dxgraph.domain.library import edits

DOCS = Path(__file__).parents[2] / "docs"
pytestmark = pytest.mark.filterwarnings("error::dxgraph.errors.KnowledgeWarning")


@pytest.fixture
def edit(ward):
    return lambda name, /, **values: dxgraph.edit(name, ward, **values)


def content(graph):
    rows = graph.read(
        "MATCH (a) WHERE NOT a:Source|DxGraph OPTIONAL MATCH (a)-[r]->(b) "
        "RETURN properties(a) AS a, {type: type(r), end: b.name} AS edge, coalesce(properties(r), {}) AS fields"
    )
    return sorted(repr([sorted(part.items()) for part in row.values()]) for row in rows)


def diagnosed(graph, text):
    return dxgraph.diagnose(text, graph)[0]


def test_each_edit_works_twice_as_once_outlasts_a_load_and_is_undone(ward, ward_files, edit):
    before = content(ward)

    def twice(name, /, **values):
        edit(name, **values)
        once = content(ward)
        edit(name, **values)
        assert content(ward) == once, name

    twice("add-finding", name="踮脚痛", kind="sign", is_a="肚子疼")
    twice("add-alias", alias="踮起脚就疼", name="踮脚痛")
    twice("add-disease", name="丁病", icd10="k90.005", urgency="Soon")
    twice("set-evidence", finding="踮起脚就疼", disease="丁病", grade="confirms")
    twice("set-evidence", finding="发热", disease="Jia病", grade="hallmark")
    twice("add-rival", disease="甲病", rival="乙病", rank="2")
    twice("set-urgency", disease="丙病", urgency="urgent")
    twice("rename", name="丙病", new_name="新丙病")
    edit("set-range", indicator="JS", low=1, high=2, age_min=18)
    twice("set-range", indicator="JS", low="", high="64", age_min=18)
    twice("set-critical", indicator="JS", low="", high=500, age_min=0, sex="男")
    dxgraph.load(ward_files, ward)

    first = diagnosed(ward, "踮起脚就疼").diagnoses[0]
    assert (first.name, first.icd10, first.urgency) == ("丁病", "K90.005", "soon")
    first = diagnosed(ward, "咳嗽，丙病").diagnoses[0]
    assert (first.name, first.urgency) == ("新丙病", "urgent")
    assert dxgraph.query("disease-rivals", ward, disease="甲病").rows == [
        {"rival": "乙病", "rank": 2, "told_by": ["黄疸"]}
    ]
    assert [m.status for m in dxgraph.extract("男，30岁。甲素50U/L", ward)[0].mentions if m.label == "Finding"][
        -1
    ] == "absent"
    assert [len(diagnosed(ward, f"{sex}，30岁。甲素600U/L").critical) for sex in "男女"] == [1, 0]

    twice("remove-evidence", finding="黄疸", disease="甲病")
    assert not dxgraph.query("fact-source", ward, first="黄疸", second="甲病").rows[0]["counts"]
    for first in ("黄疸", "发热"):
        twice("undo-fact", first=first, second="甲病")
    twice("undo-fact", first="甲病", second="乙病")
    twice("undo-fields", name="丙病")
    twice("undo-fields", name="甲素")
    twice("remove-alias", alias="踮起脚就疼", name="踮脚痛")
    for name in ("踮脚痛", "丁病"):
        twice("remove-concept", name=name)
    assert content(ward) == before
    assert not dxgraph.load(ward_files, ward)[0].changed


def test_whatever_came_before_the_last_grade_counts_alone(ward, edit):
    chance, before = random.Random(0), content(ward)
    for _ in range(12):
        finding = chance.choice(["黄疸", "咳嗽"])
        if chance.random() < 0.25:
            edit("remove-evidence", finding=finding, disease="甲病")
        grade = chance.choice(["occasional", "common", "hallmark", "against", "excludes"])
        edit("set-evidence", finding=finding, disease="甲病", grade=grade)
        facts = dxgraph.query("fact-source", ward, first=finding, second="甲病")
        assert [(row["grade"], row["source"]) for row in facts if row["counts"]] == [(grade, "user")]
        assert sum(row["change"] == "added" for row in facts) == 1
    for finding in ("黄疸", "咳嗽"):
        edit("undo-fact", first=finding, second="甲病")
    assert content(ward) == before


def test_regrading_keeps_when_a_fact_applies_and_removing_names_what_still_counts(edit):
    edit("set-evidence", finding="咳嗽", disease="甲病", grade="common", when="absent")
    assert edit("set-evidence", finding="咳嗽", disease="甲病一型", grade="hallmark").endswith("hallmark, absent")
    assert edit("remove-evidence", finding="咳嗽", disease="甲病一型").endswith("still counts: 咳嗽 → 甲病")


def test_a_mistaken_edit_is_refused_and_changes_nothing(ward, ward_files, edit):
    edit("remove-evidence", finding="咳嗽", disease="丙病")
    edit("add-finding", name="新征", kind="sign")
    dxgraph.load(ward_files, ward)
    before = content(ward)
    limits = partial(dict, indicator="甲素", low=1, high=2, age_min=0)
    for name, values, cause in [
        ("set-evidence", {"finding": "发热", "grade": "common"}, "needs disease"),
        ("set-evidence", {"finding": "发热", "disease": "甲病", "grade": "comon"}, "`grade` must"),
        ("set-evidence", {"finding": "发热", "disease": "甲病", "grade": "common", "when": "now"}, "`when` must"),
        ("add-finding", {"name": "肚子疼", "kind": "symptom"}, "already names 腹痛"),
        ("add-finding", {"name": "发热", "kind": "symptom"}, "already names 发热"),
        ("add-finding", {"name": " ", "kind": "symptom"}, "is empty"),
        ("add-finding", {"name": "新征", "kind": "sign", "is_a": "新征"}, "form of itself"),
        ("add-finding", {"name": "另一征", "kind": "sign", "is_a": "无此名"}, "Not found: 无此名"),
        ("add-disease", {"name": "甲病", "icd10": "A00.0", "urgency": "soon"}, "already names 甲病"),
        ("add-disease", {"name": "丁病", "icd10": "", "urgency": "soon"}, "`icd10` must"),
        ("add-alias", {"alias": "肚子疼", "name": "发热"}, "already names 腹痛"),
        ("add-rival", {"disease": "甲病", "rival": "Jia病", "rank": 1}, "itself"),
        ("set-urgency", {"disease": "甲病", "urgency": "high"}, "`urgency` must"),
        ("rename", {"name": "乙病", "new_name": "jia病"}, "already names 甲病"),
        ("set-range", limits(low=3), "`low` below `high`"),
        ("set-range", limits(high="2U/L"), "without a unit"),
        ("set-critical", limits(age_min=9, age_max=9), "`age_min` must"),
        ("set-critical", limits(sex="both"), "`sex` must"),
        ("remove-concept", {"name": "甲病"}, "so it stays"),
        ("undo-fields", {"name": "新征"}, "No source"),
        ("undo-fact", {"first": "咳嗽", "second": "丙病"}, "with set-evidence"),
    ]:
        with pytest.raises(dxgraph.InputError, match=cause):
            edit(name, **values)
    assert content(ward) == before


def test_both_pages_have_every_edit_and_the_same_snippets(command):
    pages = [(DOCS / name).read_text("utf-8") for name in ("editing.md", "editing.zh.md")]
    english, chinese = (re.findall(r"(?s)```.*?```", page) for page in pages)
    assert english == chinese
    listing = command("edit")
    for name, entry in edits().items():
        assert f"dxgraph edit {name} -p" in "".join(english)
        assert all(f"(../dxgraph/cypher/edits/{name}.cypher)" in page for page in pages)
        assert entry.summary in listing
        assert ";" not in entry.text
