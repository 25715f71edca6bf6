"""`syndrome`'s results as a table's row and in a terminal."""

from collections.abc import Iterator

from dxgraph.domain.syndromes import RankedElement, Syndromes
from dxgraph.files.output import Cell
from dxgraph.reports.tables import listed, result_cells
from dxgraph.reports.terminal import result_lines


@result_cells.register
def _cells(result: Syndromes) -> dict[str, Cell]:
    cells: dict[str, Cell] = {"syndromes": listed(fit.name for fit in result.syndromes)}
    for kind, ranked in (("location", result.locations), ("nature", result.natures)):
        selected = [element for element in ranked if element.selected]
        cells[f"{kind}s"] = listed(element.name for element in selected)
        cells[f"{kind}_ranking"] = listed(f"{element.name} {element.score:.2f}" for element in ranked)
        cells[f"{kind}_evidence"] = listed(f"{element.name}：{_findings(element)}" for element in selected)
    return cells | {"complaint": listed(result.complaint), "findings": listed(result.findings), "notice": result.notice}


@result_lines.register
def _lines(result: Syndromes) -> Iterator[str]:
    if result.notice:
        yield result.notice
    if result.complaint:
        yield "Chief complaint: " + "、".join(result.complaint)
    for heading, ranked in (("Locations (病位)", result.locations), ("Natures (病性)", result.natures)):
        if ranked:
            yield heading
        for element in ranked:
            yield f"  {element.score:.2f} {'*' if element.selected else ' '} {element.name}  ← {_findings(element)}"
    if result.syndromes:
        yield "Syndromes (证候)"
    for fit in result.syndromes:
        yield f"  {fit.score:.2f}   {fit.name} ({' '.join(fit.elements)})  ← {'、'.join(fit.findings)}"


def _findings(element: RankedElement) -> str:
    return "、".join(evidence.finding for evidence in element.evidence) or "the model alone"
