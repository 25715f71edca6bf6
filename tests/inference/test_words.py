import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.domain.icd import category_of, chapter_of, sex_of
from dxgraph.errors import InputError
from dxgraph.inference.words import Preparation, Segmenter, known_terms

TERMS = ["糖类抗原19-9", "无痛性黄疸", "腹痛", "发热", "呕吐", "墨菲征", "反跳痛"]


def words(text, **preparation):
    segmenter = Segmenter(TERMS, Preparation(**preparation))
    return segmenter.cut(segmenter.affirmed(text))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("腹痛，无发热、呕吐", {"腹痛"}),
        ("腹痛不伴发热", {"腹痛"}),
        ("无明显诱因出现腹痛", {"腹痛"}),
        ("无发热但呕吐", {"呕吐"}),
        ("墨菲征（-），反跳痛阳性", {"反跳痛"}),
        ("无痛性黄疸伴发热", {"无痛性黄疸", "发热"}),
        ("糖类抗原１９－９升高", {"糖类抗原19-9"}),
        ("主诉：腹痛\n鉴别诊断：发热\n出院诊断：呕吐", {"腹痛"}),
    ],
)
def test_only_what_is_affirmed_is_kept(text, kept):
    assert set(words(text)) & set(TERMS) == kept


def test_each_papers_settings():
    assert words("腹痛不伴发热，呕吐", denials="phrase") == ["呕吐"]
    assert "发热" in words("无发热", denials="keep")
    assert "但是" not in words("但是咳嗽")
    assert words("但是咳嗽", content_words_only=False) == ["但是", "咳嗽"]


def test_units_are_no_content_words():
    assert words("AFP 1200ng/ml，TBil 86μmol/L，3cm") == ["afp", "tbil"]
    assert words("3cm", content_words_only=False) == ["cm"]


def test_word_lists_may_have_codes_and_be_gbk(bundled_knowledge, tmp_path):
    (tmp_path / "icd.txt").write_text("A00.900 某种霍乱病\n拉唑肠溶片剂,20mg\n", "gbk")
    assert known_terms(bundled_knowledge, [tmp_path / "icd.txt"]) - known_terms(bundled_knowledge) == {
        "某种霍乱病",
        "拉唑肠溶片剂",
    }
    (tmp_path / "codes.txt").write_text("A00\n")
    with pytest.raises(InputError, match=r"codes\.txt"):
        known_terms(bundled_knowledge, [tmp_path / "codes.txt"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("腹痛发热无但，。(-)阴性ct1 \n", max_size=30))
def test_words_come_from_the_text_and_survive_a_trip_to_a_worker(text):
    segmenter = pickle.loads(pickle.dumps(Segmenter(TERMS, Preparation())))
    assert segmenter.cut(segmenter.affirmed(text)) == words(text)
    assert all(word in text for word in words(text))


def test_codes_roll_up():
    codes = ["k35.800x001", "D48", "D50.9", "H60", "B99", "A00", "T98", "Z99", "胃癌", None]
    chapters = ["K00-K93", "C00-D48", "D50-D89", "H60-H95", "A00-B99", "A00-B99", "S00-T98", "Z00-Z99", None, None]
    assert list(map(chapter_of, codes)) == chapters
    assert category_of(codes[0]) == "K35"
    assert list(map(sex_of, ["O00.1", "N43", "N20", None])) == ["female", "male", None, None]
