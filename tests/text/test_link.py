import pytest

from dxgraph.domain.notes import Note


@pytest.fixture
def findings(small_reader):
    concepts = small_reader.knowledge.concepts
    return lambda text: [concepts[found.concept].name for found in small_reader.read(Note("1", text)).observations]


def test_a_finding_is_composed_from_the_parts_of_its_name(findings):
    assert findings("膝关节明显疼痛") == ["膝痛"]
    assert findings("踝疼痛") == ["下肢疼痛"]


def test_or_from_its_written_parts(findings):
    assert findings("X线：踝部骨质不连续") == ["踝部折断"]


def test_only_the_most_specific_finding_is_given(findings):
    assert findings("夜间膝关节疼痛") == ["夜间膝痛"]


def test_a_description_keeps_the_span_of_what_it_describes(small_reader):
    text = "膝关节疼痛，夜间明显"
    last = small_reader.read(Note("1", text)).observations[-1]
    assert [text[start:end] for start, end in last.spans] == ["膝关节疼痛", "夜间"]


def test_a_lesion_that_is_no_finding_is_described_by_its_parts(small_reader):
    (described,) = small_reader.read(Note("1", "X线：左膝关节骨质不连续"), describe=True).descriptions
    parts = (described.examination, described.site, described.sign)
    assert [small_reader.knowledge.concepts[place].name for place in parts] == ["X线", "膝", "骨折"]
    assert described.side == "left"
