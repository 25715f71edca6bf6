"""Adapters for the tables of the diagnostic network: diseases, terms, findings, evidence and rivals."""

from collections.abc import Iterator

from dxgraph.domain import network
from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Fact, Node, Ref
from dxgraph.errors import InputError
from dxgraph.etl import cells
from dxgraph.etl.icd_codes import ICD10
from dxgraph.etl.lab_tables import measure_facts
from dxgraph.files.rows import Row

EVIDENCE = "Finding|Disease"
_YES_NO = {"yes": True, "true": True, "是": True, "1": True, "no": False, "false": False, "否": False, "0": False}


def disease_row(row: Row) -> Iterator[Node | Fact]:
    disease = Ref("Disease", cells.required(row, "disease"))
    yield cells.define(
        row,
        *disease,
        **_as_a_diagnosis(row),
        prevalence=cells.numbers(row, "prevalence", (1, len(network.AGE_BANDS) + 1)) or None,
        departments=cells.items(row, "departments") or None,
        urgency=cells.choice(row, "urgency", network.URGENCIES),
        **{column: _yes_or_no(row, column) for column in ("nonspecific", "lethal", "needs_test")},
    )
    yield from cells.aliases(row, "aliases", disease)
    yield from parts(row, disease, "Term")
    yield from cells.links(row, "is_a", disease, "IS_A", "Disease|Finding")
    yield from cells.links(row, "complications", disease, "HAS_COMPLICATION", "Disease")


def term_row(row: Row) -> Iterator[Node | Fact]:
    term = Ref("Term", cells.required(row, "term"))
    yield cells.define(row, *term, role=cells.choice(row, "role", network.ROLES))
    yield from cells.aliases(row, "wordings", term)
    yield from cells.links(row, "is_a", term, "IS_A", "Term")


def finding_row(row: Row) -> Iterator[Node | Fact]:
    finding = Ref("Finding", cells.required(row, "finding"))
    kind = cells.choice(row, "kind", (*network.MANIFESTATION_KINDS, *network.RESULT_KINDS, "other"))
    yield cells.define(row, *finding, kind=kind, alarm=_yes_or_no(row, "alarm"), **_as_a_diagnosis(row))
    yield from cells.aliases(row, "aliases", finding)
    yield from parts(row, finding, EVIDENCE if kind == "pattern" else "Term")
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
    grade = cells.choice(row, "grade", (*network.GRADES, *network.CONTRADICTIONS, "requires"))
    when = cells.choice(row, "when", network.TIMES) or "present"
    for name in cells.items(row, "findings"):
        finding = Ref(EVIDENCE, name)
        if grade == "requires":
            yield Fact(disease, "REQUIRES", finding, {"when": when}, row.origin)
        else:
            relationship_type = "CONTRADICTS" if grade in network.CONTRADICTIONS else "INDICATES"
            yield Fact(finding, relationship_type, disease, {"grade": grade, "when": when}, row.origin)


def rival_row(row: Row) -> Iterator[Node | Fact]:
    disease, rival = (Ref("Disease", cells.required(row, column)) for column in ("disease", "rival"))
    told_by = cells.items(row, "told_by")
    stated = {"told_by": told_by, "rank": next(iter(cells.numbers(row, "rank")), None)}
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
    """The columns that diseases and findings share: a code, a course, and who can have it."""
    code = row.cells.get("icd10", "")
    code = code[:1].upper() + code[1:]
    if code and not ICD10.fullmatch(code):
        raise InputError(f"{row.origin}: `icd10` is {code!r}, which is not a code like K35.800.")
    return {
        "icd10": code or None,
        "course": cells.choice(row, "course", network.COURSES),
        "sex": cells.choice(row, "sex", network.SEXES),
        **{column: next(iter(cells.numbers(row, column)), None) for column in ("age_min", "age_max")},
    }


def _yes_or_no(row: Row, column: str) -> bool | None:
    return _YES_NO.get(cells.choice(row, column, _YES_NO) or "")
