"""A bundled specialty goes to a clinician as a workbook, and comes back with her changes."""

import random

import pytest

import dxgraph
from dxgraph.domain.network import NETWORK
from dxgraph.errors import InputError
from dxgraph.etl.bundled import KNOWLEDGE, load_bundled
from dxgraph.etl.restoring import contents_of
from dxgraph.etl.revisions import read_revision
from dxgraph.etl.specialties import baseline_of, find_specialty
from dxgraph.etl.workbook import write_workbook
from dxgraph.graph.knowledge import read_knowledge
from dxgraph.graph.queries import query
from dxgraph.reports.tables import table_row
from dxgraph.reports.terminal import render

EVIDENCE = "disease,grade,findings\n测试病甲,hallmark,嗳气\n测试病甲,common,腹痛|反酸\n测试病乙,common,腹痛|消瘦\n"
TABLES = {
    "shared/findings.csv": "finding,kind\n腹痛,symptom\n发热,symptom\n",
    "gastro/upper/diseases.csv": "disease,icd10,aliases,urgency,sex\n测试病甲,K29.700,甲症|=甲,routine,male\n"
    "测试病乙,C16.900,,soon,\n",
    "gastro/upper/findings.csv": "finding,kind,aliases\n嗳气,symptom,\n反酸,symptom,泛酸\n消瘦,symptom,\n",
    "gastro/upper/evidence.csv": EVIDENCE,
    "gastro/upper/rivals.csv": "disease,rival,told_by\n测试病甲,测试病乙,嗳气\n",
    "gastro/lower/diseases.csv": "disease,icd10\n测试病丙,K35.800\n",
    "gastro/lower/evidence.csv": "disease,grade,findings\n测试病丙,common,发热|消瘦\n",
}


class Sheets(dict):
    """An open workbook. A row is found by its first cells."""

    def rows(self, sheet, *first):
        return [row for row in self[sheet][1:] if tuple(row[: len(first)]) == first]

    def set(self, sheet, *first, **cells):
        for row in self.rows(sheet, *first):
            for column, cell in cells.items():
                row[[name.rstrip("*") for name in self[sheet][0]].index(column)] = cell

    def delete(self, sheet, *first):
        self[sheet] = [row for row in self[sheet] if row not in self.rows(sheet, *first)]


@pytest.fixture
def graph(empty_graph, tmp_path, monkeypatch):
    for name, text in TABLES.items():
        (path := tmp_path / "knowledge" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    monkeypatch.setattr("dxgraph.etl.bundled.KNOWLEDGE", tmp_path / "knowledge")
    load_bundled(empty_graph)
    return empty_graph


@pytest.fixture
def export(graph, tmp_path, open_sheets):
    def exported():
        dxgraph.export_specialty("upper", tmp_path / "upper.xlsx", graph, overwrite=True)
        return Sheets(open_sheets(tmp_path / "upper.xlsx"))

    return exported


@pytest.fixture
def send_back(graph, tmp_path, save_sheets):
    return lambda sheets, **options: dxgraph.load(save_sheets(tmp_path / "upper.xlsx", sheets), graph, **options)[0]


@pytest.fixture
def upgrade(graph, tmp_path):
    def upgraded(evidence):
        (tmp_path / "knowledge/gastro/upper/evidence.csv").write_text(evidence, "utf-8")
        return load_bundled(graph)[0]

    return upgraded


def grades(graph, disease="测试病甲"):
    cypher = "MATCH (f)-[r:INDICATES|CONTRADICTS]->({name: $name}) RETURN f.name + ' ' + r.grade AS fact ORDER BY fact"
    return {row["fact"] for row in graph.read(cypher, name=disease)}


def state(graph):
    return read_knowledge(graph, NETWORK).hash


def test_an_unchanged_workbook_changes_nothing(graph, export, send_back, upgrade):
    graph.write("MATCH ({name: '反酸'})-[r:INDICATES]->() SET r.grade = 'often'")
    sheets = export()
    upgrade(EVIDENCE.replace("hallmark", "exam") + "测试病甲,common,发热\n")
    stored = contents_of(graph)
    assert not send_back(sheets).changed
    del sheets["鉴别"]
    sheets["疾病"] = [row[:2] for row in sheets["疾病"]]
    assert not send_back(sheets).changed
    assert contents_of(graph) == stored


def test_an_alias_typed_after_another_with_punctuation_does_not_delete_that_one(graph, export, send_back):
    sheets, stored = export(), state(graph)
    sheets.set("表现", "反酸", 别名="泛酸、冒酸水")
    with pytest.raises(InputError, match=r"表现, row \d+: .*泛酸\|冒酸水"):
        send_back(sheets)
    assert state(graph) == stored


def test_a_deleted_disease_is_reported_first_and_once(export, send_back):
    sheets = export()
    sheets.set("证据", "测试病甲", "反酸", 等级="偶见")
    for sheet in ("疾病", "证据"):
        sheets.delete(sheet, "测试病乙")
    assert [notice[1:3] for notice in send_back(sheets, dry_run=True).of("revised")] == [
        ("Disease 测试病乙", "Deleted, with 3 relationship(s)."),
        ("反酸 -INDICATES-> 测试病甲", "`grade` common → occasional."),
    ]


def test_her_own_tables_say_which_bundled_values_they_replace(graph, written):
    hers = written("hers/diseases.csv", "disease,icd10,urgency,course\n测试病乙,C16.900,routine,chronic\n").parent
    written("hers/evidence.csv", "disease,grade,findings\n测试病乙,common,腹痛|发热\n测试病乙,occasional,消瘦\n")
    for dry_run in (True, False):
        (report,) = dxgraph.load(hers, graph, dry_run=dry_run)
        assert [(notice.kind, notice.message.split(". ")[0]) for notice in report.notices] == [
            ("replaced", "`urgency` 'soon' of bundled-gastro → 'routine'"),
            ("regraded", "`grade` common of bundled-gastro → occasional."),
        ]
    assert not dxgraph.load(hers, graph)[0].notices


def test_check_reads_the_nodes_once_however_many_sources_there_are(graph, written, monkeypatch):
    dxgraph.load(written("hers.csv", "disease,grade,findings\n测试病甲,common,反酸\n"), graph)
    graph.write("MATCH ({name: '反酸'})-[fact:INDICATES {source: 'hers'}]->() DELETE fact")
    asked = []
    monkeypatch.setattr("dxgraph.graph.snapshot.query", lambda name, **of: asked.append(name) or query(name, **of))
    (overridden,) = (problem for problem in dxgraph.check(graph) if problem.kind == "overridden")
    assert "from hers, but bundled-gastro" in overridden.message
    assert len(asked) == 1


def test_every_bundled_row_survives_the_round_trip(bundled_knowledge, whole_tables, tmp_path):
    baseline = baseline_of(find_specialty("liver"), bundled_knowledge, {})
    write_workbook(path := tmp_path / "liver.xlsx", "zh", baseline)
    source = read_revision(path, None)
    assert not any((source.nodes, source.facts, *source.revision[1:]))
    assert (
        len(baseline.tables["diseases"]) >= len((KNOWLEDGE / "gastro/liver/diseases.csv").read_bytes().splitlines()) - 1
    )


def test_her_changes_hold_through_an_upgrade_until_they_are_unloaded(graph, export, send_back, upgrade):
    original, sheets = state(graph), export()
    sheets.set("证据", "测试病甲", "腹痛", 等级="不支持")
    sheets.set("证据", "测试病甲", "嗳气", 等级="偶见")
    sheets.delete("证据", "测试病甲", "反酸")
    sheets["证据"].append(["测试病甲", "发热|口苦", "常见"])
    sheets["表现"].append(["口苦", "症状"])
    sheets.set("疾病", "测试病甲", 别名="=甲|甲疾", 紧急程度="紧急", 性别="")
    sheets.delete("疾病", "测试病乙")
    sheets.set("证据", "测试病乙", 等级="删除")
    sheets.delete("表现", "消瘦")
    rehearsed = send_back(sheets, dry_run=True)
    assert state(graph) == original
    report = send_back(sheets)
    assert (report.edges_removed, report.notices) == (rehearsed.edges_removed, rehearsed.notices)
    assert [notice.subject for notice in report.of("kept")] == ["Finding 消瘦"]
    assert grades(graph) == {"腹痛 against", "嗳气 occasional", "发热 common", "口苦 common"}
    aliases = "COLLECT { MATCH (a)-[:NAMES]->(d) RETURN a.name ORDER BY a.name }"
    rows = graph.read(f"MATCH (d:Disease) RETURN d.name, d.urgency, d.sex, {aliases} ORDER BY d.name")
    assert [list(row.values()) for row in rows] == [
        ["测试病丙", None, None, []],
        ["测试病甲", "urgent", None, ["=甲", "甲疾"]],
    ]
    revised = state(graph)
    upgrade(EVIDENCE)
    assert not send_back(sheets).changed
    assert state(graph) == revised
    dxgraph.unload("upper", graph)
    assert state(graph) == original
    after = upgrade(EVIDENCE)
    assert (after.changed, after.notices) == (False, [])


def test_a_second_round_builds_on_the_first(graph, export, send_back):
    original, first = state(graph), export()
    first.set("证据", "测试病甲", "腹痛", 等级="特征性")
    first.set("疾病", "测试病甲", 疾病="测试病新", 原名="测试病甲")
    first["疾病"].append(["测试病丁"])
    first["证据"] += [["测试病丁", "发热", "常见"], ["测试病新", "消瘦", "偶见"]]
    send_back(first)
    second = export()
    assert second.rows("证据", "测试病丁", "发热", "常见")
    second.set("证据", "测试病新", "腹痛", 等级="偶见")
    with pytest.raises(InputError, match="builds on the source upper"):
        send_back(second, source="upper")
    assert send_back(second).source == "upper-2"
    assert grades(graph, "测试病新") == {"嗳气 hallmark", "腹痛 occasional", "反酸 common", "消瘦 occasional"}
    for source in ("upper", "upper-2"):
        dxgraph.unload(source, graph)
    assert state(graph) == original


def test_a_later_edit_outlasts_loading_the_workbook_again(graph, export, send_back):
    sheets = export()
    sheets.set("证据", "测试病甲", "腹痛", 等级="特征性")
    send_back(sheets)
    graph.write("MATCH ({name: '腹痛'})-[r:INDICATES]->({name: '测试病甲'}) SET r.grade = 'exam'")
    assert send_back(sheets).of("kept")
    assert "腹痛 exam" in grades(graph)
    send_back(sheets, reset=True)
    assert "腹痛 hallmark" in grades(graph)


def test_results_name_the_reviewer_of_what_she_saw(graph, export, send_back, upgrade):
    sheets = export()
    for sheet in ("疾病", "证据"):
        sheets.set(sheet, "测试病甲", 审核人="王医生", 审核日期="2025/3/4")
    upgrade(EVIDENCE.replace("腹痛|反酸", "腹痛") + "测试病甲,occasional,反酸\n")
    assert [notice.subject for notice in send_back(sheets).of("skipped")] == ["反酸 -INDICATES-> 测试病甲"]
    graph.write("MATCH ({name: '腹痛'})-[r:INDICATES]->({name: '测试病甲'}) SET r.grade = 'hallmark'")
    (result,) = dxgraph.diagnose("男，40岁。嗳气，反酸，腹痛", graph)
    reviewers = {item.finding: item.reviewed_by for item in result.diagnoses[0].evidence}
    assert reviewers == {"嗳气": "王医生", "反酸": None, "腹痛": None}
    assert "reviewed: the disease by 王医生, 1 of 3 findings by 王医生" in render(result)
    assert "王医生" in table_row(result)["reviewed"]
    second = export()
    second.set("证据", "测试病甲", "嗳气", 等级="常见")
    send_back(second)
    assert graph.read("MATCH ({name: '嗳气'})-[r:INDICATES]->() RETURN r.reviewed_by AS name") == [{"name": None}]


def test_a_doubtful_workbook_is_refused_whole(graph, export, send_back, open_sheets, tmp_path):
    export()
    stored, exported = contents_of(graph), tmp_path / "kept.xlsx"
    (tmp_path / "upper.xlsx").rename(exported)
    mistakes = {
        "write the old name under `was`": lambda sheets: sheets.set("疾病", "测试病甲", 疾病="测试病新"),
        "already has": lambda sheets: sheets.set("疾病", "测试病甲", 疾病="测试病丙", 原名="测试病甲"),
        "`grade` of 嗳气": lambda sheets: sheets["证据"].append(["测试病甲", "嗳气", "偶见"]),
        "named 无此症": lambda sheets: sheets["证据"].append(["测试病甲", "无此症", "常见"]),
        "hidden sheet is missing": lambda sheets: sheets.pop("dxgraph"),
    }
    for cause, make in mistakes.items():
        sheets = Sheets(open_sheets(exported))
        sheets.delete("证据", "测试病甲", "反酸")
        make(sheets)
        with pytest.raises(InputError, match=cause):
            send_back(sheets)
    assert contents_of(graph) == stored
    with pytest.raises(InputError, match="one of: gastro, lower, upper"):
        dxgraph.export_specialty("shared", tmp_path / "x.xlsx", graph)


def test_the_graph_follows_each_version_of_the_workbook(graph, export, send_back, upgrade):
    chance, sheets, original = random.Random(16), export(), state(graph)
    chinese = {"common": "常见", "hallmark": "特征性", "against": "不支持"}
    for _ in range(6):
        findings = chance.sample(["嗳气", "腹痛", "反酸", "发热"], chance.randint(1, 4))
        wanted = {finding: chance.choice(list(chinese)) for finding in findings}
        sheets.delete("证据", "测试病甲")
        sheets["证据"] += [["测试病甲", finding, chinese[grade]] for finding, grade in wanted.items()]
        send_back(sheets)
        if chance.random() < 0.5:
            upgrade(EVIDENCE)
        assert grades(graph) == {f"{finding} {grade}" for finding, grade in wanted.items()}
    dxgraph.unload("upper", graph)
    assert (state(graph), upgrade(EVIDENCE).notices) == (original, [])
