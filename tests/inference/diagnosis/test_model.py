import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.domain.notes import Note
from dxgraph.inference.diagnosis.predictor import NO_FINDINGS

CLAUSES = "腹痛 右下腹痛 饥饿痛 餐后痛 高热 无发热 停经 腹泻 蛋花汤便 板状腹 CT示阑尾增粗 溃疡病史 咳嗽 高血压"
notes = st.lists(st.sampled_from(CLAUSES.split()), max_size=7).map("，".join)


def chances(result):
    return {diagnosis.name: diagnosis.probability for diagnosis in result.diagnoses}


def odds(result, name):
    """A score grows with the odds against "none of these"."""
    return next((diagnosis.score for diagnosis in result.diagnoses if diagnosis.name == name), 0)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(notes)
def test_probabilities_sum_to_at_most_one_and_every_item_of_evidence_quotes_the_note(diagnose, text):
    diagnoses = diagnose(text).diagnoses
    assert 0 <= sum(diagnosis.probability for diagnosis in diagnoses) <= 1
    for diagnosis in diagnoses:
        assert {item.finding for item in diagnosis.evidence}.isdisjoint(item.finding for item in diagnosis.against)
        for item in (*diagnosis.evidence, *diagnosis.against):
            assert text[item.start : item.end] == item.finding
            assert (item.start, item.end) in item.spans


def test_top_changes_no_verdict(small_diagnoser):
    def verdict(diagnoser, text):
        (result,) = diagnoser.predict([Note("1", text)])
        return [d for d in result.diagnoses if d.selected], result.urgent, result.opinions, result.ask_next

    one, ten = small_diagnoser(top=1), small_diagnoser(top=10)

    @settings(derandomize=True, max_examples=100, deadline=None)
    @given(notes)
    def check(text):
        first, second = (verdict(diagnoser, text + "，门诊以溃疡病收入院") for diagnoser in (one, ten))
        assert sorted(first[0], key=str) == sorted(second[0], key=str)
        assert first[1:] == second[1:]

    check()


@pytest.mark.parametrize(
    "text", ["今日天气晴朗", "无腹痛、发热", "腹软", "咳嗽", "初步诊断：阑尾炎", "如出现发热请就诊", "父亲发热"]
)
def test_a_note_with_no_usable_finding_gets_no_ranking(diagnose, text):
    result = diagnose(text)
    assert (result.diagnoses, result.ask_next, result.notice) == ([], [], NO_FINDINGS)


def test_a_finding_that_no_disease_explains_makes_none_of_these_likelier(diagnose):
    assert sum(chances(diagnose("发热，咳嗽")).values()) < sum(chances(diagnose("发热")).values())


def test_denied_and_contrary_findings_count_against(diagnose):
    plain = odds(diagnose("右下腹痛"), "阑尾炎")
    assert odds(diagnose("右下腹痛，无发热"), "阑尾炎") < plain
    assert odds(diagnose("右下腹痛，无发热。后发热"), "阑尾炎") > plain
    (first, *_) = diagnose("右下腹痛，阑尾增粗，无发热，有腹泻").diagnoses
    assert [(item.finding, item.basis) for item in first.against] == [("腹泻", "present"), ("发热", "absent")]
    assert sum(item.share for item in first.evidence) == pytest.approx(1, abs=0.002)


def test_evidence_through_a_more_general_finding_says_so(diagnose):
    first = diagnose("右下腹痛，高热").diagnoses[0]
    assert [(item.finding, item.through) for item in first.evidence] == [("右下腹痛", None), ("高热", "发热")]


def test_a_repeated_finding_counts_once(diagnose):
    assert chances(diagnose("右下腹痛。右下腹痛")) == chances(diagnose("右下腹痛"))


def test_a_result_that_a_report_hedges_still_counts(diagnose):
    assert chances(diagnose("CT考虑阑尾增粗")) == chances(diagnose("CT示阑尾增粗")) != {}
    assert chances(diagnose("考虑右下腹痛")) == {}


def test_a_stated_diagnosis_outweighs_a_suspected_one_and_that_an_opinion(diagnose):
    texts = ("CT示阑尾炎", "CT考虑阑尾炎", "门诊以阑尾炎收入院", "CT排除阑尾炎")
    stated, suspected, opinion, ruled_out = (odds(diagnose(text + "。发热"), "阑尾炎") for text in texts)
    assert stated > suspected > opinion > ruled_out


def test_sex_and_age_limits_hold_whether_in_the_text_or_a_column(diagnose):
    assert "宫外孕" in chances(diagnose("女，30岁，右下腹痛"))
    for result in (diagnose("男，30岁，右下腹痛"), diagnose("右下腹痛", sex="male")):
        assert "宫外孕" not in repr(result)
    assert [bool(diagnose("果酱便", age=age).diagnoses) for age in (1, 14.5, 15)] == [True, True, False]


def test_a_column_that_disputes_the_note_rules_nothing_out(diagnose):
    result = diagnose("女，30岁，停经，右下腹痛", sex="male")
    assert (result.diagnoses[0].name, len(result.warnings)) == ("宫外孕", 1)


def test_a_removed_organ_rules_out_its_diseases(diagnose):
    assert "阑尾炎" not in chances(diagnose("既往阑尾切除。右下腹痛，发热"))


@pytest.mark.parametrize(
    ("text", "shown", "hidden"),
    [
        ("上腹痛，饥饿痛", "溃疡病", "胃溃疡"),
        ("上腹痛，饥饿痛，胃角凹陷", "胃溃疡", "溃疡病"),
        ("腹泻，蛋花汤便", "肠炎", "病毒性肠炎"),
        ("腹泻，蛋花汤便，病毒抗原阳性", "病毒性肠炎", "肠炎"),
    ],
)
def test_the_answer_is_as_specific_as_the_note(diagnose, text, shown, hidden):
    ranked = list(chances(diagnose(text)))
    assert ranked[0] == shown
    assert hidden not in ranked


def test_a_users_pattern_quotes_all_its_parts_and_her_requirement_counts(small_diagnoser):
    own = {
        "patterns": "finding,kind,parts\n热吐,pattern,发热+呕吐\n",
        "more": "disease,grade,findings\n阑尾炎,hallmark,热吐\n肠炎,requires,腹泻\n",
    }
    note = [Note("1", "发热2天，其后呕吐")]
    with_own, without = small_diagnoser(own).predict(note)[0], small_diagnoser().predict(note)[0]
    assert with_own.diagnoses[0].evidence[0].spans == ((0, 2), (7, 9))
    assert odds(with_own, "肠炎") < odds(without, "肠炎")


def test_weights_terms_and_threshold_are_settable(small_diagnoser):
    def first(**numbers):
        return small_diagnoser(**numbers).predict([Note("1", "发热，停经")])[0].diagnoses[0]

    assert (first().name, first().selected) == ("宫外孕", True)
    assert first(weights=(1, 9, 1), contrast=1, ranked=0).name == "阑尾炎"
    assert first(none=7).probability < first().probability
    assert not first(threshold=50).selected


def test_a_result_does_not_depend_on_its_batch(small_diagnoser):
    notes = [Note(str(i), text) for i, text in enumerate(["腹痛，发热", "上腹痛，板状腹", "无腹痛", "停经，右下腹痛"])]
    assert small_diagnoser().predict(notes) == [small_diagnoser().predict([note])[0] for note in notes]
