"""A model outlives the release that trained it. 0.1.0/write_models.py shows what each was taught."""

import pytest
from typer.testing import CliRunner

import dxgraph
from dxgraph.cli import app

NOTES = {
    "甲病": "腹痛，发热，头晕，口渴，心慌",
    "乙病": "腹痛，盗汗，失眠，消瘦，乏力",
    "丙病": "黄疸，瘙痒，恶心，厌食，水肿",
}
PERSON = {"年龄": 50, "性别": "男", "AST": 22, "白蛋白": 44, "肌酐": 75, "尿素": 5, "总胆固醇": 4.8, "甘油三酯": 1.3}


@pytest.fixture(scope="module")
def models(release):
    return release / "models"


@pytest.fixture
def toy_graph(empty_graph, release):
    dxgraph.load(release / "tables" / "toy", empty_graph)
    return empty_graph


@pytest.mark.parametrize("learner", ["linear", "rbf", "mlknn"])
def test_a_classifier_selects_the_labels_that_it_learned(models, learner):
    results = dxgraph.classify(list(NOTES.values()), models / f"classifier-{learner}")
    assert [[label.name for label in result.labels if label.selected] for result in results] == [[n] for n in NOTES]


def test_learned_weights_overturn_the_graphs_ranking(models, toy_graph):
    def firsts(**options):
        return [result.diagnoses[0].name for result in dxgraph.diagnose(list(NOTES.values()), toy_graph, **options)]

    assert firsts() == ["甲病", "甲病", "丙病"]
    assert firsts(models=[models / "diagnosis"]) == ["甲病", "乙病", "丙病"]


@pytest.mark.parametrize("method", ["default", "angle", "cosine"])
def test_topics_offer_a_rival_that_only_the_records_knew(models, toy_graph, method):
    options = {"settings": dxgraph.DifferentialSettings(method=method), "models": [models / "differential"]}
    for working, rival, other in (("乙病", "丁病", "戊病"), ("丙病", "戊病", "丁病")):
        (result,) = dxgraph.differential(NOTES[working], toy_graph, working=working, **options)
        scores = {found.name: found.score for found in result.differentials}
        assert scores[rival] > scores.get(other, 0)


@pytest.mark.parametrize("method", ["transe", "transh", "transr"])
def test_vectors_put_a_finding_nearest_to_its_disease(models, method):
    embedding = dxgraph.open_embedding(models / f"embedding-{method}")
    findings, diseases = ["Finding:发热", "Finding:黑便", "Finding:黄疸"], [f"Disease:{name}" for name in NOTES]
    assert embedding.scores(findings, "INDICATES", diseases).argmax(axis=1).tolist() == [0, 1, 2]
    vectors = embedding.vectors_of(["Finding:发热", "Finding:头晕"])
    assert (vectors.shape, vectors.any(axis=1).tolist()) == ((2, 8), [True, False])


@pytest.mark.parametrize("method", ["blend", "kdsd", "graph"])
def test_kdsd_and_its_own_graph_find_the_elements(models, method):
    # Only the records had 背凉 and 足烫.
    notes = ["咳嗽，恶寒，清涕", "腰酸，耳鸣，潮热", "背凉", "足烫"]
    results = dxgraph.syndrome(notes, models=[models / "syndrome"], method=method)
    high = [[found.name for found in (*result.locations, *result.natures) if found.score >= 0.5] for result in results]
    assert high == [["肺", "寒"], ["肾", "阴虚"]] * 2
    assert [result.syndromes[0].name for result in results[:2]] == ["肺寒证", "肾阴虚证"]


def test_a_tagger_marks_the_spans_that_it_learned(models):
    (result,) = dxgraph.extract("患者黑便，曾用青霉素，今日咳嗽。", models=[models / "extractor"], tagger_only=True)
    spans = [(mention.start, mention.text, mention.label) for mention in result.mentions]
    assert spans == [(2, "黑便", "症状"), (7, "青霉素", "药物"), (13, "咳嗽", "症状")]


def test_a_screener_keeps_its_label_its_causes_and_its_ranges(models):
    people = [PERSON | {"BMI": 20, "ALT": 12}, PERSON | {"BMI": 36, "ALT": 70}]
    lean, heavy = dxgraph.diabetes(people, models / "diabetes")
    assert (lean.condition, lean.refer, heavy.refer) == ("脂肪肝", False, True)
    assert lean.risk < 0.1 and heavy.risk > 0.9
    assert {effect.name for effect in heavy.effects[:2]} == {"BMI", "ALT"}
    assert [value.grade for person in (lean, heavy) for value in person.indicators if value.name == "ALT"] == [
        "normal",
        "slightly high",
    ]


def test_a_screener_with_one_threshold_states_no_sensitivity_for_an_age(models, tmp_path):
    people = [PERSON | {"BMI": 24, "年龄": age} for age in (25, 70, "")]
    young, old, ageless = dxgraph.diabetes(people, models / "diabetes")
    assert (young.threshold, old.threshold, ageless.threshold) == (0.504, 0.504, 0.5425)
    assert (young.sensitivity, old.sensitivity, ageless.sensitivity) == (None, None, 0.8)
    (tmp_path / "people.csv").write_text(f"{','.join(people[0])}\n{','.join(map(str, people[0].values()))}\n", "utf-8")
    arguments = ["diabetes", tmp_path / "people.csv", "--model", models / "diabetes", "-o", tmp_path / "report.html"]
    assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0
    assert "该年龄段的灵敏度未知" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("learner", ["linear", "rbf", "mlknn"])
def test_a_classifier_abstains_on_a_note_of_another_kind(models, learner):
    (result,) = dxgraph.classify("右膝关节肿胀，下蹲困难，失眠", models / f"classifier-{learner}")
    assert {label.selected for label in result.labels} == {False}
    assert "nothing is selected" in result.notice
