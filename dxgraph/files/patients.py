"""Which records are one patient's. An export often gives each admission an id of its own, and no other."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from dxgraph.domain.records import Record
from dxgraph.files.label_columns import cell_key
from dxgraph.files.rows import Row

AnyRecord = TypeVar("AnyRecord", bound=Record)

_NAME_COLUMNS = ("姓名", "患者姓名", "病人姓名", "患儿姓名", "patientname", "name")
_HEADED_NAME = re.compile(
    r"(?<![\u4e00-\u9fff])(?:患者|病人)?姓\s*名\s*[:：]\s*([\u4e00-\u9fff]{2,4}?)(?=性别|年龄|\W|$)"
)
_ID_NUMBER = re.compile(r"(?<!\d)\d{6}(?:19|20)\d{9}[\dXx](?!\d)")
_MASKED = re.compile(r"[某*＊×]|[xX]{2}|[\u4e00-\u9fff][xX]|匿名|无名|脱敏|患者|未知|不详|性别|^.$")
# A name on more records than this, and on most of a file's, stands in for everyone's.
_MOST_ADMISSIONS = 10


def marks_of(rows: Iterable[Row], text: str) -> set[str]:
    """The patient's own name and ID number, from a column or from the note, unless they are masked."""
    cells = (row.cells.get(cell_key(row, None, _NAME_COLUMNS) or "", "") for row in rows)
    marks = {"".join(mark.split()) for mark in (*cells, *_HEADED_NAME.findall(text), *_ID_NUMBER.findall(text))}
    return {mark for mark in marks if mark and not _MASKED.search(mark)}


def with_patients_joined(records: Sequence[AnyRecord], marks: Sequence[set[str]]) -> list[AnyRecord]:
    """Records that share a patient's id, one of their `marks` or their whole text become one patient's.

    Otherwise a patient could be trained on and then tested, and count as several. Joining namesakes does no harm.
    """
    leaders: dict[str, str] = {}

    def leader(patient: str) -> str:
        while leaders.get(patient, patient) != patient:
            patient = leaders[patient]
        return patient

    bearers = Counter(mark for own in marks for mark in own)
    most = max(_MOST_ADMISSIONS, len(records) / 2)
    first: dict[str, str] = {}
    for record, own in zip(records, marks, strict=True):
        for shared in (record.note.text, *sorted(mark for mark in own if bearers[mark] <= most)):
            leaders[leader(record.patient)] = leader(first.setdefault(shared, record.patient))
    return [replace(record, patient=leader(record.patient)) for record in records]
