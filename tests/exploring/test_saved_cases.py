"""`diagnose --save` and `forget`."""

import csv
import html
from dataclasses import replace as changed
from unittest.mock import Mock
from urllib.parse import parse_qs, urlsplit

import pytest
from msgspec.structs import replace

import dxgraph
from dxgraph.graph.connection import Graph

NOTES = [
    {"id": "007", "text": "张三，腹痛、黄疸，无发热", "床号": "12床"},
    {"id": "008", "text": "咳嗽，咯血", "床号": "13床"},
]
SIZE = "RETURN COUNT { () } AS nodes, COUNT { ()-->() } AS edges"
pytestmark = pytest.mark.usefixtures("quick_forget")


def stored_text(graph):
    return str(graph.read("MATCH (n:SavedCase|SavedDiagnosis|SavedClue)-[r]-() RETURN properties(n), properties(r)"))


def test_saving_changes_no_result_and_twice_adds_nothing(small_graph):
    before = dxgraph.diagnose(NOTES, small_graph)
    saved = dxgraph.diagnose(NOTES, small_graph, save=True)
    size = small_graph.read(SIZE)
    assert dxgraph.diagnose(NOTES, small_graph, save=True, workers=2) == saved
    assert small_graph.read(SIZE) == size
    assert [replace(result, link=None) for result in saved] == before == dxgraph.diagnose(NOTES, small_graph)


def test_the_link_leads_to_the_evidence(small_graph):
    result = dxgraph.diagnose(NOTES, small_graph, save=True)[0]
    assert small_graph.address.password not in result.link
    paths = dxgraph.run_cypher(parse_qs(urlsplit(result.link).query)["arg"][0], small_graph)
    assert "007 -SAVED_RESULT-> 甲 <-SAVED_CLUE_FOR- 黄疸" in [row["p"] for row in paths]
    assert [row["path"] for row in dxgraph.query("case-graph", small_graph, id="007")] == [row["p"] for row in paths]
    stored = dxgraph.query("case-evidence", small_graph, id="007")
    assert {(row["diagnosis"], row["finding"], row["share"]) for row in stored} == {
        (diagnosis.name, item.finding, item.share)
        for diagnosis in result.diagnoses
        for item in (*diagnosis.evidence, *diagnosis.against)
    }
    findings = small_graph.read("MATCH ({id: '007'})-[r:SAVED_FINDING]->(f) RETURN f.name AS name, r.status AS status")
    assert {row["name"]: row["status"] for row in findings} == {"腹痛": "present", "黄疸": "present", "发热": "absent"}


def test_the_text_is_stored_only_on_request(small_graph):
    dxgraph.diagnose(NOTES, small_graph, save_text=True, keep=["床号"])
    assert "张三" in stored_text(small_graph)
    dxgraph.diagnose(NOTES, small_graph, save=True, keep=["床号", "text"])
    assert "张三" not in stored_text(small_graph)
    assert "12床" not in stored_text(small_graph)


def test_notes_with_one_id_stay_apart_and_a_failed_row_is_not_saved(small_graph):
    results = [dxgraph.diagnose(text, small_graph, save=True)[0] for text in ("腹痛", "咳嗽", "天气晴朗")]
    assert len({result.id for result in results}) == 1
    (failed,) = dxgraph.diagnose(dxgraph.Note("9", "", error="unreadable"), small_graph, save=True)
    assert failed.link is None
    assert len(dxgraph.query("saved-cases", small_graph)) == 3


def test_forgetting_removes_the_cases_and_nothing_else(small_graph):
    assert dxgraph.forget(graph=small_graph) == 0
    dxgraph.diagnose("腹痛", small_graph, save=True)
    dxgraph.forget(graph=small_graph)
    size = small_graph.read(SIZE)
    dxgraph.diagnose(NOTES, small_graph, save=True)
    with pytest.raises(dxgraph.InputError, match="id 009, so nothing"):
        dxgraph.forget(["007", "009"], small_graph)
    assert dxgraph.forget([], small_graph) == 0
    assert dxgraph.forget("007", small_graph) == 1
    assert [row["id"] for row in dxgraph.query("saved-cases", small_graph)] == ["008"]
    assert dxgraph.forget(graph=small_graph) == 1
    assert small_graph.read(SIZE) == size


@pytest.mark.parametrize("meanwhile", ["forget", "save without text"])
def test_a_resumed_run_saves_again_what_is_gone(small_graph, tmp_path, monkeypatch, meanwhile):
    notes, output = tmp_path / "notes.csv", tmp_path / "out.jsonl"
    notes.write_text("id,text\n" + "".join(f"{number},腹痛{number}天\n" for number in range(140)), "utf-8")
    saver = dxgraph.SavingDiagnoser(dxgraph.diagnoser(small_graph), small_graph, text=True)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("dxgraph.batch.runner._finish", Mock(side_effect=KeyboardInterrupt))
        dxgraph.predict_to_file(saver, notes, output)
    if meanwhile == "forget":
        dxgraph.forget(["0", "139"], small_graph)
    else:
        dxgraph.diagnose(notes, small_graph, save=True)
    assert dxgraph.predict_to_file(saver, notes, output) == (140, 0, 140)
    assert small_graph.read("MATCH (c:SavedCase) RETURN count(c.text) AS cases") == [{"cases": 140}]


def test_what_is_saved_keeps_no_unloaded_knowledge_alive(small_graph, tmp_path):
    (tmp_path / "extra").mkdir()
    tables = {
        "diseases": "disease\n己",
        "findings": "finding,kind\n头晕,symptom",
        "evidence": "disease,grade,findings\n己,hallmark,头晕|腹痛",
    }
    for name, text in tables.items():
        (tmp_path / "extra" / f"{name}.csv").write_text(text, "utf-8")
    before = dxgraph.diagnose("腹痛，头晕", small_graph)
    dxgraph.load(tmp_path / "extra", small_graph)
    assert dxgraph.diagnose("腹痛，头晕", small_graph, save=True)[0].diagnoses[0].name == "己"
    dxgraph.analyze("central", graph=small_graph, write=True)
    dxgraph.unload("extra", small_graph)
    assert dxgraph.diagnose("腹痛，头晕", small_graph) == before
    assert small_graph.read("MATCH (d:SavedDiagnosis {rank: 1}) RETURN d.name AS name") == [{"name": "己"}]


def test_another_s_nodes_of_our_label_are_neither_joined_nor_forgotten(small_graph):
    dxgraph.analyze("coverage", graph=small_graph, write=True)
    small_graph.write("CREATE (:SavedCase {id: 'theirs', key: 'theirs'})")
    with Graph(changed(small_graph.address, managed=False)) as own_server:
        size = own_server.read(SIZE)
        with pytest.warns(dxgraph.TracesWarning):
            assert dxgraph.forget(graph=own_server) == 0
        with pytest.raises(dxgraph.ServerError, match="SavedCase nodes that are not dxgraph's"):
            dxgraph.diagnose(NOTES, own_server, save=True)
        assert own_server.read(SIZE) == size


def test_through_the_commands(bundled_graph, command, tmp_path):
    note = ["diagnose", "--text", "男，25岁。转移性右下腹痛1天，麦氏点压痛。", "--save"]
    with pytest.raises(dxgraph.InputError, match="does not exist"):
        command(*note, "-o", tmp_path / "missing" / "out.csv")
    assert not dxgraph.query("saved-cases", bundled_graph)
    link = command(*note).split("Evidence in Browser: ")[1].strip()
    command(*note, "-o", tmp_path / "out.csv")
    assert next(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))["link"] == link
    assert link in command(*note, "--method", "expert")
    command(*note, "--method", "expert", "-o", tmp_path / "out.html")
    assert f'href="{html.escape(link)}"' in (tmp_path / "out.html").read_text("utf-8")
    assert command("forget", "--traces") == "Cases removed: 0.\n"
    command("forget", typed="n\n", status=1)
    assert command("forget", "--yes") == "Cases removed: 1.\n"
