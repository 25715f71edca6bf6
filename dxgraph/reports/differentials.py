"""Differentials in tables and in the terminal."""

from collections.abc import Iterator

from dxgraph.domain.differentials import Differential, Differentials
from dxgraph.files.output import Cell
from dxgraph.reports.tables import listed, result_cells
from dxgraph.reports.terminal import result_lines

_RANKS_WITH_COLUMNS = 5


@result_cells.register
def _cells(result: Differentials) -> dict[str, Cell]:
    cells: dict[str, Cell] = {"leading": result.leading}
    for rank in range(1, _RANKS_WITH_COLUMNS + 1):
        own: list[Cell] = [None] * 4
        for found in result.differentials[rank - 1 : rank]:
            own = [found.name, found.icd10, round(found.score, 3), listed(_telling(found))]
        cells |= zip((f"{name}_{rank}" for name in ("differential", "icd10", "score", "tell_apart")), own, strict=True)
    others = result.differentials[_RANKS_WITH_COLUMNS:]
    cells["other_differentials"] = listed(found.name for found in others)
    return cells | {"notice": result.notice, "warnings": listed(result.warnings)}


@result_lines.register
def _lines(result: Differentials) -> Iterator[str]:
    if result.notice:
        yield result.notice
    if result.leading:
        yield f"Leading diagnosis: {result.leading}"
    for rank, found in enumerate(result.differentials, 1):
        yield f"{rank:>2}. {found.name}  {found.icd10 or ''}  score {found.score:.2f}  ({', '.join(found.reasons)})"
        yield from (f"      {line}" for line in _telling(found))
    yield from (f"Warning: {warning}" for warning in result.warnings)


def _telling(found: Differential) -> Iterator[str]:
    if found.examinations:
        yield "examine: " + "、".join(found.examinations)
    favouring: dict[str, list[str]] = {}
    for question in found.tell_apart:
        where = f" ({'/'.join(question.examinations)})" if question.examinations else ""
        favouring.setdefault(question.favours, []).append(question.finding + where)
    yield from (f"for {disease}: {'、'.join(findings)}" for disease, findings in favouring.items())
