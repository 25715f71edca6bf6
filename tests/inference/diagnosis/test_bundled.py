"""The bundled knowledge and weights together. The cases are model-written, and not clinically reviewed."""

from collections import defaultdict
from functools import partial

import numpy as np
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
CASEBOOK_FIRST, CASEBOOK_IN_FIVE, GROUP_FIRST = 0.84, 0.92, 0.4


@pytest.fixture(scope="module")
def diagnoser(server, bundled_knowledge):
    with Graph(server.start()) as graph:
        network = Network(bundled_knowledge, Settings(), partial(page_rank, graph))
    return Diagnoser(BatchReader(Reader(bundled_knowledge)), network)


@pytest.fixture
def diagnose(diagnoser):
    return lambda text: diagnoser.predict([Note("1", text)])[0]


def test_the_casebook_does_not_regress(diagnoser, whole_tables):
    records = labelled_records("casebook", reader=diagnoser.reader)[::2]
    hits = defaultdict(list)
    for record, result in zip(records, diagnoser.predict([record.note for record in records]), strict=True):
        ranks = [(diagnosis.icd10 or "")[:3] == record.labels[0].icd10[:3] for diagnosis in result.diagnoses[:5]]
        hits[record.note.id.partition("-")[0]].append((any(ranks[:1]), any(ranks)))
    first, in_five = np.concatenate(list(hits.values())).mean(axis=0)
    assert first >= CASEBOOK_FIRST
    assert in_five >= CASEBOOK_IN_FIVE
    assert [group for group, own in hits.items() if np.mean(own, axis=0)[0] < GROUP_FIRST] == []


@pytest.mark.parametrize(
    "text",
    [
        "女，41岁。单位体检，无不适。腹平软，全腹无压痛、反跳痛，肠鸣音正常。",
        "男，63岁。2016年曾呕血，已治愈。目前无不适。",
    ],
)
def test_a_note_with_no_illness_gets_no_ranking(diagnose, text):
    result = diagnose(text)
    assert (result.diagnoses, result.urgent) == ([], [])


@pytest.mark.parametrize("limb", ["右小腿", "左腕", "右肩"])
def test_an_injured_limb_is_an_injury_and_no_emergency(diagnose, limb):
    result = diagnose(f"主诉：骑车跌倒致{limb}肿痛2小时。")
    assert (result.diagnoses[0].icd10[0], result.urgent) == ("S", [])


@pytest.mark.parametrize(
    ("report", "category", "department"),
    [
        ("X线：左侧股骨颈骨质连续性中断。", "S72", "骨科"),
        ("CT：右跟骨见多发骨折线。", "S92", "骨科"),
        ("病理：（右肺上叶）浸润性腺癌。", "C34", "胸外科"),
        ("喉镜：左侧声带前中段见息肉样新生物。", "J38", "耳鼻咽喉科"),
    ],
)
def test_a_site_and_a_lesion_name_a_disease(diagnose, report, category, department):
    result = diagnose(f"男，61岁。{report}")
    assert (result.diagnoses[0].icd10[:3], result.department) == (category, department)


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("男，52岁。呕血半天。胃镜见胃角溃疡，基底活动性渗血。", "K92"),
        ("男76 突发腹痛及腰痛1h 晕厥 BP 70/40 高血压30y", "I71"),
        ("女，33岁，孕36+2周。头痛、上腹痛半天。BP 180/115mmHg，尿蛋白++，血小板62×10^9/L，AST 180U/L。", "O14"),
        ("女，61岁。右上腹痛、发热，墨菲征阳性，胆囊壁增厚。今日呕血2次，解柏油样便。", "K92"),
        ("女，24岁。末次月经7周前，左下腹痛3小时。", "O00"),
        ("男，58岁。突发右侧肢体无力、言语不清2小时。头颅CT未见出血。", "I63"),
        ("男，15岁。睡醒时左侧阴囊剧痛3小时，睾丸上提，横位。", "N44"),
        ("女，46岁。喷洒敌敌畏后流涎、多汗，瞳孔针尖样，肌束颤动。", "T60"),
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
