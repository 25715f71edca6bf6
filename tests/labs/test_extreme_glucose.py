import pytest

from dxgraph.errors import InputError
from dxgraph.inference.diabetes.ranges import indicators_by_name
from dxgraph.inference.diabetes.stored import StoredModel
from dxgraph.labs.checkups import CheckupTable, TableOptions

INDICATORS = indicators_by_name(StoredModel().ranges)


def test_hypoglycaemia_is_named_and_a_high_glucose_in_the_wrong_unit_is_still_flagged():
    rows = [{"空腹血糖(mmol/L)": cell} for cell in ("LO", 2.1, 160, *[5.2] * 30)]
    off_scale, low, high, usual, *_ = CheckupTable(rows, INDICATORS, TableOptions())
    assert all("hypoglycaemia" in person.warnings[0] for person in (off_scale, low))
    assert [bool(person.flags) for person in (low, high, usual)] == [False, True, False]


def test_results_without_a_header_are_refused_and_not_quoted(tmp_path):
    (path := tmp_path / "long.csv").write_text("A1,某甲,女,31,血糖,12.5\nA2,某乙,男,50,血糖,5.0\n", "utf-8")
    with pytest.raises(InputError, match="no header") as refusal:
        CheckupTable(path, INDICATORS, TableOptions())
    assert "某" not in str(refusal.value)
