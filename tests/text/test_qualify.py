"""Each case gives the scope that governs 跛行."""

import pytest


@pytest.mark.parametrize(
    ("text", "qualifier", "value"),
    [
        ("无发热、跛行", "polarity", "denied"),
        ("无发热，寒战及跛行", "polarity", "denied"),
        ("跛行未见", "polarity", "denied"),
        ("跛行：否", "polarity", "denied"),
        ("无发热，跛行3天", "polarity", None),
        ("无明显诱因跛行", "polarity", None),
        ("跛行无缓解", "polarity", None),
        ("并非没有跛行", "polarity", None),
        ("不能排除跛行", "polarity", None),
        ("不能排除跛行", "certainty", "doubted"),
        ("如出现跛行请复诊", "certainty", "hypothetical"),
        ("门诊以跛行收入院", "certainty", "opinion"),
        ("2015年跛行", "time", "past"),
        ("跛行，已治愈", "time", "past"),
        ("既往痛风，今再发跛行", "time", None),
        ("舅舅跛行", "subject", "relative"),
        ("同事跛行", "subject", "other"),
        ("母亲代诉跛行", "subject", None),
    ],
)
def test_scope(stages, text, qualifier, value):
    read = stages(text)
    scope = getattr(read.qualifiers, qualifier)[read.tokens.text.index("跛行")]
    assert (scope and scope.value) == value
