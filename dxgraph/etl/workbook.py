"""The workbook that a person fills in: the empty template, or a specialty to review."""

import base64
import zlib
from collections.abc import Sequence
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING, Literal

import msgspec

from dxgraph.errors import InputError
from dxgraph.etl.definitions import DEFINITIONS, Column, TableDefinition
from dxgraph.etl.recognising import BASELINE_SHEET, REVIEW_GUIDES, TEMPLATE_GUIDES
from dxgraph.etl.specialties import Baseline, Cells
from dxgraph.files.output import atomic, column_width, new_workbook, write_row
from dxgraph.files.rows import Grid

if TYPE_CHECKING:
    from xlsxwriter import Workbook

Language = Literal["en", "zh"]
# Pairs of texts are in this order.
_LANGUAGES = ("en", "zh")
_CHUNK = 30_000  # A cell holds 32,767 characters.
_LAST_ROW = 100_000
_FOR_A_TEMPLATE = (
    (
        "Write one row for each disease, then its evidence. The other sheets are for what the graph lacks.",
        "先在“疾病”表中每种疾病写一行，再在“证据”表中写出它的表现。新的表现写在“表现”表中，其余各表可以留空。",
    ),
    (
        "`dxgraph load FILE --dry-run` shows what each name joins, and which cases would change their answer.",
        "用 dxgraph load 文件 --dry-run 查看各名称对应什么、哪些病例的结论会改变；去掉 --dry-run 即导入。",
    ),
)
_FOR_A_REVIEW = (
    (
        "Change a cell, add a row or delete a row. Colours and struck-through text are not read.",
        "可以修改单元格、增加行或删除行。颜色和删除线不会被读取。",
    ),
    (
        "Put your name under reviewed_by in each row that you have checked. What is bundled is model-written.",
        "请在核对过的每一行填写“审核人”。内置知识由模型编写，未填审核人的行未经临床审核。",
    ),
    (
        "Keep working in this file, and save it as .xlsx: it remembers what was exported, so only your changes load.",
        "请直接在本文件中修改并保存为 .xlsx，不要复制到新文件：它记着导出时的内容，因此只会导入您的改动。",
    ),
)
_FOR_BOTH = (
    (
        "A column marked * must be filled. Put | between several items in a cell. Each header has a note.",
        "带 * 的列必填。一格中有多项时用 | 分隔。把鼠标停在表头上可以看到说明。",
    ),
)
_GUIDE_HEADER = (("sheet", "工作表"), ("column", "列"), ("example", "示例"), ("values", "可选值"), ("meaning", "说明"))


def write_workbook(path: Path, language: Language, baseline: Baseline | None = None) -> None:
    if language not in _LANGUAGES:
        raise InputError(f"The workbook's language must be one of {', '.join(_LANGUAGES)}, not {language!r}.")
    with atomic(path) as draft, new_workbook(draft) as book:
        writer = _Writer(book, language)
        writer.add_guide(REVIEW_GUIDES if baseline else TEMPLATE_GUIDES, _FOR_A_REVIEW if baseline else _FOR_A_TEMPLATE)
        for table in DEFINITIONS:
            writer.add_table(table, baseline.tables[table.name] if baseline else [])
        if baseline:
            writer.add_baseline(baseline)


def baseline_in(path: Path, grids: Sequence[Grid]) -> Baseline:
    packed = (
        cell for grid in grids if grid.sheet == BASELINE_SHEET for row in grid.rows for cell in row.cells.values()
    )
    try:
        return msgspec.json.decode(zlib.decompress(base64.b64decode("".join(packed))), type=Baseline)
    except (ValueError, zlib.error, msgspec.MsgspecError) as error:
        raise InputError(
            f"{path}: its hidden sheet is missing or damaged, so nothing tells what was changed or deleted. "
            "Export the specialty again, and paste the rows into that file."
        ) from error


class _Writer:
    def __init__(self, book: "Workbook", language: Language) -> None:
        self._book, self._side = book, _LANGUAGES.index(language)
        # As text, so that a spreadsheet makes no date of 3-14, and no formula of anything.
        self._text = book.add_format({"num_format": "@"})
        self._prose = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        self._heading = book.add_format({"bold": True, "bg_color": "#DDE8F3"})

    def add_guide(self, names: Sequence[str], steps: Sequence[tuple[str, str]]) -> None:
        sheet = self._book.add_worksheet(names[self._side])
        for place, width in enumerate((10, 14, 28, 36, 80)):
            sheet.set_column(place, place, width)
        lines = [step[self._side] for step in (*steps, *_FOR_BOTH)]
        for place, line in enumerate(lines):
            write_row(sheet, place, [line], self._text)
        write_row(sheet, len(lines) + 1, [names[self._side] for names in _GUIDE_HEADER], self._heading)
        columns = ((table, number, column) for table in DEFINITIONS for number, column in enumerate(table.columns))
        for place, (table, number, column) in enumerate(columns, len(lines) + 2):
            example = self._shown("".join(table.example[number : number + 1]), column)
            described = [example, " / ".join(self._choices(column)), column.help[self._side]]
            write_row(sheet, place, [self._title(table), self._header(column), *described], self._prose)

    def add_table(self, table: TableDefinition, rows: Sequence[Cells]) -> None:
        sheet = self._book.add_worksheet(self._title(table))
        header = list(map(self._header, table.columns))
        grid = [[self._shown(row.get(column.name, ""), column) for column in table.columns] for row in rows]
        for place, column in enumerate(table.columns):
            width = column_width(row[place] for row in (header, *grid[:200]))
            sheet.set_column(place, place, max(width + 3, 22 * (column.role == "needed")), self._text)
            sheet.write_comment(0, place, column.help[self._side], {"x_scale": 2.5, "y_scale": 2})
            if column.values:
                choice = {"validate": "list", "source": self._choices(column), "error_type": "warning"}
                sheet.data_validation(1, place, _LAST_ROW, place, choice)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(grid), len(header) - 1)
        for place, row in enumerate([header, *grid]):
            write_row(sheet, place, row, self._text if place else self._heading)

    def add_baseline(self, baseline: Baseline) -> None:
        sheet = self._book.add_worksheet(BASELINE_SHEET)
        sheet.very_hidden()
        packed = base64.b64encode(zlib.compress(msgspec.json.encode(baseline))).decode()
        for place, cell in enumerate(["as exported", *wrap(packed, _CHUNK)]):
            write_row(sheet, place, [cell], self._text)

    def _title(self, table: TableDefinition) -> str:
        return (table.name, table.chinese)[self._side]

    def _header(self, column: Column) -> str:
        return (column.name, column.chinese.split()[0])[self._side] + "*" * (column.role == "needed")

    def _choices(self, column: Column) -> list[str]:
        return [self._shown(value, column) for value in column.values]

    def _shown(self, value: str, column: Column) -> str:
        return (value, column.values[value])[self._side] if value in column.values else value
