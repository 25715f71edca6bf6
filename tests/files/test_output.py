import csv
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from dxgraph.errors import InputError
from dxgraph.files import output
from dxgraph.files.output import write_table
from dxgraph.files.rows import read_rows

TEXTS = ["=1+1", "+86 1", "-A1", "@SUM(A1)", " =1", "\tx", "{=A1}", "https://example.org", "<r>&</r>", "007", "-1.5"]


def test_csv_opens_in_excel_with_no_formula(tmp_path):
    write_table(tmp_path / "t.csv", ["=名"], [[text] for text in TEXTS] + [[-2]])
    assert (tmp_path / "t.csv").read_bytes().startswith("'=名".encode("utf-8-sig"))
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        written = [cell for (cell,) in csv.reader(file)]
    assert written[1:] == [f"'{text}" for text in TEXTS[:6]] + TEXTS[6:] + ["-2"]


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    write_table(tmp_path / "t.xlsx", ["id", "n", "none"], [[text, 1.5, float("nan")] for text in TEXTS])
    with CalamineWorkbook.from_path(tmp_path / "t.xlsx") as book:
        rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows[1:] == [[text, 1.5, ""] for text in TEXTS]
    with zipfile.ZipFile(tmp_path / "t.xlsx") as archive:
        sheet = archive.read("xl/worksheets/sheet1.xml").decode()
    assert "</f>" not in sheet and "hyperlink" not in sheet and 'state="frozen"' in sheet


def test_what_exceeds_excels_limits_is_continued_or_marked(tmp_path, monkeypatch):
    monkeypatch.setattr(output, "_EXCEL_ROWS", 3)
    write_table(tmp_path / "t.xlsx", ["id", "text"], [[str(number), "痛" * 40_000] for number in range(5)])
    rows = list(read_rows(tmp_path / "t.xlsx"))
    assert [row.cells["id"] for row in rows] == list("01234")
    assert "Sheet3" in rows[-1].origin and rows[-1].cells["text"].endswith("limit]")


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_failure_halfway_leaves_the_old_file_and_nothing_else(tmp_path, name):
    (tmp_path / name).write_text("old")
    with pytest.raises(ZeroDivisionError):
        write_table(tmp_path / name, ["n"], ([1 / (300 - number)] for number in range(400)))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "t.csv").touch(0o600)
    before = path.stat().st_mode
    write_table(path, ["n"], [[1]])
    assert path.stat().st_mode == before


@pytest.mark.parametrize(("name", "message"), [("no/t.csv", "does not exist"), ("t.pdf", "must end in")])
def test_an_impossible_output(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write_table(tmp_path / name, ["n"], [])


def test_an_output_is_as_private_as_a_file_in_its_input_folder(tmp_path):
    (folder := tmp_path / "notes").mkdir(0o755)
    (folder / "one.txt").touch(0o600)
    with output.atomic(tmp_path / "out.csv", [folder]):
        pass
    assert (tmp_path / "out.csv").stat().st_mode & 0o777 == 0o600
