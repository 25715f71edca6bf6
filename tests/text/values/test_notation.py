import re

import pytest

from dxgraph.text.values.notation import NUMBER, UNIT, number_in, split_unit


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("2,350.5u/l", 2350.5),
        ("18 000/ul", 18000),
        ("15 109/l", 15),
        ("6. 85,", 6.85),
        ("230. 2.肝功能", 230),
        ("4,7mmol/l", 4.7),
        ("80,120/80mmhg", 80),
        ("38度4", 38.4),
        ("39度3天", 39),
        ("2万6", 26000),
        ("3千克", 3),
        ("2.5e+04", 25000),
    ],
)
def test_a_number_takes_only_its_own_digits(text, number):
    assert number_in(re.match(NUMBER, text)[0]) == number


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("×10⁹/l", (9, "/l")),
        ("*1012 /l", (12, "/l")),
        ("×10/l", (None, "/l")),
        ("log10 iu/ml", (0, "iu/ml")),
        ("mmo1/1", (0, "mmol/l")),
        ("mmh₂o", (0, "mmh2o")),
    ],
)
def test_a_unit_splits_into_its_power_and_the_rest(written, parts):
    assert re.fullmatch(UNIT, written)
    assert split_unit(written) == parts
