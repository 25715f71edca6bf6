"""Stated diagnoses that the graph has no profile for. They follow the selected ones, and are never the main one."""

from collections.abc import Iterator

from dxgraph.domain.icd import category_of, sex_of
from dxgraph.domain.results import Diagnosis, Evidence
from dxgraph.text.reader import ReadNote

# Injuries, and the diseases of pregnancy and birth, do not last.
_PASSING = ("S", "T", "O", "P")


def unlisted_diagnoses(text: str, read: ReadNote, listed: list[Diagnosis]) -> Iterator[Diagnosis]:
    taken = {category_of(diagnosis.icd10) for diagnosis in listed if diagnosis.selected and diagnosis.icd10}
    for found, name, code in read.unlisted:
        name, past = name or text[found.start : found.end], found.time == "past"
        if found.status not in ("present", "history") or (category_of(code) or name) in taken:
            continue
        if (past and ("急性" in name or (code or "").startswith(_PASSING))) or (
            read.sex and sex_of(code) not in (None, read.sex)
        ):
            continue
        taken.add(category_of(code) or name)
        evidence = Evidence(name, found.status, "defines", 1.0, found.start, found.end, ((found.start, found.end),))
        yield Diagnosis(name, code, 0.0, True, None, [evidence], [], 0.0, "chronic" if past else "result")
