"""Reading TCM notes and ranking from the bundled tables. Nothing here needs Neo4j."""

import pickle
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dxgraph
from dxgraph.domain.notes import Note
from dxgraph.errors import KnowledgeWarning
from dxgraph.inference.syndrome.predictor import NO_SYNDROME, TOO_FEW, Differentiator
from dxgraph.inference.syndrome.votes import ElementGraph
from dxgraph.text.lexicon import wordings
from dxgraph.text.syndrome_names import SyndromeNames
from dxgraph.text.tcm import TcmReader


@pytest.fixture(scope="module")
def predictor(tcm):
    return Differentiator(tcm)


def one(predictor, text):
    return predictor.predict([Note("1", text)])[0]


def test_the_bundled_graph_is_whole(tcm):
    sizes = Counter(concept.label for concept in tcm.concepts)
    assert sizes["Finding"] >= 600 and sizes["Syndrome"] >= 200
    assert sum("·" not in syndrome.name for syndrome in tcm.labelled("Syndrome").values()) >= 200
    elements = set(tcm.labelled("Element"))
    assert elements == {edge.end for edge in tcm.of("SUGGESTS")} == {edge.end for edge in tcm.of("HAS_ELEMENT")}
    assert set(tcm.labelled("Syndrome")) == {edge.end for edge in tcm.of("SEEN_IN")}
    meanings = Counter((tcm.concepts[place].label, text) for text, place, _ in wordings(tcm))
    assert [text for (label, text), count in meanings.items() if count > 1 and label != "Term"] == []


def test_every_finding_is_read_from_its_own_name(tcm):
    reader = TcmReader(tcm)
    findings = tcm.labelled("Finding")
    read = {place: {seen.finding for seen in reader.read(Note("", f.name)).findings} for place, f in findings.items()}
    assert [findings[place].name for place, found in read.items() if place not in found] == []


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("舌红苔黄腻，脉滑数", "舌红 苔黄 苔腻 脉滑 脉数"),
        ("舌质淡红，苔薄白，脉沉细无力", "舌淡红 苔薄 苔白 脉沉 脉细 脉无力"),
        ("舌淡胖，边有齿痕", "舌淡 舌胖 舌有齿痕"),
        ("无汗，口不渴，无苔，不欲饮", "无汗 口不渴 无苔 不欲饮"),
        ("咳嗽，无发热、恶寒，否认胸痛，不咳血", "咳嗽"),
        ("口唇红润，舌体胖大，舌苔少津", "舌胖 苔燥"),
        ("咽中如有物梗阻，畏寒肢冷，脉虚弱", "咽中异物感 畏寒 肢冷 脉弱"),
        ("带下量多，色黄质稠", "带下量多 带下黄臭"),
        ("苔白转黄，脉弦长有力", "苔白 苔黄 脉弦 脉有力"),
        ("苔焦黄，脉短涩", "苔焦 苔黄 脉短 脉涩"),
        ("月经先期，量多。头晕且痛", "月经先期 月经量多 头晕 头痛"),
        ("心悸，若有所失，多梦，舌淡，脉细", "心悸 多梦 舌淡 脉细"),
        ("舌淡，脉细。若出现心悸、胸痛，及时就诊", "舌淡 脉细"),
        ("脉数，嘱其饮食宜细软", "脉数"),
        ("头晕。\n家族史：母亲有消渴\n中医诊断：胁痛", "头晕"),
    ],
)
def test_findings(predictor, text, findings):
    assert sorted(one(predictor, text).findings) == sorted(findings.split())


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("现病史：头晕，耳鸣\n主诉：失眠半年", "失眠半年"),
        ("平素乏力。主诉咳嗽三天。伴咽痒", "咳嗽三天"),
        ("李某，女，素有头晕，因腹泻两周就诊。", "腹泻两周"),
        ("王某，男，60岁，舌红，心悸一月，气短", "心悸一月"),
    ],
)
def test_the_chief_complaint_is_found(predictor, text, complaint):
    assert text[slice(*one(predictor, text).complaint_span)] == complaint


@pytest.mark.parametrize(
    ("name", "elements", "rest"),
    [
        ("湿热阻滞经脉", "湿 热 经络", ""),
        ("肝肾阴虚", "肝 肾 阴虚", ""),
        ("气血两虚", "气虚 血虚", ""),
        ("肝郁脾虚型", "肝 脾 气滞 气虚", ""),
        ("脾虚肝郁证", "肝 脾 气滞 气虚", ""),
        ("小肠虚寒", "小肠 阳虚 寒", ""),
        ("胃热兼蛔扰", "胃 热", "蛔"),
        ("恢复期", "", "恢复期"),
    ],
)
def test_syndrome_names_decompose(tcm, name, elements, rest):
    parts = SyndromeNames(tcm).decompose(name)
    assert ({tcm.concepts[place].name for place in parts.elements}, parts.rest) == (set(elements.split()), rest)


@pytest.mark.parametrize(
    ("text", "location", "nature", "syndrome"),
    [
        ("尿频尿急，小便灼热刺痛，尿色黄赤，苔黄腻，脉滑数", "膀胱", "热", "膀胱湿热证"),
        ("腰膝冷痛，夜尿频多，阳痿，畏寒肢冷，舌淡，脉沉迟", "肾", "阳虚", "肾阳虚证"),
        ("胸痛如针刺，痛处固定，心悸，舌紫暗，脉涩", "心", "血瘀", "心血瘀阻证"),
    ],
)
def test_rankings_and_their_evidence(predictor, text, location, nature, syndrome):
    result = one(predictor, text)
    assert (result.locations[0].name, result.natures[0].name, result.syndromes[0].name) == (location, nature, syndrome)
    assert result.locations[0].selected
    for element in result.locations + result.natures:
        assert element.evidence and all(text[found.start : found.end] for found in element.evidence)


def test_a_presentation_is_named_by_its_syndrome_and_only_once(predictor):
    fits = one(predictor, "入睡困难，多梦易醒，心悸健忘，神疲食少，头晕，腹胀便溏，舌淡，脉细无力").syndromes
    assert (fits[0].name, fits[0].presentation) == ("心脾两虚证", "不寐·心脾两虚证")
    assert len({fit.name for fit in fits}) == 3


def test_a_syndrome_votes_most_for_the_elements_in_its_name(tcm):
    graph = ElementGraph(tcm, TcmReader(tcm).hierarchy)
    row = [tcm.concepts[place].name for place in graph.syndromes].index("疫毒蕴肠证")
    votes = {tcm.concepts[place].name: vote for place, vote in zip(graph.elements, graph.members[row], strict=True)}
    assert votes["大肠"] == votes["毒"] > votes["热"] > votes["寒"] == 0


def test_each_of_the_four_examinations_may_have_its_own_column(predictor):
    row = {"主诉": "咳嗽三天", "望诊": "面红", "问诊": "口渴", "舌质": "红", "舌苔": "黄腻", "脉象": "滑数"}
    (result,) = dxgraph.predict(predictor, [row])
    assert result.findings == ["咳嗽", "面红", "口渴", "舌红", "苔黄", "苔腻", "脉滑", "脉数"]


def test_a_note_without_findings_ranks_nothing(predictor):
    result = one(predictor, "今日天气晴朗，无咳嗽")
    assert (result.locations, result.natures, result.syndromes) == ([], [], [])
    assert result.notice


@pytest.mark.parametrize("text", ["咳嗽", "胃脘刺痛", "咳嗽，咳嗽，咳嗽", "胁胀，脉弦", "头痛，无发热、恶寒、咳嗽"])
def test_one_finding_or_two_select_nothing_and_name_no_syndrome(predictor, text):
    result = one(predictor, text)
    assert (result.syndromes, result.notice) == ([], TOO_FEW)
    assert {element.selected for element in result.locations + result.natures} == {False}


def test_three_findings_name_only_syndromes_that_have_two_of_them(predictor):
    related, scattered = one(predictor, "胁胀，善太息，脉弦"), one(predictor, "黄汗，关节弹响，倒经")
    assert (related.locations[0].name, related.locations[0].selected, related.notice) == ("肝", True, None)
    assert min(len(fit.findings) for fit in related.syndromes) >= 2
    assert (scattered.syndromes, scattered.notice) == ([], NO_SYNDROME)


def test_a_malformed_weight_is_skipped_with_a_warning(tcm):
    first, *rest = tcm.of("SUGGESTS")
    edited = replace(tcm, edges={**tcm.edges, "SUGGESTS": [first._replace(properties={"weight": "高"}), *rest]})
    with pytest.warns(KnowledgeWarning, match=tcm.concepts[first.start].name):
        assert one(Differentiator(edited), "咳嗽").locations[0].name == "肺"


def test_a_worker_gets_the_same_predictor(predictor):
    assert one(pickle.loads(pickle.dumps(predictor)), "胁胀，脉弦") == one(predictor, "胁胀，脉弦")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"舌苔脉红黄数细无不，。、\n 因痛胃", "主诉：", "就诊", "咳嗽", "诊断：", "😀"]), max_size=25
    )
)
def test_any_text_gives_ordered_scores_and_spans_within_it(predictor, pieces):
    text = "".join(pieces)
    result = one(predictor, text)
    for ranked in (result.locations, result.natures, result.syndromes):
        scores = [item.score for item in ranked]
        assert scores == sorted(scores, reverse=True) and all(0 <= score <= 1 for score in scores)
    assert all(0 <= e.start < e.end <= len(text) for element in result.natures for e in element.evidence)
