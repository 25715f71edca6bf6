import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.domain.knowledge import Concept, Edge, Knowledge
from dxgraph.errors import KnowledgeWarning
from dxgraph.labs.indicators import indicator_of, indicators_of
from dxgraph.labs.measures import rules_of
from dxgraph.labs.ranges import CUTOFF_NAMES, Grade, Range


def limits(sex=None, age_min=None, age_max=None, **cutoffs):
    people = {"sex": sex, "age_min": age_min, "age_max": age_max}
    stated = {field: value for field, value in people.items() if value is not None}
    return {**stated, "cutoff_names": list(cutoffs), "cutoffs": list(cutoffs.values())}


def alt_with(*ranges):
    concepts = [Concept("Indicator", "alt", "ALT", {"unit": "U/L"})]
    concepts += [Concept("Range", f"r{n}", f"r{n}", properties) for n, (_, properties) in enumerate(ranges)]
    edges = [Edge(0, place, {}, source) for place, (source, _) in enumerate(ranges, 1)]
    return indicators_of(Knowledge(concepts, {"HAS_RANGE": edges}, [], ""))[0]


@pytest.mark.parametrize(
    ("unit", "factors", "written", "factor"),
    [
        ("μmol/L", ["mg/dL=17.1"], "umol/l", 1),
        ("μmol/L", ["mg/dL=17.1"], "mmol/L", 1000),
        ("μmol/L", ["mg/dL=17.1"], "mg/dL", 17.1),
        ("μmol/L", ["mg/dL=17.1"], "mg/L", 1.71),
        ("μmol/L", [], "mg/dL", None),
        ("g/L", [], "g/dL", 10),
        ("U/L", [], "IU/L", 1),
        ("10^9/L", [], "×10⁹/L", 1),
        ("10^9/L", [], "/mm³", 0.001),
        ("10^9/L", ["G/L=1"], "G/L", 1),
        ("mm", [], "厘米", 10),
        ("kg/m2", [], "kg/m²", 1),
    ],
)
def test_units_convert_by_prefix_or_by_the_indicators_factor(unit, factors, written, factor):
    assert indicator_of("x", {"unit": unit, "factors": factors}).factor(written) == pytest.approx(factor)


def test_seven_grades_and_a_value_on_a_cutoff_has_the_milder_one():
    graded = Range((1, 2, 3, 4, 5, 6))
    assert [graded.grade(value + 0.5) for value in range(7)] == list(Grade)
    assert [graded.grade(value) for value in range(1, 7)] == [-2, -1, 0, 0, 1, 2]


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.floats(-99, 99), min_size=6, max_size=6), st.lists(st.floats(-200, 200)))
def test_a_higher_value_never_has_a_lower_grade(cutoffs, values):
    indicator = alt_with(("", limits(**dict(zip(CUTOFF_NAMES, sorted(cutoffs), strict=True)))))
    grades = [indicator.grade(value) for value in sorted(values)]
    assert grades == sorted(grades)


def test_the_narrowest_range_for_the_person_holds():
    alt = alt_with(
        ("bundled", limits(high=50)),
        ("bundled", limits("female", 18, high=40)),
        ("bundled", limits(None, 0, 1, high=70)),
    )
    people = [("male", 30), ("female", 30), ("female", None), ("female", 10), ("female", 0.5), (None, None)]
    assert [alt.range_for(*person).high for person in people] == [50, 40, 40, 50, 70, 50]


def test_with_the_sex_unknown_only_what_is_abnormal_for_both_is_abnormal():
    alt = alt_with(("ours", limits("male", low=9, high=50)), ("ours", limits("female", low=7, high=40)))
    assert [alt.grade(value) for value in (6, 8, 45, 51)] == [-1, 0, 0, 1]


def test_a_hospitals_range_wins_and_the_bundled_one_fills_its_gaps():
    bundled = [("bundled", limits("male", 18, high=50, generally_high=200)), ("bundled", limits(None, 0, 18, high=30))]
    alt = alt_with(*bundled, ("hospital", limits(None, 18, high=64)))
    assert [alt.grade(value, "male", 30) for value in (60, 65, 201)] == [0, 1, 2]
    assert alt.grade(35, "male", 5) == Grade.SLIGHTLY_HIGH
    assert alt_with(("hospital", limits(high=64)), ("", limits(high=80))).grade(70) == Grade.NORMAL


@pytest.mark.parametrize(
    "edit", [{"cutoffs": "7-40"}, limits(low=40, high=7), limits("boy", high=7), limits(high="many"), {}]
)
def test_a_malformed_range_is_skipped_with_a_warning_that_names_it(edit):
    with pytest.warns(KnowledgeWarning, match="range r0 of ALT"):
        assert alt_with(("", edit), ("bundled", limits(high=50))).range_for().high == 50


def test_a_malformed_indicator_or_measure_is_skipped_with_a_warning_that_names_it():
    concepts = [Concept("Finding", "发热", "发热", {}), Concept("Indicator", "体温", "体温", {"factors": ["F"]})]
    knowledge = Knowledge(concepts, {"MEASURED_BY": [Edge(0, 1, {"direction": "up"})]}, [], "")
    with pytest.warns(KnowledgeWarning, match="indicator 体温"):
        assert indicators_of(knowledge) == {}
    with pytest.warns(KnowledgeWarning, match="measure of 发热 by 体温"):
        assert rules_of(knowledge)[1].present(1, 39.0) == ()
