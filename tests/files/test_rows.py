import csv
import datetime
import io
import json

import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dxgraph.errors import InputError, InputWarning
from dxgraph.files.limits import CELL_CHARACTERS, LINE_CHARACTERS
from dxgraph.files.rows import read_rows

TABLE = [["ID", " 主诉 ", "备注"], ["007", '腹痛,伴"反酸"\n3天', "a|b;c"], ["8", "黑便", ""]]
CELLS = [{"id": "007", "主诉": '腹痛,伴"反酸"\n3天', "备注": "a|b;c"}, {"id": "8", "主诉": "黑便", "备注": ""}]
quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def delimited(table, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(table)
    return text.getvalue()


def saved(folder, content, name="t.csv", encoding="utf-8"):
    (folder / name).write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return folder / name


def workbook(path, *sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for table in sheets:
            sheet = book.add_worksheet()
            for place, row in enumerate(table):
                sheet.write_row(place, 0, row)
    return path


def cells(path, *expected):
    return [row.cells for row in read_rows(path, expected)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("separator", ",\t;|")
@pytest.mark.parametrize("above", [[], [["消化科, 一月"], [], ["", "", ""]], [["导出人", "甲"]]])
@pytest.mark.parametrize("expected", [(), ("id", "主诉")])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, encoding, separator, above, expected):
    path = saved(tmp_path, delimited([*above, *TABLE, ["", "", ""]], separator), encoding=encoding)
    assert cells(path, *expected) == CELLS


def test_a_row_knows_its_place_and_its_headers_as_written(tmp_path):
    first, second = read_rows(saved(tmp_path, delimited([["标题"], *TABLE])))
    assert (first.number, first.headers["id"]) == (3, "ID")
    assert second.origin.endswith("t.csv, row 4")


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\na;b\n007;x\n",
        'a,b\n="007",x\n',
        "a,b,,\n\t007,x,,\n",
        "a,b\r007,x\r",
        'a, b\n007, "x"\n',
        "a,b\n007,x\na,b\n",
    ],
)
def test_habits_of_spreadsheets_and_exports(tmp_path, text):
    assert cells(saved(tmp_path, text)) == [{"a": "007", "b": "x"}]


def test_lists_in_cells_are_not_taken_for_columns(tmp_path):
    path = saved(tmp_path, "term,role,aliases\n甲,a|b|c|d\n乙,e|f|g|h\n")
    assert cells(path)[0] == {"term": "甲", "role": "a|b|c|d", "aliases": ""}


def test_gbk_is_recognised_after_a_long_ascii_start(tmp_path):
    assert cells(saved(tmp_path, "a,b\n" + "1,x\n" * 9000 + "2,腹痛\n", encoding="gbk"))[-1]["b"] == "腹痛"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"2,x,y", "3 cells, but the header has 2"),
        (b'2,"x"y', "quote"),
        (b"2,\xff", "bytes"),
        (b"2," + b"x" * (CELL_CHARACTERS + 1), "limit"),
    ],
    ids=["ragged", "quote", "bytes", "long"],
)
def test_a_bad_row_is_refused_or_marked_in_its_place(tmp_path, line, cause):
    path = saved(tmp_path, ("a,b\n" + "1,腹痛\n" * 998).encode() + line + b"\n3,z\n")
    with pytest.raises(InputError, match=rf"t\.csv, row 1000: .*{cause}"):
        cells(path)
    assert [bool(row.error) for row in read_rows(path, lenient=True)][-3:] == [False, True, False]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", 'a,b\n1,"x\n2,y\n', "line 2: a quote is not closed"),
        ("t.csv", "a,A\n1,2\n", "two columns are named `A`"),
        ("t.csv", "a,b\n" + "x" * (LINE_CHARACTERS + 1), "line 2: longer than the limit"),
        ("t.csv", "a,b\n1,2\n".encode("utf-16-le"), "UTF-16"),
        ("t.json", '[\n{"a": 1},\n{"a" 2}]', "line 3: it is not valid JSON"),
        ("t.json", "[" * 100_000, "nested deeper"),
        ("t.jsonl", '{"a": ' + "[" * 40 + "]" * 40 + "}", "row 1: it is nested deeper"),
        ("t.jsonl", '{"a": "\\ud800"}', "row 1: it holds bytes"),
        ("t.xlsx", b"PK\x03\x04 cut off", "damaged"),
        ("t.xls", "<html><table>", "web page"),
        ("t.docx", b"PK\x03\x04", "damaged"),
        ("t.doc", b"\xd0\xcf\x11\xe0", "not read"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        cells(saved(tmp_path, content, name))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        cells(tmp_path / "t.csv")


def test_repeated_and_blank_headers_are_harmless_where_nobody_reads_them(tmp_path):
    path = saved(tmp_path, ",id,单位,单位\n0,1,g,L\n")
    assert cells(path, "id") == [{"#1": "0", "id": "1", "单位": "g", "单位#4": "L"}]


@pytest.mark.parametrize("name", ["t.json", "t.jsonl"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(CELLS),
        json.dumps(CELLS, indent=1, ensure_ascii=False),
        json.dumps({"total": 2, "RECORDS": CELLS}, indent=1),
        json.dumps({"total": 2, "RECORDS": CELLS}),
        "\r\n\r\n".join(map(json.dumps, CELLS)),
    ],
    ids=["array", "indented", "wrapped", "wrapped on one line", "lines"],
)
def test_json_in_any_form_under_either_name(tmp_path, name, text):
    assert cells(saved(tmp_path, text, name, "gbk"), "id") == CELLS


def test_json_values_are_offered_as_stored_and_as_text(tmp_path):
    record = {"id": 12345678901234567890123, "labels": ["甲", "乙"], "spans": [{"id": 1}], "age": float("nan")}
    (row,) = read_rows(saved(tmp_path, json.dumps(record), "t.json"), ["id"])
    assert row.raw["spans"] == [{"id": 1}]
    assert (row.cells["id"], row.cells["labels"], row.cells["age"]) == ("12345678901234567890123", "甲；乙", "")


def test_a_workbooks_values_read_as_they_were_typed(tmp_path):
    table = [[], ["", "标题"], ["", "id", "n", "day"], ["", "007", 123.0, datetime.date(2024, 1, 2), "旁注"]]
    (row,) = read_rows(workbook(tmp_path / "t.xlsx", table), ["id"])
    assert [row.cells[key] for key in ("id", "n", "day")] == ["007", "123", "2024-01-02"]
    assert row.number == 4


def test_a_cell_merged_down_belongs_to_each_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:C2", "标题")
        sheet.write_row("B3", ["id", "text"])
        sheet.merge_range("B4:B7", "007")
        sheet.write_column("C4", ["甲", "乙", None, "丙", "丁"])
    assert [tuple(row.values()) for row in cells(tmp_path / "t.xlsx")] == [
        *(("007", text) for text in "甲乙丙"),
        ("", "丁"),
    ]


def test_sheets_with_the_same_header_are_read_and_others_reported(tmp_path):
    path = workbook(tmp_path / "t.xlsx", [["说明"]], TABLE, [], TABLE)
    with pytest.warns(InputWarning, match="Sheet1 was not read"):
        assert cells(path, "id") == CELLS * 2


def test_a_stray_cell_far_from_the_table_is_refused_before_it_fills_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("AZ1048576", "x")
    with pytest.raises(InputError, match="reaches cell AZ1048576"):
        cells(tmp_path / "t.xlsx")


@quick
@given(
    st.lists(st.text('腹痛呕吐男女肝胆℃×↑，。,;|"\t\n aZ1', max_size=20), min_size=1, max_size=5),
    st.sampled_from(["utf-8", "utf-8-sig", "gbk", "utf-16"]),
    st.sampled_from(",\t;"),
)
@example(["女"], "gbk", ",")
@example(["℃↑"], "utf-8", ",")
def test_any_cell_survives_any_encoding_and_separator(tmp_path_factory, texts, encoding, separator):
    table = [["id", "文本"], *([str(number), text] for number, text in enumerate(texts))]
    path = saved(tmp_path_factory.getbasetemp(), delimited(table, separator), encoding=encoding)
    assert [row.raw["文本"] for row in read_rows(path, ["id", "文本"])] == texts


@quick
@given(st.binary(max_size=60) | st.text('{}[]",:\n\r\t\0a1;', max_size=40), st.sampled_from(["t.csv", "t.json"]))
def test_any_bytes_give_rows_or_a_message_that_names_the_file(tmp_path_factory, content, name):
    try:
        rows = list(read_rows(saved(tmp_path_factory.getbasetemp(), content, name), lenient=True))
    except InputError as error:
        assert name in str(error)
    else:
        assert all(row.error or any(row.cells.values()) for row in rows)


def test_big5(tmp_path):
    text = "上腹脹滿三天，伴噁心，無發熱。"
    assert cells(saved(tmp_path, f"id,text\n1,{text}\n", encoding="cp950")) == [{"id": "1", "text": text}]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("place", range(3))
def test_half_a_character_spoils_only_its_row_however_early(tmp_path, encoding, place):
    lines = [f"{number},上腹胀满，伴反酸。".encode(encoding) for number in range(3)]
    lines[place] = lines[place][:-1]
    rows = read_rows(saved(tmp_path, b"\r\n".join([b"id,text", *lines, b""])), lenient=True)
    assert [row.cells["text"] for row in rows] == [
        "" if number == place else "上腹胀满，伴反酸。" for number in range(3)
    ]


PAGE = """<html xmlns:x="urn:schemas-microsoft-com:office:excel"><style>td {color: red}</style>
<table><tr><td colspan=3>一病区</table>
<TABLE><tr><th rowspan=2>id<th colspan="2">病史</tr><tr><th>主诉<th>现病史</tr></TABLE>
<table><tr><td rowspan=2 x:str>007</td><td>腹胀<br>反酸</td><td>ALT<AST &amp; PLT<50×10<sup>9</sup></td></tr>
<tr><td><b>黑便</b></td><td>&nbsp;</td></tr></table>"""
XML = """<?xml version="1.0" encoding="GB2312"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Worksheet ss:Name="一病区"><Table>
<Row ss:Index="2"><Cell ss:MergeDown="1"><Data>id</Data></Cell><Cell ss:MergeAcross="1"><Data>病史</Data></Cell></Row>
<Row><Cell ss:Index="2"><Data>主诉</Data></Cell><Cell><Data>现病史</Data></Cell></Row>
<Row><Cell ss:MergeDown="1"><Data ss:Type="String">007</Data></Cell><Cell><Data>腹胀&#10;反酸</Data></Cell>
<Cell><Data>ALT<AST & <![CDATA[PLT<50]]>×10^9</Data></Cell></Row>
<Row><Cell ss:Index="2"><Data>黑便</Data><Comment><Data>待核</Data></Comment></Cell></Row>
</Table></Worksheet></Workbook>"""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("text", [PAGE, XML], ids=["web page", "XML"])
def test_what_hospital_systems_call_xls(tmp_path, text, encoding):
    assert cells(saved(tmp_path, text, "t.xls", encoding), "id", "主诉", "现病史") == [
        {"id": "007", "主诉": "腹胀\n反酸", "现病史": "ALT<AST & PLT<50×10^9"},
        {"id": "007", "主诉": "黑便", "现病史": ""},
    ]
    with pytest.raises(InputError, match="cut off"):
        cells(saved(tmp_path, text[: text.index("黑便") + 1], "t.xls", encoding))
