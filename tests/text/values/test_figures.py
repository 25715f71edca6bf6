import pytest

from dxgraph.text.values.figures import read_figure, read_series


@pytest.mark.parametrize(
    "row", [" 2.7 ↓ mmol/l 3.5-5.3", " k 2.7 mmol/l 3.5~5.3 l", "(3.5-5.3mmol/l)2.7↓", " mmol/l 3.5-5.3 2.7 偏低"]
)
def test_unit_flag_and_range_come_in_any_order(row):
    figure = read_figure(row, 0)
    assert (figure.number, figure.unit, figure.flag, figure.stated[:2]) == (2.7, "mmol/l", -1, (3.5, 5.3))
    assert figure.end == len(row)


@pytest.mark.parametrize(("text", "bound"), [("未达39℃", "<"), ("≤5", "<="), ("70g/l以上", ">="), ("39℃", "")])
def test_bounds(text, bound):
    assert read_figure(text, 0).bound == bound


@pytest.mark.parametrize("text", ["3天", "2+", "1:80", "自3月起", "检查正常,5天后复诊"])
def test_what_is_no_figure(text):
    assert read_figure(text, 0) is None


@pytest.mark.parametrize(("count", "numbers"), [(2, [120, 340]), (1, [120340])])
def test_the_count_of_names_settles_a_comma(count, numbers):
    assert [figure.number for _, figure in read_series("分别为120,340", 0, count)] == numbers
