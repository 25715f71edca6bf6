"""Training and evaluating diagnosis, on a small network whose weights the records contradict."""

import csv
import json
import pickle
import random

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import check_grad
from typer.testing import CliRunner

import dxgraph
from dxgraph.api.labelled import labelled_records
from dxgraph.cli import app
from dxgraph.errors import InputError, InputWarning, KnowledgeWarning
from dxgraph.files.rows import read_rows
from dxgraph.graph.connection import Graph
from dxgraph.inference.diagnosis.learning.classes import Marking
from dxgraph.inference.diagnosis.learning.fitting import MainProblem
from dxgraph.inference.diagnosis.learning.study import Study
from dxgraph.inference.diagnosis.terms import MAIN_TERMS

pytestmark = pytest.mark.filterwarnings("ignore::dxgraph.errors.InputWarning")

TABLES = {
    "diseases": "disease,icd10,is_a\n甲病,K10.900,\n乙病,K20.900,\n丙病,K30.900,\n重型丙病,K30.100,丙病\n",
    "findings": "finding,kind\n"
    + "".join(f"{name},symptom\n" for name in ("腹痛", "发热", "黑便", "黄疸", "皮肤瘙痒", "盗汗", "昏迷")),
    "evidence": "disease,grade,findings\n甲病,hallmark,腹痛|发热\n乙病,common,腹痛\n乙病,hallmark,黑便\n"
    "丙病,hallmark,黄疸|皮肤瘙痒\n重型丙病,hallmark,昏迷\n",
}
NAME, PHONE = "欧阳翠花", "13912345678"
# The graph gives 腹痛 alone to 甲病, and the records to 乙病.
KINDS = [
    ("腹痛，发热", "甲病"),
    ("腹痛，盗汗", "乙病"),
    ("黄疸，皮肤瘙痒，皮肤瘙瘁，皮肤瘙不痒，黑便", "1.丙病 2.乙病 3.高血压"),
]
RECORDS = [{"id": str(n), "text": f"{KINDS[n % 3][0]}。床位{n}。", "出院诊断": KINDS[n % 3][1]} for n in range(45)]


@pytest.fixture(scope="module")
def graph(server, wipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("network")
    for name, table in TABLES.items():
        (folder / f"{name}.csv").write_text(table, "utf-8")
    other = tmp_path_factory.mktemp("other") / "evidence.csv"
    other.write_text("disease,grade,findings\n丙病,common,黄疸\n", "utf-8")
    with Graph(server.start()) as graph, pytest.MonkeyPatch.context() as patch:
        wipe(graph)
        dxgraph.load([folder], graph, source="mine")
        dxgraph.load([other], graph, source="other")
        # As the user's own server, so that commands add no bundled knowledge to it.
        for field in ("uri", "username", "password"):
            patch.setenv(f"NEO4J_{field.upper()}", getattr(graph.address, field))
        yield graph


@pytest.fixture(scope="module")
def training(graph, tmp_path_factory):
    return dxgraph.train_diagnosis(RECORDS, tmp_path_factory.mktemp("model"), graph)


def run(*arguments, status=0):
    done = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def saved(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def top1(evaluation):
    return {name: round(method.figures["top1"].pooled.value, 3) for name, method in evaluation.methods.items()}


def test_learned_weights_mend_the_ranking_and_stay_explained(graph, training):
    found = training.validation
    assert (found.gained, found.mended, found.spoiled) == (True, 15, 0)
    assert 0 < found.top1_change.low < 1 / 3 < found.top1_change.high
    plain, learned = dxgraph.diagnoser(graph), dxgraph.diagnoser(graph, models=[training.model.folder])
    assert plain.options != learned.options
    notes = [dxgraph.Note("", text) for text, _ in KINDS]
    results = learned.predict(notes)
    assert [result.diagnoses[0].name for result in plain.predict(notes)] == ["甲病", "甲病", "丙病"]
    assert [result.diagnoses[0].name for result in results] == ["甲病", "乙病", "丙病"]
    for diagnosis in (diagnosis for result in results for diagnosis in result.diagnoses):
        assert sum(item.share for item in diagnosis.evidence) == pytest.approx(1, abs=0.005)
    assert pickle.loads(pickle.dumps(learned)).predict(notes) == results


def test_the_fit_has_the_diagnosers_probabilities_and_the_right_gradient(graph):
    base = dxgraph.diagnoser(graph)
    study = Study(base, labelled_records(RECORDS[:1], reader=base.reader), Marking())
    problem = MainProblem(study.examples, sparse.eye_array(4, format="csr"), doubt=0)
    bundled = np.array([*(base.model.weights[name] for name in MAIN_TERMS), 0, 0, 0, 0])
    first = base.predict([dxgraph.Note("", KINDS[0][0])])[0].diagnoses[0]
    assert np.exp(-problem.loss(bundled)[0]) == pytest.approx(first.probability, abs=2e-4)
    point = np.random.default_rng(0).random(len(bundled))
    assert check_grad(lambda x: problem.loss(x)[0], lambda x: problem.loss(x)[1], point) < 1e-4


def test_missing_edges_and_aliases_are_proposed(training):
    proposed = {(p.proposal, p.disease, p.finding, p.wording) for p in training.proposals}
    assert ("edge", "丙病", "黑便", "") in proposed
    assert ("edge", "甲病", "发热", "") not in proposed
    assert [p for p in proposed if p[0] == "alias"] == [("alias", "", "皮肤瘙痒", "皮肤瘙瘁")]


def test_a_model_survives_a_change_to_the_graph(graph, training):
    graph.write("CREATE (:Disease {key: '丁病', name: '丁病'})")
    graph.write("MATCH (d:Disease {key: '乙病'}) SET d.name = '改名病'")
    graph.write("MATCH (d:Disease {key: '丙病'}) SET d.key = 'y'")
    try:
        with pytest.warns(KnowledgeWarning, match="left the graph"):
            (result,) = dxgraph.diagnose("腹痛", graph, models=[training.model.folder])
    finally:
        graph.write("MATCH (d:Disease {key: '丁病'}) DELETE d")
        graph.write("MATCH (d:Disease) SET d.name = replace(d.name, '改名病', '乙病') SET d.key = d.name")
    assert result.diagnoses[0].name == "改名病"
    with pytest.raises(InputError, match="paper's method"):
        dxgraph.diagnoser(graph, method="paper", models=[training.model.folder])


def test_with_no_gain_it_says_so_and_changes_nothing(graph, tmp_path):
    right = [record for record in RECORDS if record["出院诊断"] != "乙病"]
    printed = run("train", "diagnosis", saved(tmp_path / "data.jsonl", right), "--out", tmp_path / "model")
    assert "keeps the graph's own weights" in printed
    assert dxgraph.diagnose(RECORDS, graph, models=[tmp_path / "model"]) == dxgraph.diagnose(RECORDS, graph)


def test_a_planted_identity_reaches_neither_the_model_nor_the_proposals(graph, tmp_path):
    planted = [
        {
            "id": f"p{n}",
            "姓名": NAME,
            "text": f"{NAME}，电话{PHONE}，腹痛，发热。床位{n}",
            "出院诊断": f"1.甲病 2.{NAME}",
        }
        for n in range(15)
    ]
    data = saved(tmp_path / "data.jsonl", RECORDS + planted)
    for _ in range(2):
        assert "learned weights to" in run("train", "diagnosis", data, "--out", tmp_path / "model")
    files = [*(tmp_path / "model").iterdir(), *tmp_path.glob("model-proposals*.csv")]
    assert len(files) == 4
    for file in files:
        assert not any(secret in file.read_text("utf-8") for secret in ("欧阳", "翠花", PHONE))


def test_every_method_on_the_same_folds(graph):
    found = dxgraph.evaluate_diagnosis(RECORDS, graph, methods=["all"], weight_groups=True, folds=2)
    figures = top1(found)
    assert found.methods["paper"].figures != found.methods["default"].figures
    assert [*figures][5:] == [f"default <{group}>" for group in (113, 123, 135, 137, 139)]
    assert [figures[name] for name in ("default", "trained", "tfidf", "textcnn")] == [0.667, 1, 1, 1]
    assert found.methods["default <137>"] == found.methods["default"]
    assert found.methods["trained"].top1_change.value == pytest.approx(1 / 3)
    worst = found.errors[0]
    assert (worst.names, worst.main, worst.first, worst.mistaken_for) == ("乙病", 15, 0, "甲病 (15)")


def test_a_baseline_cannot_read_the_diagnosis_in_the_note(graph):
    labels = random.Random(0).choices(["甲病", "乙病", "丙病"], k=60)
    records = [{"text": f"腹痛{n}天。\n出院诊断：{label}", "labels": label} for n, label in enumerate(labels)]
    assert top1(dxgraph.evaluate_diagnosis(records, graph, methods=["tfidf"], folds=2))["tfidf"] < 0.6


def test_how_labels_outside_the_graph_and_subtypes_are_scored(graph):
    records = [
        {"text": "腹痛，发热", "labels": ["甲病", "高血压"]},
        {"text": "黄疸，昏迷", "labels": ["丙病"]},
        {"text": "头晕，腹痛", "labels": ["高血压"]},
    ]

    def measured(**options):
        found = dxgraph.evaluate_diagnosis(records, graph, methods=[], folds=2, **options)
        return found.records, top1(found)["default"], sum(row.recorded for row in found.errors)

    assert measured() == measured(level="disease") == (3, 0.667, 3)
    assert measured(unlinked="miss") == (3, 0.667, 4)
    assert measured(unlinked="drop") == (2, 1, 2)


def test_the_users_own_split_keeps_a_patient_on_one_side(graph, training):
    with pytest.warns(InputWarning, match="3 training record"):
        found = dxgraph.evaluate_diagnosis(RECORDS[:33], graph, methods=["tfidf"], test=RECORDS[30:])
    assert (found.records, found.folds, found.methods["tfidf"].figures["top1"].sd) == (15, 1, None)
    marked = [record | {"part": "训练" if n < 30 else "测试"} for n, record in enumerate(RECORDS)]
    assert dxgraph.evaluate_diagnosis(marked, graph, methods=["tfidf"], split_column="part").methods == found.methods
    with pytest.warns(InputWarning, match="trained on these records"):
        found = dxgraph.evaluate_diagnosis(RECORDS, graph, methods=[], models=[training.model.folder])
    assert top1(found) == {"model": 1, "default": 0.667}


def test_sources_limit_the_network(graph):
    found = dxgraph.evaluate_diagnosis(RECORDS, graph, methods=[], sources=["other"])
    assert (found.outside, {row.first for row in found.worklist}) == (30, {"丙病", ""})
    with pytest.raises(InputError, match="mine"):
        dxgraph.evaluate_diagnosis(RECORDS, graph, sources=["absent"])


def test_the_command_writes_a_worklist_with_disagreements_first(graph, tmp_path):
    data, review = saved(tmp_path / "data.jsonl", RECORDS), tmp_path / "review.xlsx"
    outputs = ["-o", review, "--errors", tmp_path / "errors.csv", "--report", tmp_path / "figures.json"]
    printed = run(
        "evaluate", "diagnosis", data, "--method", "default", "--method", "paper", "--keep", "出院诊断", *outputs
    )
    assert all(word in printed for word in ("paper", "default", "hamming_loss", "±", "95% interval"))
    rows = [row.cells for row in read_rows(review)]
    first, last = rows[0], rows[-1]
    assert (len(rows), first["recorded"], first["出院诊断"], first["first"]) == (45, "乙病", "乙病", "甲病")
    assert first["verdict"] in ("disagrees", "nothing selected") and last["verdict"] == "agrees"
    assert "腹痛" in first["evidence_for_first"] and "床位" not in str(rows)
    assert json.loads((tmp_path / "figures.json").read_bytes())["methods"]["paper"]["figures"]["top1"]["sd"] >= 0
    assert "must end in" in run("evaluate", "diagnosis", data, "-o", tmp_path / "review.doc", status=2)


def test_the_table_of_labels_serves_as_a_mapping(graph, tmp_path):
    data, links = saved(tmp_path / "data.jsonl", RECORDS), tmp_path / "links.csv"
    run("labels", data, "-o", links)
    assert next(csv.DictReader(links.read_text("utf-8-sig").splitlines()))["label"] == "高血压"
    links.write_text(links.read_text("utf-8-sig").replace("高血压,,", "高血压,甲病,"), "utf-8")
    assert "高血压 → 甲病  (mapping)" in run("labels", data, "--mapping", links)
