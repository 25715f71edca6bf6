"""Results as tables: one readable row for each."""

from collections.abc import Iterable
from functools import singledispatch
from itertools import chain
from pathlib import Path
from typing import get_args

from dxgraph.domain.notes import Status
from dxgraph.domain.results import Diagnoses, Diagnosis, Extraction, Opinion, Result, Urgent
from dxgraph.files.output import Cell, write_table

_RANKS_WITH_COLUMNS = 3


@singledispatch
def result_cells(result: Result) -> dict[str, Cell]:
    """A predictor's own columns. Each type of result registers its function, which always gives the same keys."""
    raise NotImplementedError(f"{type(result).__name__} has no table form.")


def table_row(result: Result) -> dict[str, Cell]:
    """The id, the kept columns, the predictor's columns, the error and the knowledge hash."""
    own = result_cells(result) | {"error": result.error, "knowledge": result.knowledge}
    # A recorded diagnosis must never pass for a predicted one of the same name.
    kept = {f"kept_{name}" if name.lower() in (*own, "id") else name: cell for name, cell in result.kept.items()}
    return {"id": result.id, **kept, **own}


def write_results(results: Iterable[Result], path: Path) -> None:
    """Writes .csv, .tsv or .xlsx."""
    rows = map(table_row, results)
    first = next(rows, None)
    header = list(first or ("id", "error", "knowledge"))
    write_table(path, header, ([row.get(name) for name in header] for row in chain([first] if first else [], rows)))


def listed(names: Iterable[str]) -> str:
    """Several things in one cell, each once."""
    return "；".join(dict.fromkeys(names))


@result_cells.register
def _extraction_cells(result: Extraction) -> dict[str, Cell]:
    cells: dict[str, Cell] = {"sex": result.sex, "age": None if result.age is None else round(result.age, 2)}
    for status in get_args(Status):
        cells[status] = listed(found.name for found in result.mentions if found.status == status)
    values = [found for found in result.measurements if found.value is not None and not found.problem]
    problems = [f"{found.indicator}: {found.problem}" for found in result.measurements if found.problem]
    return cells | {
        "measurements": listed(f"{found.indicator} {found.value:g} {found.unit}".strip() for found in values),
        "warnings": listed([*problems, *result.warnings]),
        "unread": listed(result.unread),
    }


@result_cells.register
def _diagnoses_cells(result: Diagnoses) -> dict[str, Cell]:
    ranked = result.diagnoses
    cells: dict[str, Cell] = {
        "urgent": listed(map(_coded, result.urgent)),
        "critical": listed(value.finding for value in result.critical),
        "selected": listed(_coded(diagnosis) for diagnosis in ranked if diagnosis.selected),
        "roles": listed(f"{diagnosis.name}: {diagnosis.role}" for diagnosis in ranked if diagnosis.role),
    }
    for rank in range(1, _RANKS_WITH_COLUMNS + 1):
        names = (f"{name}_{rank}" for name in ("diagnosis", "icd10", "score", "probability", "evidence", "against"))
        cells |= zip(names, _ranked_cells(ranked[rank - 1]) if rank <= len(ranked) else [None] * 6, strict=True)
    return cells | {
        "other_diagnoses": listed(map(_coded, ranked[_RANKS_WITH_COLUMNS:])),
        "alarms": listed(alarm.finding for alarm in result.alarms),
        "disputed": listed(_coded(opinion) for opinion in result.opinions if opinion.disputed),
        "ask_next": listed(f"{question.finding} → {question.favours}" for question in result.ask_next),
        "notice": result.notice,
        "warnings": listed(result.warnings),
        "link": result.link,
        "reviewed": listed(f"{diagnosis.name}: {review}" for diagnosis in ranked if (review := diagnosis.review)),
        "department": result.department,
    }


def _ranked_cells(diagnosis: Diagnosis) -> list[Cell]:
    support, against = (listed(item.described for item in side) for side in (diagnosis.evidence, diagnosis.against))
    return [diagnosis.name, diagnosis.icd10, float(f"{diagnosis.score:.4g}"), diagnosis.probability, support, against]


def _coded(disease: Diagnosis | Urgent | Opinion) -> str:
    return f"{disease.name} ({disease.icd10})" if disease.icd10 else disease.name
