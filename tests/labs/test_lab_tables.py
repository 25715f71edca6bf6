import pytest

from dxgraph.domain.facts import Ref
from dxgraph.errors import InputError
from dxgraph.etl.lab_tables import HIGHEST, LOWEST, UNKNOWN, measure_facts
from dxgraph.etl.tables import read_source
from dxgraph.labs.ranges import Grade

HEADER = "range_of,sex,severely_low,generally_low,low,high,generally_high,severely_high,values_per_grade\n"


def source_of(tmp_path, text):
    (tmp_path / "table.csv").write_text(text, encoding="utf-8")
    return read_source([tmp_path / "table.csv"], "hospital")


def test_a_range_gives_triples_over_the_seven_grades(tmp_path):
    source = source_of(tmp_path, HEADER + "钾,男,2,3,4,5,6,7,1\n")
    values = {node.name: node.properties.get("value") for node in source.nodes if node.label == "LabValue"}
    triples = [(fact.type, values[fact.end.name]) for fact in source.facts if fact.properties == {"sex": "male"}]
    assert triples == list(zip(Grade.__members__, [1, 2.5, 3.5, 4.5, 5.5, 6.5, 10.5], strict=True))
    assert {HIGHEST, LOWEST, UNKNOWN} <= values.keys()


def test_different_cutoffs_for_the_same_people_are_different_nodes(tmp_path):
    ours, theirs = (source_of(tmp_path, f"range_of,high\nALT,{high}\n").nodes[0] for high in (40, 64))
    assert ours.label == theirs.label == "Range"
    assert ours.name != theirs.name


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("range_of,low,high\nALT,40,7", "rise"),
        ("range_of,low,high\nALT,七,40", "`low`"),
        ("range_of,low,high\nALT,7,inf", "`high`"),
        ("range_of,low,high\nALT,,", "needs a low or a high"),
        ("range_of,low,severely_high\nALT,7,400", "needs high"),
        ("range_of,high,age_min,age_max\nALT,40,60,18", "age_min"),
        ("range_of,high,values_per_grade\nALT,40,1000000", "values_per_grade"),
        ("indicator,factors\nALT,mg/dL", "factor"),
        ("indicator,min,max\nALT,9,1", "min must be below max"),
        ("indicator,formula\nALT,AST*2", "formula"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(tmp_path, table, cause):
    with pytest.raises(InputError, match=f"table.csv.*2.*{cause}"):
        source_of(tmp_path, table)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("体温≥39", {"体温": {"direction": ">=", "threshold": 39}}),
        ("HBV DNA high|ALT Very High", {"HBV DNA": {"direction": "high"}, "ALT": {"direction": "very high"}}),
        ("月 10~12|月 1~2", {"月": {"direction": "between", "limits": [10, 12, 1, 2]}}),
        ("", {}),
    ],
)
def test_a_measure_cell_gives_one_fact_for_each_indicator(cell, expected):
    assert {fact.end.name: fact.properties for fact in measure_facts(Ref("Finding", "x"), cell, "")} == expected


@pytest.mark.parametrize("cell", ["体温", "体温 hot", "体温 39~37", "体温 high|体温 low"])
def test_a_bad_measure_is_refused(cell):
    with pytest.raises(InputError, match="row 3"):
        list(measure_facts(Ref("Finding", "x"), cell, "row 3"))
