"""A comparison's figures as lines, a table and plots."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from dxgraph.errors import InputError
from dxgraph.evaluation.diabetes import Outcome, Score
from dxgraph.evaluation.diabetes_plots import PLOT_SUFFIXES, plot
from dxgraph.files.output import TABLE_SUFFIXES, atomic, check_output, write_table

_HEADINGS = ("AP", "calib.", "accur.", "recall", "macro", "F1", "sens.", "spec.")
_LEGEND = (
    "AP is average precision, calib. the calibration error and macro the macro-averaged recall. From accuracy to F1, "
    "a risk of 0.5 decides. Sensitivity and specificity are those of referral."
)


def score_lines(outcomes: Iterable[Outcome]) -> Iterator[str]:
    """A line for each method as it finishes, and then the first method by group."""
    heading = f"{'people':>7}  {'AUC (95% interval)':<20}" + "".join(f"{name:>7}" for name in _HEADINGS)
    yield f"{'method':<34}{heading}"
    groups: list[Score] = []
    for outcome in outcomes:
        groups = groups or outcome.scores
        yield _line(outcome.method, outcome.scores[0])
    yield f"\n{groups[0].method + ', by group':<34}{heading}"
    yield from (_line(score.group, score) for score in groups[1:])
    yield f"\n{_LEGEND}"


def _line(name: str, score: Score) -> str:
    area = f"{score.auc:.3f} ({score.auc_low:.3f}-{score.auc_high:.3f})"
    return f"{name:<34}{score.people:>7,}  {area:<20}" + "".join(f"{x:>7.3f}" for x in score[-len(_HEADINGS) :])


def check_outputs(table: Path | None, plots: Path | None, inputs: Sequence[Path]) -> None:
    for path, suffixes in ((table, TABLE_SUFFIXES), (plots, PLOT_SUFFIXES)):
        if path:
            check_output(path, inputs)
            if path.suffix.lower() not in suffixes:
                raise InputError(f"{path}: its name must end in {', '.join(suffixes)}.")


def write_scores(outcomes: Sequence[Outcome], table: Path | None, plots: Path | None = None) -> None:
    """The table has a row for each method and group."""
    if table:
        rows = (
            [*score[:2], *(None if math.isnan(figure) else figure for figure in score[2:]), round(outcome.seconds, 1)]
            for outcome in outcomes
            for score in outcome.scores
        )
        write_table(table, (*Score._fields, "training_cpu_seconds"), rows)
    if plots:
        with atomic(plots) as draft:
            plot(outcomes, draft)
