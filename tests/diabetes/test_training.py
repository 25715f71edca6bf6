import csv
from dataclasses import replace

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

import dxgraph
from dxgraph.cli import app
from dxgraph.errors import InputWarning
from dxgraph.evaluation.diabetes_methods import COMPARISONS, methods
from dxgraph.inference.diabetes import training
from dxgraph.inference.diabetes.augmenting import masked
from dxgraph.inference.diabetes.cohort import Cohort
from dxgraph.inference.diabetes.encoding import people_of, scales_of
from dxgraph.inference.diabetes.fitting import entity_vectors
from dxgraph.inference.diabetes.network import Network
from dxgraph.inference.diabetes.settings import DiabetesSettings
from dxgraph.inference.diabetes.stored import StoredModel
from dxgraph.labs.panel import AGE, INPUTS
from dxgraph.metrics.binary import auc

SMALL = DiabetesSettings(dimensions=8, filters=8, epochs=8, learning_rate=0.02)


def people_in(table):
    return people_of(list(dxgraph.screener().table(table)))


def test_the_published_network_follows_the_papers_equations(labs, invented):
    settings = replace(DiabetesSettings().published(), dimensions=6, filters=5, vectors="random")
    scales, triples = scales_of(labs)
    vectors = entity_vectors(scales, triples, settings)
    torch.manual_seed(0)
    network = Network(vectors, settings).eval().requires_grad_(False)
    encoded = scales.encode(people_in(invented(3)), blend=False)
    rows = network.relations(*map(torch.from_numpy, encoded))
    indicators = vectors[[scales.entities.index(name) for name in INPUTS[:AGE]]]
    assert rows[:, :AGE].numpy() == pytest.approx(vectors[encoded.lower[:, :AGE]] - indicators, abs=1e-6)

    expected = rows
    assert (len(network.layers), network.widths) == (2, (2, 3, 4))
    for layer in network.layers:
        parts = (part(expected) for part in (layer.query, layer.key, layer.value))
        expected = (torch.nn.functional.scaled_dot_product_attention(*parts) + layer.bias).relu()
    pooled = [
        torch.conv1d(expected.mT, linear.weight.reshape(5, width, 6).mT, linear.bias).relu().amax(2)
        for width, linear in zip(network.widths, network.convolutions, strict=True)
    ]
    assert torch.allclose(network.classify(rows)[0], network.score(torch.cat(pooled, 1))[:, 0], atol=1e-6)


def test_a_model_of_another_disease_learns_it_and_onnx_equals_torch(bundled_graph, invented, tmp_path, monkeypatch):
    exported, export = [], training.export
    monkeypatch.setattr(training, "export", lambda fitted, path: (exported.append(fitted), export(fitted, path)))
    data = invented(900).assign(住院号=[f"ZY{9_876_000 + row}" for row in range(900)])
    settings = replace(SMALL, smote=True)
    saved = dxgraph.train_diabetes(data, tmp_path / "model", settings, label="fatty_liver", graph=bundled_graph)
    assert saved.manifest.scores["training_rows"] + saved.manifest.scores["calibration_rows"] == 900
    assert not any(b"ZY9876" in file.read_bytes() or b".py" in file.read_bytes() for file in saved.folder.iterdir())

    fresh = invented(600, seed=1)
    results = dxgraph.diabetes(fresh, saved.folder)
    risks = np.array([result.risk for result in results])
    assert results[0].condition == "fatty_liver"
    assert auc(fresh.fatty_liver.to_numpy(), risks) > 0.85
    assert risks.mean() == pytest.approx(fresh.fatty_liver.mean(), abs=0.08)

    people = masked(people_in(fresh), 0.5, np.random.default_rng(0))
    stored = StoredModel(saved.folder)
    for rows in (people, people[:1]):
        assert stored.scores(rows) == pytest.approx(exported[0].scores(rows), abs=1e-4)
    assert stored.attention(people).sum(2) == pytest.approx(1, abs=1e-5)


def test_a_column_that_training_lacked_never_moves_a_risk(labs, invented):
    table = invented(300)
    cohort = Cohort(np.arange(300), people_in(table.drop(columns=["BMI", "年龄"])), table.diabetes.to_numpy())
    fitted = training.fit(labs, cohort, replace(SMALL, vectors="random", epochs=1))
    assert fitted.settings.left_out == ("BMI", "年龄")
    assert (fitted.scores(people_in(table)) == fitted.scores(cohort.people)).all()


def test_the_graphs_ranges_change_grades_and_never_the_risk(bundled_graph, tmp_path, invented):
    (tmp_path / "ours.csv").write_text("range_of,low,high\nALT,5,90\n", "utf-8")
    person = invented(1).assign(ALT=80)
    dxgraph.load(tmp_path / "ours.csv", bundled_graph)
    try:
        (theirs,), (carried,) = dxgraph.diabetes(person, graph=bundled_graph), dxgraph.diabetes(person)
    finally:
        dxgraph.unload("ours", bundled_graph)
    assert (theirs.indicators[1].grade, carried.indicators[1].grade) == ("normal", "slightly high")
    assert theirs.risk == carried.risk


def test_the_comparisons_are_the_papers(labs):
    names = {method.name for method in methods(COMPARISONS, labs, DiabetesSettings())}
    assert names >= {"TH-SAC", "TransE", "TransR", "random embeddings", "256 dimensions", "attention alone"}
    assert names >= {"convolution alone", "TH-SAC with SMOTE", "SVM", "MLP with SMOTE", "boosted trees"}


def test_a_row_in_both_files_is_only_tested(bundled_graph, invented):
    people, options = invented(600), {"comparisons": ["baselines"], "label": "fatty_liver", "graph": bundled_graph}
    with pytest.warns(InputWarning, match="200 training row"):
        overlapping = next(dxgraph.evaluate_diabetes(people, test=people[400:], **options))
    assert overlapping.scores == next(dxgraph.evaluate_diabetes(people[:400], test=people[400:], **options)).scores


def test_evaluate_scores_each_method_and_group_and_plots_them(bundled_graph, invented, tmp_path):
    invented(700).to_csv(tmp_path / "data.csv", index=False)
    options = "--compare layers,baselines --label fatty_liver --set vectors=random --set dimensions=8 --set epochs=6"
    files = [tmp_path / "data.csv", "-o", tmp_path / "scores.csv", "--plot", tmp_path / "plots.svg"]
    done = CliRunner().invoke(app, ["evaluate", "diabetes", *map(str, files), *options.split()])
    assert done.exit_code == 0, done.output
    rows = list(csv.DictReader((tmp_path / "scores.csv").read_text("utf-8-sig").splitlines()))
    areas = {row["method"]: float(row["auc"]) for row in rows if row["group"] == "all"}
    assert len(areas) == 10
    assert min(areas["logistic regression"], areas["attention alone"], areas["TH-SAC"]) > 0.8
    people = {row["group"]: int(row["people"]) for row in rows}
    assert people["women"] + people["men"] == people["under 40"] + people["40 to 59"] + people["60 and over"] == 140
    assert "<svg" in (tmp_path / "plots.svg").read_text("utf-8")
