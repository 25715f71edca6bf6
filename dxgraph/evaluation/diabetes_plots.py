"""One figure of a comparison: curves, calibration, and results by method and by group."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dxgraph.evaluation.diabetes import Outcome, Score
from dxgraph.metrics import binary

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_CURVES = ("logistic regression", "random forest", "boosted trees", "MLP")


def plot(outcomes: Sequence[Outcome], path: Path) -> None:
    """Curves are drawn for the first method and the main baselines, and groups for the first."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(15, 8 + len(outcomes) / 10), layout="constrained")
    top, bottom = figure.subplots(2, 3, height_ratios=[4, 4 + len(outcomes) / 10])
    first = outcomes[0]
    for outcome in (first, *(other for other in outcomes[1:] if other.method in _CURVES)):
        _curves(outcome, *top)
    top[0].set(title="ROC", xlabel="1 - specificity", ylabel="sensitivity")
    top[1].set(title="Precision and recall", xlabel="recall", ylabel="precision", ylim=(0, 1))
    top[2].set(title="Calibration, by tenths", xlabel="predicted risk", ylabel="observed rate")
    for axes in (top[0], top[2]):
        axes.axline((0, 0), slope=1, color="grey", linestyle=":")
    top[0].legend(loc="lower right")
    groups = [score.group for score in first.scores]
    _areas(bottom[0], [outcome.method for outcome in outcomes], [outcome.scores[0] for outcome in outcomes])
    _areas(bottom[1], groups, first.scores)
    bottom[0].set_title("AUC by method")
    bottom[1].set_title(f"AUC by group: {first.method}")
    for field in ("sensitivity", "specificity"):
        bottom[2].plot([getattr(score, field) for score in first.scores], groups, "o", label=field)
    bottom[2].set(title=f"Referral by group: {first.method}", xlim=(0, 1))
    bottom[2].invert_yaxis()
    bottom[2].grid(alpha=0.3)
    bottom[2].legend()
    figure.savefig(path, dpi=110)


def _curves(outcome: Outcome, roc: Any, precision: Any, calibration: Any) -> None:
    true, false = binary.counts_above(outcome.labels, outcome.risks)
    roc.plot(false / false[-1], true / true[-1], label=outcome.method, linewidth=1.2)
    precision.plot(true[1:] / true[-1], true[1:] / (true + false)[1:], linewidth=1.2)
    calibration.plot(*binary.reliability(outcome.labels, outcome.risks), "o-", linewidth=1.2, markersize=4)


def _areas(axes: Any, names: Sequence[str], scores: Sequence[Score]) -> None:
    area, low, high = np.array([(score.auc, score.auc_low, score.auc_high) for score in scores]).T
    axes.hlines(names, low, high)
    axes.plot(area, names, "o")
    axes.set_xlabel("AUC, with its 95% interval")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
