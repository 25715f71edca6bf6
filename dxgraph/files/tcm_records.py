"""Rows into TCM records: a note with a syndrome name, or with locations and natures of its own."""

import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from dxgraph.domain.notes import Note
from dxgraph.domain.tcm import TcmRecord
from dxgraph.errors import InputError, InputWarning
from dxgraph.files.columns import IDENTITY, Columns
from dxgraph.files.header_names import plain
from dxgraph.files.label_cells import labels_in
from dxgraph.files.label_columns import PATIENTS, cell_key, value_of
from dxgraph.files.notes import pair_with_notes, read_notes_with_rows
from dxgraph.files.patients import marks_of, with_patients_joined
from dxgraph.files.rows import Row, read_rows, rows_from

# Where a table has several of one kind, the first that is filled in is used.
SYNDROMES = (
    "normsyndrome",
    "syndrome",
    "syndromes",
    "证型",
    "证候",
    "证名",
    "中医证型",
    "中医证候",
    "辨证",
    "中医辨证",
)
LOCATIONS = ("locations", "location", "病位", "病位证素")
NATURES = ("natures", "nature", "病性", "病性证素")
_LABELS = (*SYNDROMES, *LOCATIONS, *NATURES)
_ROWS_LOOKED_AT = 20


def holds_tcm_records(path: Path) -> bool:
    columns = Columns()
    rows = read_rows(path, lambda key: columns.expects(key) or plain(key) in _LABELS, lenient=True)
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # its own reader repeats them
        keys = [key for row in islice(rows, _ROWS_LOOKED_AT) for key in row.cells]
    return any(plain(key) in _LABELS for key in keys) and bool(columns.layout(list(dict.fromkeys(keys))).body)


def read_tcm_records(sources: Sequence[Path | Iterable[Any]], columns: Columns | None = None) -> list[TcmRecord]:
    """The records that have a note and a label. The rest are counted in a warning; a damaged row is an error."""
    columns = columns or Columns()
    records, marks, left_out = [], [], []
    for source in sources:
        rows = (
            read_notes_with_rows(source, columns)
            if isinstance(source, Path)
            else pair_with_notes(rows_from(source), columns, "records")
        )
        for note, row in rows:
            if row.error:
                raise InputError(row.error)
            record = _record(note, row, columns)
            if note.error or not (record.labels or record.locations or record.natures):
                left_out.append(note.error or f"{row.origin}: it has no `syndrome` (证型), `locations` or `natures`.")
            else:
                records.append(record)
                marks.append(marks_of([row], note.text))
    if not records:
        raise InputError(f"No record has both a note and a label. {''.join(left_out[:1])}".strip())
    if left_out:
        warnings.warn(f"{len(left_out):,} record(s) were left out, such as {left_out[0]}", InputWarning, stacklevel=2)
    return with_patients_joined(records, marks)


def _record(note: Note, row: Row, columns: Columns) -> TcmRecord:
    def filled(names: Sequence[str]) -> str | None:
        return next((key for name in names if (key := cell_key(row, name, ())) and row.cells[key]), None)

    locations, natures = (
        tuple(name for label in labels_in(value_of(row, filled(names))) for name in re.findall(r"\w+", label.name))
        for names in (LOCATIONS, NATURES)
    )
    # A row's number is no identity: the same number in another file is another patient.
    patient = filled((*PATIENTS, "userid")) or columns.layout(tuple(row.cells)).id
    return TcmRecord(
        note,
        row.cells.get(patient or "") or row.origin,
        tuple(label for label in labels_in(value_of(row, filled(SYNDROMES))) if label.name),
        identity=tuple(cell for key, cell in row.cells.items() if cell and IDENTITY.search(key)),
        locations=locations,
        natures=natures,
    )
