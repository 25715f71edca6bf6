"""A case is a sentence and what is read in it: +present, -absent, ?possible, <history, ^family, !not present."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.text.cues import word_lists

STATUSES = {"+": "present", "-": "absent", "?": "possible", "<": "history", "^": "family"}

COMPOSED = """
腹部疼痛，以右下腹为著 | +右下腹痛
痛始于脐周，后固定于右下腹 | +转移性右下腹痛
疼痛位于左下腹 | +左下腹痛 !右下腹痛
上腹痛，呈持续性，向腰背部放射 | +上腹痛 +持续性腹痛
头痛，腹部平坦 | +头痛 !腹痛
胆囊壁毛糙、增厚 | +胆囊壁增厚
胆囊增大，壁增厚 | +胆囊壁增厚
右下腹压痛、反跳痛 | +右下腹压痛 +右下腹反跳痛
乳突压痛 | !腹部压痛
肝、脾肿大 | +肝大 +脾大
有痛风 | !腹痛
肝大小正常 | !肝大
Ｍｕｒｐｈｙ征阳性 | +墨菲征
粘液脓血便 | +黏液脓血便
"""
NEGATED = """
无恶心、呕吐及腹泻 | -恶心 -呕吐 -腹泻
无恶心，呕吐，发热等症状 | -恶心 -呕吐 -发热
无发热，恶心明显 | -发热 +恶心
无发热但有呕吐 | -发热 +呕吐
腹痛不伴发热 | +腹痛 -发热
Murphy征(-) | -墨菲征
墨菲氏征阴性 | -墨菲征
Murphy 征阴性 | -墨菲征
移动性浊音（一） | -移动性浊音
肝脾未及 | -肝大 -脾大
肝脾肋下未触及 | -肝大 -脾大
右下腹压痛（+）反跳痛（-） | +右下腹压痛 -右下腹反跳痛
右上腹压痛、Murphy征阴性 | +右上腹压痛 -墨菲征
无明显诱因出现腹痛 | +腹痛
无明显诱因腹泻3天 | +腹泻
腹痛无明显诱因 | +腹痛
腹痛无缓解 | +腹痛
无痛性黄疸 | +无痛性黄疸
四肢无力 | +肢体无力
无尿频、尿急 | -尿频 -尿急
不发热 | -发热
今日未再发热 | -发热
否认近期有腹泻 | -腹泻
腹水征(-) | -腹水
上腹痛，持续不缓解 | !腹泻 +上腹痛
否认肝硬化病史 | -肝硬化
否认“肝硬化”、“糖尿病”史 | -肝硬化 -糖尿病
否认“肝硬化，糖尿病”等病史 | -肝硬化 -糖尿病
否认曾经患有糖尿病 | -糖尿病
无食物、药物过敏史 | -药物过敏
未见肠型及蠕动波 | -肠型
无畏寒发热 | -发热
肝、脾不大 | -肝大 -脾大
右下腹包块不大 | +右下腹包块
无固定压痛及反跳痛 | -反跳痛
无任何先兆大量呕血 | +呕血
没力气、腹胀 | +腹胀
"""
QUALIFIED = """
既往有胃溃疡，现腹泻2天 | <胃溃疡 +腹泻
有肝硬化、胆囊结石病史 | <肝硬化 <胆囊结石
5年前胃镜示胃溃疡 | <胃溃疡
3年前出现上腹痛 | +上腹痛
父亲患结肠癌，患者便血 | ^结肠癌 +便血
有胃癌家族史 | ^胃癌
母亲代诉腹泻 | +腹泻
CT：考虑胰腺癌 | ?胰腺癌
胰腺癌待排 | ?胰腺癌
不排除肠梗阻 | ?肠梗阻
如出现黑便、呕血，及时就诊 | ?黑便 ?呕血
门诊以“急性阑尾炎，肠梗阻”收入院 | ?急性阑尾炎 ?肠梗阻
按胃炎治疗无效 | ?胃炎 !胃黏膜慢性炎症
脓液如果酱，肝大 | +肝大
为行胆囊切除术入院 | !胆囊切除术后
胃MT | +胃癌
胃液MTB阳性 | !胃癌
因腹痛收入院 | +腹痛
既往无肝炎史，黄疸1周 | +黄疸
胃癌根治术后9天 | <胃癌
因胃溃疡出血行胃大部切除术 | <胃溃疡
血红蛋白由140降至78g/L | +贫血
2年前行胆囊切除，腹胀3天，肠鸣音亢进 | <胆囊切除术后 +腹胀 +肠鸣音亢进
2年前患胃溃疡，黑便，服药后好转 | <黑便
舅舅有胃癌，粪隐血阳性 | ^胃癌 +粪隐血阳性
半年余前因胃溃疡住院 | <胃溃疡
"""
SECTIONS = """
主诉：腹痛\\n既往史：胃溃疡\\n家族史：胃癌\\n查体：黄疸 | +腹痛 <胃溃疡 ^胃癌 +黄疸
主诉：腹痛\\n初步诊断：急性胰腺炎 | +腹痛 !急性胰腺炎
腹痛1天。出院诊断：1.胃溃疡 2.贫血 | +腹痛 !胃溃疡 !贫血
【鉴别诊断】胆囊炎：多有发热。查体：黄疸\\n【辅助检查】CT示脂肪肝 | !发热 !黄疸 +脂肪肝
诊疗计划：处理呕吐 | !呕吐
手术知情同意书\\n术后出血、发热 | !发热
辅助检查：病理诊断：胃癌 | +胃癌
"""
CASES = [line.split(" | ") for line in (COMPOSED + NEGATED + QUALIFIED + SECTIONS).splitlines() if line]


@pytest.fixture(scope="module")
def statuses(bundled_knowledge, bundled_reader, extract):
    """What a text says of each concept: its own mentions, and those of its kinds unless they are denied."""
    concepts = bundled_knowledge.concepts
    places = {concept.name: place for place, concept in enumerate(concepts) if concept.label in ("Finding", "Disease")}

    def read(text):
        found = {name: set() for name in places}
        for mention in (mention for mention in extract(text).mentions if mention.concept):
            above = () if mention.status == "absent" else bundled_reader.hierarchy[places[mention.concept]]
            for name in (mention.concept, *(concepts[place].name for place in above)):
                found[name].add(mention.status)
        return found

    return read


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_sentence(statuses, text, expected):
    found = statuses(text.replace("\\n", "\n"))
    for mark, name in ((item[0], item[1:]) for item in expected.split()):
        if mark == "!":
            assert "present" not in found[name], name
        else:
            assert found[name] == {STATUSES[mark]}, name


def test_a_mention_keeps_its_qualifiers_apart_and_names_its_cue(extract):
    (mention,) = extract("否认肝硬化病史").mentions
    assert (mention.status, mention.cue, mention.negated, mention.past) == ("absent", "否认", True, True)


def test_there_are_at_least_as_many_negation_cues_as_in_the_paper():
    assert (
        len({cue for kind, cues in word_lists("cues.csv").items() if kind.startswith("denies") for cue in cues}) >= 46
    )


def test_an_unlisted_wording_is_read_by_similarity(statuses):
    assert statuses("扑翼样振颤")["扑翼样震颤"] == {"present"}


def test_similarity_never_crosses_side_or_direction():
    from dxgraph.text.similarity import Similarity

    similarity = Similarity({"左锁骨上结节": 1, "血淀粉酶升高": 2, "胃黏膜皱襞粗大": 3}, ["胃", "肠"])
    assert similarity.nearest("血淀份酶升高") == 2
    assert [similarity.nearest(text) for text in ("右锁骨上结节", "血淀粉酶不高", "肠黏膜皱襞粗大")] == [None] * 3


def test_phrases_that_give_nothing_are_listed(extract):
    assert extract("腹痛，天气晴朗").unread == ["天气晴朗"]


WORDS = [
    "无",
    "腹痛",
    "右下腹",
    "压痛",
    "，",
    "。",
    "、",
    "\n",
    "主诉：",
    "初步诊断：",
    "(-)",
    "病史",
    "T39℃",
    "😀",
    "İ",
    " ",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=30).map("".join))
def test_any_text_gives_offsets_that_hold(extract, text):
    for mention in extract(text).mentions:
        assert 0 <= mention.start < mention.end <= len(text)
        assert mention.text == text[mention.start : mention.end]
