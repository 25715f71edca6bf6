"""What is selected, what is urgent, and what to check next."""

from dxgraph.domain.notes import Note
from dxgraph.inference.diagnosis.predictor import POORLY_EXPLAINED, UNDECIDED


def roles(result):
    return {diagnosis.name: diagnosis.role for diagnosis in result.diagnoses if diagnosis.selected}


def urgent(result):
    return [disease.name for disease in result.urgent]


def test_a_complication_leads_and_chronic_diseases_are_recorded_beside_it(diagnose):
    result = diagnose("既往史：溃疡病，高血压。\n现病史：突发上腹痛，板状腹")
    assert roles(result) == {"穿孔": "main", "溃疡病": "chronic", "高血压": "chronic"}
    assert urgent(result) == ["穿孔"]
    assert [alarm.finding for alarm in result.alarms] == ["板状腹"]


def test_a_denied_or_a_relatives_condition_is_not_recorded(diagnose):
    assert roles(diagnose("腹泻。否认高血压。父亲有溃疡病")) == {"肠炎": "main"}


def test_a_second_disease_never_displaces_an_emergency(diagnose):
    result = diagnose("右下腹痛，发热，反跳痛，阑尾增粗。另有饥饿痛，餐后痛，上腹痛，龛影")
    assert roles(result) == {"阑尾炎": "main", "胃溃疡": "result"}
    assert (result.diagnoses[0].name, urgent(result)) == ("阑尾炎", ["阑尾炎"])


def test_one_ordinary_finding_selects_no_disease(diagnose):
    result = diagnose("发热")
    assert (roles(result), urgent(result), result.notice) == ({}, [], UNDECIDED)


def test_a_note_that_is_likelier_none_of_these_selects_no_disease(small_diagnoser):
    (result,) = small_diagnoser(none=12).predict([Note("1", "咳嗽，发热，呕吐")])
    assert (roles(result), urgent(result), result.notice) == ({}, [], POORLY_EXPLAINED)


def test_a_lethal_disease_is_urgent_at_a_low_probability_but_needs_a_finding_of_its_own(diagnose):
    result = diagnose("女，30岁。停经，右下腹痛，发热，呕吐")
    assert urgent(result) == ["阑尾炎", "宫外孕"]
    assert result.diagnoses[1].probability < 0.2
    assert urgent(diagnose("女，30岁。右下腹痛")) == ["阑尾炎"]


def test_an_opinion_is_disputed_when_the_findings_disagree(diagnose):
    (opinion,) = diagnose("右下腹痛，发热，阑尾增粗，门诊以肠炎收入院").opinions
    assert (opinion.name, opinion.disputed) == ("肠炎", True)
    assert not diagnose("右下腹痛，发热，门诊以阑尾炎收入院").opinions[0].disputed


def test_emergencies_are_ruled_out_first_and_nothing_invasive_delays_them(diagnose):
    steps = diagnose("女，25岁。右下腹痛").ask_next
    assert [(step.finding, step.favours) for step in steps[:2]] == [("妊娠试验阳性", "宫外孕"), ("阑尾增粗", "阑尾炎")]
    assert steps[1].examinations == ("超声",)
    assert [step.stage for step in steps[2:]] == ["ask", "examine", "lab", "imaging"]
    assert {step.finding for step in steps}.isdisjoint({"右下腹痛", "腹痛", "阑尾化脓"})


def test_a_test_that_has_been_done_is_not_asked_for_again(diagnose):
    assert "阑尾增粗" not in {step.finding for step in diagnose("右下腹痛，发热，CT未见阑尾增粗").ask_next}
