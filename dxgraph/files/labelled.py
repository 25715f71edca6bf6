"""Rows into labelled records: joining a table of labels, and merging the rows of one admission."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from dxgraph.domain.notes import Note
from dxgraph.domain.records import Label, Record
from dxgraph.errors import InputError, InputWarning
from dxgraph.files import label_columns as known
from dxgraph.files.columns import IDENTITY, IDS, Columns
from dxgraph.files.header_names import plain
from dxgraph.files.label_cells import labels_in
from dxgraph.files.label_columns import LabelOptions, cell_key, label_keys, labels_of, value_of
from dxgraph.files.limits import NOTE_CHARACTERS
from dxgraph.files.notes import pair_with_notes, read_notes_with_rows
from dxgraph.files.patient_rows import known_columns, patient_rows
from dxgraph.files.patients import marks_of, with_patients_joined
from dxgraph.files.rows import Row, rows_from

Pair = tuple[Note, Row]
_NOT_FINAL = re.compile("入院|门诊|急诊|初步|病理|术前|中医|损伤")
_MAIN = re.compile(r".*主.*|1|是|y|yes|true", re.IGNORECASE)


def read_labelled(sources: Sequence[Path | Iterable[Any]], options: LabelOptions) -> list[Record]:
    """The records that have both a note and a label. The rest are counted in a warning; a damaged row is an error."""
    columns = Columns(options.id_column, tuple(options.text_columns), tuple(options.keep))
    admissions: dict[object, list[Pair]] = defaultdict(list)
    id_keys: dict[str, None] = {}
    for source in sources:
        name = str(source) if isinstance(source, Path) else "records"
        if isinstance(source, Path):
            pairs = list(read_notes_with_rows(source, columns))
        else:
            pairs = list(pair_with_notes(rows_from(source), columns, name))
        _check([row for _, row in pairs], columns, options, name)
        for note, row in pairs:
            id_key = columns.layout(tuple(row.cells)).id or ""
            id_keys[id_key] = None
            # A row's number is no identity: it must not join a row of another file, or of the label table.
            admissions[note.id if row.cells.get(id_key) else len(admissions)].append((note, row))
    table = _label_table(Path(options.label_table), [*filter(None, id_keys)], options) if options.label_table else None
    records, marks, unlabelled, textless = [], [], [], []
    for admission, pairs in admissions.items():
        joined = None if table is None else table.get(_unpadded(admission), []) if isinstance(admission, str) else []
        for rows in [pairs] if options.merge else [[pair] for pair in pairs]:
            if not (kept := [pair for pair in rows if _is_wanted(pair[1], options)]):
                continue
            record = _record(admission, kept, rows, pairs, joined, options)
            if not record.note.text:
                textless.append(kept[0][0].error or "")
            elif not record.labels:
                unlabelled.append(f"{kept[0][1].origin}: it has no label.")
            else:
                records.append(record)
                marks.append(set() if options.patient_column else marks_of((row for _, row in rows), record.note.text))
    for faults in filter(None, (textless, unlabelled)):
        message = f"{len(faults):,} record(s) were left out, such as {faults[0]}"
        if not records:
            raise InputError(f"No record has both a note and a label. {message}")
        warnings.warn(message, InputWarning, stacklevel=2)
    if not records:
        raise InputError("There are no records" + (" of that document type." if options.document_types else "."))
    if not options.merge and (repeated := sum(len(pairs) > 1 for pairs in admissions.values())):
        message = f"{repeated:,} id(s) have several rows. Each row is a record, in its id's fold; --merge joins them."
        warnings.warn(message, InputWarning, stacklevel=2)
    return with_patients_joined(records, marks)


def _check(rows: list[Row], columns: Columns, options: LabelOptions, source: str) -> None:
    for row in rows:
        if row.error:
            raise InputError(row.error)
    headers = {key: name for row in rows for key, name in row.headers.items()}
    whole = Row(source, dict.fromkeys(headers, ""), headers=headers)
    named = [options.differential_column, options.patient_column, options.type_column]
    for name in filter(None, named):
        _require(cell_key(whole, name, ()), whole, f"there is no column `{name}`")
    if options.document_types:
        _require(cell_key(whole, options.type_column, known.DOCUMENT_TYPES), whole, "name the types with --type-column")
    layout = columns.layout(tuple(headers))
    if options.merge or options.label_table:
        _require(layout.id, whole, "rows are joined by id: name that column with --id-column")
    if not options.label_table:
        _check_labels(whole, options)
        for key in dict(layout.body).keys() & {
            k for pair in label_keys(tuple(headers), (*options.label_columns,)) for k in pair
        }:
            raise InputError(f"{source}: `{headers[key]}` cannot be both a label and part of the note.")


def _check_labels(row: Row, options: LabelOptions) -> None:
    for name in options.label_columns:
        _require(cell_key(row, name, ()), row, f"there is no column `{name}`")
    found = label_keys(tuple(row.cells), tuple(options.label_columns))
    _require(found, row, "no column holds labels. Name one with --label-column, or a table of them with --labels")


def _require(found: object, row: Row, problem: str) -> None:
    if not found:
        raise InputError(f"{row.origin}: {problem}. {known_columns(row.headers, Columns().expects)}")


def _label_table(path: Path, id_keys: list[str], options: LabelOptions) -> dict[str, list[Label]]:
    """A 病案首页 table, with a column for each diagnosis or a row for each."""
    rows = list(patient_rows(path, lambda key: plain(key) in IDS or key in id_keys or "诊断" in plain(key)))
    for row in (row for row in rows if row.error):
        raise InputError(row.error)
    labels: dict[str, list[Label]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: not _MAIN.fullmatch(_diagnosis_type(row))):
        # Only the notes' own id column will do: a 病案号 that equals someone's 住院号 is another patient.
        key = cell_key(row, None, id_keys) or ("id" in id_keys and cell_key(row, None, IDS)) or ""
        _require(key, row, f"the notes are identified by `{id_keys[0]}`, and this table has no such column")
        _check_labels(row, options)
        if _NOT_FINAL.search(_diagnosis_type(row)) or not row.cells[key]:
            continue
        known_labels, found = labels[_unpadded(row.cells[key])], labels_of(row, options.label_columns)
        if known_labels and found and found[0] != known_labels[0] and any(map(known.is_main, row.cells)):
            raise InputError(
                f"{row.origin}: an earlier row gives this id another main diagnosis. Join the tables by a column that "
                "differs between admissions, with --id-column."
            )
        known_labels += found
    return labels


def _diagnosis_type(row: Row) -> str:
    return row.cells.get(cell_key(row, None, known.DIAGNOSIS_TYPES) or "", "")


def _unpadded(identity: str) -> str:
    """A spreadsheet drops an id's leading zeros from one table and not from the other."""
    return identity.lstrip("0") if identity.isdigit() else identity


def _is_wanted(row: Row, options: LabelOptions) -> bool:
    kind = row.cells.get(cell_key(row, options.type_column, known.DOCUMENT_TYPES) or "", "").lower()
    return not options.document_types or any(wanted.lower() in kind for wanted in options.document_types)


def _record(
    admission: object,
    kept: list[Pair],
    own: list[Pair],
    every: list[Pair],
    joined: list[Label] | None,
    options: LabelOptions,
) -> Record:
    """Rows that are filtered out still give labels: the 出院诊断 is often on the discharge summary's row alone."""
    notes = [note for note, _ in kept]
    # The heading ends whatever section the document before it closed with, which may be its diagnoses.
    text = "\n病程记录：".join(dict.fromkeys(note.text for note in notes if note.text))
    if len(text) > NOTE_CHARACTERS:
        raise InputError(f"{kept[0][1].origin}: merged, this id is longer than {NOTE_CHARACTERS:,} characters.")
    sex = next((note.sex for note in notes if note.sex), None)
    age = next((note.age for note in notes if note.age is not None), None)
    labels = joined
    if labels is None:
        labels = [label for _, row in own for label in labels_of(row, options.label_columns)]
        labels = labels or [label for _, row in every for label in labels_of(row, options.label_columns)]
    rivals = [value_of(row, cell_key(row, options.differential_column, known.DIFFERENTIALS)) for _, row in own]
    patients = (row.cells.get(cell_key(row, options.patient_column, known.PATIENTS) or "") for _, row in every)
    identity = [cell for _, row in own for key, cell in row.cells.items() if cell and IDENTITY.search(key)]
    return Record(
        replace(notes[0], text=text, sex=sex, age=age, error=None),
        next(filter(None, patients), admission if isinstance(admission, str) else sha256(text.encode()).hexdigest()),
        tuple(dict.fromkeys(labels)),
        tuple(dict.fromkeys(label for cell in rivals for label in labels_in(cell))),
        tuple(dict.fromkeys(identity)),
    )
