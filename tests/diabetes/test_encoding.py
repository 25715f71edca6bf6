import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.tables import read_source
from dxgraph.inference.diabetes.augmenting import masked, with_smote
from dxgraph.inference.diabetes.encoding import scales_of
from dxgraph.inference.diabetes.ranges import LABS
from dxgraph.labs.panel import AGE, INPUTS, PANEL, SEX
from dxgraph.labs.ranges import Grade

ALT = INPUTS.index("ALT")


@pytest.fixture(scope="module")
def graph(labs):
    return scales_of(labs)


def nearest(graph, alt, sex=np.nan):
    """The entity of an ALT value, and its grade in the graph."""
    scales, triples = graph
    person = np.full((1, len(INPUTS)), np.nan)
    person[0, [ALT, SEX]] = alt, sex
    entity = scales.entities[scales.encode(person, blend=False).lower[0, ALT]]
    return entity, next((grade for head, grade, tail in triples if (head, tail) == ("ALT", entity)), None)


def test_the_graph_grades_sixteen_indicators_in_seven_grades(graph):
    heads, grades, _ = map(set, zip(*graph[1], strict=True))
    assert len(heads) >= 16
    assert heads >= {analyte.indicator for analyte in PANEL}
    assert grades == set(Grade.__members__)


def test_a_value_finds_the_entity_for_its_sex_or_a_special_one(graph):
    assert [nearest(graph, 49, sex)[1] for sex in (1, 0)] == ["NORMAL", "SLIGHTLY_HIGH"]
    assert [nearest(graph, alt)[0] for alt in (0.1, 9000, np.nan)] == ["<LOWEST>", "<HIGHEST>", "<UNK>"]


def test_a_hospitals_range_decides_the_entities(graph, bundled_labs, tmp_path):
    (tmp_path / "ours.csv").write_text("range_of,low,high\nALT,5,90\n", "utf-8")
    theirs = scales_of(knowledge_of([read_source([tmp_path / "ours.csv"], "hospital"), bundled_labs], LABS))
    assert [nearest(found, 80, 1)[1] for found in (graph, theirs)] == ["SLIGHTLY_HIGH", "NORMAL"]


@given(st.floats(3, 700), st.sampled_from([0, 1]), st.integers(18, 100))
@settings(derandomize=True, max_examples=50, deadline=None)
def test_blending_two_entities_gives_back_the_value(graph, labs, alt, sex, age):
    person = np.full((1, len(INPUTS)), np.nan)
    person[0, [ALT, AGE, SEX]] = alt, age, sex
    lower, upper, between, *_ = (part[0, ALT] for part in graph[0].encode(person))
    values = {concept.name: concept.properties.get("value") for concept in labs.concepts}
    low, high = (values[graph[0].entities[place]] for place in (lower, upper))
    assert low + (high - low) * between == pytest.approx(alt, rel=1e-4)


def test_masking_hides_whole_panels_but_leaves_six_indicators():
    hidden = np.isnan(masked(np.ones((2000, len(INPUTS))), 1, np.random.default_rng(0)))
    assert hidden[:, :AGE].sum(1).max() == 5
    assert hidden[:, [INPUTS.index(name) for name in ("BMI", "总胆红素", "肌酐", "尿素")]].all(1).any()
    assert not hidden.all(0).any()


def test_smote_evens_the_classes_with_rows_between_real_cases():
    random = np.random.default_rng(0)
    people, labels = random.uniform(1, 2, (100, len(INPUTS))), (np.arange(100) < 20).astype(int)
    people[:, SEX], people[:20, ALT], people[::2, 0] = np.arange(100) % 2, people[:20, ALT] + 5, np.nan
    more, answers = with_smote(people, labels, 0)
    assert answers.sum() == 80 == len(more) / 2
    assert people[:20, ALT].min() <= more[100:, ALT].min() < more[100:, ALT].max() <= people[:20, ALT].max()
    assert set(more[:, SEX]) == {0, 1}
    assert 0 < np.isnan(more[100:, 0]).mean() < 1
