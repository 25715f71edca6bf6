import pytest

from dxgraph.text.values.verdicts import STARTS, read_verdict


@pytest.mark.parametrize(
    ("text", "form", "grade", "amount"),
    [
        ("明显升高", "words", 2, None),
        ("、ast均未见异常", "words", 0, None),
        ("不高", "not high", None, None),
        (":阳性(3+)", "sign", 2, 3),
        ("+~++", "sign", 2, 2),
        ("(±)", "sign", None, 0.5),
        (" 1:320", "titre", None, 320),
        ("超过正常值3倍", "multiple", 1, 3),
        ("满视野", "cells", 2, None),
        ("下降了12", "change", None, None),
    ],
)
def test_verdicts(text, form, grade, amount):
    assert read_verdict(text, 0)[:4] == (len(text), form, grade, amount)
    assert text[0] in STARTS
