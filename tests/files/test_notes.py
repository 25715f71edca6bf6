import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.domain.notes import Note
from dxgraph.domain.patient import parse_age, parse_sex
from dxgraph.errors import InputError, InputWarning
from dxgraph.files.limits import NOTE_CHARACTERS
from dxgraph.files.notes import notes_from, read_notes

pytestmark = pytest.mark.filterwarnings("error::dxgraph.errors.InputWarning")


def read(folder, text, name="notes.csv", encoding="utf-8", **options):
    (folder / name).write_bytes(text.encode(encoding))
    return list(read_notes(folder / name, **options))


def test_a_hospitals_export(tmp_path):
    text = "出院病人一览\n序号,住院号,姓名,性别,年龄（岁）,体格检查,*主 诉：,出院诊断\n"
    text += "1,0042,某甲,女,61,腹软,腹痛2天,胆囊炎\n"
    assert read(tmp_path, text, encoding="gbk", keep=["出院诊断"]) == [
        Note("0042", "主诉：腹痛2天\n查体：腹软", "female", 61, {"出院诊断": "胆囊炎"})
    ]


def test_notes_in_one_column_keep_their_commas(tmp_path):
    assert [note.text for note in read(tmp_path, "text\n腹痛，发热\n恶心，呕吐\n")] == ["腹痛，发热", "恶心，呕吐"]


def test_a_header_of_two_rows(tmp_path):
    text = "住院号,性别,入院情况摘录\n,,主诉,查体,既往史\n7,女,腹痛,腹软,体健\n"
    (note,) = read(tmp_path, text)
    assert (note.id, note.sex) == ("7", "female")


def test_tcm_sections_in_english():
    (note,) = notes_from(
        [{"user_id": "u", "chief_complaint": "胃胀", "description": "纳差", "detection": "舌淡", "syndrome": "脾虚"}]
    )
    assert (note.id, note.text) == ("u", "主诉：胃胀\n现病史：纳差\n四诊：舌淡")


def test_sections_that_the_text_lacks_follow_it():
    (note,) = notes_from([{"主诉": "腹痛", "辅助检查": "淀粉酶升高", "text": " 腹痛2天"}])
    assert note.text == " 腹痛2天\n辅助检查：淀粉酶升高"


def test_named_columns(tmp_path):
    text = "id,卡号,描述,B超\n1,K9,腹痛,胆囊结石\n"
    (note,) = read(tmp_path, text, id_column="卡号", text_columns=["描述", "B超"], keep=["text"])
    assert note == Note("K9", "描述：腹痛\nB超：胆囊结石", kept={"text": "描述：腹痛\nB超：胆囊结石"})
    with pytest.warns(InputWarning, match="`B超` was not read"):
        assert read(tmp_path, text, text_columns=["描述"]) == [Note("1", "腹痛")]


def test_without_ids_rows_are_counted_whatever_is_above_and_between(tmp_path):
    assert read(tmp_path, "一月\n\ntext\n腹痛; 呕吐\n\n黑便\n") == [Note("1", "腹痛; 呕吐"), Note("2", "黑便")]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id,描述\n1,腹痛\n", {}, "no column holds a note.*2 columns.*names: id"),
        ("id,text\n1,腹痛\n", {"id_column": "卡号"}, "no column `卡号`"),
        ("id,text\n1,腹痛\n", {"keep": ["科室"]}, "no column `科室`"),
        ("text,出院诊断\n腹痛,胃炎\n", {"text_columns": ["出院诊断"]}, "holds labels"),
        ("id,text\n", {}, "no notes"),
        ("", {}, "no notes"),
    ],
)
def test_a_table_that_cannot_give_notes_says_why(tmp_path, text, options, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, **options)


def test_bad_rows_keep_their_place_and_quote_no_text(tmp_path):
    records = [{"id": "b", "text": ""}, {"id": "c", "text": "痛" * (NOTE_CHARACTERS + 1)}, {"text": {"诊断": "痛"}}, []]
    lines = ['{"id": "a", "text": "腹痛', *map(json.dumps, records), '{"id": "f", "text": "黑便", "科室": "急诊"}']
    *bad, good = read(tmp_path, "\n".join(lines), "notes.jsonl", keep=["科室"])
    causes = ["not valid JSON", "empty", "limit", "not text", "not an object"]
    for number, (note, cause) in enumerate(zip(bad, causes, strict=True), 1):
        assert f"notes.jsonl, row {number}: " in note.error and cause in note.error and "痛" not in note.error
        assert (note.text, note.kept) == ("", {"科室": ""})
    assert good == Note("f", "黑便", kept={"科室": "急诊"}, department="急诊")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,text\n7,腹痛\n7,黑便\n", "1 row.* duplicate id, such as row 2 of"),
        ("id,text\n7,腹痛\n,黑便\n", "row 3: `id` is empty"),
        ("id,text\n7,腹痛\n2.02401E+17,黑便\n", "lost digits"),
        ("text,年龄\n腹痛,45\n黑便,450\n", "row 3: `年龄` was not understood"),
        ("主诉,会诊意见\n腹痛,\n黑便,肝脏形态大小正常而胆囊壁毛糙并且明显增厚\n", "`会诊意见` was not read"),
        ("主诉,疼痛评分\n腹痛,\n黑便,7\n", "`疼痛评分` was not read"),
        ("text,性别\n腹痛,1\n黑便,0\n", "coded 0 and 1"),
    ],
)
def test_doubtful_rows_are_read_and_reported(tmp_path, text, message):
    with pytest.warns(InputWarning, match=message):
        assert [note.error for note in read(tmp_path, text)] == [None, None]


def test_a_folder_of_text_files(tmp_path):
    (tmp_path / "二病区").mkdir()
    (tmp_path / "二病区" / "01.TXT").write_bytes("主诉：腹痛\r\n".encode("gbk"))
    (tmp_path / "01.txt").write_bytes("黑便".encode("utf-8-sig"))
    (tmp_path / "02.txt").write_bytes(b"\xff\x00\xff")
    (tmp_path / "._01.txt").write_bytes(b"x")
    first, bad, last = read_notes(tmp_path)
    assert (first, last) == (Note("01", "黑便"), Note("二病区/01", "主诉：腹痛\r\n"))
    assert "02.txt: this is not text" in bad.error


def test_a_txt_file_is_one_note_unless_it_is_a_table(tmp_path):
    text = "性别\t男\t年龄\t45\n主诉\t腹痛\n"
    assert read(tmp_path, text, "a.txt") == [Note("a", text)]
    assert read(tmp_path, "id\ttext\t诊断\n9\t腹痛\t胃炎\n", "a.txt", "utf-16") == [Note("9", "腹痛")]


def test_a_data_frame_gives_a_note_for_every_row():
    frame = pd.DataFrame({"住院号": [11.0, 12.0], "text": ["腹痛", None], "age": pd.array([None, 3], dtype="Int64")})
    for records in (frame, frame.set_index("住院号"), frame.to_dict("records")):
        good, empty = notes_from(records)
        assert (good, empty.id, empty.error) == (Note("11", "腹痛"), "12", "records, row 2: the note is empty.")
    assert list(notes_from("腹痛")) == list(notes_from(frame["text"][:1])) == [Note("1", "腹痛")]


def test_notes_are_read_as_they_are_needed():
    endless = ({"text": "腹痛"} for _ in iter(int, 1))
    assert next(notes_from(endless)).id == "1"


@pytest.mark.parametrize(
    ("cell", "years"),
    [
        *[("45", 45), ("４５ 岁", 45), ("45周岁", 45), ("045Y", 45), ("Y45", 45), ("四十五岁", 45), ("0", 0)],
        *[("1岁3个月", 1.25), ("两岁半", 2.5), ("6月", 0.5), ("20天", 20 / 365.25)],
        *[("-3", None), ("450", None), ("不详", None), ("1980-01-02", None), ("40-50", None)],
    ],
)
def test_ages(cell, years):
    assert parse_age(cell) == pytest.approx(years)


def test_a_header_can_give_the_unit_of_age():
    assert next(notes_from([{"text": "呕吐", "年龄（月）": 6}])).age == 0.5


def test_sexes():
    assert [parse_sex(cell) for cell in ("男性", " F", "2", "0", "未知")] == ["male", "female", "female", None, None]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text().filter(str.strip), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_the_text_is_exactly_as_given(tmp_path_factory, text, encoding):
    line = json.dumps({"id": "甲", "text": text, "诊断": "胃炎"}, ensure_ascii=False)
    assert read(tmp_path_factory.getbasetemp(), line, "n.jsonl", encoding) == [Note("甲", text)]
