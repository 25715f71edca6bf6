from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

from dxgraph.errors import InputError
from dxgraph.inference.diabetes.ranges import indicators_by_name
from dxgraph.inference.diabetes.stored import StoredModel
from dxgraph.labs.checkups import CheckupTable, TableOptions
from dxgraph.labs.headers import Headers
from dxgraph.labs.panel import ANALYTES
from dxgraph.labs.result_cells import Written, read_result

EXAMPLE = Path(__file__).parents[2] / "examples" / "checkup.csv"
INDICATORS = indicators_by_name(StoredModel().ranges)


def table_of(header, cells, **options):
    return CheckupTable([{header: cell} for cell in cells], INDICATORS, TableOptions(**options))


def values_of(table):
    return [{name: round(found.value, 2) for name, found in person.values.items()} for person in table]


def around(median, count=200, spread=0.25):
    return (median * np.exp(np.random.default_rng(0).normal(0, spread, count))).round(3).tolist()


@pytest.mark.parametrize(
    ("header", "indicator", "unit"),
    [
        ("*丙氨酸氨基转换酶", "ALT", ""),
        ("谷草转氨酶（AST）（IU/L）", "AST", "U/L"),
        ("ALT 谷丙转氨酶", "ALT", ""),
        ("血清肌酐(酶法) [umol/L]", "肌酐", "μmol/L"),
        ("肌酐/μmol·L-1", "肌酐", "μmol/L"),
        ("Total_Cholesterol_mg_dL", "总胆固醇", "mg/dL"),
        ("LDL-C mmol/l", "低密度脂蛋白", "mmol/L"),
        ("白蛋白\ng/L", "白蛋白", "g/L"),
        ("总胆红素(2-23 μmol/L)", "总胆红素", "μmol/L"),
        ("甘油三酯(毫克/分升)", "甘油三酯", "mg/dL"),
        ("Blood urea nitrogen", "尿素", ""),
        ("BMI (kg/m²)", "BMI", "kg/m2"),
        ("height_cm", "身高", "cm"),
        ("Albumin", "白蛋白", ""),
        ("餐后2小时血糖", "血糖", ""),
        ("肝功能-谷丙转氨酶", "ALT", ""),
        ("【生化】尿素(尿素酶法)", "尿素", ""),
        ("白蛋白(免疫比浊法, g/L)", "白蛋白", "g/L"),
        ("ALT(参考值:男9-50/女7-40)", "ALT", ""),
        ("Creatinine, Serum (mg%)", "肌酐", "mg/dL"),
        ("肌酐(ΜMOL/L)", "肌酐", "μmol/L"),
        ("LDL Chol Calc", "低密度脂蛋白", ""),
        ("空腹静脉血糖(GLU0)", "血糖", ""),
        ("A1C (DCCT %)", "糖化血红蛋白", "%"),
        ("血清尿素测定值", "尿素", ""),
        ("血糖检验结果(mmol/L)", "血糖", "mmol/L"),
        ("空腹甘油三酯水平", "甘油三酯", ""),
        ("谷丙转氨酶ALT检测值", "ALT", ""),
        ("總膽固醇", "总胆固醇", ""),
        ("肌酐 > 结果", "肌酐", ""),
    ],
)
def test_headers_name_their_indicator_and_unit(header, indicator, unit):
    assert Headers(INDICATORS).read(header)[:2] == (indicator, unit)


@pytest.mark.parametrize(
    "header",
    [
        "非高密度脂蛋白胆固醇",
        "non-HDL",
        "尿肌酐",
        "白蛋白(尿)",
        "直接胆红素",
        "AST/ALT",
        "TC/HDL",
        "ALT参考范围",
        "A",
        "糖化白蛋白",
        "胆红素(直接)",
        "胆红素(DBIL)",
        "Cholesterol (non-HDL)",
        "Creatinine (eGFR)",
        "体重(标准)",
        "ALT(上次)",
        "白蛋白(尿, mg/L)",
        "尿常规-葡萄糖",
        "Fbg(g/L)",
        "FBG(纤维蛋白原)",
        "肌酐参考值",
        "尿肌酐检测值",
        "肌酐 > 参考范围",
        "尿常规 > 白蛋白",
    ],
)
def test_headers_that_only_resemble_an_indicator_are_not_read(header):
    assert Headers(INDICATORS).read(header) is None


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("5.6↑", Written(5.6)),
        ("↓ ０.８", Written(0.8)),
        ("5.6 H", Written(5.6)),
        ("＜0.5", Written(0.5, bound="<")),
        (">=600 mg/dl", Written(600, "mg/dL", ">")),
        ("88(umol/L)↑", Written(88, "μmol/L")),
        ("5.6 H mmol/L", Written(5.6, "mmol/L")),
        ("5.6↑ (3.9-5.2)", Written(5.6)),
        ("低于0.5", Written(0.5, bound="<")),
        ("5,6", Written(5.6)),
        ("31.2↑↑（危急值）", Written(31.2)),
        ("危急值：31.2", Written(31.2)),
        ("31.2 mmol/L ★ 已复核", Written(31.2, "mmol/L")),
        ("1,204.5", Written(1204.5)),
        ("未查", None),
        ("--", None),
    ],
)
def test_cells(cell, expected):
    assert read_result(cell) == expected


@given(st.text("0123456789.,<>↑eE-+ mg/dL", max_size=12))
@settings(derandomize=True, max_examples=200, deadline=None)
def test_any_cell_is_a_possible_value_or_is_reported(cell):
    _, person = table_of("肌酐", [80, cell], units={"肌酐": "μmol/L"})
    if person.values:
        assert INDICATORS["肌酐"].plausible(person.values["肌酐"].value)
    else:
        assert person.warnings or read_result(cell) is None


@pytest.mark.parametrize("analyte", ANALYTES, ids=lambda analyte: analyte.english)
def test_each_unit_is_told_from_the_values_and_never_passes_for_another(analyte):
    # 斤 and pounds are too alike, and HbA1c's conversion is no factor.
    units = [unit for unit in analyte.units if unit not in ("斤", "lb", "mmol/mol")]
    name = analyte.indicator
    for unit in units:
        cells = around(analyte.typical / INDICATORS[analyte.indicator].factor(unit), spread=analyte.spread / 2)
        assert table_of(name, cells).columns[0].unit == unit
        for wrong in set(units) - {unit}:
            with pytest.raises(InputError, match=rf"`{name} \({wrong}\)` is said to be in {wrong}.*look like {unit}"):
                table_of(f"{name} ({wrong})", cells)


@pytest.mark.parametrize(
    ("header", "cells", "cause"),
    [
        ("体重", around(140, spread=0.1), "could be in"),
        ("总胆固醇", around(30), "implausible"),
        ("白蛋白(%)", [60], "no known unit"),
        ("总胆固醇", ["190 mmol/L"] * 3, "look like mg/dL"),
        ("甘油三酯(mmol/L)", around(1.4) + around(130, 40), "mix units"),
        ("FBG", around(3), "glucose or fibrinogen"),
        ("Fbg (mg/dL)", around(300), "glucose or fibrinogen"),
        ("Fbg", ["1.5 g/L"], "glucose or fibrinogen"),
        ("BUN", around(4.8) + around(14, 60), "mix units"),
        ("尿素(mg/dL)", around(13), "name the column BUN"),
    ],
)
def test_a_doubtful_column_stops_the_reading_and_is_named(header, cells, cause):
    with pytest.raises(InputError, match=cause) as raised:
        table_of(header, cells)
    assert f"`{header}`" in str(raised.value)


def test_the_user_can_settle_a_column_and_its_unit():
    table = table_of("胆红", [12], columns={"胆红": "TBIL"}, units={"胆红": "mg/dl"})
    assert values_of(table) == [{"总胆红素": 205.2}]


def test_urea_and_its_nitrogen_weigh_differently():
    assert values_of(table_of("BUN (mg/dL)", [14])) == values_of(table_of("Urea (mg/dL)", [30])) == [{"尿素": 5.0}]


@pytest.mark.parametrize("header", ["BUN", "尿素氮", "血尿素氮(BUN)"])
def test_urea_nitrogen_without_a_unit_feeds_the_urea_input(header):
    table = table_of(header, [14] * 30)
    assert (table.columns[0].unit, values_of(table)[0]) == ("mg/dL", {"尿素": 5.0})


def test_cells_may_each_have_their_unit():
    assert values_of(table_of("肌酐", ["1.0 mg/dL", "88.4 umol/L"])) == [{"肌酐": 88.4}] * 2


@pytest.mark.parametrize("cell", ["-3", "0", "150", "1,234", "溶血", "1.5 U/L"])
def test_an_impossible_value_is_reported_and_left_out(cell):
    *others, person = table_of("甘油三酯(mmol/L)", [*around(1.4), cell])
    assert not person.values
    assert "甘油三酯(mmol/L)" in person.warnings[0] and cell not in person.warnings[0]
    assert all(other.values and not other.warnings for other in others)


@pytest.mark.parametrize(
    ("header", "cell", "flagged"),
    [
        ("空腹血糖", "7.0", True),
        ("GLU", "6.99", False),
        ("Glucose (mg/dL)", "126", True),
        ("Glucose (mg/dL)", "125", False),
        ("血糖", "<7.0", False),
        ("随机血糖", "9", False),
        ("餐后2h血糖", "11.1", True),
        ("血糖(30min)", "9", False),
        ("FBG", "7.4", True),
        ("FBG (mmol/L)", "15", True),
        ("HbA1c", "6.5%", True),
        ("HbA1c (mmol/mol)", "48", True),
        ("HbA1c (mmol/mol)", "47", False),
    ],
)
def test_the_diabetic_range_is_flagged_and_is_no_input(header, cell, flagged):
    (person,) = table_of(header, [cell])
    assert (bool(person.flags), person.values) == (flagged, {})


def test_two_columns_of_one_indicator_are_refused_until_one_is_chosen():
    rows = [{"TG": 1.2, "甘油三酯": 1.5}]
    with pytest.raises(InputError, match="`TG` and `甘油三酯` are both"):
        CheckupTable(rows, INDICATORS)
    assert values_of(CheckupTable(rows, INDICATORS, TableOptions(ignore=["tg"]))) == [{"甘油三酯": 1.5}]


def test_a_urine_panel_and_an_empty_twin_are_not_read():
    names = ("总胆红素", "胆红素", "葡萄糖", "TG", "甘油三酯")
    rows = [dict(zip(names, (12, strip, strip, "", 1.5), strict=True)) for strip in ("阴性", "2+", "-")]
    table = CheckupTable(rows, INDICATORS)
    assert table.unread == ["胆红素", "葡萄糖", "TG"]
    assert values_of(table) == [{"总胆红素": 12, "甘油三酯": 1.5}] * 3
    assert not any(person.warnings for person in table)


def test_sex_coded_zero_and_one_is_refused():
    with pytest.raises(InputError, match="does not say who is male"):
        CheckupTable([{"sex": code, "ALT": 20} for code in (0, 1)], INDICATORS)


def test_the_example_reads_alike_as_gbk_with_semicolons_and_as_a_workbook(tmp_path):
    lines = EXAMPLE.read_text("utf-8").splitlines()
    (tmp_path / "gbk.csv").write_text("\r\n".join(lines).replace(",", ";"), "gbk", newline="")
    with Workbook(tmp_path / "book.xlsx", {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for place, line in enumerate(lines):
            sheet.write_row(place, 0, line.split(","))
    people = list(CheckupTable(EXAMPLE, INDICATORS))
    assert (people[0].id, people[0].sex, people[0].age) == ("T001", "female", 28)
    assert people[0].values["BMI"].value == pytest.approx(52 / 1.63**2)
    for name in ("gbk.csv", "book.xlsx"):
        assert list(CheckupTable(tmp_path / name, INDICATORS)) == people


def test_units_may_stand_in_a_row_under_the_header(tmp_path):
    (tmp_path / "table.csv").write_text("id,TBIL,CREA,BMI\n,mg/dL,mg/dL,-\na,2,1,\n", "utf-8")
    assert values_of(CheckupTable(tmp_path / "table.csv", INDICATORS)) == [{"总胆红素": 34.2, "肌酐": 88.4}]


@pytest.mark.parametrize(
    "cell",
    [
        "31.2 危急值",
        "31.2#",
        "31.2（脂血）",
        "31.2/30.8",
        "复查 31.2",
        "Hi",
        "HIGH!",
        "超出检测上限",
        "↑↑",
        ">33.3",
        "58",
    ],
)
@pytest.mark.parametrize("others", [[], ["5.2"], ["5.2"] * 30])
def test_no_way_of_writing_a_very_high_glucose_costs_its_flag(cell, others):
    rows = [{"空腹血糖(mmol/L)": glucose, "餐后2h血糖": "6.6"} for glucose in (cell, *others)]
    assert [bool(person.flags) for person in CheckupTable(rows, INDICATORS)] == [True, *[False] * len(others)]


@pytest.mark.parametrize("cell", ["LO", "5.2（溶血）", "溶血，10月9日重抽", "08:30未到", "2024.10.12补"])
def test_other_remarks_are_no_high_glucose(cell):
    person, _ = table_of("空腹血糖(mmol/L)", [cell, "5.2"])
    assert person.warnings and not person.flags


def test_a_crisis_without_a_unit_never_passes_for_a_low_glucose():
    with pytest.raises(InputError, match="could be in mg/dL or mmol/L"):
        table_of("血糖", [44])


def people_in(folder, text):
    (folder / "table.csv").write_text(text, "utf-8")
    return list(CheckupTable(folder / "table.csv", INDICATORS))


@pytest.mark.parametrize(
    ("rows", "bad"),
    [
        ("a,20,5.1,x\nb,22,1\n", [False, True]),
        ("a,20,5.1,\nb,5.3,x\nc,20,5.1,x\n", [False, True, False]),
        ("a,20,5.1\nb,22,5.3,x\nc,20,5.1\n", [False, False, False]),
        ("a,20,5.1,x\n合计,20,5.1,\n制表人：某甲\n", [False]),
    ],
    ids=["cut off", "a cell lost", "empty ends left out", "a total and a footnote"],
)
def test_a_short_row_is_reported_unless_that_is_the_files_habit(tmp_path, rows, bad):
    people = people_in(tmp_path, "id,ALT,血糖,备注\n" + rows)
    assert ["fewer cells" in (person.error or "") for person in people] == bad


def test_a_header_of_two_rows_with_a_range_beside_each_result(tmp_path):
    text = "体检号,年龄,年龄单位,肌酐,,血糖,\n,,,结果,参考范围,空腹,餐后2h\na,30,月,80,57-97,5.0,11.5\n"
    (person,) = people_in(tmp_path, text)
    assert (person.age, values_of([person]), person.flags) == (2.5, [{"肌酐": 80}], ["血糖 11.5 mmol/L ≥ 11.1"])


@pytest.mark.parametrize(
    "text",
    ["某甲,13700001111,男,23.5\n某乙,13700002222,女,21.0\n", "姓名,项目,结果\n某甲,ALT,23.5\n某甲,AST,21.0\n"],
    ids=["no header", "a row for each test"],
)
def test_a_refusal_quotes_no_cell(tmp_path, text):
    with pytest.raises(InputError) as raised:
        people_in(tmp_path, text)
    assert not any(cell in str(raised.value) for cell in ("某甲", "1370000", "23.5"))
