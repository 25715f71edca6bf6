"""Each case is a text and what it must give: +present, -denied, !neither, or `nothing` at all."""

import pickle
from importlib.resources import files
from pathlib import Path

import pytest
from dxgraph.text.measurements import MeasurementReader
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.domain.characters import fold
from dxgraph.domain.knowledge import Scope
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.tables import read_source
from dxgraph.labs.indicators import indicators_of
from dxgraph.text.patient import read_patient

SCOPE = Scope(("Finding", "Indicator", "Range"), ("MEASURED_BY", "HAS_RANGE"))

NUMBERS = """
T 39.2℃，P 120次/分，BP 82/50 | +高热 +心动过速 +低血压 +休克指数升高
Ｔ３７．８℃ | +低热 +发热 !高热
T36.8 P80 | -发热 !高热
发热，最高39．2℃ | +高热
体温波动于38～40℃ | +高热
血压10/6kPa | +低血压
血压10.6/6.7 | +低血压
BP 130/115mmHg | +血压明显升高
WBC 15×10⁹/L，N 0.85 | +白细胞明显升高 +中性粒细胞升高 -白细胞减少
WBC12*10^9/L N85% | +白细胞升高 +中性粒细胞升高
白细胞12X10＾9/L | +白细胞升高
白细胞 3.1×109/L | +白细胞减少 -白细胞升高
白细胞 12.5(10^9/L) | +白细胞升高
白细胞 15000/mm3 | +白细胞升高
白细胞10×10^9/L，中性0.75 | -白细胞升高 -中性粒细胞升高
中性粒细胞 9.1×10^9/L | +中性粒细胞升高
Hb 8.5g/dL | +中重度贫血 !重度贫血
总胆红素 5mg/dL | +胆红素明显升高
肌酐(CRE) 250umol/L | +肌酐明显升高
淀粉酶 1200U/L | +血淀粉酶明显升高
血清淀粉酶 170 Somogyi单位 | -血淀粉酶升高
血淀粉酶128温氏单位 | +血淀粉酶升高
淀粉酶 150U/L（正常值0-220） | -血淀粉酶升高
淀粉酶 120U/L(30-110) | +血淀粉酶升高
血清淀粉酶为正常高限的4倍 | +血淀粉酶明显升高
GGT高于正常两倍 | +GGT升高
腹水草黄色，白细胞900×10^6/L | +腹水白细胞升高 !白细胞减少
腹泻一天十余次 | +腹泻每日10次以上 !病程1天内
胆囊切除后12天 | +术后1至4周 !病程1至4周
男，20岁，7月突起腹泻 | !病程超过1月
乏力1周，一个月前吃过毛蚶 | !病程超过1月
PTA由78%跌至26% | +凝血酶原活动度低于40%
ALT 45U/L↑ | +ALT升高
钾 3.6 ↓ mmol/L | +低钾血症
BE -8mmol/L | +代谢性酸中毒
FBG 8.2mmol/L | +血糖升高
Fbg 1.5g/L | !血糖升高 !低血糖
Fbg 2.5 | !低血糖
HBV DNA<500IU/ml | -HBV_DNA阳性
HBV-DNA 3.2E+06 IU/ml | +HBV_DNA阳性
AFP<400ng/ml | !甲胎蛋白升高
AFP>1000μg/L | +甲胎蛋白明显升高
肥达反应O 1:160 | +肥达反应阳性
ANA 1:40 | -抗核抗体阳性
AST 200U/L，ALT 80U/L | +AST/ALT大于2
AST 30U/L，ALT 10U/L | !AST/ALT大于2
TBIL 200μmol/L，DBIL 160μmol/L | +直接胆红素升高为主
血清白蛋白28g/L。腹水检查：白蛋白10g/L | +高SAAG腹水
胆总管扩张，直径1.5cm，门静脉内径10mm | +胆总管扩张 -门静脉增宽
肠鸣音1次/分 | +肠鸣音减弱
肠鸣音2-4次/分 | -肠鸣音减弱
"""
WORDS = """
淀粉酶升高 | +血淀粉酶升高 !血淀粉酶明显升高
淀粉酶显著增高 | +血淀粉酶明显升高
淀粉酶正常 | -血淀粉酶升高
淀粉酶无明显升高 | -血淀粉酶升高
白细胞不高 | -白细胞升高 !白细胞减少
血糖增高 | +血糖升高
ALT、AST均升高 | +ALT升高 +AST升高
HBsAg，HBeAg均阳性 | +HBsAg阳性 +HBeAg阳性
血常规、心电图未见异常 | -白细胞升高 -贫血
血、尿淀粉酶正常 | -血淀粉酶升高 -尿淀粉酶升高
HBsAg(+)，抗-HCV阴性，抗HBcIgM（＋） | +HBsAg阳性 -抗-HCV阳性 +抗-HBc_IgM阳性
隐血弱阳性 | +粪隐血阳性
13C呼气试验阳性 | +幽门螺杆菌阳性
血压测不出 | +低血压
"""
SPECIMENS = """
尿常规：WBC 20/HP，RBC(+++)，酮体+3，尿胆原(-) | +尿白细胞增多 +镜下血尿 +酮体阳性 +尿胆原阴性 !白细胞升高
尿常规：蛋白(+)。WBC 15×10⁹/L | +尿蛋白阳性 +白细胞升高
粪镜检白细胞满视野，潜血(+)，血WBC 3×10⁹/L | +粪大量白细胞 +粪隐血阳性 +白细胞减少
腹泻2天，镜检见大量脓细胞 | +粪大量白细胞
尿痛1天，镜检WBC 30/HP | +尿白细胞增多 !粪白细胞增多
大便每日10次，WBC 15×10⁹/L | +白细胞升高 !粪白细胞增多
大量腹水，白细胞3×10⁹/L | +白细胞减少 !腹水白细胞升高
腹水白细胞0.8×10^9/L，中性80%，ADA 60U/L | +腹水白细胞升高 +腹水中性粒细胞升高 +腹水ADA升高 !白细胞减少
尿隐血(++) | +镜下血尿 !粪隐血阳性
呕吐物隐血阳性 | nothing
脑脊液：白细胞500×10⁶/L，葡萄糖1.5mmol/L | nothing
免疫组化：CEA(+)，AFP(+) | nothing
尿pH 5.0 | nothing
"""
PEOPLE = """
男，40岁，Hb 115g/L，ALT 45U/L | +贫血 -ALT升高
女，40岁，Hb 115g/L，ALT 45U/L | -贫血 +ALT升高 +中年
男孩，8个月，P 140次/分，WBC 12×10⁹/L，肝肋下2cm | -心动过速 -白细胞升高 !肝大 +婴幼儿
男婴，生后3天，总胆红素180μmol/L | +新生儿 !胆红素超过171
"""
PHRASES = """
大便每日10余次 | +腹泻每日10次以上
每日腹泻七八次 | +腹泻
稀便，3次/天 | !腹泻
解黑便5次 | nothing
大便正常，呕吐每日8次 | nothing
肝肋下3cm，脾肋下未及 | +肝大 !脾大
肝脾肋下2指 | +肝大 +脾大
近来体重减轻10余斤 | +体重明显下降
术后第七天 | +术后4至7天 !病程1周内
2周前行胆囊切除术 | +术后1至4周 !病程1至4周
反复上腹痛5年，加重1天 | +病程数年 +病程1天内
主诉：便血半年余\\n现病史：3天前就诊 | +病程超过半年 !病程1周内
腹痛3d | +病程1周内
腹胀一个半月 | +病程超过1月
昨晚起腹痛 | +病程1天内
高血压10年，突发胸痛9小时 | +病程1天内 !病程数年
有肝炎病史20年，2个月来腹胀 | +病程超过1月 !病程数年
停经45天，腹痛3小时 | +病程1天内 !病程超过1月
男，8个月，腹泻2天 | +病程1周内 !病程超过半年
腹泻，8月20日来诊 | +夏秋季发病 !病程超过半年
2020年8月20日入院 | nothing
"""
NOT_RESULTS = """
T12椎体骨折，L4/5椎间盘突出，pT3N0M0，CA153 20U/ml，P53 | nothing
输白蛋白10g，红细胞2U | nothing
前白蛋白 120mg/L，平均血红蛋白浓度 300g/L | nothing
胆总管结石1.2cm，胆总管阳性结石 | nothing
支原体IgM抗体阳性 | nothing
水温40℃坐浴 | nothing
"""


@pytest.fixture(scope="module")
def bundled():
    folder = Path(str(files("dxgraph") / "knowledge"))
    return read_source([folder / "labs", folder / "shared" / "measured_findings.csv"], "bundled")


@pytest.fixture(scope="module")
def knowledge(bundled):
    return knowledge_of([bundled], SCOPE)


@pytest.fixture(scope="module")
def reader(knowledge):
    return MeasurementReader(knowledge)


def read(reader, text):
    return reader.read(fold(text), *read_patient(fold(text)))


@pytest.mark.parametrize(
    "case", [line for line in (NUMBERS + WORDS + SPECIMENS + PEOPLE + PHRASES + NOT_RESULTS).splitlines() if line]
)
def test_findings(reader, knowledge, case):
    text, expected = case.replace("\\n", "\n").split(" | ")
    readings = read(reader, text)
    if expected == "nothing":
        assert readings == []
        return
    marks = {knowledge.concepts[place].name: "-" for reading in readings for place in reading.absent}
    marks |= {knowledge.concepts[place].name: "+" for reading in readings for place in reading.present}
    wanted = {item[1:].replace("_", " "): item[0] for item in expected.split()}
    assert wanted.keys() <= {concept.name for concept in knowledge.concepts}
    assert {name: marks.get(name, "!") for name in wanted} == wanted


@pytest.mark.parametrize(
    ("text", "problem"), [("体温 63℃", "outside 25 to 45"), ("肌酐884mmol/L", "outside"), ("总胆红素34U/L", "u/l")]
)
def test_an_impossible_value_is_reported_and_gives_no_finding(reader, text, problem):
    (reading,) = read(reader, text)
    assert problem in reading.problem
    assert reading.present == reading.absent == ()


def test_a_reading_has_its_span_and_its_value_in_the_indicators_unit(reader):
    text = "查：Hb 8.5g/dL，余无殊"
    (reading,) = read(reader, text)
    assert (text[reading.start : reading.end], reading.value) == ("Hb 8.5g/dL", 85)


def test_a_hospitals_own_indicator_and_range_are_read(bundled, tmp_path):
    tables = {
        "indicators": "indicator,unit,aliases\n尿铜,μg/24h,24小时尿铜",
        "ranges": "range_of,high\n尿铜,100\nALT,64",
        "findings": "finding,kind,measure\n尿铜升高,lab,尿铜 high",
    }
    for name, table in tables.items():
        (tmp_path / f"{name}.csv").write_text(table, encoding="utf-8")
    knowledge = knowledge_of([read_source([tmp_path], "hospital"), bundled], SCOPE)
    readings = read(MeasurementReader(knowledge), "ALT 60U/L，24小时尿铜300μg/24h")
    assert [knowledge.concepts[place].name for reading in readings for place in reading.present] == ["尿铜升高"]


def test_no_bundled_indicator_makes_a_finding_of_a_normal_value(reader, knowledge):
    checked = 0
    for indicator in indicators_of(knowledge).values():
        if (normal := indicator.range_for()) and indicator.unit not in ("+", "titre"):
            value = (max(normal.low, indicator.minimum) + min(normal.high, indicator.maximum)) / 2
            for reading in read(reader, f"{indicator.name} {value:.3f}{indicator.unit}"):
                assert (reading.present, reading.problem) == ((), ""), indicator.name
                checked += 1
    assert checked > 90


def test_a_reader_can_be_sent_to_a_worker(reader):
    assert read(pickle.loads(pickle.dumps(reader)), "T 39℃") == read(reader, "T 39℃")


PIECES = "T BP WBC ALT 淀粉酶 尿常规 腹水 隐血 HBsAg 大便 术后 肝肋下 体重下降"
PIECES += " 主诉 男 岁 天 月 次 前 术 半 十 两 多 0 1 39.5 120 ٣"
PIECES += " / ~ - + ± ( ) : ， 。 、 ×10 ^9 ⁹ e /L /HP U/L ℃ % cm kg < ↑ 正常 升高 阳性 大量 正常值"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=14).map("".join))
def test_any_text_gives_spans_inside_it_and_no_contradiction(reader, text):
    for reading in read(reader, text):
        assert 0 <= reading.start <= reading.end <= len(text)
        assert not set(reading.present) & set(reading.absent)
        assert not (reading.problem and (reading.present or reading.absent))
