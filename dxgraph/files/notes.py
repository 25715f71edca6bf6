"""Rows into notes."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from dxgraph.domain.notes import Note
from dxgraph.domain.patient import parse_age, parse_sex
from dxgraph.errors import InputError, InputWarning
from dxgraph.files.columns import Columns, find
from dxgraph.files.limits import NOTE_CHARACTERS
from dxgraph.files.repeats import reporting_repeats
from dxgraph.files.rows import Row, read_rows, rows_from
from dxgraph.files.texts import is_one_note, text_rows

Value = TypeVar("Value")

# Keeping this name copies the note's whole text, even where it was joined from sections.
TEXT = "text"
# JSON rows may leave fields out, so this many are seen before a column is called missing.
_ROWS_CHECKED = 100
_PROSE = re.compile(r"[\u4e00-\u9fff].{15}", re.DOTALL)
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
    rows = text_rows(path) if texts else read_rows(path, columns.expects, lenient=True)
    if (first := next(rows, None)) is None:
        raise InputError(f"{path}: there are no notes in it.")
    yield from pair_with_notes(chain([first], rows), columns, str(path))


def pair_with_notes(rows: Iterator[Row], columns: Columns, source: str) -> Iterator[tuple[Note, Row]]:
    head = list(islice(rows, _ROWS_CHECKED))
    if headers := {key: name for row in head for key, name in row.headers.items()}:
        _check_columns(headers, columns, source)
    elif 0 < len(head) < _ROWS_CHECKED and all(row.error for row in head):
        raise InputError(head[0].error)
    maker = _NoteMaker(columns)
    for place, row in enumerate(chain(head, rows), 1):
        yield maker.note(row, place), row


def _check_columns(headers: dict[str, str], columns: Columns, source: str) -> None:
    keys = list(headers)
    # Without a header, these would be a patient's words.
    found = ", ".join(name if len(name) <= 20 else "…" for name in islice(headers.values(), 30))
    for name in columns.named:
        if name != TEXT and find(name, keys) is None:
            raise InputError(f"{source}: there is no column `{name}`. Its columns are: {found}.")
    if not columns.layout(keys).body:
        raise InputError(
            f"{source}: no column holds a note. Name one `text`, use sections (主诉, 现病史, 查体, 辅助检查…), "
            f"or choose with --text-column. Its columns are: {found}."
        )


class _NoteMaker:
    def __init__(self, columns: Columns) -> None:
        self._layout = lru_cache(maxsize=64)(columns.layout)
        self._warned: set[str] = set()

    def note(self, row: Row, place: int) -> Note:
        cells, layout = row.cells, self._layout(tuple(row.cells))
        identity = cells.get(layout.id or "") or str(place)
        if layout.id and not cells[layout.id]:
            self._warn(row, layout.id, "is empty, so the row's number serves as its id")
        elif layout.id and _ROUNDED_ID.fullmatch(identity):
            self._warn(row, layout.id, "has lost digits to a spreadsheet. Format the column as text, and export again")
        text = "" if row.error else _join(row, layout.body)
        error = row.error or _fault(row, layout.body, text)
        text = "" if error else text
        kept = {name: text if name == TEXT else cells.get(key or "", "") for name, key in layout.kept.items()}
        if error:
            return Note(identity, "", kept=kept, error=error)
        if layout.body[0][1]:  # among sections, a column of prose is likely one more
            for key in layout.unread:
                if key not in self._warned and _PROSE.search(cells[key]):
                    self._warn(row, key, "is no known section and was not read. To read it, use --text-column")
        sex, age = self._parse(row, layout.sex, parse_sex), self._parse(row, layout.age, parse_age)
        return Note(identity, text, sex, age, kept)

    def _parse(self, row: Row, key: str | None, parse: Callable[[str], Value | None]) -> Value | None:
        if not key or not (cell := row.cells[key]):
            return None
        # A header such as 年龄（月） gives the unit of bare numbers.
        unit = next((unit for unit in "月天" if unit in key and cell[-1].isdigit()), "")
        if (value := parse(cell + unit)) is None:
            self._warn(row, key, "was not understood, so the note's text decides")
        return value

    def _warn(self, row: Row, key: str, problem: str) -> None:
        if key not in self._warned:
            self._warned.add(key)
            message = f"{row.origin}: `{row.headers[key]}` {problem}. Later rows like it are not listed."
            warnings.warn(message, InputWarning, stacklevel=2)


def _join(row: Row, body: list[tuple[str, str]]) -> str:
    """A whole text comes first and untouched, so that offsets hold. Sections that it lacks follow it."""
    whole, sections = "", []
    for key, heading in body:
        if cell := row.cells[key]:
            given = row.raw[key] if isinstance(row.raw[key], str) else cell
            if not heading:
                whole = given
            elif cell not in whole:
                sections.append(f"{heading}：{given}")
    return "\n".join([whole, *sections] if whole else sections)


def _fault(row: Row, body: list[tuple[str, str]], text: str) -> str | None:
    if len(text) > NOTE_CHARACTERS:
        return f"{row.origin}: the note is longer than the limit of {NOTE_CHARACTERS:,} characters."
    for key, heading in body:
        # An object in place of the whole text may hold labels.
        if not heading and row.cells[key] and not isinstance(row.raw[key], str):
            return f"{row.origin}: `{row.headers[key]}` is not text."
    return None if text else f"{row.origin}: the note is empty."
