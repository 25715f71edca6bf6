"""A department weighs the answer, and a result names the department that it points to."""

import random

import pytest

from dxgraph.domain.notes import Note
from dxgraph.errors import InputError
from dxgraph.files.notes import read_notes

DEPARTMENTS = {
    "departments": """disease,departments
阑尾炎,普通外科|儿科
宫外孕,妇科
溃疡病,消化内科
穿孔,普通外科
肠炎,腹泻中心
"""
}
EITHER = "女，25岁。右下腹痛"


@pytest.fixture(scope="module")
def diagnoser(small_diagnoser):
    return small_diagnoser(DEPARTMENTS)


def result_of(diagnoser, text, department=None):
    return diagnoser.predict([Note("1", text, department=department)])[0]


def chances(result):
    return {diagnosis.name: diagnosis.probability for diagnosis in result.diagnoses}


@pytest.mark.parametrize("written", ["妇科", "妇产科", "妇产二科", "妇科1病区", "Gynecology"])
def test_a_department_is_known_however_the_hospital_names_it(diagnoser, written):
    anywhere, there = (chances(result_of(diagnoser, EITHER, name)) for name in (None, written))
    assert there["宫外孕"] > anywhere["宫外孕"]
    assert there["阑尾炎"] < anywhere["阑尾炎"]


@pytest.mark.parametrize("written", ["急诊科", "儿科", "ICU", "外科"])
def test_a_department_that_sees_everything_changes_no_ranking(diagnoser, written):
    result = result_of(diagnoser, EITHER, written)
    assert (result.diagnoses, result.warnings) == (result_of(diagnoser, EITHER).diagnoses, [])


def test_an_unknown_department_is_named(diagnoser, small_diagnoser):
    result = result_of(diagnoser, EITHER, "东院区")
    assert result.diagnoses == result_of(diagnoser, EITHER).diagnoses
    assert "东院区" in result.warnings[0]
    with pytest.raises(InputError, match=r"东院区.*消化内科"):
        small_diagnoser(DEPARTMENTS, department="东院区")


def test_the_setting_overrules_the_rows_own_department(diagnoser, small_diagnoser):
    chosen = small_diagnoser(DEPARTMENTS, department="妇科")
    assert result_of(chosen, EITHER, "普外科").diagnoses == result_of(diagnoser, EITHER, "妇科").diagnoses


@pytest.mark.parametrize(
    ("text", "department"),
    [
        ("男，30岁。右下腹痛，阑尾增粗", "普通外科"),
        ("男，6岁。右下腹痛，阑尾增粗", "儿科"),
        ("餐后痛，胃角凹陷", "消化内科"),  # a subtype has its parent's
        ("腹泻，呕吐", "腹泻中心"),
        ("咳嗽", None),
    ],
)
def test_a_result_names_its_department(diagnoser, text, department):
    assert result_of(diagnoser, text).department == department


def test_no_department_hides_an_emergency(diagnoser):
    rng = random.Random(0)
    findings = ["右下腹痛", "停经", "板状腹", "上腹痛", "饥饿痛", "腹泻", "发热", "反跳痛", "妊娠试验阳性", "阑尾增粗"]
    for _ in range(150):
        text = "女，25岁。" + "，".join(rng.sample(findings, rng.randint(1, 4)))
        elsewhere = result_of(diagnoser, text, rng.choice(["消化内科", "妇科", "普外科", "骨科"]))
        assert set(result_of(diagnoser, text).urgent) <= set(elsewhere.urgent), text


@pytest.mark.parametrize("header", ["科室", "入院科室", "Department"])
def test_a_column_gives_each_note_its_department(tmp_path, header):
    path = tmp_path / "notes.csv"
    path.write_text(f"住院号,{header},主诉\n1,骨二科,腰痛\n2,,头痛\n", "utf-8")
    assert [note.department for note in read_notes(path)] == ["骨二科", None]
