"""A table inside one patient's note, as lines of text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from dxgraph.files.cells import header_key
from dxgraph.files.columns import IDENTITY, Columns
from dxgraph.files.fields import field_text, is_answer
from dxgraph.files.header_names import is_label, plain
from dxgraph.files.header_rows import holds_data
from dxgraph.files.lab_names import lab_of, with_unit

# The columns of a report that has a row for each test.
_TEST = re.compile(r"(?:检[验查测]|化验)?(?:项目|指标)(?:名称)?|名称|中文名称?|症状|体征")
_RESULT = re.compile(r"(?:检[验查测]|化验|测定)?(?:结果|数?值)|有无|是否")
_NAME = re.compile(r"[^\d，。；,;\n]{1,12}")

_expects = Columns().expects


def table_text(rows: Sequence[Sequence[str]]) -> str:
    """Each value comes to stand behind its name, whether that is to its left or above it."""
    return "\n".join(filter(None, _lines([row for row in rows if any(row)])))


def lists_patients(rows: Sequence[Sequence[str]], columns: Columns, fewest: int = 1, among_prose: bool = False) -> bool:
    """Whether a header of notes stands over at least `fewest` rows. In a form, a value follows each name instead.

    `among_prose`, a table is part of one note unless it identifies patients.
    """
    for place, row in enumerate(rows[:10]):
        names = [header_key(cell) for cell in row if cell]
        if len(names) < 2 or holds_data(names) or any(name[:1].isdigit() for name in names) or _test_columns(row):
            continue
        layout = columns.layout(names)
        below = [cells for cells in rows[place + 1 :] if any(cells)]
        if not layout.body or len(below) < fewest or _is_known(below[0][0]):
            continue
        if layout.id not in (None, "序号", "编号") or ("姓名" in names[:3] and _is_header(row)):
            return True
        if not among_prose and (
            layout.id or any(_is_known(one) and _is_known(other) for one, other in pairwise(names))
        ):
            return True
    return False


def _lines(rows: list[Sequence[str]]) -> Iterator[str]:
    header: Sequence[str] = ()
    for row, below in pairwise([*rows, ()]):
        if _test_columns(row) or _is_header(row) or _stands_over_answers(row, below):
            header = row
        elif (columns := _test_columns(header)) and len(row) == len(header) and row[columns[1]]:
            unit = next((cell for name, cell in zip(header, row, strict=True) if plain(name) == "单位"), "")
            name = row[columns[0]]
            yield _field(with_unit(name, unit) if lab_of(name) else name, row[columns[1]])
        elif not columns and len(row) == len(header) and sum(map(bool, row)) > 1 and not _is_section(row[0]):
            yield "；".join(filter(None, map(_field, header, row)))
        else:
            yield _side_by_side([cell for cell in row if cell])


def _side_by_side(cells: list[str]) -> str:
    parts = []
    while cells:
        name = cells.pop(0)
        if cells and (_is_known(name) or (_NAME.fullmatch(name) and is_answer(cells[0]))):
            # An empty field is followed at once by the next name.
            is_empty = _is_known(cells[0]) and not _is_section(name)
            parts.append("" if is_empty else _field(name, cells.pop(0)))
        elif parts and not _is_section(name):
            parts[-1] += f" {name}"
        else:
            parts.append(f"{name}：" if _is_section(name) else name)
    return "；".join(filter(None, parts))


def _field(name: str, cell: str) -> str:
    if not (name and cell):
        return cell
    if lab_of(name) or not _is_known(name):
        return field_text(name, cell)
    return f"{''.join(name.split()).rstrip(':：')}：{cell}"


def _test_columns(row: Sequence[str]) -> tuple[int, int] | None:
    test, result = ([n for n, cell in enumerate(row) if pattern.fullmatch(plain(cell))] for pattern in (_TEST, _RESULT))
    return (test[0], result[0]) if len(test) == len(result) == 1 else None


def _is_header(row: Sequence[str]) -> bool:
    names = [cell for cell in row if cell]
    if holds_data(names) or any(
        name[0].isdigit() or name in "男女" or is_answer(name) or len(name) > 25 for name in names
    ):
        return False
    return 2 * sum(map(_is_known, names)) > len(names) > 1 and any(_is_known(name) for name in names[1::2])


def _stands_over_answers(row: Sequence[str], below: Sequence[str]) -> bool:
    names = all(_NAME.fullmatch(cell) and not is_answer(cell) for cell in row)
    return names and len(row) == len(below) > 1 and all(map(is_answer, below))


def _is_known(cell: str) -> bool:
    if len(cell) > 25 or re.search(r"[:：]\s*\S", cell):
        return False
    return bool(_expects(header_key(cell)) or lab_of(cell) or _is_section(cell) or IDENTITY.search(plain(cell)))


def _is_section(cell: str) -> bool:
    return bool(Columns().layout([header_key(cell)]).body) or (
        is_label(cell) and bool(re.fullmatch(r"\w{2,6}", plain(cell)))
    )
