import pickle
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.domain.characters import fold
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.tables import read_source
from dxgraph.labs.indicators import indicators_of
from dxgraph.text.values import named
from dxgraph.text.values.quantities import PHRASED_KEYS
from dxgraph.text.values.reader import ValueReader


def test_a_value_has_its_span_and_its_amount_in_the_indicators_unit(values_in):
    text = "查：Hb 8.5g/dL，余无殊"
    (value,) = values_in(text)
    assert (text[value.start : value.end], value.value) == ("Hb 8.5g/dL", 85)


def test_the_span_of_a_change_covers_the_later_number(values_in):
    text = "肌酐由410μmol/L降至88μmol/L。"
    (value,) = values_in(text)
    assert (text[value.start : value.end], value.value) == (text[:-1], 88)


def test_a_problem_names_its_cause(values_in):
    assert [value.problem for value in values_in("体温 63℃")] == ["体温 63 is outside 25 to 45 ℃"]


def test_no_finding_lies_over_a_normal_result(values_in):
    for text in ("AST 120U/L，ALT 30U/L", "心率96次/分，血压84/60mmHg", "血钾、血钠分别为2.6、140"):
        values = values_in(text)
        abnormal = [value for value in values if value.present]
        normal = [value for value in values if not value.present and value.start != abnormal[0].start]
        assert normal
        assert not [(a, b) for a in abnormal for b in normal if a.start < b.end and b.start < a.end]


def test_one_half_of_a_blood_pressure_does_not_deny_the_other(values_in):
    systolic, diastolic = values_in("血压168/78mmHg")
    assert systolic.present
    assert not set(systolic.present) & {*diastolic.present, *diastolic.absent}


def test_a_hospitals_own_indicator_range_and_specimen_are_read(whole_sources, lab_scope, tmp_path):
    tables = {
        "indicators": "indicator,unit,specimen,short_names\n尿草酸,mg/24h,尿,\n泪液钠,mmol/L,泪液,钠",
        "ranges": "range_of,high\n尿草酸,45\nALT,64\n泪液钠,150",
        "findings": "finding,kind,measure\n尿草酸升高,lab,尿草酸 high\n泪液钠升高,lab,泪液钠 high",
    }
    for name, table in tables.items():
        (tmp_path / f"{name}.csv").write_text(table, encoding="utf-8")
    knowledge = knowledge_of([read_source([tmp_path], "hospital"), *whole_sources], lab_scope)
    values = ValueReader(knowledge).read(fold("ALT 60U/L，尿草酸0.09g/d。泪液检查：钠 170mmol/L"))
    assert [knowledge.concepts[place].name for value in values for place in value.present] == [
        "尿草酸升高",
        "泪液钠升高",
    ]


def test_every_bundled_indicator_reads_a_normal_value_in_its_own_unit(values_in, lab_knowledge):
    wrong = []
    for place, indicator in indicators_of(lab_knowledge).items():
        normal = indicator.range_for()
        if normal and indicator.unit not in ("+", "titre") and indicator.name not in PHRASED_KEYS:
            low, high = max(normal.low, indicator.minimum), min(normal.high, indicator.maximum)
            amount = low * 1.1 if high == float("inf") else (low + high) / 2
            text = f"{indicator.name} {amount:.3f} {indicator.unit}"
            if [(value.indicator, value.present, value.problem) for value in values_in(text)] != [(place, (), "")]:
                wrong.append(text)
    assert wrong == []


def test_a_reader_can_be_sent_to_a_worker(value_reader):
    assert pickle.loads(pickle.dumps(value_reader)).read("t 39℃") == value_reader.read("t 39℃")


PIECES = (
    "T BP WBC ALT AST 血钾 钙 淀粉酶 尿常规 血气 腹水 隐血 HBsAg 大便 术后 肝肋下 体重下降 标本 患儿 分别为 由 升至"
)
PIECES += " 主诉 男 岁 天 月 次 前 术 半 十 两 多 0 1 39.5 120 1,200 ٣ 万 度 log mmHg"
PIECES += " / ~ - + ± ( ) : ， 。 、 . ×10 ^9 ⁹ e /L /HP U/L ℃ % cm kg < ↑ 正常 升高 阳性 大量 正常值"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=14).map("".join))
def test_any_text_gives_spans_inside_it_and_no_contradiction(values_in, text):
    for value in values_in(text):
        assert 0 <= value.start <= value.end <= len(text)
        assert not set(value.present) & set(value.absent)
        assert not (value.problem and (value.present or value.absent))


def test_the_short_cut_changes_no_reading(values_in, monkeypatch):
    results = [
        "T 39.2℃",
        "P:80次/分",
        "BP 150/80mmHg",
        "血钾 4.1↓mmol/L",
        "Hb 7g/dL",
        "WBC 6×10^9/L",
        "N 0.8%",
        "血糖正常",
    ]
    endings = ["", "。", "，最高21mmol/L", "，正常值3-5", " H", "(3-9)", " ALT 9U/L", "升至5"]
    texts = [
        before + result + after for before in ("", "尿 ", "目标：", "血气：") for result in results for after in endings
    ]
    expected = [values_in(text) for text in texts]
    monkeypatch.setattr(named, "PLAIN", re.compile("(?!)"))
    assert [values_in(text) for text in texts] == expected


def test_a_long_chain_of_results_is_read(values_in):
    assert values_in("血钾3" + "→4" * 2000)[0].value == 4
    assert len(values_in("血钾3mmol/L" + "，复查4mmol/L" * 2000)) == 2001
