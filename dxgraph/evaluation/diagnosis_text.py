"""An evaluation as a person reads it in a terminal."""

from collections.abc import Iterator, Sequence

from dxgraph.evaluation.diagnosis import DiagnosisEvaluation
from dxgraph.evaluation.diagnosis_figures import METRICS, Figure

_ERRORS_SHOWN = 10
_MARKING = {
    "main": "Such a main diagnosis is a miss; any other label outside the graph is not scored.",
    "miss": "Every label outside the graph is a miss.",
    "drop": "Labels outside the graph are not scored, nor is a record whose main diagnosis is one.",
}


def evaluation_lines(evaluation: DiagnosisEvaluation) -> Iterator[str]:
    split = f"{evaluation.folds} folds by patient" if evaluation.folds > 1 else "your own split"
    yield (
        f"{evaluation.records:,} records of {evaluation.patients:,} patients, {split}; {evaluation.classes:,} classes "
        f"by {evaluation.marking.level}; knowledge {evaluation.knowledge}."
    )
    yield f"{evaluation.outside:,} have a main diagnosis outside the graph. {_MARKING[evaluation.marking.unlinked]}"
    first = next(iter(evaluation.methods))
    for name, method in evaluation.methods.items():
        yield ""
        rows = [(metric, *_cells(method.figures[metric])) for metric in METRICS]
        change = [(f"top1 less {first}", "", f"{method.top1_change:+.4f}")] if name != first else []
        yield from _table([(name, "mean ± SD" if evaluation.folds > 1 else "", "all [95% interval]"), *rows, *change])
    if errors := [row for row in evaluation.errors[:_ERRORS_SHOWN] if row.missed or row.spurious]:
        yield from ("", f"Most errors of {first}:")
        header = ("recorded", "missed", "spurious", "class")
        yield from _table(
            [
                header,
                *(
                    (str(e.recorded), str(e.missed), str(e.spurious), _described(e.label, e.names, e.mistaken_for))
                    for e in errors
                ),
            ]
        )


def _described(label: str, names: str, rivals: str) -> str:
    return (label if label == names else f"{label} {names}") + (f"  → {rivals}" if rivals else "")


def _cells(figure: Figure) -> tuple[str, str]:
    return "" if figure.sd is None else f"{figure.mean:.4f} ± {figure.sd:.4f}", f"{figure.pooled:.4f}"


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows)
