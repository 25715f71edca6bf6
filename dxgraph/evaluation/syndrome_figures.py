"""The figures of `evaluate syndrome`: for each record, and then as a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dxgraph.inference.syndrome.predictor import SELECTED
from dxgraph.metrics import multilabel
from dxgraph.metrics.bootstrap import Interval

_HEADINGS = ("P@1", "P@3", "P@5", "Hamming", "avg prec", "rank loss", "loc P@1", "nat P@1", "name top3")
AVERAGE_PRECISION = _HEADINGS.index("avg prec")


class Figures(NamedTuple):
    """One method on one group of records. A figure that no record of the group allows is None."""

    group: str
    method: str
    records: int
    p_at_1: float | None
    p_at_3: float | None
    p_at_5: float | None
    hamming_loss: float | None
    average_precision: float | None
    ranking_loss: float | None
    locations_p_at_1: float | None
    natures_p_at_1: float | None
    syndrome_top_3: float | None


@dataclass(frozen=True)
class SyndromeEvaluation:
    """`gains` holds each KDSD's average precision less that of BERT alone. `named` counts records for the top-3."""

    rows: list[Figures]
    gains: dict[str, Interval]
    design: str
    named: int

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield self.design
        for group, records in {row.group: row.records for row in self.rows}.items():
            yield f"\n{f'{group} ({records:,})':<24}" + "".join(f"{heading:>10}" for heading in _HEADINGS)
            for row in (row for row in self.rows if row.group == group):
                yield f"{row.method:<24}" + "".join(f"{'-' if v is None else f'{v:.3f}':>10}" for v in row[3:])
        yield f"\nThe top-3 of names is over the {self.named:,} records whose syndrome is in the curated graph."
        for method, gain in self.gains.items():
            verdict = "helps" if gain.low > 0 else "hurts" if gain.high < 0 else "makes no clear difference"
            yield f"{method} against BERT alone: average precision {gain:+.3f}. The graph {verdict}."


def record_figures(truth: np.ndarray, known: np.ndarray, scores: np.ndarray, kinds: list[np.ndarray]) -> np.ndarray:
    """(records, figures), NaN where one does not apply. A record is scored only on the kinds that it has labels of."""
    figures = np.full((len(truth), len(_HEADINGS) - 1), np.nan)
    for columns in np.unique(known, axis=0):
        rows = (known == columns).all(axis=1)
        true, found = truth[rows][:, columns], scores[rows][:, columns]
        measures = [multilabel.precision_at(true, found, k) for k in (1, 3, 5)]
        measures += [multilabel.hamming_loss(true, found >= SELECTED), multilabel.average_precision(true, found)]
        figures[rows, :6] = np.column_stack([*measures, multilabel.ranking_loss(true, found)])
    for column, kind in enumerate(kinds, 6):
        rows = truth[:, kind].any(axis=1)
        figures[rows, column] = multilabel.precision_at(truth[rows][:, kind], scores[rows][:, kind], 1)
    return figures


def summary(group: str, method: str, figures: np.ndarray) -> Figures:
    means = [None if np.isnan(column).all() else round(float(np.nanmean(column)), 4) for column in figures.T]
    return Figures(group, method, len(figures), *means)
