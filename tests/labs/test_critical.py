"""Each case is a note, then the words of each critical value and the finding that names it."""

import math
import pickle

import pytest

import dxgraph
from dxgraph.domain.network import NETWORK
from dxgraph.domain.notes import Note
from dxgraph.errors import InputError, KnowledgeWarning
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.bundled import bundled_folders, bundled_sources
from dxgraph.etl.tables import read_source
from dxgraph.graph.knowledge import read_knowledge
from dxgraph.inference.diagnosis.critical import CriticalValues
from dxgraph.labs.indicators import indicators_of, range_layers_of
from dxgraph.labs.ranges import choose_range
from dxgraph.text.reader import Reader

CRITICAL = """
夜班复查K 6.2mmol/L | K 6.2mmol/L=高钾血症
腹泻三天，血钾2.8mmol/L，血钠118mmol/L | 血钾2.8mmol/L=低钾血症 ; 血钠118mmol/L=低钠血症
面色苍白，Hb 4.2g/dL | Hb 4.2g/dL=重度贫血
化疗后ANC 0.2×10^9/L | ANC 0.2×10^9/L=粒细胞缺乏
四肢湿冷，BP 66/28mmHg | BP 66/28mmHg=低血压
头痛，血压226/134mmHg | 血压226/134mmHg=血压明显升高
血压118/26mmHg | 血压118/26mmHg=舒张压降低
镇痛后呼吸5次/分 | 呼吸5次/分=呼吸缓慢
呼之不应，血压测不出，再量仍血压测不到 | 血压测不出=低血压
血钾>7mmol/L | 血钾>7mmol/L=高钾血症
血小板<10×10^9/L | 血小板<10×10^9/L=血小板重度减少
cTnI 8.5ng/mL(<0.04) | cTnI 8.5ng/mL(<0.04)=心肌损伤标志物升高
血糖2.0mmol/L，再查血糖2.0mmol/L，其后血糖1.8mmol/L | 血糖2.0mmol/L=严重低血糖 ; 血糖1.8mmol/L=严重低血糖
去年血钾6.9mmol/L。今日血钾6.9mmol/L↑ | 血钾6.9mmol/L↑=高钾血症
当地医院查血钠165mmol/L | 血钠165mmol/L=高钠血症
心率32次/分时出现黑矇 | 心率32次/分=心动过缓
糖尿病8年，今晨血糖最低1.9mmol/L | 血糖最低1.9mmol/L=严重低血糖
<p>复&nbsp;查：</p><b>血鉀7.1mmol/L</b> | 血鉀7.1mmol/L=高钾血症
男婴，出生5天，心率70次/分 | 心率70次/分=心动过缓
男婴，出生5天，总胆红素380μmol/L | 总胆红素380μmol/L=重度高胆红素血症
患儿心率230次/分 | 心率230次/分=心动过速
"""
QUIET = """
血钾6.1mmol/L，血钠121mmol/L
服华法林，INR 2.4，Hb 108g/L，T 39℃，P 112次/分，BP 165/100mmHg
男，60岁，总胆红素380μmol/L
男婴，出生5天，心率165次/分，呼吸48次/分，血压62/36mmHg，血钾6.4mmol/L
患儿心率160次/分，呼吸40次/分
既往史：血钾6.9mmol/L
两年前血糖1.5mmol/L
高血压20年，血压最高达230/130mmHg
母亲血红蛋白40g/L
如血钾>6.5mmol/L，联系肾内科
若呼吸6次/分，停用镇痛泵
如血压测不出，立即呼叫
血小板低于20×10^9/L时输注
保持血小板20×10^9/L以上
血小板>10×10^9/L
PaO2>45mmHg
呼吸>6次/分
<p>复&nbsp;查：</p>呼吸&gt;6次/分
cTnI<1ng/mL
cTnT 0.12ng/mL(0-0.2)
血钾69mmol/L
血钾明显升高，血压下降
既往血压测不出
尿常规：pH 6.5
"""
WARD = {
    "indicators": "indicator,unit\n血锂,mmol/L",
    "critical": "critical_of,age_min,low,high,standard\n血锂,,,2,our list\n血钾,18,3,6,our list",
}


def finder_of(knowledge):
    reader, values = Reader(knowledge), CriticalValues(knowledge)

    def find(text):
        return [f"{text[one.start : one.end]}={one.finding}" for one in values.find(reader.read(Note("1", text)))]

    return find


def written(folder, tables):
    folder.mkdir(exist_ok=True)
    for name, table in tables.items():
        (folder / f"{name}.csv").write_text(table, "utf-8")
    return folder


@pytest.fixture(scope="module")
def find(bundled_knowledge):
    return finder_of(bundled_knowledge)


@pytest.fixture(scope="module")
def find_on_ward(tmp_path_factory):
    ward = read_source([written(tmp_path_factory.mktemp("ward"), WARD)], "ward")
    return finder_of(knowledge_of([ward, *bundled_sources(bundled_folders())], NETWORK))


@pytest.mark.parametrize("case", CRITICAL.strip().splitlines())
def test_critical_values_are_listed(find, case):
    text, expected = case.split(" | ")
    assert find(text) == expected.split(" ; ")


@pytest.mark.parametrize("text", QUIET.strip().splitlines())
def test_other_values_are_not(find, text):
    assert find(text) == []


def test_a_hospitals_limits_win_for_the_people_whom_they_cover(find, find_on_ward):
    adult, child = "男，50岁，血钾6.1mmol/L", "男，9岁，血钾6.1mmol/L，后血钾6.3mmol/L"
    assert (find(adult), find_on_ward(adult)) == ([], ["血钾6.1mmol/L=高钾血症"])
    assert find_on_ward(child) == ["血钾6.3mmol/L=高钾血症"]


def test_an_indicator_without_findings_is_qualified_like_any_other(find_on_ward):
    assert find_on_ward("手抖，血锂2.6mmol/L") == ["血锂2.6mmol/L=血锂过高"]
    for text in ("既往史：血锂2.6mmol/L", "三年前血锂2.6mmol/L", "父亲血锂2.6mmol/L", "血锂<3mmol/L"):
        assert find_on_ward(text) == [], text


def test_no_bundled_limit_is_a_normal_value_at_any_age(bundled_knowledge):
    indicators, checked = indicators_of(bundled_knowledge), 0
    for place, layers in range_layers_of(bundled_knowledge, "HAS_CRITICAL_LIMITS").items():
        for age in (0, 0.01, 0.05, 0.2, 0.7, 1.5, 4, 7, 13.5, 16, 40, 90):
            if limits := choose_range(layers, None, age):
                normal = indicators[place].range_for(None, age)
                finite = filter(math.isfinite, (limits.low, limits.high))
                assert all(normal.grade(limit) for limit in finite), (indicators[place].name, age)
                checked += 1
    assert checked > 400


def test_it_can_be_sent_to_a_worker(bundled_knowledge):
    read = Reader(bundled_knowledge).read(Note("1", "血钾7mmol/L"))
    sent = pickle.loads(pickle.dumps(CriticalValues(bundled_knowledge)))
    assert [one.finding for one in sent.find(read)] == ["高钾血症"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("血钾,6,3", "rise"), ("血钾,4,4", "below `high`"), ("血钾,,", "needs a low or a high"), ("血钾,三,6", "`low`")],
)
def test_a_bad_row_is_named_with_its_cause(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        read_source([written(tmp_path, {"critical": f"critical_of,low,high\n{row}"})], "ward")


def test_limits_are_edited_in_the_graph_and_survive_an_export(empty_graph, wipe, tmp_path):
    tables = {"indicators": "indicator,unit\n血钾,mmol/L", "critical": "critical_of,low,high\n血钾,2.8,6.2"}
    ward = written(tmp_path / "ward", tables)

    def find(text):
        return finder_of(read_knowledge(empty_graph, NETWORK))(text)

    dxgraph.load([ward], empty_graph)
    assert find("血钾6.0mmol/L") == []
    empty_graph.write("MATCH (:Indicator {name: '血钾'})-[:HAS_CRITICAL_LIMITS]->(r) SET r.cutoffs = [3.0, 6.0]")
    dxgraph.load([ward], empty_graph)
    assert find("血钾6.0mmol/L") == ["血钾6.0mmol/L=血钾过高"]

    empty_graph.write(
        """MATCH (i:Indicator {name: '血钾'}) CREATE (i)-[:HAS_CRITICAL_LIMITS]->
        (:Range {name: '老年血钾', age_min: 65, cutoff_names: ['low', 'high'], cutoffs: [3, 5.8]})"""
    )
    dxgraph.export(tmp_path / "out", empty_graph)
    wipe(empty_graph)
    dxgraph.load(tmp_path / "out", empty_graph)
    assert find("70岁，血钾5.9mmol/L") == ["血钾5.9mmol/L=血钾过高"]
    assert find("40岁，血钾5.9mmol/L，血钾3.0mmol/L") == ["血钾3.0mmol/L=血钾过低"]

    empty_graph.write("MATCH (r:Range {name: '老年血钾'}) SET r.cutoffs = 5.8")
    with pytest.warns(KnowledgeWarning, match="老年血钾"):
        assert find("70岁，血钾5.9mmol/L，血钾6.0mmol/L") == ["血钾6.0mmol/L=血钾过高"]
