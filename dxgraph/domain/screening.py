"""A row of a check-up table, and what screening makes of it."""

# ruff: noqa: RUF012  (a Struct copies its empty defaults)

from collections.abc import Mapping

from msgspec import Struct

from dxgraph.domain.results import Result


class ColumnReading(Struct, frozen=True):
    """Which column became which indicator. `basis` says what gave the unit: header, cells, values or option."""

    column: str
    indicator: str
    unit: str = ""
    basis: str = ""


class LabValue(Struct, frozen=True, gc=False):
    """A value in its indicator's own unit, with the column and the unit in which it was written."""

    value: float
    column: str
    unit: str
    bound: str = ""


class Checkup(Struct, frozen=True):
    """One person. `values` is by indicator.

    `flags` lists glucose and HbA1c results in the diabetic range, and `borderline` glucose results just under it.
    """

    id: str
    values: dict[str, LabValue] = {}
    sex: str | None = None
    age: float | None = None
    flags: list[str] = []
    warnings: list[str] = []
    kept: Mapping[str, str] = {}
    error: str | None = None
    borderline: list[str] = []

    @property
    def has_high_glucose(self) -> bool:
        return bool(self.flags or self.borderline)


class GradedValue(Struct, frozen=True, gc=False, omit_defaults=True):
    """`value` is in `unit`, or is a limit if `bound` is < or >. It was read from `column`, in `column_unit`."""

    name: str
    value: float
    unit: str
    grade: str | None
    column: str
    column_unit: str
    bound: str = ""

    def __str__(self) -> str:
        return f"{self.bound}{self.value:g} {self.unit}"


class Effect(Struct, frozen=True, gc=False):
    """The risk, less the risk that the model gives when it is not told this input."""

    name: str
    change: float


class Screening(Result, frozen=True, kw_only=True):
    """`risk` is the calibrated probability of `condition`, the model's label, or None with a `reason`.

    `refer` holds if the risk reaches `threshold`, or if there is anything in `flags` or `borderline`. The threshold
    finds the share `sensitivity` of the cases in this person's age band; that is None if the model cannot tell.
    `effects` has the largest first.
    `attention` is filled for a report alone: a row and a column for each input.
    """

    condition: str = ""
    risk: float | None = None
    reason: str | None = None
    refer: bool | None = None
    threshold: float | None = None
    sensitivity: float | None = None
    flags: list[str] = []
    borderline: list[str] = []
    sex: str | None = None
    age: float | None = None
    indicators: list[GradedValue] = []
    effects: list[Effect] = []
    warnings: list[str] = []
    attention: list[list[float]] = []
