import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.text.clean import clean, standard_characters

PROSE = "患者三天前无诱因出现右膝疼痛，活动后加重，休息后稍有缓解，无发热，无寒战，曾在外院贴膏药，效果不佳，今来就诊。"


@pytest.mark.parametrize(
    ("given_text", "expected"),
    [
        ("發熱、嘔吐", "发热、呕吐"),
        ("⻩疸，⼼悸", "黄疸,心悸"),
        ("发\u200b热\ufeff", "发热"),
        ("<p>发热</p>T&gt;38", "\n发热\nt>38"),
        ("WBC 12×10<sup>9</sup>/L", "wbc 12×10^9/l"),
        ("Hb<60，直径>2cm", "hb<60,直径>2cm"),
        ("右 膝 疼 痛", "右膝疼痛"),
        ("发热 寒战", "发热 寒战"),
        ("发热\r\n寒战", "发热\n寒战"),
    ],
)
def test_copying_is_undone(given_text, expected):
    assert clean(given_text).text == expected


def test_hard_wraps_are_joined_but_a_list_keeps_its_lines():
    wrapped = "\n".join(PROSE[start : start + 18] for start in range(0, len(PROSE), 18))
    assert clean(wrapped).text == clean(PROSE).text
    assert clean("无发热\n右膝疼痛\n跛行").text.count("\n") == 2


def test_offsets_lead_back_to_the_text_as_given():
    text = "<b>無</b>發\u200b熱"
    cleaned = clean(text)
    start = cleaned.text.index("发热")
    assert text[slice(*cleaned.given(start, start + 2))] == "發\u200b熱"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["<br>", "&amp;", " ", "\n", "\u200b", "熱", "，"]) | st.text(max_size=3)).map("".join))
def test_every_clean_character_has_an_origin_in_order(text):
    cleaned = clean(text)
    origins = list(cleaned.origins or range(len(cleaned.text)))
    assert len(origins) == len(cleaned.text)
    assert origins == sorted(origins)
    assert all(origin < len(text) for origin in origins)
    assert len(standard_characters(text)) == len(text)
