"""One tiny model, trained by the command, and then used in each way that a user can."""

import json
import pickle
import shutil
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from typer.testing import CliRunner

import dxgraph
from dxgraph.cli import app
from dxgraph.errors import InputWarning, ModelError
from dxgraph.inference.extractor.tagger import DESCRIPTION, Description, NeuralTagger, tag_texts
from dxgraph.inference.extractor.weights import load_float32
from dxgraph.inference.extractor.windows import windows
from dxgraph.inference.models import open_model, save_model
from dxgraph.inference.neural.exported import load_int8

WORDS = {"症状": ["腹痛", "恶心", "反酸", "黑便"], "药物": ["瑞舒莫德", "洛卡替尼"], "检查": ["CT", "胃镜"]}
TABLES = {
    "diseases": "disease,icd10\n胃炎,K29.700\n药物性肠炎,K52.100\n",
    "findings": "finding,kind\n腹痛,symptom\n洛卡替尼史,history\n",
    "evidence": "disease,grade,findings\n胃炎,common,腹痛\n药物性肠炎,occasional,腹痛\n药物性肠炎,exam,洛卡替尼史\n",
}
PRIVATE = "欧阳测试13900001111"


def invented(count, seed):
    chance = Random(seed)
    for _ in range(count):
        text, mentions = chance.choice(["患者", "", f"{PRIVATE}，"]), []
        for label in chance.choices(list(WORDS), k=chance.randint(1, 4)):
            text += chance.choice(["今日", "无", "曾有", "予", "未用", ""])
            word = chance.choice(WORDS[label])
            mentions.append({"start": len(text), "end": len(text) + len(word), "label": label})
            text += word + chance.choice(["，", "。", "3天，", "、", " ", "", ""])
        yield {"text": text, "mentions": mentions}


def written(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def command(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def in_python(script, *arguments):
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, encoding="utf-8")


@pytest.fixture(scope="session")
def folder(tiny_encoder, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("抽取")
    encoder, data = shutil.copytree(tiny_encoder, scratch / "bert"), written(scratch / "a.jsonl", invented(400, 0))
    command("train", "extractor", data, "--out", scratch / "模型", "--encoder", encoder, "--layers", 1, "--epochs", 12)
    shutil.rmtree(encoder)
    return scratch / "模型"


@pytest.fixture(scope="session")
def tagger(folder):
    return NeuralTagger(open_model(folder), "cpu")


def test_the_model_describes_itself_and_holds_no_note(folder):
    manifest = open_model(folder, "extractor").manifest
    assert (manifest.settings["layers"], manifest.settings["epochs"]) == (1, 12)
    assert manifest.scores["training_passages"] + manifest.scores["validation"]["passages"] == 400
    assert manifest.scores["validation"]["overall"]["f1"] > 0.95
    for file in folder.iterdir():
        assert not [word for word in ("欧阳", "13900001111", "瑞舒莫德") if word.encode() in file.read_bytes()]
    assert b"network.py" not in (folder / "int8.onnx").read_bytes()


def test_evaluation_scores_each_label(folder, tmp_path):
    scores = dxgraph.evaluate_extractor(invented(50, 1), folder)
    assert scores.by_label.keys() == WORDS.keys()
    assert scores.overall.f1 > 0.95
    data = written(tmp_path / "b.jsonl", invented(50, 1))
    printed = command("evaluate", "extractor", data, "--model", folder, "-o", tmp_path / "scores.csv")
    assert f"{scores.overall.f1:.3f}{scores.overall.labelled:>10}  all" in printed
    assert (tmp_path / "scores.csv").read_text("utf-8-sig").splitlines()[-1].startswith("all,")


def test_misleading_evaluations_come_with_a_warning(folder):
    with pytest.warns(InputWarning, match="was trained on"):
        dxgraph.evaluate_extractor(folder.parent / "a.jsonl", folder)
    with pytest.warns(InputWarning, match="not trained on 手术"):
        dxgraph.evaluate_extractor([{"text": "胃切除", "mentions": [[0, 3, "手术"]]}], folder)


def test_a_long_note_keeps_exact_offsets_across_windows(tagger):
    text = "𠮷今日腹痛，予洛卡替尼。\r\n" * 300
    assert [text[start:end] for start, end, _ in tagger.tag([text])[0]] == ["腹痛", "洛卡替尼"] * 300


def test_a_span_that_a_cut_falls_in_stays_whole(tagger):
    description, text = tagger.model.document(DESCRIPTION, Description), "今日予洛卡替尼" * 300
    name = description.alphabet.encode("洛卡替尼")[1:-1]

    def sees_only_whole_names(tokens):
        tags = np.zeros(len(tokens), dtype=int)
        for place in range(len(tokens)):
            if tokens[place : place + 4] == name:
                tags[place : place + 4] = 1, 2, 2, 2
        return 100 * np.eye(7)[tags[1:-1]]

    assert any(text[window.end - 1] in "洛卡替" for window in windows(text, description.window))
    [spans] = tag_texts([text], description, sees_only_whole_names)
    assert [text[start:end] for start, end, _ in spans] == ["洛卡替尼"] * 300


def test_spans_depend_on_neither_the_batch_nor_the_process(tagger):
    chance = Random(0)
    texts = [
        "",
        " \n",
        *("".join(chance.choices("腹痛恶心胃镜CT洛卡，。", k=chance.randint(1, 600))) for _ in range(20)),
    ]
    together = tagger.tag(texts)
    assert together[:2] == [[], []] and any(together)
    sent = pickle.dumps(tagger)
    assert len(sent) < 3000
    copy = pickle.loads(sent)
    assert [copy.tag([text])[0] for text in texts] == together


def test_full_precision_finds_the_same_spans(tagger):
    texts = [row["text"] for row in invented(30, 2)]
    description = tagger.model.document(DESCRIPTION, Description)
    assert tag_texts(texts, description, load_float32(tagger.model, "cpu")) == tagger.tag(texts)
    tokens = description.alphabet.encode("".join(texts)[:300])
    exact, fast = load_float32(tagger.model, "cpu")(tokens), load_int8(tagger.model.file("int8.onnx"))(tokens)
    assert np.abs(exact - fast).max() < 0.1 * np.abs(exact).max()


def test_a_model_replaced_while_in_use_is_noticed(folder, tmp_path):
    tagger = NeuralTagger(open_model(shutil.copytree(folder, tmp_path / "m")), "cpu")
    save_model(tmp_path / "m", "extractor", settings={}, data="", scores={})
    with pytest.raises(ModelError, match="replaced"):
        tagger.tag(["腹痛"])


def test_tagger_only_runs_on_workers_without_torch(folder, tagger, tmp_path):
    rows = list(invented(600, 3))
    notes, out = written(tmp_path / "notes.jsonl", ({"text": row["text"]} for row in rows)), tmp_path / "out.jsonl"
    script = "import sys; sys.modules['torch'] = None; from dxgraph.cli import main; main()"
    done = in_python(script, "extract", notes, "--model", folder, "--tagger-only", "--workers", "2", "-o", out)
    assert done.returncode == 0, done.stderr
    results = map(json.loads, out.read_bytes().splitlines())
    found = [[(m["start"], m["end"], m["label"]) for m in result["mentions"]] for result in results]
    assert found == tagger.tag([row["text"] for row in rows])


def test_a_missing_extra_is_one_line(folder, tmp_path):
    script = "import sys; sys.modules['torch'] = None; from dxgraph.cli import main; main()"
    done = in_python(script, "train", "extractor", folder.parent / "a.jsonl", "--out", tmp_path / "m")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert 'pip install "dxgraph[neural]"' in done.stderr


def test_tagged_spans_are_linked_qualified_and_counted_as_evidence(folder, empty_graph, tmp_path):
    for name, table in TABLES.items():
        (tmp_path / f"{name}.csv").write_text(table, encoding="utf-8")
    dxgraph.load([tmp_path], graph=empty_graph)
    # 洛卡替尼 is one character short of a finding's name, and only the tagger can say where it begins and ends.
    text = "患者今日腹痛，曾有恶心。患者今日予洛卡替尼3天，无瑞舒莫德。"
    [plain], [joined] = (dxgraph.extract(text, empty_graph, models=models) for models in ([], [folder]))
    assert [m.text for m in plain.mentions] == ["腹痛"]
    assert joined.mentions[0] == plain.mentions[0]
    assert [(m.text, m.label, m.concept) for m in joined.mentions[1:]] == [
        ("恶心", "症状", None),
        ("洛卡替尼", "Finding", "洛卡替尼史"),
        ("瑞舒莫德", "药物", None),
    ]
    assert [m.status for m in joined.mentions[2:]] == ["present", "absent"]
    as_read = dxgraph.Settings(terms={"resemblance": 0})
    [plain], [joined] = (dxgraph.diagnose(text, empty_graph, settings=as_read, models=own) for own in ([], [folder]))
    assert (plain.diagnoses[0].name, joined.diagnoses[0].name) == ("胃炎", "药物性肠炎")
    assert "洛卡替尼史" in [evidence.finding for evidence in joined.diagnoses[0].evidence]


def test_the_commands_take_a_model(folder, bundled_graph, tmp_path):
    text = "男，25岁。转移性右下腹痛1天，麦氏点压痛。今日予洛卡替尼。"
    command("extract", "--text", text, "--model", folder, "-o", tmp_path / "mentions.jsonl")
    labels = {m["text"]: m["label"] for m in json.loads((tmp_path / "mentions.jsonl").read_bytes())["mentions"]}
    assert labels["洛卡替尼"] == "药物" and "Finding" in labels.values()
    assert " 1. 急性阑尾炎" in command("diagnose", "--text", text, "--model", folder)
    other = save_model(tmp_path / "m", "diabetes", settings={}, data="", scores={})
    with pytest.raises(ModelError, match="for `diabetes`"):
        command("diagnose", "--text", text, "--model", folder, "--model", other.folder)
