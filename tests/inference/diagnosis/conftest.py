"""A small graph, and round weights, so that these tests hold whatever the bundled weights are fitted to."""

import pytest

from dxgraph.domain.notes import Note
from dxgraph.inference.noderank.settings import Settings

WALK = {"contrast": 0.7, "sink": 45, "breadth": 0.4, "implied": 0.5}
TERMS = {
    **{"support": 9, "explained": 5, "chief_complaint": 1, "resemblance": 0, "denied": -1.5, "contrary": -2},
    **{
        "stated": 3,
        "suspected": 2,
        "chance_finding": -3,
        "opinion": 0,
        "cause": 0,
        "general": 0,
        "distinctive": 0,
        "elsewhere": -3,
        "prevalence": 0.2,
    },
    **{"none": 6, "none_findings": 2.5, "subtype": 0},
    **{"also": -1.5, "also_stated": 1.5, "also_known": 2.5, "also_value": 2, "also_linked": 1},
    **{"also_support": 1, "also_likely": 1},
}
TABLES = {
    "diseases": """disease,icd10,sex,age_max,urgency,lethal,needs_test,course,is_a,complications
阑尾炎,K35.800,,,urgent,,,acute,,
溃疡病,K27.900,,,routine,,,chronic,,穿孔
胃溃疡,K25.900,,,routine,,,chronic,溃疡病,
穿孔,K27.500,,,urgent,,,acute,,
宫外孕,O00.900,female,,urgent,yes,,acute,,
肠套叠,K56.100,,14,urgent,,,acute,,
肠炎,A09.900,,,routine,,,acute,,
病毒性肠炎,A08.000,,,routine,,yes,acute,肠炎,
""",
    "findings": """finding,kind,is_a,alarm,examination,icd10,course
腹痛,symptom,,,,,
右下腹痛,symptom,腹痛,,,,
上腹痛,symptom,腹痛,,,,
饥饿痛,symptom,,,,,
餐后痛,symptom,,,,,
发热,symptom,,,,,
高热,symptom,发热,,,,
停经,symptom,,,,,
果酱便,symptom,,,,,
腹泻,symptom,,,,,
蛋花汤便,symptom,,,,,
呕吐,symptom,,,,,
腹软,normal,,,,,
板状腹,sign,,yes,,,
反跳痛,sign,,,,,
血象高,lab,,,,,
妊娠试验阳性,lab,,,,,
病毒抗原阳性,lab,,,,,
阑尾增粗,imaging,,,超声,,
龛影,imaging,,,,,
胃角凹陷,endoscopy,,,,,
阑尾化脓,pathology,,,,,
阑尾切除,history,,,,,
咳嗽,other,,,,,
高血压,other,,,,I10.x00,chronic
""",
    "terms": "term,role\nCT,exam\n",
    "evidence": """disease,grade,when,findings
阑尾炎,hallmark,,右下腹痛
阑尾炎,common,,腹痛|发热|呕吐|反跳痛|血象高
阑尾炎,exam,,阑尾增粗
阑尾炎,confirms,,阑尾化脓
阑尾炎,against,,腹泻
阑尾炎,excludes,history,阑尾切除
溃疡病,hallmark,,饥饿痛
溃疡病,common,,上腹痛
溃疡病,exam,,龛影
胃溃疡,hallmark,,餐后痛
胃溃疡,exam,,胃角凹陷
穿孔,hallmark,,板状腹
穿孔,common,,上腹痛
穿孔,common,history,溃疡病
宫外孕,hallmark,,停经
宫外孕,common,,右下腹痛
宫外孕,exam,,妊娠试验阳性
肠套叠,hallmark,,果酱便
肠炎,hallmark,,腹泻
肠炎,common,,腹软|呕吐
病毒性肠炎,hallmark,,蛋花汤便
病毒性肠炎,exam,,病毒抗原阳性
""",
}


@pytest.fixture(scope="package")
def small_diagnoser(diagnoser_of):
    """A function of further tables and of settings."""
    return lambda tables=(), **numbers: diagnoser_of(TABLES | dict(tables), Settings.of(WALK | TERMS | numbers))


@pytest.fixture(scope="package")
def diagnose(small_diagnoser):
    diagnoser = small_diagnoser()
    return lambda text, **patient: diagnoser.predict([Note("1", text, **patient)])[0]
