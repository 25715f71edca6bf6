"""The differential, the classifier and the expert system, through their commands, on the bundled graph."""

import csv
import json
import random
import zipfile

import pytest
from typer.testing import CliRunner

import dxgraph
from dxgraph.cli import app
from dxgraph.errors import InputError
from dxgraph.etl.bundled import KNOWLEDGE
from dxgraph.inference.expert.trees import BUNDLED_TREES, read_trees

APPENDICITIS = "男，25岁。转移性右下腹痛1天，麦氏点压痛，发热。"
NAME, PHONE = "欧阳铁柱", "13912345678"
# For each diagnosis: its code, its listed differential, and what its notes say.
DISEASES = {
    "急性阑尾炎": ("K35.8", "输尿管结石", "转移性右下腹痛 麦氏点压痛 反跳痛 恶心 阑尾增粗 白细胞升高"),
    "测试喘病": ("U48.9", "测试喘症 U49.1", "喘息 哮鸣音 胸闷 呼气延长 花粉过敏 干咳"),
    "脑梗死": ("I63.9", "测试脑病 U47.9", "偏瘫 口角歪斜 言语含糊 肢体麻木 眩晕 失语"),
}


def invoke(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.fixture
def records(tmp_path):
    """A GBK export in which one patient, admitted four times, is named in the text and in a label."""
    draw, rows = random.Random(0), []
    for number in range(48):
        disease, (code, rival, findings) = list(DISEASES.items())[number % 3]
        text = f"{'男女'[number % 2]}，{20 + number}岁。" + "，".join(draw.sample(findings.split(), 4)) + "，无咯血。"
        labels = f"{disease} {code}" + "；高血压 I10" * (number % 3 == 2)
        if planted := number < 4:
            text, rival = f"{NAME}诉{text}{NAME}留有号码{PHONE}。", f"{rival}；{NAME}旧疾"
        rows.append([number, "p" if planted else number, NAME if planted else "", text, labels, rival])
    with (tmp_path / "导出.csv").open("w", encoding="gbk", newline="") as file:
        csv.writer(file).writerows([["住院号", "患者编号", "姓名", "现病史", "出院诊断", "鉴别诊断"], *rows])
    return tmp_path / "导出.csv"


def assert_anonymous(*paths):
    for path in paths:
        if path.suffix == ".npz":
            with zipfile.ZipFile(path) as arrays:
                content = b"".join(map(arrays.read, arrays.namelist()))
        else:
            content = path.read_bytes()
        assert not [part for part in (NAME[:2], NAME[2:], PHONE[:7]) if part.encode() in content], path


def test_differentials_with_no_training(bundled_graph):
    ranker = dxgraph.differential_ranker(bundled_graph)
    notes = [APPENDICITIS, APPENDICITIS.replace("男", "女"), "男，60岁。肛旁反复流脓2年，肛瘘。", "今日天气晴朗。"]
    man, woman, fistula, nothing = dxgraph.predict(ranker, notes)
    names = [found.name for found in man.differentials]
    assert (man.leading, names[0], len(names)) == ("急性阑尾炎", "急性阑尾炎", 20)
    assert "输尿管结石" in names[:5]
    assert "异位妊娠" not in names
    assert "异位妊娠" in [found.name for found in woman.differentials[:10]]
    assert [found.score for found in man.differentials] == sorted((f.score for f in man.differentials), reverse=True)
    for found in man.differentials[1:6]:
        assert {question.favours for question in found.tell_apart} == {found.name, "急性阑尾炎"}
        assert "麦氏点压痛" not in [question.finding for question in found.tell_apart]
    assert next(found for found in fistula.differentials if found.name == "骶前畸胎瘤").examinations
    assert (nothing.differentials, bool(nothing.notice)) == ([], True)
    assert next(dxgraph.predict(ranker, notes[1:2])).differentials == woman.differentials


def test_a_note_that_is_explained_poorly_has_no_leading_diagnosis(bundled_graph):
    (result,) = dxgraph.differential("男，60岁。主诉：乏力。", bundled_graph)
    assert (result.leading, "poorly" in result.notice) == (None, True)
    assert not [found.name for found in result.differentials if "leading" in found.reasons or found.tell_apart]


def test_the_chief_complaint_offers_its_usual_rivals_whatever_leads(bundled_graph):
    notes = [f"主诉：{complaint}\n辅助检查：超声示肝囊肿。" for complaint in ("上腹痛3小时", "上腹痛3年", "乏力3年")]
    acute, chronic, vague = (
        {found.name for found in result.differentials if "complaint" in found.reasons}
        for result in dxgraph.differential(notes, bundled_graph)
    )
    assert "消化性溃疡穿孔" in acute - chronic
    assert "胃癌" in chronic - acute
    assert not vague


def test_a_working_diagnosis_is_left_out_and_leads(bundled_graph):
    printed = invoke("differential", "--text", "上腹痛1天，呕吐。", "--working", "急性胰腺炎（轻症）", "--top", 5)
    assert "Leading diagnosis: 急性胰腺炎" in printed
    ranked = [line.split()[1] for line in printed.splitlines() if "score" in line]
    assert len(ranked) == 5
    assert "消化性溃疡穿孔" in ranked
    assert not [name for name in ranked if "胰腺炎" in name]
    with pytest.raises(InputError, match="neither in the graph"):
        dxgraph.differential("腹痛", bundled_graph, working="没有这种病")


def test_topics_are_trained_used_and_plotted(bundled_graph, records, tmp_path):
    model, note = tmp_path / "model", "喘息、胸闷，双肺哮鸣音。<script>"
    invoke("train", "differential", records, "--out", model, "--topics", "3,4,6", "--plot", tmp_path / "k.svg")
    assert "Balance Similarity" in (tmp_path / "k.svg").read_text("utf-8")
    assert_anonymous(*model.iterdir())
    assert "咯血" not in json.loads((model / "words.json").read_bytes())["vocabulary"]
    for method in ("angle", "cosine", "default"):
        settings = dxgraph.DifferentialSettings(method)
        first, again = dxgraph.differential([note, note], bundled_graph, settings=settings, models=[model])
        assert first.differentials == again.differentials
        assert first.leading == "测试喘病"
    assert "测试喘症" in [found.name for found in first.differentials[:2]]
    invoke("differential", "--text", note, "--model", model, "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<circle" in page
    assert "<script>" not in page


def test_the_differential_is_evaluated_by_method_group_and_topics(bundled_graph, records, tmp_path):
    invoke(
        "evaluate", "differential", records, "--topics", "3,5", "--passes", 3, "--folds", 2, "-o", tmp_path / "r.csv"
    )
    rows = {(row["method"], row["topics"], row["group"]): row for row in table(tmp_path / "r.csv")}
    assert {("angle", "3", "sex female"), ("cosine", "5", "age 40-59"), ("commonest", "", "all")} <= rows.keys()
    # Only the appendicitis notes' rival is in the graph; training learns the other two.
    assert 0.2 < float(rows["untrained", "", "all"]["recall_10"]) < 0.5
    assert float(rows["default", "3", "all"]["recall_5"]) > 0.85


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", {"脑梗死", "高血压"}),
        ("--level chapter --selection degree --learner rbf --sampling over --denials phrase -n 5", {"I00-I99"}),
        ("--level category --selection chi2 --learner mlknn -k 5", {"I63", "I10"}),
        ("--selection degree --sampling under -n 5", {"脑梗死", "高血压"}),
    ],
)
def test_a_classifier_is_trained_and_used(bundled_graph, records, tmp_path, options, expected):
    model, words, pairs = tmp_path / "model", tmp_path / "words.csv", tmp_path / "pairs.csv"
    invoke(
        "train",
        "classifier",
        records,
        "--out",
        model,
        "--export-words",
        words,
        "--co-occurrence",
        pairs,
        *options.split(),
    )
    assert_anonymous(words, pairs, *model.iterdir())
    assert {"偏瘫", "失语"} & {row["finding"] for row in table(words) if row["label"] in expected}
    assert [row["frequency"] for row in table(pairs)] == ["1.0"] * (len(expected) - 1)
    note = "偏瘫，口角歪斜，失语，眩晕，肢体麻木，无喘息。"
    stroke, unknown = dxgraph.classify([note, "abc"], model)
    assert {label.name for label in stroke.labels if label.selected} == expected
    assert (unknown.labels, bool(unknown.notice)) == ([], True)
    for output in (tmp_path / "out.csv", tmp_path / "out.html"):
        invoke("classify", "--text", note, "--model", model, "-o", output)
        assert min(expected) in output.read_text("utf-8")


def test_classifiers_are_compared_with_the_expert_system(bundled_graph, records, tmp_path):
    printed = invoke("evaluate", "classifier", records, "--folds", 2, "--sweeps", "-o", tmp_path / "labels.csv")
    assert "degree + rbf, over, n=80" in printed
    assert "chi2 + mlknn, k=25" in printed
    rows = {(row["method"], row["label"]): row for row in table(tmp_path / "labels.csv")}
    assert float(rows["default", "脑梗死"]["false_negative_rate"]) == 0
    assert float(rows["expert system", "脑梗死"]["false_negative_rate"]) == 1
    assert float(rows["expert system", "急性阑尾炎"]["precision"]) == 1


@pytest.mark.parametrize("train", [dxgraph.train_classifier, dxgraph.train_differential])
def test_too_few_records_write_nothing(bundled_graph, tmp_path, train):
    with pytest.raises(InputError, match="3 patients"):
        train([{"text": "腹痛", "diagnoses": "胃炎"}], tmp_path / "model", graph=bundled_graph)
    assert not (tmp_path / "model").exists()


def test_the_bundled_trees_and_outside_rivals_name_only_what_the_graph_has(bundled_knowledge):
    trees, lacking = read_trees(BUNDLED_TREES, bundled_knowledge)
    assert not lacking, "\n".join(lacking)
    assert len(trees) >= 10
    diseases = {concept.name for concept in bundled_knowledge.labelled("Disease").values()}
    assert {name for row in table(KNOWLEDGE / "outside_rivals.csv") for name in row["diseases"].split("|")} <= diseases
    rivals = diseases | {row["rival"] for row in table(KNOWLEDGE / "outside_rivals.csv")}
    findings = {concept.name for concept in bundled_knowledge.labelled("Finding").values()}
    for row in table(KNOWLEDGE / "complaint_rivals.csv"):
        assert set(row["rivals"].split("|")) <= rivals
        assert {*row["complaints"].split("|"), *row["with"].split("|")} - {""} <= findings


def test_the_expert_system_shows_its_tree(bundled_graph, tmp_path):
    printed = invoke("diagnose", "--method", "expert", "--text", APPENDICITIS)
    assert " 1. 急性阑尾炎" in printed
    assert "├─ 症状  55 of at most 55" in printed
    invoke("diagnose", "--method", "expert", "--text", APPENDICITIS, "-o", tmp_path / "trees.html")
    assert "麦氏点压痛 45 / 45" in (tmp_path / "trees.html").read_text("utf-8")
    (denied,) = dxgraph.diagnose("无转移性右下腹痛，麦氏点无压痛，发热。", bundled_graph, method="expert")
    assert not any(found.selected for found in denied.diagnoses)


def test_a_users_trees_cap_each_level_and_select_above_the_threshold(bundled_graph, tmp_path):
    path, diagnoser = tmp_path / "trees.csv", dxgraph.diagnoser(bundled_graph)
    rows = "disease,branch,cap,findings,threshold\n急性胃肠炎,甲/乙,30,腹泻=25|呕吐=25,50\n"
    rows += "急性胃肠炎,甲,55,发热=20|腹痛=20,\n"
    path.write_text(rows, "gbk")
    notes = ["腹泻、呕吐", "腹泻、呕吐、发热", "腹泻、呕吐、发热，右下腹痛"]
    results = [result.diagnoses[0] for result in dxgraph.predict(dxgraph.expert_system(diagnoser, path), notes)]
    assert [(found.score, found.selected) for found in results] == [(30, False), (50, False), (55, True)]
    assert {item.finding: item.share for item in results[1].evidence} == {"发热": 0.4, "腹泻": 0.3, "呕吐": 0.3}
    for wrong, cause in (("没有此症=20", "no finding named 没有此症"), ("发热", "a name and a score")):
        path.write_text(rows.replace("发热=20", wrong), "utf-8")
        with pytest.raises(InputError, match=f"row 3.*{cause}"):
            dxgraph.expert_system(diagnoser, path)
