"""Workbooks, Chinese headers and values, and the template. No graph is needed."""

import pytest

import dxgraph
from dxgraph.domain import network
from dxgraph.errors import InputError, InputWarning
from dxgraph.etl import definitions
from dxgraph.etl.formats import kind_of
from dxgraph.etl.tables import read_source

ENGLISH = {
    "a": "disease,icd10,aliases,urgency,sex,lethal\n测试病甲,J45.900,甲病|甲症,urgent,female,yes",
    "b": "finding,kind,examination,alarm\n测试影,imaging,测试片,no",
    "c": "disease,grade,when,findings,reviewed_by,reviewed_on\n测试病甲,hallmark,history,测试影,王医生,2025-03-04",
}
CHINESE = {
    "疾病": "疾病名称*,ICD编码,别名（用|分隔）,紧急程度,性别,致命,备注\n测试病甲,J45.900,甲病｜甲症,紧急,女,是,再议",
    "表现": "呼吸科\n\n表现,类别,检查,报警\n测试影,影像,测试片,否",
    "证据": "疾病,等级,状态,表现,审核人,审核日期\n测试病甲,特征性,既往,测试影,王医生,2025年3月4日",
}


def content(*paths):
    source = read_source(paths, "mine")
    return sorted(node[:3] for node in source.nodes), sorted(fact[:4] for fact in source.facts)


def grids(tables):
    return {name: [line.split(",") for line in text.split("\n")] for name, text in tables.items()}


@pytest.mark.parametrize("tables", [ENGLISH, CHINESE], ids=["English", "Chinese"])
def test_every_sheet_reads_as_its_csv_would(written, save_sheets, tmp_path, tables):
    path = save_sheets(tmp_path / "科室.xlsx", grids(tables))
    assert kind_of(path) == "tables"
    assert content(path) == content(*(written(f"{name}.csv", text) for name, text in ENGLISH.items()))


@pytest.mark.parametrize("text", CHINESE.values())
def test_a_chinese_table_is_taken_for_no_other_kind_of_file(written, text):
    assert kind_of(written("表.csv", text, "gbk")) == "tables"


def test_a_sheet_that_is_not_read_is_named(save_sheets, tmp_path):
    path = save_sheets(tmp_path / "科室.xlsx", grids(CHINESE | {"想法": "周五前,交稿"}), hidden=["证据"])
    with pytest.warns(InputWarning) as warned:
        content(path)
    assert [str(warning.message).partition("sheet ")[2] for warning in warned] == [
        "证据 was not read: it is hidden.",
        "想法 was not read: it is no knowledge table.",
    ]


def test_a_bad_row_is_named_with_its_sheet(save_sheets, tmp_path):
    tables = CHINESE | {"证据": "疾病,等级,表现\n测试病甲,常见,测试影\n测试病甲,偶尔有,发热"}
    with pytest.raises(InputError, match=r"sheet 证据, row 3: `grade` is '偶尔有'.*偶见"):
        content(save_sheets(tmp_path / "科室.xlsx", grids(tables)))


def test_finding_stands_for_findings(written):
    one, many = (written(f"{name}.csv", f"disease,grade,{name}\n甲病,common,发热") for name in ("finding", "findings"))
    assert content(one) == content(many)
    assert content(one)[0] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("disease,grade,findngs\n甲病,common,发热", "table of evidence, but it has no column `findings`"),
        ("disease,finding\n甲病,发热", "no column `grade`"),
        ("disease,rivl,told_by\n甲病,乙病,发热", "no column `rival`"),
        ("disease,别名,aliases\n甲病,乙,丙", "are one column"),
        ("disease,reviewed_by,reviewed_on\n甲病,王医生,03/04/2025", "year first"),
        ("disease,reviewed_on\n甲病,2025-03-04", "`reviewed_by` is empty"),
    ],
)
def test_a_doubtful_table_is_refused(written, text, cause):
    with pytest.raises(InputError, match=cause):
        content(written("t.csv", text))


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_template_is_empty_and_its_examples_load(tmp_path, open_sheets, save_sheets, language, recwarn):
    dxgraph.template(path := tmp_path / "new.xlsx", language=language)
    assert content(path) == ([], [])
    with pytest.raises(InputError, match="exists"):
        dxgraph.template(path)
    sheets = open_sheets(path)
    guide, *tables = sheets
    for name in tables:
        described = [row for row in sheets[guide] if row[0] == name]
        assert [row[1] for row in described if row[4]] == sheets[name][0]
        sheets[name].append([row[2] for row in described])
    nodes, facts = content(save_sheets(path, sheets))
    assert {"Disease", "Finding", "Term"} <= {label for label, _, _ in nodes}
    assert {"INDICATES", "HAS_DIFFERENTIAL"} <= {kind for _, kind, _, _ in facts}
    assert not [warning for warning in recwarn if warning.category is InputWarning]


def test_every_stored_value_has_its_chinese():
    offered = {column.name: set(column.values) for table in definitions.DEFINITIONS for column in table.columns}
    assert offered["kind"] == {*network.MANIFESTATION_KINDS, *network.RESULT_KINDS, "other"}
    assert offered["grade"] == {*network.GRADES, *network.CONTRADICTIONS, "requires", definitions.DELETE}
    stored = (network.TIMES, network.URGENCIES, network.COURSES, network.SEXES, network.ROLES)
    assert [offered[name] for name in ("when", "urgency", "course", "sex", "role")] == list(map(set, stored))
