"""Diagnoses that a note states and the graph has no profile for."""

import pytest

import dxgraph
from dxgraph.domain.notes import Note


def unlisted(result):
    return [(d.name, d.icd10, d.role) for d in result.diagnoses if d.evidence[0].grade == "defines"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("腹泻。5年前确诊Fabry病。", [("Fabry病", None, "chronic")]),
        ("腹泻。\n既往史：有庞贝病病史3年。", [("庞贝病", None, "chronic")]),
        ("腹泻。否认庞贝病病史。", []),
        ("腹泻。父亲确诊庞贝病。", []),
        ("腹泻。有慢性病病史3年，曾诊断为肝脏疾病。", []),
        ("腹泻。曾诊断为溃疡病。", []),
    ],
)
def test_a_stated_diagnosis_is_listed_without_a_code(diagnose, text, expected):
    result = diagnose(text)
    assert (result.diagnoses[0].name, unlisted(result)) == ("肠炎", expected)


def test_the_users_icd_table_names_and_codes_it(bundled_graph, tmp_path):
    table = tmp_path / "icd.txt"
    table.write_text("E75.201 测试贮积病\nN83.901 测试卵巢病\nR10.401 测试不适\nE75.301 测试沉积病\n", "utf-8")
    text = "男，40岁。测试不适，转移性右下腹痛。\n既往史：测试贮积病，测试卵巢病。否认测试沉积病。"
    before = dxgraph.diagnose([Note("1", text)], bundled_graph)[0]
    dxgraph.load(table, graph=bundled_graph)
    after = dxgraph.diagnose([Note("1", text)], bundled_graph)[0]
    assert (unlisted(before), unlisted(after)) == ([], [("测试贮积病", "E75.201", "chronic")])
    evidence = after.diagnoses[-1].evidence[0]
    assert text[evidence.start : evidence.end] == "测试贮积病"
    assert after.knowledge != before.knowledge
    dxgraph.unload("icd", graph=bundled_graph)
    assert dxgraph.diagnose([Note("1", text)], bundled_graph)[0] == before
