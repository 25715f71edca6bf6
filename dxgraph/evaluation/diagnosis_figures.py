"""One method's rankings become its figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dxgraph.inference.diagnosis.learning.classes import Classes
from dxgraph.inference.diagnosis.learning.study import Ranking
from dxgraph.metrics import multilabel
from dxgraph.metrics.bootstrap import Interval, bootstrap_each

TOP = (1, 3, 5)
METRICS = (
    *(f"top{k}" for k in TOP),
    "mrr",
    "hamming_loss",
    "one_error",
    "ranking_loss",
    "average_precision",
    "micro_f1",
)


@dataclass(frozen=True)
class Figure:
    """`mean` and `sd` are over the folds; one split has no `sd`. `pooled` is over all tested records."""

    mean: float
    sd: float | None
    pooled: Interval


@dataclass(frozen=True)
class MethodFigures:
    """`top1_change` is this method's top-1 less the first method's, on the same records."""

    figures: dict[str, Figure]
    top1_change: Interval


def marks_of(classes: Classes, rows: np.ndarray, ranking: Ranking) -> np.ndarray:
    """A row for each record: its value of each metric but micro-F1, for which there are three counts."""
    truth, (scores, chosen) = classes.truth[rows], ranking
    ranks = multilabel.first_rank(classes.main[rows], scores)
    return np.column_stack(
        [
            *(ranks <= k for k in TOP),
            1 / ranks,
            multilabel.hamming_loss(truth, chosen),
            multilabel.one_error(truth | classes.main[rows], scores),
            multilabel.ranking_loss(truth, scores),
            multilabel.average_precision(truth, scores),
            multilabel.confusion(truth, chosen),
        ]
    )


def figures_of(
    folds: list[np.ndarray], reference: list[np.ndarray], patients: Sequence[str], seed: int
) -> MethodFigures:
    """`folds` and `reference` hold each fold's marks, and `patients` goes through them in that order."""
    marks = np.concatenate(folds)
    change = marks[:, 0] - np.concatenate(reference)[:, 0]
    *pooled, difference = bootstrap_each(lambda rows: [*_metrics(marks[rows]), change[rows].mean()], patients, seed)
    by_fold = np.array([_metrics(fold) for fold in folds]).T
    figures = {
        name: Figure(float(values.mean()), float(values.std(ddof=1)) if len(folds) > 1 else None, interval)
        for name, values, interval in zip(METRICS, by_fold, pooled, strict=True)
    }
    return MethodFigures(figures, difference)


def _metrics(marks: np.ndarray) -> list[float]:
    return [*marks[:, :-3].mean(axis=0), multilabel.f1(marks[:, -3:])]
