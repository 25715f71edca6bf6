import pytest

from dxgraph.text import forms
from dxgraph.text.clean import clean
from dxgraph.text.layout import lay_out


def kind_at(text, word):
    cleaned = clean(text).text
    return next(section.kind for section in lay_out(cleaned).sections if cleaned.index(word) < section.end)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("跛行", "illness"),
        ("主诉：跛行", "complaint"),
        ("家族史：无。\n体 格 检 查\n跛行", "physical"),
        ("家族史：无。\n三、体格检查\n跛行", "physical"),
        ("【既往史】跛行", "past"),
        ("既往史：痛风。\n骨科情况：跛行", "physical"),
        ("家族史：父亲痛风。T 38℃，跛行", "physical"),
        ("家族史：父亲痛风。母亲跛行", "family"),
        ("鉴别诊断：痛风。查体：跛行", "ignored"),
        ("初步诊断：跛行", "label"),
    ],
)
def test_the_section_of_a_word(text, kind):
    assert kind_at(text, "跛行") == kind


def test_sections_cover_the_text_and_what_is_not_read_is_blank():
    text = clean("主诉：跛行\n初步诊断：痛风\n查体：发热").text
    layout = lay_out(text)
    assert [section.start for section in layout.sections[1:]] == [section.end for section in layout.sections[:-1]]
    assert len(layout.readable) == len(layout.body) == layout.sections[-1].end == len(text)
    assert "痛风" not in layout.readable
    assert "主诉" not in layout.body


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        *((text, forms.NO) for text in ("发热：否", "发热(-)", "发热-", '"发热": false', "发热：□有 ☑无")),
        *((text, forms.YES) for text in ("发热：有", "发热(++)", '"发热": true', "发热：☑有 □无")),
        *((text, forms.UNANSWERED) for text in ("发热：不详", "发热：□有 □无", '"发热": null')),
    ],
)
def test_a_forms_answer_becomes_one_mark(text, mark):
    body = lay_out(clean(text).text).body
    assert [character for character in body if "\0" < character < "\5"] == [mark]
