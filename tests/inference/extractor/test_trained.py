"""One tiny model, trained by the command, and then used in each way that a user can."""

import json
import pickle
import shutil
import subprocess
import sys
from random import Random

import pytest
from typer.testing import CliRunner

import dxgraph
from dxgraph.cli import app
from dxgraph.errors import InputWarning, ModelError
from dxgraph.inference.extractor.tagger import DESCRIPTION, Description, NeuralTagger, tag_texts
from dxgraph.inference.extractor.weights import load_float32
from dxgraph.inference.models import open_model, save_model

WORDS = {"症状": ["腹痛", "恶心", "反酸", "黑便"], "药物": ["瑞舒莫德", "洛卡替尼"], "检查": ["CT", "胃镜"]}
PRIVATE = "欧阳测试13900001111"


def invented(count, seed):
    chance = Random(seed)
    for _ in range(count):
        text, mentions = chance.choice(["患者", "", f"{PRIVATE}，"]), []
        for label in chance.choices(list(WORDS), k=chance.randint(1, 4)):
            text += chance.choice(["今日", "无", "曾有", "予", "未用", ""])
            word = chance.choice(WORDS[label])
            mentions.append({"start": len(text), "end": len(text) + len(word), "label": label})
            text += word + chance.choice(["，", "。", "3天，", "、", " "])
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


@pytest.fixture(scope="module")
def folder(tiny_encoder, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("抽取")
    encoder, data = shutil.copytree(tiny_encoder, scratch / "bert"), written(scratch / "a.jsonl", invented(400, 0))
    command("train", "extractor", data, "--out", scratch / "模型", "--encoder", encoder, "--layers", 1, "--epochs", 12)
    shutil.rmtree(encoder)
    return scratch / "模型"


@pytest.fixture(scope="module")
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


@pytest.mark.parametrize("unit", ["𠮷今日腹痛，予洛卡替尼。\r\n", "今日腹痛予洛卡替尼"])
def test_a_long_note_keeps_exact_offsets_across_windows(tagger, unit):
    text = unit * 300
    assert [text[start:end] for start, end, _ in tagger.tag([text])[0]] == ["腹痛", "洛卡替尼"] * 300


def test_spans_depend_on_neither_the_batch_nor_the_process(tagger):
    chance = Random(0)
    texts = [
        "",
        " \n",
        *("".join(chance.choices("腹痛恶心胃镜CT洛卡，。", k=chance.randint(1, 600))) for _ in range(20)),
    ]
    together = tagger.tag(texts)
    assert together[:2] == [[], []] and any(together)
    assert len(sent := pickle.dumps(tagger)) < 3000
    copy = pickle.loads(sent)
    assert [copy.tag([text])[0] for text in texts] == together


def test_full_precision_finds_the_same_spans(tagger):
    texts = [row["text"] for row in invented(30, 2)]
    description = tagger.model.document(DESCRIPTION, Description)
    assert tag_texts(texts, description, load_float32(tagger.model, "cpu")) == tagger.tag(texts)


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


def test_tagged_spans_join_the_dictionarys(folder, bundled_graph, tmp_path):
    text = "患者今日腹痛，未用洛卡替尼。曾有黑便。"
    [plain], [joined] = (dxgraph.extract(text, bundled_graph, models=models) for models in ([], [folder]))
    assert [m for m in joined.mentions if m in plain.mentions] == plain.mentions != []
    added = [(m.text, m.label, m.concept, m.status) for m in joined.mentions if m not in plain.mentions]
    assert added == [("洛卡替尼", "药物", None, "absent")]
    assert "洛卡替尼" in command("extract", "--text", text, "--model", folder)


def test_diagnose_uses_a_finding_that_only_the_tagger_bounds(folder, bundled_graph, tmp_path):
    text = "反酸，烧心，胸骨后疼痛3月。"
    command("diagnose", "--text", text, "--model", folder, "-o", tmp_path / "out.jsonl")
    [plain] = dxgraph.diagnose(text, bundled_graph)
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["diagnoses"][0]["name"] == plain.diagnoses[0].name
    other = save_model(tmp_path / "m", "diabetes", settings={}, data="", scores={})
    with pytest.raises(ModelError, match="for `diabetes`"):
        dxgraph.diagnose(text, bundled_graph, models=[folder, other.folder])
