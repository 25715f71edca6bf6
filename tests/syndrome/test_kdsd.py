"""KDSD's input and network, its saved model, and the comparison, with a tiny random encoder."""

import pickle

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

import dxgraph
from dxgraph.api.tcm_loading import anonymous_records
from dxgraph.cli import app
from dxgraph.domain.notes import Note
from dxgraph.evaluation.syndrome_figures import record_figures
from dxgraph.inference.neural.alphabet import Alphabet
from dxgraph.inference.syndrome.inputs import example_of
from dxgraph.inference.syndrome.learned import LearnedGraph
from dxgraph.inference.syndrome.network import Batch, KdsdHead
from dxgraph.text.tcm import TcmReader

CPU = torch.device("cpu")


def example(tcm, text, length=256):
    alphabet = Alphabet({character: ord(character) for character in text}, *map(ord, "[]?_"))
    return example_of(text, TcmReader(tcm).read(Note("", text)), alphabet, length)


def test_each_entity_is_added_to_every_character_of_its_mention(tcm):
    made = example(tcm, "咳嗽三天,盗汗,无发热,脉滑")
    assert "".join(map(chr, made.tokens)) == "[咳嗽三天]咳嗽三天,盗汗,无发热,脉滑]"
    places = {concept.name: place for place, concept in tcm.labelled("Finding").items()}
    vectors = np.zeros((len(tcm.concepts), 2), dtype=np.float32)
    vectors[[places["咳嗽"], places["发热"], places["脉滑"]]] = [[1, 0], [5, 5], [0, 1]]
    batch, head = Batch.of([made], vectors, 0, CPU), KdsdHead(4, 2, 8, 3)
    states = torch.randn(1, len(made.tokens), 4)
    added = (head.fuse(states, batch.entities) - head.characters(states))[0]
    # 盗汗 has no vector and 发热 is denied, so neither adds anything.
    assert "".join(chr(t) for t, row in zip(made.tokens, added, strict=True) if row.any()) == "咳嗽咳嗽脉滑"
    assert torch.allclose(added[1:3], head.entities.weight[:, 0], atol=1e-5)


def test_the_complaint_changes_the_output_and_padding_does_not(tcm):
    short, long = example(tcm, "咳嗽,盗汗"), example(tcm, "头晕,耳鸣,腰膝酸软,脉细")
    vectors, head = np.ones((len(tcm.concepts), 2), dtype=np.float32), KdsdHead(4, 2, 8, 3).eval()
    states = torch.randn(2, len(long.tokens), 4)
    own = states[:1, : len(short.tokens)]
    alone = head(own, Batch.of([short], vectors, 0, CPU))
    assert torch.allclose(alone, head(states, Batch.of([short, long], vectors, 0, CPU))[:1], atol=1e-5)
    assert not torch.allclose(alone, head(own, Batch.of([short._replace(complaint=0)], vectors, 0, CPU)), atol=1e-3)


def test_a_long_note_keeps_its_tongue_and_pulse(tcm):
    made = example(tcm, "咳嗽," + "曾在外院就诊,咽痒," * 50 + "舌红,脉数", length=40)
    assert len(made.tokens) <= 42
    assert "".join(map(chr, made.tokens)).endswith("咽痒,舌红,脉数]")


def test_a_record_is_scored_only_on_the_kinds_that_it_has():
    kinds = [np.array([True, True, False, False]), np.array([False, False, True, True])]
    truth, scores = np.array([[False, False, False, True]]), np.array([[0.9, 0.8, 0.1, 0.6]])
    (figures,) = record_figures(truth, kinds[1][None], scores, kinds)
    assert figures.tolist() == pytest.approx([1, 1 / 3, 1 / 5, 0, 1, 0, np.nan, 1], nan_ok=True)


def test_textbook_cases_are_the_curated_syndromes_and_not_the_learned_ones(tcm, records_file):
    learned = LearnedGraph(tcm, anonymous_records([records_file]))
    cases = {case.note.id: case for case in learned.textbook_cases(0)}
    assert set(cases) == {syndrome.name for syndrome in tcm.labelled("Syndrome").values()}
    assert "胃中湿热证" in {syndrome.name for syndrome in learned.knowledge.labelled("Syndrome").values()} - set(cases)
    case = cases["肾阴虚证"]
    assert (case.locations, case.natures) == (("肾",), ("阴虚",)) and "盗汗" in case.note.text.split(",")


def test_a_trained_model_stands_alone(tcm_graph, records_file, tiny_encoder, tmp_path, wipe):
    small = {"width": 32, "batch_characters": 256, "textbook": False}
    settings = dxgraph.SyndromeSettings(str(tiny_encoder), epochs=12, validation=0.2, **small)
    model = dxgraph.train_syndrome(records_file, tmp_path / "model", settings, tcm_graph)
    assert model.manifest.scores["p@1"]["kdsd"]["locations"] > 0.9
    saved = b"".join(file.read_bytes() for file in model.folder.iterdir())
    assert "足心如焚".encode() in saved
    assert "欧阳".encode() not in saved and "赶考".encode() not in saved
    assert not tcm_graph.read("MATCH (f:Finding {name: '足心如焚'}) RETURN f.name")
    wipe(tcm_graph)
    notes = [Note("1", "足心如焚，耳鸣，盗汗"), Note("2", "咳嗽，恶寒，流清涕，脉浮紧")]
    results = {
        method: dxgraph.syndrome(notes, models=[model.folder], method=method) for method in ("kdsd", "graph", None)
    }
    kdsd, graph, blend = (found[0].locations[0] for found in results.values())
    assert kdsd.name == graph.name == blend.name == "肾"
    assert blend.score == pytest.approx((kdsd.score + graph.score) / 2, abs=2e-4)
    predictor = dxgraph.differentiator(models=[model.folder])
    predictor.predict(notes)
    assert pickle.loads(pickle.dumps(predictor)).predict(notes[1:]) == results[None][1:]


def test_loading_the_scored_records_first_changes_no_score(tcm_graph, records_file, tiny_encoder, monkeypatch):
    monkeypatch.setattr("dxgraph.embeddings.training._STEPS_BETWEEN_CHECKS", 1)
    settings = dxgraph.SyndromeSettings(str(tiny_encoder), width=16, frozen_epochs=1)
    before = dxgraph.evaluate_syndrome(records_file, None, settings, tcm_graph, folds=2)
    assert dxgraph.load(records_file, tcm_graph)[0].edges_added
    assert dxgraph.evaluate_syndrome(records_file, None, settings, tcm_graph, folds=2) == before
    assert {row.group: row.records for row in before.rows} == {"all": 60, "symptom lists": 45, "case narratives": 15}
    wanted = {"graph only", "link prediction", "TF-IDF + regression", "BERT alone", "KDSD, TransE", "KDSD, TransR"}
    assert wanted < {row.method for row in before.rows}
    assert str(before).count("against BERT alone") == 3


def test_evaluate_without_torch_writes_its_table(bundled_graph, records_file, tmp_path):
    arguments = ["evaluate", "syndrome", str(records_file), "--no-neural", "-o", str(tmp_path / "scores.csv")]
    done = CliRunner().invoke(app, arguments)
    assert done.exit_code == 0, done.output
    assert "TF-IDF" in done.stdout and "BERT" not in done.stdout
    assert "syndrome_top_3" in (tmp_path / "scores.csv").read_text("utf-8-sig")


def test_records_without_elements_are_refused(tcm_graph, tmp_path):
    with pytest.raises(dxgraph.InputError, match=r"name no known element.*恢复期"):
        dxgraph.train_syndrome([{"text": "咳嗽", "syndrome": "恢复期"}], tmp_path / "model", graph=tcm_graph)
    with pytest.raises(dxgraph.InputError, match="needs a model"):
        dxgraph.syndrome("咳嗽", tcm_graph, method="kdsd")
