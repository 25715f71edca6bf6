"""The bundled knowledge and weights together. The cases are model-written, and not clinically reviewed."""

from functools import partial

import pytest

from dxgraph.api.labelled import labelled_records
from dxgraph.domain.notes import Note
from dxgraph.graph.connection import Graph
from dxgraph.graph.projections import page_rank
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.extraction import BatchReader
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.settings import Settings
from dxgraph.text.reader import Reader

# The knowledge was mended on the casebook, so these are floors against regression, and no measure of accuracy.
CASEBOOK_FIRST, CASEBOOK_IN_FIVE = 0.9, 0.93


@pytest.fixture(scope="module")
def diagnoser(server, bundled_knowledge):
    with Graph(server.start()) as graph:
        network = Network(bundled_knowledge, Settings(), partial(page_rank, graph))
    return Diagnoser(BatchReader(Reader(bundled_knowledge)), network)


@pytest.fixture
def diagnose(diagnoser):
    return lambda text: diagnoser.predict([Note("1", text)])[0]


@pytest.mark.parametrize("group", ["upper", "bowel", "liver", "biliary", "pelvic"])
def test_the_casebook_does_not_regress(diagnoser, whole_tables, group):
    records = labelled_records(f"casebook:{group}", reader=diagnoser.reader)
    hits = [
        [(diagnosis.icd10 or "")[:3] == record.labels[0].icd10[:3] for diagnosis in result.diagnoses[:5]]
        for record, result in zip(records, diagnoser.predict([record.note for record in records]), strict=True)
    ]
    assert sum(any(ranks[:1]) for ranks in hits) >= CASEBOOK_FIRST * len(records)
    assert sum(map(any, hits)) >= CASEBOOK_IN_FIVE * len(records)


@pytest.mark.parametrize(
    "text",
    [
        "女，41岁。单位体检，无不适。腹平软，全腹无压痛、反跳痛，肠鸣音正常。",
        "男，63岁。2016年曾呕血，已治愈。目前无不适。",
    ],
)
def test_a_note_with_no_abdominal_illness_gets_no_ranking(diagnose, text):
    result = diagnose(text)
    assert (result.diagnoses, result.urgent) == ([], [])


@pytest.mark.parametrize("limb", ["右小腿", "左腕", "右肩"])
def test_an_injured_limb_is_no_abdominal_emergency(diagnose, limb):
    result = diagnose(f"主诉：骑车跌倒致{limb}肿痛2小时。")
    assert ([diagnosis for diagnosis in result.diagnoses if diagnosis.selected], result.urgent) == ([], [])


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("男，52岁。呕血半天。胃镜见胃角溃疡，基底活动性渗血。", "K92"),
        ("男76 突发腹痛及腰痛1h 晕厥 BP 70/40 高血压30y", "I71"),
        ("女，33岁，孕36+2周。头痛、上腹痛半天。BP 180/115mmHg，尿蛋白++，血小板62×10^9/L，AST 180U/L。", "O14"),
        ("女，61岁。右上腹痛、发热，墨菲征阳性，胆囊壁增厚。今日呕血2次，解柏油样便。", "K92"),
        ("女，24岁。末次月经7周前，左下腹痛3小时。", "O00"),
    ],
)
def test_an_emergency_is_flagged(diagnose, text, category):
    assert category in {disease.icd10[:3] for disease in diagnose(text).urgent}


def test_a_stay_for_chemotherapy_names_the_cancer_and_nothing_urgent(diagnose):
    result = diagnose("女，58岁。乙状结肠癌术后6周，为行第3次化疗入院。")
    assert (result.diagnoses[0].icd10[:3], result.urgent) == ("C18", [])


def test_a_young_woman_with_abdominal_pain_gets_a_pregnancy_test_and_no_biopsy(diagnose):
    steps = diagnose("女，23岁。脐周痛转移至右下腹10小时，右下腹压痛。").ask_next
    assert "hCG阳性" in [step.finding for step in steps[:2]]
    assert "invasive" not in {step.stage for step in steps}


def test_values_define_conditions_and_may_be_critical(diagnose):
    result = diagnose("男，66岁。呕吐宿食5天，振水音阳性。有糖尿病史。血钾2.4mmol/L，Hb 88g/L。")
    roles = {diagnosis.name: diagnosis.role for diagnosis in result.diagnoses if diagnosis.selected}
    assert roles == {"幽门梗阻": "main", "糖尿病": "chronic", "低钾血症": "value", "贫血": "value"}
    assert len(result.critical) == 1
