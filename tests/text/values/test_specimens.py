import pytest

from dxgraph.text.values.specimen_words import specimen_words
from dxgraph.text.values.specimens import Hold, SpecimenTrail


@pytest.mark.parametrize(
    ("between", "specimen", "hold"),
    [
        ("\n颜色 黄色" * 30, "尿", Hold.REPORT),
        ("。", "尿", Hold.PAST_A_STOP),
        ("。" + "余无殊," * 20, "血", Hold.MENTION),
    ],
)
def test_a_report_holds_over_lines_and_fades_after_a_full_stop(between, specimen, hold):
    trail = SpecimenTrail(between, specimen_words())
    trail.open("尿", Hold.REPORT, 0)
    trail.move_to(len(between))
    assert (trail.specimen, trail.hold) == (specimen, hold)


def test_a_specimen_is_within_its_parents_and_an_unknown_one_is_a_fluid():
    words = specimen_words()
    assert words.lineage("静脉血气") == ("静脉血气", "血气", "血")
    assert words.lineage("泪液") == ("泪液", "体液")
