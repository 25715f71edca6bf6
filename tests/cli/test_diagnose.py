"""The main job as users run it: the installed command, on the bundled knowledge."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

import dxgraph

EXAMPLES = Path(__file__).parents[2] / "examples" / "notes.jsonl"
APPENDICITIS = "男，25岁。转移性右下腹痛1天，麦氏点压痛。"


def run(*arguments, status=0):
    done = subprocess.run(
        [sys.executable, "-m", "dxgraph", *map(str, arguments)], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_the_examples_are_diagnosed_and_no_projection_is_left(bundled_graph, tmp_path):
    run("diagnose", EXAMPLES, "-o", tmp_path / "结果.jsonl")
    results = rows(tmp_path / "结果.jsonl")
    assert [result["diagnoses"][0]["icd10"][:3] for result in results[:4]] == ["K35", "K85", "C15", "K65"]
    assert [opinion["disputed"] for opinion in results[1]["opinions"]] == [True]
    assert results[4]["urgent"] == []
    assert bundled_graph.read("CALL gds.graph.list() YIELD graphName RETURN graphName") == []
    assert [result.diagnoses[0].score for result in dxgraph.diagnose(EXAMPLES, bundled_graph)[:4]] == [
        result["diagnoses"][0]["score"] for result in results[:4]
    ]


def test_one_note_is_printed_for_a_person(bundled_graph):
    printed = run("diagnose", "--text", APPENDICITIS).stdout
    assert " 1. 急性阑尾炎" in printed
    assert "转移性右下腹痛" in printed
    assert "%" not in printed


def test_a_hospital_export_with_a_bad_row(bundled_graph, tmp_path):
    export = (
        "住院号,性别,年龄,主诉,出院诊断\n007,女,40,反酸、烧心半年,胃癌\n008,,,,胃癌\n009,男,25,转移性右下腹痛1天,胃癌\n"
    )
    (tmp_path / "导出.csv").write_text(export, "gbk")
    run("diagnose", tmp_path / "导出.csv", "-o", tmp_path / "out.csv", "--sort", "urgent", status=3)
    urgent, routine, failed = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [(row["id"], row["diagnosis_1"]) for row in (urgent, routine)] == [
        ("009", "急性阑尾炎"),
        ("007", "胃食管反流病"),
    ]
    assert "row 3" in failed["error"]


def test_the_report_keeps_markup_as_text(bundled_graph, tmp_path):
    note = {"id": "<b>1</b>", "text": APPENDICITIS + '<script>alert("x")</script>'}
    dxgraph.predict_to_file(dxgraph.diagnoser(bundled_graph), [note], tmp_path / "report.html", language="en")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<script" not in page
    assert "&lt;b&gt;1&lt;/b&gt;" in page
    assert '<mark class="present"' in page
    assert "Urgent, do not miss" in page


def test_unread_phrases_are_listed_by_frequency(bundled_graph, tmp_path):
    (tmp_path / "notes.csv").write_text("text\n腹痛，天气晴朗\n天气晴朗，道路拥堵\n", "utf-8")
    assert run("extract", tmp_path / "notes.csv", "--unread").stdout.split()[2:] == ["2", "天气晴朗", "1", "道路拥堵"]


def test_an_edit_in_cypher_changes_the_next_answer(bundled_graph):
    (before,) = dxgraph.diagnose("星状腹纹", bundled_graph)
    bundled_graph.write(
        "MATCH (d:Disease {name: '克罗恩病'}) "
        "CREATE (:Finding {name: '星状腹纹'})-[:INDICATES {grade: 'hallmark'}]->(d)"
    )
    (after,) = dxgraph.diagnose("星状腹纹", bundled_graph)
    bundled_graph.write("MATCH (f:Finding {name: '星状腹纹'}) DETACH DELETE f")
    assert (before.diagnoses, after.diagnoses[0].name) == ([], "克罗恩病")
    assert before.knowledge != after.knowledge


def test_loading_twice_changes_nothing_and_makes_no_mistake(bundled_graph):
    assert not any(report.changed for report in dxgraph.load(graph=bundled_graph))
    # These trimmed tables lack some of the terms that show an alias's site. The whole ones pass `check`.
    assert {problem.kind for problem in dxgraph.check(bundled_graph)} <= {"no site"}


@pytest.mark.parametrize("arguments", [[], ["missing.csv"], ["--text", "腹痛", "--weights", "a,b"]])
def test_a_usage_error_exits_with_2(arguments):
    assert "Error" in run("diagnose", *arguments, status=2).stderr
