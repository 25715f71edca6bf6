import csv
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import dxgraph
from dxgraph.cli import app
from dxgraph.errors import InputError
from dxgraph.inference.diabetes.ranges import indicators_by_name
from dxgraph.inference.diabetes.stored import BUNDLED, StoredModel

EXAMPLE = Path(__file__).parents[2] / "examples" / "checkup.csv"
US = {
    "白蛋白": ("Albumin (g/dL)", 0.1),
    "总胆红素": ("Total bilirubin", 0.05847),
    "肌酐": ("Creatinine", 0.01131),
    "尿素": ("BUN", 2.8),
    "总胆固醇": ("Cholesterol (mg/dL)", 38.67),
    "甘油三酯": ("TG", 88.57),
    "低密度脂蛋白": ("LDL", 38.67),
    "高密度脂蛋白": ("HDL", 38.67),
}


def risks(table, *model, **options):
    return np.array([result.risk for result in dxgraph.diabetes(table, *model, **options)])


@pytest.fixture(scope="module")
def example():
    return {result.id: result for result in dxgraph.diabetes(EXAMPLE)}


def test_an_older_man_with_obesity_is_referred_and_a_young_lean_woman_is_not(example):
    lean, obese = example["T001"], example["T002"]
    assert lean.risk < 0.01 < lean.threshold < 0.4 < obese.risk
    assert (lean.refer, obese.refer, obese.sensitivity) == (False, True, 0.8)
    assert lean.effects[0].change < 0 < obese.effects[0].change
    grades = {found.name: found.grade for found in obese.indicators}
    assert (grades["BMI"], grades["ALT"], grades["高密度脂蛋白"]) == ("generally high", "normal", "slightly low")


def test_diabetic_glucose_is_referred_whatever_the_risk_and_never_changes_it(example):
    person = example["T003"]
    assert person.risk < person.threshold
    assert person.refer
    assert person.flags == ["血糖 7.8 mmol/L ≥ 7.0"]
    blind = dxgraph.diabetes(EXAMPLE, reading=dxgraph.TableOptions(ignore=["空腹血糖"]))[2]
    assert (blind.risk, blind.refer) == (person.risk, False)


def test_who_gets_no_risk_gets_a_reason(invented):
    person = invented(1).iloc[0].to_dict()
    six = {name: person[name] for name in list(person)[2:8]}
    results = dxgraph.diabetes([six, six | {"BMI": "", "血糖": 9}, person | {"年龄": 12}])
    assert results[0].risk is not None
    assert (results[1].risk, results[1].refer, results[1].error) == (None, True, None)
    assert "Fewer than 6" in results[1].reason
    assert "adults" in results[2].reason


def test_us_units_under_english_headers_give_the_same_risks(invented):
    chinese = invented(200)
    american = chinese.assign(**{name: chinese[name] * factor for name, (_, factor) in US.items()})
    american = american.rename(columns={name: header for name, (header, _) in US.items()})
    assert np.abs(risks(chinese) - risks(american)).max() < 0.002


def test_an_effect_is_the_change_on_leaving_that_column_out(invented):
    people = invented(30)
    changes = [{e.name: e.change for e in result.effects}.get("年龄", 0) for result in dxgraph.diabetes(people)]
    assert changes == pytest.approx(risks(people) - risks(people.drop(columns="年龄")), abs=0.002)


def test_a_higher_sensitivity_refers_more(invented):
    low, high = ([r.refer for r in dxgraph.diabetes(invented(100), sensitivity=share)] for share in (0.6, 0.95))
    assert sum(low) < sum(high)
    assert all(later for earlier, later in zip(low, high, strict=True) if earlier)


def test_a_result_does_not_depend_on_its_neighbours_or_its_process(invented):
    people, screener = invented(520), dxgraph.screener()
    alone = list(dxgraph.predict(screener, people))
    assert list(dxgraph.predict(pickle.loads(pickle.dumps(screener)), people, workers=2)) == alone
    assert risks(people[::-1])[::-1] == pytest.approx([result.risk for result in alone], abs=1e-4)


def test_recalibration_fits_the_local_rate_and_keeps_the_order(invented, tmp_path):
    people = invented(1500)
    people["确诊"] = np.where(people.pop("diabetes") & (np.arange(1500) % 3 == 0), "是", "否")
    saved = dxgraph.recalibrate_diabetes(people, tmp_path / "ours", label="确诊")
    before, after = risks(people), risks(people, tmp_path / "ours")
    rate = (people["确诊"] == "是").mean()
    assert abs(after.mean() - rate) < 0.003 < 0.03 < abs(before.mean() - rate)
    assert np.diff(after[np.argsort(before)]).min() > -0.001
    assert 0.8 <= saved.manifest.scores["sensitivity"] < 0.83


@pytest.mark.parametrize(
    ("labels", "cause"),
    [([1] * 3 + [0] * 57, "at least 10"), ([0, 1, 2] * 20, "row 3 under the header.*must be 1 or 0")],
)
def test_bad_labels_are_refused_and_nothing_is_saved(invented, tmp_path, labels, cause):
    with pytest.raises(InputError, match=cause):
        dxgraph.recalibrate_diabetes(invented(60).assign(diabetes=labels), tmp_path / "ours")
    assert not list(tmp_path.iterdir())


def test_the_bundled_model_is_small_and_carries_the_bundled_ranges(labs):
    assert sum(file.stat().st_size for file in BUNDLED.iterdir()) < 3e6
    carried, current = indicators_by_name(StoredModel().ranges), indicators_by_name(labs)
    for name, indicator in carried.items():
        assert (indicator.factors, indicator.minimum) == (current[name].factors, current[name].minimum)
        assert list(map(set, indicator.range_layers)) == list(map(set, current[name].range_layers))


def test_the_command_needs_neither_torch_nor_a_server(tmp_path, example):
    script = "import sys; sys.modules.update(torch=None, pykeen=None, onnx=None); from dxgraph.cli import main; main()"
    command = [sys.executable, "-c", script, "diabetes", EXAMPLE, "-o", tmp_path / "out.jsonl"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DXGRAPH_HOME", str(tmp_path / "home"))
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "尿素 → 尿素 in mmol/L (judged from its values)" in done.stderr
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())
    assert {row["id"]: row["risk"] for row in rows} == {name: result.risk for name, result in example.items()}
    assert not (tmp_path / "home").exists()


def test_tables_reports_and_the_terminal(tmp_path, example):
    table = tmp_path / "table.csv"
    table.write_text(EXAMPLE.read_text("utf-8").replace("T001", "<script>"), "utf-8")
    printed = CliRunner().invoke(app, ["diabetes", str(table)]).stdout
    assert f"Risk of diabetes {example['T002'].risk:.1%}: refer" in printed
    assert "is impossible in g/L" in printed
    for name in ("out.csv", "out.html"):
        assert CliRunner().invoke(app, ["diabetes", str(table), "-o", str(tmp_path / name)]).exit_code == 0
    row = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))[1]
    assert (float(row["risk"]), row["refer"], row["BMI_grade"]) == (example["T002"].risk, "yes", "generally high")
    assert "尿素 → 尿素 [mmol/L]" in row["read_from"]
    page = (tmp_path / "out.html").read_text("utf-8")
    assert page.count('<table class="heat">') == 7
    assert "<script>" not in page
