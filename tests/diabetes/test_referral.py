import numpy as np
import pytest

import dxgraph
from dxgraph.domain.screening import Checkup
from dxgraph.reports.tables import result_cells
from dxgraph.reports.terminal import result_lines

BANDS = [(20, 39), (40, 59), (60, 79)]


def found_by_age(people, model):
    referred = np.array([result.refer for result in dxgraph.diabetes(people, model)])
    return [referred[people.年龄.between(*ages) & (people.diabetes == 1)].mean() for ages in BANDS]


@pytest.fixture(scope="module")
def drawn(invented):
    """Makes people whose diabetes follows the bundled model's risks."""

    def make(count, seed):
        people = invented(count, seed)
        risks = [result.risk for result in dxgraph.diabetes(people)]
        return people.assign(diabetes=np.random.default_rng(seed + 100).binomial(1, risks))

    return make


def test_the_bundled_threshold_changes_at_40_and_at_60(invented):
    person = invented(1).iloc[0].to_dict()
    results = dxgraph.diabetes([person | {"年龄": age} for age in (18, 39, 40, 59, 60, 95, "")])
    young, young_too, middle, middle_too, old, old_too, ageless = (result.threshold for result in results)
    assert young == young_too < ageless < middle == middle_too < old == old_too
    assert {result.sensitivity for result in results} == {0.8}


def test_recalibration_finds_the_stated_share_at_every_age(invented, tmp_path):
    people = invented(6000)
    assert people.diabetes[people.年龄 < 40].sum() >= 50
    dxgraph.recalibrate_diabetes(people, tmp_path / "ours")
    assert found_by_age(people, tmp_path / "ours") == pytest.approx([0.8] * 3, abs=0.02)


def test_a_band_with_few_cases_takes_its_threshold_from_its_peoples_risks(drawn, tmp_path):
    people, others = drawn(900, 0), drawn(12_000, 1)
    assert people.diabetes[people.年龄 < 40].sum() < 20
    dxgraph.recalibrate_diabetes(people, tmp_path / "ours")
    assert found_by_age(others, tmp_path / "ours") == pytest.approx([0.8] * 3, abs=0.1)
    assert {result.sensitivity for result in dxgraph.diabetes(people, tmp_path / "ours")} == {0.8}


@pytest.mark.parametrize("young", [0, 5])
def test_an_age_that_calibration_hardly_saw_is_given_no_sensitivity(invented, tmp_path, young):
    people = invented(900)
    dxgraph.recalibrate_diabetes(
        people[(people.年龄 >= 40) | ((people.年龄 < 40).cumsum() <= young)], tmp_path / "ours"
    )
    unseen, seen = dxgraph.diabetes(invented(2).assign(年龄=[30, 70]), tmp_path / "ours")
    assert (unseen.sensitivity, seen.sensitivity) == (None, 0.8)
    assert unseen.threshold <= seen.threshold
    assert "sensitivity is unknown" in "".join(result_lines(unseen))


def test_a_borderline_glucose_is_shown_and_referred_with_a_risk_or_without(invented):
    screener, glucose = dxgraph.screener(), ["血糖 6.4 mmol/L ≥ 6.1"]
    (lean,) = screener.table(invented(1).assign(年龄=20, BMI=20, 甘油三酯=0.8))
    usual, *raised = screener.predict(
        [lean, Checkup("2", lean.values, lean.sex, lean.age, borderline=glucose), Checkup("3", borderline=glucose)]
    )
    assert (usual.refer, [result.risk for result in raised]) == (False, [usual.risk, None])
    for result in raised:
        assert (result.refer, result.flags, result_cells(result)["borderline"]) == (True, [], glucose[0])
        assert glucose[0] in "".join(result_lines(result))


@pytest.mark.parametrize(
    ("header", "normal", "borderline", "diabetic"),
    [
        ("空腹血糖(mmol/L)", "6.09", ["6.1", "6.9↑", "6.5（脂血）"], "7.0"),
        ("Fasting glucose (mg/dL)", "109", ["110", "125"], "126"),
        ("餐后2小时血糖(mmol/L)", "7.7", ["7.8", "11.0"], "11.1"),
    ],
)
def test_a_tables_borderline_glucose_is_referred_but_not_flagged_as_diabetic(header, normal, borderline, diabetic):
    results = dxgraph.diabetes([{header: cell} for cell in (normal, *borderline, diabetic)])
    shown = [(result.refer, len(result.borderline), len(result.flags)) for result in results]
    assert shown == [(None, 0, 0), *[(True, 1, 0)] * len(borderline), (True, 0, 1)]
