"""Adapters for the tables of the diagnostic network: diseases, terms, findings, evidence and rivals."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from dxgraph.domain import network
from dxgraph.domain.characters import fold, key_of
from dxgraph.domain.facts import Fact, Node, Ref
from dxgraph.domain.patient import parse_age
from dxgraph.errors import InputError
from dxgraph.etl import cells, definitions
from dxgraph.etl.icd_codes import ICD10
from dxgraph.etl.lab_tables import measure_facts
from dxgraph.files.rows import Row

EVIDENCE = "Finding|Disease"
_DAY = re.compile(r"(\d{4})[-/.年]?(\d\d?)[-/.月]?(\d\d?)日?(?: [\d:.]+)?")


def disease_row(row: Row) -> Iterator[Node | Fact]:
    disease = Ref("Disease", cells.required(row, "disease"))
    yield cells.define(
        row,
        *disease,
        **_as_a_diagnosis(row),
        prevalence=cells.numbers(row, "prevalence", (1, len(network.AGE_BANDS) + 1)) or None,
        departments=[name for item in cells.items(row, "departments") for name in cells.listed_in(item)] or None,
        **_fields(row, definitions.DISEASES),
        **_review(row),
    )
    yield from cells.aliases(row, "aliases", disease)
    yield from parts(row, disease, "Term")
    yield from cells.links(row, "is_a", disease, "IS_A", "Disease|Finding")
    yield from cells.links(row, "complications", disease, "HAS_COMPLICATION", "Disease")


def term_row(row: Row) -> Iterator[Node | Fact]:
    term = Ref("Term", cells.required(row, "term"))
    yield cells.define(row, *term, **_fields(row, definitions.TERMS))
    yield from cells.aliases(row, "wordings", term)
    yield from cells.links(row, "is_a", term, "IS_A", "Term")


def finding_row(row: Row) -> Iterator[Node | Fact]:
    finding = Ref("Finding", cells.required(row, "finding"))
    fields = _fields(row, definitions.FINDINGS)
    yield cells.define(row, *finding, **fields, **_as_a_diagnosis(row), **_review(row))
    yield from cells.aliases(row, "aliases", finding)
    yield from parts(row, finding, EVIDENCE if fields["kind"] == "pattern" else "Term")
    yield from cells.links(row, "is_a", finding, "IS_A", EVIDENCE)
    if measure := row.cells.get("measure"):
        yield from measure_facts(finding, measure, row.origin)
    for name in cells.items(row, "examination"):
        yield Node("Examination", name, {}, row.origin)
        yield Fact(finding, "RESULT_OF", Ref("Examination", name), {}, row.origin)


def examination_row(row: Row) -> Iterator[Node | Fact]:
    yield cells.define(row, "Examination", cells.required(row, "examination"), invasive=_yes_or_no(row, "invasive"))


def evidence_row(row: Row) -> Iterator[Node | Fact]:
    disease = Ref("Disease", cells.required(row, "disease"))
    cells.required(row, "findings")
    cells.required(row, "grade")
    grade = cells.choice(row, "grade", definitions.GRADES)
    stated = {"when": cells.choice(row, "when", definitions.TIMES) or "present", **_review(row)}
    for name in cells.items(row, "findings") if grade != definitions.DELETE else ():
        finding = Ref(EVIDENCE, name)
        if grade == "requires":
            yield Fact(disease, "REQUIRES", finding, stated, row.origin)
        else:
            relationship_type = "CONTRADICTS" if grade in network.CONTRADICTIONS else "INDICATES"
            graded = {"grade": grade, **stated} | ({"reviewed_grade": grade} if "reviewed_by" in stated else {})
            yield Fact(finding, relationship_type, disease, graded, row.origin)


def rival_row(row: Row) -> Iterator[Node | Fact]:
    disease, rival = (Ref("Disease", cells.required(row, column)) for column in ("disease", "rival"))
    told_by = cells.items(row, "told_by")
    stated = {"told_by": told_by, "rank": next(iter(cells.numbers(row, "rank")), None), **_review(row)}
    yield Fact(disease, "HAS_DIFFERENTIAL", rival, {name: cell for name, cell in stated.items() if cell}, row.origin)


def parts(row: Row, whole: Ref, label: str) -> Iterator[Fact]:
    """A part's `slots` say where it stands: "右下腹+疼痛 2" is the second place of the way 右下腹+疼痛."""
    for way in cells.items(row, "parts"):
        written = key_of(way)
        for place, slot in enumerate(written.split("+"), 1):
            lacking = "!" if slot.startswith("!") else ""
            for part in slot.removeprefix("!").split("/"):
                if not part:
                    raise InputError(f"{row.origin}: `parts` has an empty place in {way!r}.")
                yield Fact(
                    whole, "COMPOSED_OF", Ref(label, part), {"slots": [f"{written} {lacking}{place}"]}, row.origin
                )


def _as_a_diagnosis(row: Row) -> dict[str, object]:
    """The columns that diseases and findings share: a code, and the ages that can have it."""
    code = row.cells.get("icd10", "")
    code = code[:1].upper() + code[1:]
    if code and not ICD10.fullmatch(code):
        raise InputError(f"{row.origin}: `icd10` is {code!r}, which is not a code like K35.800.")
    return {
        "icd10": code or None,
        **{column: _years(row, column) for column in ("age_min", "age_max")},
    }


def _years(row: Row, column: str) -> float | None:
    try:
        return next(iter(cells.numbers(row, column)), None)
    except InputError:
        if (years := parse_age(row.cells[column])) is None:
            raise
        return years


def _fields(row: Row, table: definitions.TableDefinition) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, _, _, values, _ in (column for column in table.columns if column.role == "field"):
        if values is definitions.YES_NO:
            fields[name] = _yes_or_no(row, name)
        else:
            fields[name] = cells.choice(row, name, values) if values else row.cells.get(name) or None
    return fields


def _review(row: Row) -> dict[str, str]:
    reviewer, day = row.cells.get("reviewed_by"), row.cells.get("reviewed_on")
    if not day:
        return {"reviewed_by": reviewer} if reviewer else {}
    with suppress(ValueError):
        if found := _DAY.fullmatch(fold(day)):
            reviewed_on = date(*map(int, found.groups())).isoformat()
            return {"reviewed_by": cells.required(row, "reviewed_by"), "reviewed_on": reviewed_on}
    raise InputError(f"{row.origin}: `reviewed_on` is {day!r}, but must be a day with its year first: 2025-03-14.")


def _yes_or_no(row: Row, column: str) -> bool | None:
    answer = cells.choice(row, column, definitions.YES_NO)
    return None if answer is None else answer == "yes"
