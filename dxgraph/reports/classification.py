"""The classifier's labels and the expert system's trees, in tables and in the terminal."""

from collections.abc import Iterator

from dxgraph.domain.classification import Classification, ScoredNode, TreeDiagnoses
from dxgraph.files.output import Cell
from dxgraph.reports.tables import listed, result_cells
from dxgraph.reports.terminal import alert_lines, result_lines

_RANKS_WITH_COLUMNS = _TREES_SHOWN = 3


@result_cells.register
def _cells(result: Classification) -> dict[str, Cell]:
    cells: dict[str, Cell] = {"selected": listed(label.name for label in result.labels if label.selected)}
    for rank in range(1, _RANKS_WITH_COLUMNS + 1):
        label = result.labels[rank - 1] if rank <= len(result.labels) else None
        cells |= {f"label_{rank}": label.name if label else None, f"score_{rank}": label.score if label else None}
    return cells | {"notice": result.notice}


@result_lines.register
def _label_lines(result: Classification) -> Iterator[str]:
    if result.notice:
        yield result.notice
    for rank, label in enumerate(result.labels, 1):
        yield f"{rank:>2}. {label.name}  score {label.score:.2f}" + "  selected" * label.selected


@result_lines.register
def _tree_lines(result: TreeDiagnoses) -> Iterator[str]:
    yield from alert_lines(result)
    for rank, (found, tree) in enumerate(zip(result.diagnoses, result.trees, strict=True), 1):
        mark = "  selected" * found.selected
        yield f"{rank:>2}. {found.name}  {found.icd10 or ''}  score {found.score:g}, threshold {tree.threshold:g}{mark}"
        if rank <= _TREES_SHOWN or found.selected:
            yield from _branch_lines(tree.root, "    ")
    yield from (f"Warning: {warning}" for warning in result.warnings)


def _branch_lines(node: ScoredNode, indent: str) -> Iterator[str]:
    """Every branch, and the findings that are present."""
    shown = [child for child in node.children if child.children or child.score]
    for child in shown:
        is_last = child is shown[-1]
        cap = f" of at most {child.most:g}" if child.children and child.most is not None else ""
        yield f"{indent}{'└' if is_last else '├'}─ {child.name}  {child.score:g}{cap}"
        yield from _branch_lines(child, indent + ("   " if is_last else "│  "))
