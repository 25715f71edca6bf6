"""Columns and fields beside a note's prose, down to what the reader makes of them."""

import json

import pytest

from dxgraph.domain.notes import Note
from dxgraph.domain.patient import AGE_DISPUTED, AGE_IS_ZERO, SEX_DISPUTED
from dxgraph.errors import InputError, InputWarning
from dxgraph.files.label_columns import LabelOptions
from dxgraph.files.labelled import read_labelled
from dxgraph.files.notes import notes_from, read_notes
from dxgraph.inference.extraction import BatchReader, Extractor
from dxgraph.reports.tables import table_row
from dxgraph.text.reader import Reader

pytestmark = pytest.mark.filterwarnings("error::dxgraph.errors.InputWarning")


@pytest.fixture(scope="module")
def extract(bundled_knowledge):
    extractor = Extractor(BatchReader(Reader(bundled_knowledge)))
    return lambda record: extractor.predict([record] if isinstance(record, Note) else list(notes_from(record)))[0]


def saved(folder, text):
    (folder / "notes.csv").write_text(text, "utf-8")
    return folder / "notes.csv"


@pytest.mark.parametrize(
    "header",
    [
        "病案号,姓名,病史,,体格检查,,出院诊断\n,,主诉,现病史,腹部,体温,",
        "病案号,姓名,病史,病史,体格检查,体格检查,出院诊断\n病案号,姓名,主诉,现病史,腹部,体温,出院诊断",
        "一病区\n基本信息,,病史,,体格检查,,出院诊断\n病案号,姓名,主诉,现病史,腹部,体温,",
        "病案号,姓名,入院记录,,,,出院诊断\n,,病史,,体格检查,,\n,,主诉,现病史,腹部,体温,",
        "病案号,姓名,主诉,现病史,体格检查.腹部,查体_体温,出院诊断",
        "病案號,姓名,主訴,現病史,體格檢查-腹部,體格檢查-體溫,出院診斷",
    ],
    ids=["merged", "repeated", "groups", "three rows", "flattened", "traditional"],
)
def test_a_header_of_several_rows(tmp_path, header):
    (record,) = read_labelled([saved(tmp_path, f"{header}\n7,某甲,腹胀,伴反酸,软,38.2,胃炎\n")], LabelOptions())
    assert record.note == Note("7", "主诉：腹胀\n现病史：伴反酸\n查体：腹部：软\n查体：体温：38.2")
    assert (record.labels[0].name, record.identity) == ("胃炎", ("某甲",))


def test_a_main_diagnosis_belongs_to_its_group(tmp_path):
    text = "id,text,入院诊断,,出院诊断,\n,,主要诊断,其他诊断,主要诊断,其他诊断\n1,腹胀,甲病,乙病,丙病,丁病\n"
    (record,) = read_labelled([saved(tmp_path, text)], LabelOptions())
    assert [label.name for label in record.labels] == ["丙病", "丁病"]


@pytest.mark.parametrize(
    ("columns", "measured"),
    [
        ({"脂肪酶": 880, "K+": "2.6 L"}, {"脂肪酶": 880, "血钾": 2.6}),
        ({"血清淀粉酶(AMY)检测值": "1,250↑", "淀粉酶（尿）": 2400}, {"血淀粉酶": 1250, "尿淀粉酶": 2400}),
        ({"Hb(g/dL)": 7.5, "WBC (10^9/L)": 15.2}, {"血红蛋白": 75, "白细胞": 15.2}),
        ({"Hb": 7.5, "Hb单位": "g/dL", "胆红素(DBIL)": 40}, {"血红蛋白": 75, "直接胆红素": 40}),
        ({"尿常规-白细胞": "30/HP", "血常规-白细胞": 6}, {"尿白细胞": 30, "白细胞": 6}),
        ({"T": 39, "血压(mmHg)": "80/50"}, {"体温": 39, "收缩压": 80, "舒张压": 50}),
        ({"血钾": "2,6", "脂肪酶": "1\xa0250", "血钠": "1.28E+02"}, {"血钾": 2.6, "脂肪酶": 1250, "血钠": 128}),
        ({"血钾": "-", "脂肪酶": "未查", "血钠": None}, {}),
    ],
)
def test_lab_columns_are_measurements(extract, columns, measured):
    result = extract({"主诉": "乏力", **columns})
    assert {found.indicator: found.value for found in result.measurements if found.indicator != "休克指数"} == measured


def test_units_may_stand_in_a_row_under_the_header(tmp_path, extract):
    (note,) = read_notes(saved(tmp_path, "id,text,Hb\n,,g/dL\n1,乏力,13.5\n"))
    assert [found.value for found in extract(note).measurements] == [135]


def test_a_findings_own_column_is_read_when_it_is_named():
    (note,) = notes_from({"主诉": "乏力", "黄疸": False, "腹泻": 1}, text_columns=["主诉", "黄疸", "腹泻"])
    assert note.text == "主诉：乏力\n无黄疸\n腹泻"


def test_only_tests_join_the_note():
    record = {"text": "乏力", "总费用": 5310.5, "联系电话": 13700001111, "N": 1, "尿蛋白": "-", "HBsAg": True}
    (note,) = notes_from(record | {"腹部CT结果": "肝囊肿。", "胃镜": "否", "新试验(U/L)": 12}, keep=["HBsAg"])
    assert note.text.split("\n辅助检查：") == [
        "乏力",
        "尿蛋白：阴性。",
        "HBsAg：阳性。",
        "腹部CT：肝囊肿。",
        "新试验：12u/l。",
    ]


@pytest.mark.parametrize(
    "section",
    [
        {"黄疸": False, "腹泻": True, "便血": None},
        {"黄疸": "否", "腹泻": "3天", "便血": "不详"},
        {"黄疸": 0, "腹泻": 1},
        {"是否黄疸": "N", "有无腹泻": "有"},
        {"伴随症状": {"黄疸": False, "腹泻": True}},
        {"便血": {}, "黄疸": {"present": False}, "腹泻": {"present": True, "时长": "3天"}},
        [{"name": "黄疸", "negated": True}, {"name": "腹泻", "negated": False}],
        [{"症状": "黄疸", "结果": "无"}, "腹泻"],
        json.dumps({"黄疸": False, "腹泻": True}),
        str({"黄疸": False, "腹泻": True}),
    ],
)
def test_a_structured_section_keeps_its_yes_and_no(extract, section):
    statuses = {mention.concept: mention.status for mention in extract({"现病史": section}).mentions}
    assert (statuses["黄疸"], statuses["腹泻"], statuses.get("便血")) == ("absent", "present", None)


@pytest.mark.parametrize(
    ("columns", "years"),
    [
        ({"年龄": 9, "年龄单位": "个月"}, 0.75),
        ({"age": 6, "age_unit": "M"}, 0.5),
        ({"年龄": 40, "年龄单位": "岁"}, 40),
        ({"年龄": "40岁", "年龄单位": "月"}, 40),
        ({"年龄": 0, "（年龄不足1周岁的）年龄（月）": 3}, 0.25),
        ({"年龄(岁)": 2, "年龄(月)": 3}, 2.25),
        ({"年龄": 2, "月龄": 27}, 2.25),
        ({"日龄": 21}, 21 / 365.25),
        ({"年龄": "D21"}, 21 / 365.25),
    ],
)
def test_an_age_in_several_columns(columns, years):
    assert next(notes_from({"text": "呕吐", **columns})).age == pytest.approx(years)


def test_a_coded_unit_of_age_is_not_guessed():
    with pytest.warns(InputWarning, match="not understood"):
        assert next(notes_from({"text": "呕吐", "年龄": 9, "年龄单位": 2})).age is None


@pytest.mark.parametrize(
    ("text", "given", "used", "warnings"),
    [
        ("女，31岁。腹胀。", ("male", 31), (None, 31), [SEX_DISPUTED]),
        ("男，66岁。腹胀。", ("male", 0), ("male", None), [AGE_DISPUTED]),
        ("男婴，9个月。呕吐。", ("male", 9), ("male", None), [AGE_DISPUTED]),
        ("老年男性，腹胀。", (None, 7), ("male", None), [AGE_DISPUTED]),
        ("腹胀。", ("female", 0), ("female", None), [AGE_IS_ZERO]),
        ("男婴，9个月。呕吐。", ("male", 0), ("male", 0.75), []),
        ("男，66岁。腹胀。", ("male", 65), ("male", 65), []),
        ("老年男性，腹胀。", ("male", 88), ("male", 88), []),
    ],
)
def test_a_column_that_disagrees_with_the_text_decides_nothing(extract, text, given, used, warnings):
    result = extract(Note("1", text, *given))
    assert ((result.sex, result.age), result.warnings) == (used, warnings)
    assert table_row(result)["warnings"] == "".join(warnings)


@pytest.mark.parametrize(
    "text",
    [
        "某甲,13700001111,腹胀\n某乙,13700002222,反酸\n",
        "某甲,男,腹胀\n某乙,女,反酸\n",
        "某甲,13700001111,入院记录,腹胀\n某乙,13700002222,入院记录,反酸\n",
        "001,某甲,入院记录,腹胀\n002,某乙,病程记录,反酸\n",
        "姓名,某甲,性别,男\n主诉,腹胀,,\n",
        "主诉,腹胀\n现病史,某甲昨日起病\n",
    ],
    ids=["no header", "no numbers", "a cell like a header", "a short id", "a form", "down the side"],
)
@pytest.mark.parametrize("options", [{}, {"id_column": "卡号"}])
def test_a_table_without_a_header_is_refused_and_no_cell_is_quoted(tmp_path, text, options):
    path = saved(tmp_path, text)
    for read in (lambda: list(read_notes(path, **options)), lambda: read_labelled([path], LabelOptions(**options))):
        with pytest.raises(InputError) as raised:
            read()
        assert not any(cell in str(raised.value) for cell in ("某甲", "1370000", "腹胀"))


def test_a_label_table_without_a_header_is_not_quoted(tmp_path):
    (tmp_path / "labels.csv").write_text("某甲,胃炎\n某乙,肠炎\n", "utf-8")
    with pytest.raises(InputError, match="header row missing") as raised:
        read_labelled([saved(tmp_path, "id,text\n1,腹胀\n")], LabelOptions(label_table=tmp_path / "labels.csv"))
    assert "某甲" not in str(raised.value)


@pytest.mark.parametrize(
    ("written", "read"), [("utf-8", "gbk"), ("utf-8", "cp1252"), ("gbk", "latin-1"), ("ascii", "ascii")]
)
def test_a_note_that_an_earlier_program_garbled_is_an_error(written, read):
    text = "女，31岁。上腹胀满三天，伴反酸、嗳气，不发热。".encode(written, "replace").decode(read, "replace")
    assert "garbled" in next(notes_from(text)).error
