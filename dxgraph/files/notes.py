"""Rows into notes."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from dxgraph.domain.notes import Note
from dxgraph.domain.patient import parse_sex
from dxgraph.errors import InputError, InputWarning
from dxgraph.files.columns import Columns, Layout
from dxgraph.files.fields import is_answer
from dxgraph.files.header_names import find
from dxgraph.files.lab_names import examination_of, is_unit, lab_of, with_unit
from dxgraph.files.note_text import fault_of, note_text
from dxgraph.files.patient_rows import known_columns, patient_rows, require_header
from dxgraph.files.people import is_coded_from_zero
from dxgraph.files.repeats import reporting_repeats
from dxgraph.files.rows import Row, rows_from
from dxgraph.files.texts import is_one_note, text_rows

# Keeping this name copies the note's whole text, even where it was joined from sections.
TEXT = "text"
# JSON rows may leave fields out, so this many are seen before a column is called missing.
_ROWS_CHECKED = 100
_PROSE = re.compile(r"[\u4e00-\u9fff].{15}", re.DOTALL)
_RESULT = re.compile(r"[<>]?\d{1,5}(?![\d/-])")
_NOT_UNDERSTOOD = "was not understood, so the note's text decides"
_ROUNDED_ID = re.compile(r"\d(\.\d+)?[eE]\+\d+")


def read_notes(
    path: Path, id_column: str | None = None, keep: Sequence[str] = (), text_columns: Sequence[str] = ()
) -> Iterator[Note]:
    """One note for each non-empty row of a table, or for each text file. A bad row is a note with an `error`."""
    notes = (note for note, _ in read_notes_with_rows(path, Columns(id_column, tuple(text_columns), tuple(keep))))
    return reporting_repeats(notes, str(path))


def notes_from(
    records: Iterable[Any], id_column: str | None = None, keep: Sequence[str] = (), text_columns: Sequence[str] = ()
) -> Iterator[Note]:
    """One note for each row of a data frame, or for each mapping or string, by the same rules as for a file."""
    if isinstance(records, str | dict):
        records = [records]
    if not hasattr(records, "itertuples"):
        records = ({TEXT: record} if isinstance(record, str) else record for record in records)
    pairs = pair_with_notes(rows_from(records), Columns(id_column, tuple(text_columns), tuple(keep)), "records")
    return reporting_repeats((note for note, _ in pairs), "records")


def read_notes_with_rows(path: Path, columns: Columns) -> Iterator[tuple[Note, Row]]:
    """Each note beside its row, for callers that read labels too."""
    texts = path.is_dir() or is_one_note(path, columns)
    rows = text_rows(path) if texts else patient_rows(path, columns.expects)
    if (first := next(rows, None)) is None:
        raise InputError(f"{path}: there are no notes in it. A table needs a header row, and notes under it.")
    yield from pair_with_notes(_with_units(first, rows, columns), columns, str(path))


def _with_units(first: Row, rest: Iterator[Row], columns: Columns) -> Iterator[Row]:
    """A row of units under the header is no note, and belongs to the tests' headers."""
    layout = columns.layout(list(first.cells))
    has_text = any(len(first.cells[key]) > 1 for key, _ in layout.body)
    if has_text or not any(is_unit(first.cells[key]) for key in layout.results):
        return chain([first], rest)
    headers = {**first.headers, **{key: with_unit(first.headers[key], first.cells[key]) for key in layout.results}}
    return (row._replace(headers=headers) for row in rest)


def pair_with_notes(rows: Iterator[Row], columns: Columns, source: str) -> Iterator[tuple[Note, Row]]:
    head = list(islice(rows, _ROWS_CHECKED))
    if headers := {key: name for row in head for key, name in row.headers.items()}:
        _check_columns(headers, head, columns, source)
    elif 0 < len(head) < _ROWS_CHECKED and all(row.error for row in head):
        raise InputError(head[0].error)
    sex = columns.layout(list(headers)).sex
    maker = _NoteMaker(columns, is_coded_from_zero([row.cells.get(sex or "", "") for row in head]))
    for place, row in enumerate(chain(head, rows), 1):
        yield maker.note(row, place), row


def _check_columns(headers: dict[str, str], head: list[Row], columns: Columns, source: str) -> None:
    keys, found = list(headers), known_columns(headers, columns.expects)
    require_header(source, headers, columns.expects)
    down_the_side = {cell for row in head for cell in islice(row.cells.values(), 1) if Columns().expects(cell[:30])}
    if columns.expects(keys[0]) and len(columns.layout([keys[0], *down_the_side]).body) > 1:
        raise InputError(f"{source}: its sections are named down the side. Give each a column, and each note a row.")
    for name in columns.named:
        if name != TEXT and find(name, keys) is None:
            raise InputError(f"{source}: there is no column `{name}`. {found}")
    if not columns.layout(keys).body:
        raise InputError(
            f"{source}: no column holds a note. Name one `text`, use sections (主诉, 现病史, 查体, 辅助检查…), "
            f"or choose with --text-column. {found}"
        )


class _NoteMaker:
    def __init__(self, columns: Columns, sex_is_ambiguous: bool) -> None:
        self._layout = lru_cache(maxsize=64)(columns.layout)
        self._sex_is_ambiguous = sex_is_ambiguous
        self._warned: set[str] = set()

    def note(self, row: Row, place: int) -> Note:
        cells, layout = row.cells, self._layout(tuple(row.cells))
        identity = cells.get(layout.id or "") or str(place)
        if layout.id and not cells[layout.id]:
            self._warn(row, layout.id, "is empty, so the row's number serves as its id")
        elif layout.id and _ROUNDED_ID.fullmatch(identity):
            self._warn(row, layout.id, "has lost digits to a spreadsheet. Format the column as text, and export again")
        text = "" if row.error else note_text(row, layout)
        error = row.error or fault_of(row, layout, text)
        text = "" if error else text
        kept = {name: text if name == TEXT else cells.get(key or "", "") for name, key in layout.kept.items()}
        if error:
            return Note(identity, "", kept=kept, error=error)
        for key in layout.unread:
            if key not in self._warned and _looks_clinical(key, cells[key], among_sections=bool(layout.body[0][1])):
                self._warn(row, key, "was not read as a section or a test. To read it, name it with --text-column")
        department = cells.get(layout.department or "") or None
        return Note(identity, text, self._sex(row, layout), self._age(row, layout), kept, department=department)

    def _sex(self, row: Row, layout: Layout) -> str | None:
        if not layout.sex or not (cell := row.cells[layout.sex]):
            return None
        if self._sex_is_ambiguous and cell[0].isdigit():
            self._warn(row, layout.sex, "is coded 0 and 1, which does not say who is male, so the note's text decides")
            return None
        if (sex := parse_sex(cell)) is None:
            self._warn(row, layout.sex, _NOT_UNDERSTOOD)
        return sex

    def _age(self, row: Row, layout: Layout) -> float | None:
        try:
            return layout.age.years(row.cells)
        except ValueError as fault:
            self._warn(row, fault.args[0], _NOT_UNDERSTOOD)
            return None

    def _warn(self, row: Row, key: str, problem: str) -> None:
        if key not in self._warned:
            self._warned.add(key)
            message = f"{row.origin}: `{row.headers[key]}` {problem}. Later rows like it are not listed."
            warnings.warn(message, InputWarning, stacklevel=2)


def _looks_clinical(key: str, cell: str, among_sections: bool) -> bool:
    """Among sections, a column of prose is likely one more. A number or a yes under a Chinese name may be a finding."""
    if cell and (
        lab_of(key) or examination_of(key) or (not key.isascii() and (_RESULT.match(cell) or is_answer(cell)))
    ):
        return True
    return among_sections and bool(_PROSE.search(cell))
