import zipfile

import pytest

from dxgraph.domain.notes import Note
from dxgraph.errors import InputWarning
from dxgraph.files.notes import read_notes

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def paragraph(text):
    return f"<p>{run(text)}</p>"


def table(*rows):
    cells = ("".join(f"<tc>{paragraph(cell)}</tc>" for cell in row.split("|")) for row in rows)
    return f"<tbl>{''.join(f'<tr>{row}</tr>' for row in cells)}</tbl>"


def document(path, *blocks):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "word/document.xml", f'<document xmlns="{NAMESPACE}"><body>{"".join(blocks)}</body></document>'
        )
    return path


def text_of(folder, *blocks):
    (note,) = read_notes(document(folder / "note.docx", *blocks))
    return note.text


def test_the_text_is_what_word_shows(tmp_path):
    changed = (
        f"<p><del><r><delText>无</delText></r></del><ins>{run('伴')}</ins>{run('不', '<strike/>')}{run('发热')}</p>"
    )
    prompt = f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{paragraph('如：呕血')}</sdtContent></sdt>"
    filled = f"<sdt><sdtContent>{paragraph('反酸')}</sdtContent></sdt>"
    raised = run("9", '<vertAlign val="superscript"/>')
    count = f'<p>{run("WBC 12")}<r><sym font="Symbol" char="F0B4"/></r>{run("10")}{raised}{run("/L")}</p>'
    assert text_of(tmp_path, changed, prompt, filled, count) == "伴发热\n反酸\nWBC 12×10⁹/L"


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        (["住院号|A7|性别|女", "主 诉|腹胀", "初步诊断|胃炎"], "住院号：A7；性别：女\n主诉：腹胀\n初步诊断：胃炎"),
        (["住院号|A7|主诉|腹胀", "查体|腹软||"], "住院号：A7；主诉：腹胀\n查体：腹软"),
        (["主诉|现病史", "腹胀|伴反酸"], "主诉：腹胀；现病史：伴反酸"),
        (["性别|年龄|体温", "女|31|38.2"], "性别：女；年龄：31；体温：38.2"),
        (["发热|黄疸", "无|有"], "无发热；黄疸"),
        (["发热|无", "黄疸|有"], "无发热\n黄疸"),
        (["序号|项目|参考范围|结果|单位", "1|脂肪酶|13-60|880↑|U/L"], "脂肪酶：880u/l↑"),
        (["发热|无|黄疸|有"], "无发热；黄疸"),
        (["血钾|2.6|mmol/L"], "血钾：2.6 mmol/L"),
    ],
)
def test_a_tables_values_stand_behind_their_names(tmp_path, rows, text):
    assert text_of(tmp_path, paragraph("入院记录"), table(*rows), paragraph("完")) == f"入院记录\n{text}\n完"


@pytest.mark.parametrize("header", ["序号|日期|病程记录", "序号|项目|检查结果"])
def test_a_numbered_table_among_prose_is_part_of_the_note(tmp_path, header):
    text = text_of(tmp_path, paragraph("腹胀三天。"), table(header, "1|胸片|未见异常", "2|腹部超声|肝囊肿"))
    assert "腹胀三天" in text and "肝囊肿" in text


def test_a_table_of_patients_is_never_one_note(tmp_path):
    path = document(
        tmp_path / "ward.docx", paragraph("一病区"), table("住院号|主诉|诊断", "1|腹胀|胃炎", "2|反酸|食管炎")
    )
    assert list(read_notes(path)) == [Note("1", "主诉：腹胀"), Note("2", "主诉：反酸")]
    assert "a table of notes" in next(read_notes(tmp_path)).error


def test_a_folder_goes_on_past_a_bad_file(tmp_path):
    document(tmp_path / "a.DOCX", paragraph("腹胀"))
    document(tmp_path / "b.docx")
    for name in ("c.docx", "~$a.docx", "e.doc"):
        (tmp_path / name).write_bytes(b"\xd0\xcf\x11\xe0")
    (tmp_path / "d.txt").write_text("反酸", "utf-8")
    with pytest.warns(InputWarning, match="1 file"):
        first, empty, locked, last = read_notes(tmp_path)
    assert (first, last) == (Note("a", "腹胀"), Note("d", "反酸"))
    assert "b.docx: the note is empty" in empty.error and "c.docx: it is damaged, has a password" in locked.error
