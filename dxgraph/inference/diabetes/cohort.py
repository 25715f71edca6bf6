"""Labelled people, for training, recalibrating and evaluating."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from dxgraph.domain.characters import key_of
from dxgraph.domain.screening import Checkup
from dxgraph.errors import InputError, InputWarning
from dxgraph.inference.diabetes.encoding import people_of
from dxgraph.labs.panel import FEWEST_INDICATORS
from dxgraph.labs.result_cells import Written, read_result
from dxgraph.metrics.folds import patient_folds

FEWEST_OF_A_CLASS = 10
YOUNGEST = 18
_ANSWERS = dict.fromkeys(("1", "1.0", "yes", "y", "true", "positive", "+", "是", "有", "阳性"), 1)
_ANSWERS |= dict.fromkeys(("0", "0.0", "no", "n", "false", "negative", "否", "无", "阴性"), 0)
_RULE = re.compile(r"(.+?) *(?:>=|≥) *(\d+(?:\.\d+)?)")


@dataclass(frozen=True)
class Label:
    """A column of yes and no, or with `least` a column of numbers, compared as they are written."""

    column: str
    least: float | None = None

    @classmethod
    def of(cls, written: str) -> "Label":
        return cls(rule[1], float(rule[2])) if (rule := _RULE.fullmatch(written.strip())) else cls(written)

    def read(self, cell: str) -> int | None:
        """None for an empty cell. Raises ValueError."""
        if self.least is None and (answer := _ANSWERS.get(key_of(cell))) is not None:
            return answer
        if (written := read_result(cell)) is None:
            return None
        if self.least is None or not isinstance(written, Written):
            raise ValueError("a number" if self.least is not None else "1 or 0, yes or no, or 是 or 否")
        return int(written.number >= self.least and written.bound != "<")


@dataclass(frozen=True)
class Cohort:
    """`people` is (people, inputs). Rows with one id are one patient, and are never split."""

    ids: np.ndarray
    people: np.ndarray
    labels: np.ndarray

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: np.ndarray) -> "Cohort":
        return Cohort(self.ids[rows], self.people[rows], self.labels[rows])

    def sample(self, count: int | None, seed: int) -> "Cohort":
        return self.take(np.random.default_rng(seed).permutation(len(self))[:count]) if count else self

    def split(self, share: float, seed: int) -> tuple["Cohort", "Cohort"]:
        """The rest, and about `share` of the patients, with the same rate of cases."""
        self.require(FEWEST_OF_A_CLASS * round(1 / share), "Holding some out")
        rest, held = patient_folds(self.ids.tolist(), round(1 / share), seed, self.labels.tolist())[0]
        return self.take(rest), self.take(held)

    def require(self, fewest: int, purpose: str) -> None:
        if min(cases := int(self.labels.sum()), len(self) - cases) < fewest:
            raise InputError(
                f"{purpose} takes at least {fewest} people with the condition and {fewest} without. "
                f"There are {cases:,} and {len(self) - cases:,}."
            )


def unfit(checkup: Checkup) -> str | None:
    """Why a person gets no risk."""
    if len(checkup.values) < FEWEST_INDICATORS:
        return f"Fewer than {FEWEST_INDICATORS} of the 11 indicators have a value."
    if checkup.age is not None and checkup.age < YOUNGEST:
        return f"The model is for adults, from the age of {YOUNGEST}."
    return None


def cohort_of(tables: Sequence[tuple[str, Iterable[Checkup]]], label: Label) -> Cohort:
    """From named tables whose rows keep the label's column. A row that screening would not score is left out."""
    usable, labels = [], []
    for source, checkups in tables:
        unlabelled = unscored = doubtful = 0
        for place, checkup in enumerate(checkups, 1):
            if checkup.error:
                raise InputError(checkup.error)
            try:
                answer = label.read(checkup.kept[label.column])
            except ValueError as wanted:
                where = f"{source}, row {place} under the header"
                raise InputError(f"{where}: `{label.column}` must be {wanted}.") from wanted
            doubtful += bool(checkup.warnings)
            if answer is None:
                unlabelled += 1
            elif unfit(checkup):
                unscored += 1
            else:
                usable.append(checkup)
                labels.append(answer)
        counts = {
            "left out for having no label": unlabelled,
            f"left out for having under {FEWEST_INDICATORS} indicators, or being under {YOUNGEST}": unscored,
            "with a doubtful cell, which `dxgraph diabetes` shows": doubtful,
        }
        if told := [f"{count:,} row(s) {what}" for what, count in counts.items() if count]:
            warnings.warn(f"{source}: {'; '.join(told)}.", InputWarning, stacklevel=2)
    return Cohort(np.array([checkup.id for checkup in usable]), people_of(usable), np.array(labels, int))
