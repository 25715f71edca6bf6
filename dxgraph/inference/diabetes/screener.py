"""The predictor: each person's risk, grades, and what moved the risk."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.screening import Checkup, Effect, GradedValue, Screening
from dxgraph.inference.diabetes.calibration import USUAL_SENSITIVITY, percent_of
from dxgraph.inference.diabetes.cohort import unfit
from dxgraph.inference.diabetes.encoding import people_of, visible
from dxgraph.inference.diabetes.ranges import indicators_by_name
from dxgraph.inference.diabetes.stored import StoredModel
from dxgraph.labs.checkups import CheckupTable, Table, TableOptions
from dxgraph.labs.panel import AGE, INPUTS
from dxgraph.labs.ranges import Grade

_GRADE_NAMES = {None: None} | {grade: grade.name.lower().replace("_", " ") for grade in Grade}
# Row 0 hides nothing, and each later row one input.
_HIDING = np.where(np.eye(len(INPUTS) + 1, len(INPUTS), -1), np.nan, 1.0)
_PAST = {"": 0.0, "<": -1e-9, ">": 1e-9}
_SMALLEST_EFFECT = 0.002


class Screener:
    """`ranges` replaces the model's own in reading and grading. The risk always rests on the model's.

    `on_table` is shown each table once it is surveyed.
    """

    result_type = Screening

    def __init__(
        self,
        model: StoredModel,
        options: TableOptions | None = None,
        sensitivity: float = USUAL_SENSITIVITY,
        ranges: Knowledge | None = None,
        on_table: Callable[[CheckupTable], object] | None = None,
    ) -> None:
        self.model, self._table_options = model, options or TableOptions()
        self._sensitivity = percent_of(sensitivity) / 100
        self._indicators = indicators_by_name(ranges or model.ranges)
        self._on_table, self._with_attention = on_table, False
        self.knowledge_hash = (ranges or model.ranges).hash
        self.options: object = [model.model.fingerprint, self._table_options, self._sensitivity]

    def table(self, table: Table, id_column: str | None = None, keep: Sequence[str] = ()) -> CheckupTable:
        """The surveyed table. Its `columns` say which became which indicator, and `unread` lists the rest."""
        surveyed = CheckupTable(table, self._indicators, self._table_options, id_column, keep)
        if self._on_table:
            self._on_table(surveyed)
        return surveyed

    def detailed(self) -> "Screener":
        twin = copy(self)
        twin._with_attention = True
        return twin

    def predict(self, checkups: list[Checkup]) -> list[Screening]:
        reasons = list(map(unfit, checkups))
        fit = [checkup for checkup, reason in zip(checkups, reasons, strict=True) if not reason]
        scored = self._scored(fit)
        return [
            Screening(
                id=checkup.id,
                knowledge=self.knowledge_hash,
                condition=self.model.calibration.condition,
                flags=checkup.flags,
                borderline=checkup.borderline,
                sex=checkup.sex,
                age=checkup.age,
                indicators=self._graded(checkup),
                warnings=checkup.warnings,
                **({"reason": reason, "refer": checkup.has_high_glucose or None} if reason else next(scored)),
            )
            for checkup, reason in zip(checkups, reasons, strict=True)
        ]

    def _scored(self, checkups: list[Checkup]) -> Iterator[dict[str, Any]]:
        calibration, given = self.model.calibration, people_of(checkups)
        # The age picks the threshold even for a network that is not told it.
        thresholds, reliable = calibration.thresholds(given, self._sensitivity).tolist(), calibration.reliable(given)
        people = visible(given, self.model.settings)
        known = ~np.isnan(people)
        wanted = np.column_stack([np.ones(len(people), bool), known])
        risks = np.zeros(wanted.shape)
        risks[wanted] = calibration.curve(self.model.scores((people[:, None] * _HIDING)[wanted]))
        changes = np.where(known, risks[:, :1] - risks[:, 1:], 0).round(3)
        orders = np.argsort(-abs(changes), kind="stable").tolist()
        maps = self.model.attention(people) if self._with_attention and self.model.settings.attention_layers else None
        for row, (risk, change) in enumerate(zip(risks[:, 0].round(4).tolist(), changes.tolist(), strict=True)):
            fields = {
                "risk": risk,
                "refer": risk >= thresholds[row] or checkups[row].has_high_glucose,
                "threshold": thresholds[row],
                "sensitivity": self._sensitivity if reliable[row] else None,
                "effects": [
                    Effect(INPUTS[at], change[at]) for at in orders[row] if abs(change[at]) >= _SMALLEST_EFFECT
                ],
            }
            yield fields if maps is None else fields | {"attention": maps[row].astype(float).round(2).tolist()}

    def _graded(self, checkup: Checkup) -> list[GradedValue]:
        graded = []
        for name in INPUTS[:AGE]:
            if found := checkup.values.get(name):
                indicator, value = self._indicators[name], round(found.value, 2)
                grade = _GRADE_NAMES[indicator.grade(value + _PAST[found.bound], checkup.sex, checkup.age)]
                graded.append(GradedValue(name, value, indicator.unit, grade, found.column, found.unit, found.bound))
        return graded
