"""Settling a column's unit, so that a wrong one never passes silently."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dxgraph.labs.headers import Heading
from dxgraph.labs.indicators import Indicator
from dxgraph.labs.panel import GLUCOSE, Analyte
from dxgraph.labs.units import parse_unit

# These are all values of `Analyte.surprise`: squared standard deviations.
_ORDINARY, _IMPLAUSIBLE, _ABSURD = 4, 16, 36
_CLEARLY_BETTER = 6  # twenty times as likely
_OVERRULING = 12  # what it takes to doubt a unit that is stated
_CHINESE_HEAD_START = 2
_ROWS_OF_A_POPULATION, _BLOCK_ROWS = 20, 50
_MIXED_SHARE, _MIXED_ROWS = 0.05, 3
_CRISIS = 20, 60  # mmol/L of glucose
# mmol/L of urea for 1 g/L, of the whole molecule and of its nitrogen.
_UREA_BY_MASS, _UREA_BY_NITROGEN = 1000 / 60.06, 1000 / 28.014


class Conversion(NamedTuple):
    factor: float
    offset: float = 0.0

    def __call__(self, number: float) -> float:
        return number * self.factor + self.offset


class ColumnUnits:
    """The units that one column could be in. Methods raise ValueError with the cause."""

    def __init__(self, analyte: Analyte, indicator: Indicator, heading: Heading) -> None:
        self.analyte, self.indicator, self._nitrogen = analyte, indicator, heading.nitrogen
        self._usual = {unit: found for unit in analyte.units if (found := self.conversion(unit))}

    def conversion(self, unit: str) -> Conversion | None:
        if unit == "mmol/mol" and self.indicator.unit == "%":
            return Conversion(0.09148, 2.152)  # HbA1c, from IFCC to NGSP
        # Urea and its nitrogen feed one input, so the header decides the factor and not the indicator.
        if self.analyte.english == "urea" and (written := parse_unit(unit)).base == "g/l":
            return Conversion(written.scale * (_UREA_BY_NITROGEN if self._nitrogen else _UREA_BY_MASS))
        factor = self.indicator.factor(unit)
        return None if factor is None else Conversion(factor)

    def infer(self, numbers: Sequence[float]) -> str:
        """The one unit under which these positive numbers are plausible."""
        median = float(np.median(numbers))
        scores = self._surprises(median, len(numbers))
        scores[self.analyte.units[0]] -= _CHINESE_HEAD_START
        best, *others = sorted(scores, key=scores.__getitem__)
        rivals = [unit for unit in others if scores[unit] - scores[best] < _CLEARLY_BETTER]
        if scores[best] > _IMPLAUSIBLE and (others or len(numbers) >= _ROWS_OF_A_POPULATION):
            raise ValueError(f"has no unit, and its values are implausible in {' or '.join(scores)}")
        if self._is_a_crisis(median, len(numbers), self.indicator.unit) and best != self.indicator.unit:
            rivals = [self.indicator.unit]
        if rivals:
            raise ValueError(f"has no unit, and its values could be in {best} or {rivals[0]}")
        self._check_unmixed(numbers, best)
        return best

    def check(self, numbers: Sequence[float], unit: str) -> None:
        """That these positive numbers can be in the unit that the table states."""
        median = float(np.median(numbers))
        if self._is_a_crisis(median, len(numbers), unit):
            return
        if other := self._better_unit(median, len(numbers), unit):
            raise ValueError(f"is said to be in {unit}, but its values look like {other}")
        if len(numbers) >= _ROWS_OF_A_POPULATION and self._surprise(median, len(numbers), unit) > _IMPLAUSIBLE:
            hint = ". If it is urea nitrogen, name the column BUN" if self.analyte.english == "urea" else ""
            raise ValueError(f"is said to be in {unit}, where its values are implausible{hint}")
        self._check_unmixed(numbers, unit)

    def stray(self, number: float, unit: str) -> str | None:
        """The unit in which one extreme number would be ordinary."""
        if self._surprise(number, 1, unit) <= _IMPLAUSIBLE:
            return None
        return next((other for other, surprise in self._surprises(number, 1).items() if surprise < _ORDINARY), None)

    def absurd(self, value: float) -> bool:
        """For a converted value, so that a person loses the same values whichever units their table is in."""
        return self.analyte.surprise(value) > _ABSURD and bool(self.stray(value, self.indicator.unit))

    def _is_a_crisis(self, median: float, count: int, unit: str) -> bool:
        """A few people's glucose of 40 mmol/L must not pass for a low one in mg/dL."""
        is_glucose = self.analyte is GLUCOSE and unit == self.indicator.unit
        return is_glucose and count < _ROWS_OF_A_POPULATION and _CRISIS[0] < median < _CRISIS[1]

    def _check_unmixed(self, numbers: Sequence[float], unit: str) -> None:
        """Two labs' rows in one table. Urea's units overlap, so runs of rows are judged as well as single values."""
        distinct, counts = np.unique(numbers, return_counts=True)
        strays = sum(count for number, count in zip(distinct, counts, strict=True) if self.stray(number, unit))
        blocks = np.array_split(np.asarray(numbers), max(1, len(numbers) // _BLOCK_ROWS))
        runs = sum(len(block) for block in blocks if self._better_unit(float(np.median(block)), len(block), unit))
        if (odd := max(strays, runs)) >= max(_MIXED_ROWS, _MIXED_SHARE * len(numbers)):
            raise ValueError(f"seems to mix units: about {odd:,} of its {len(numbers):,} values do not fit {unit}")

    def _better_unit(self, median: float, count: int, unit: str) -> str | None:
        bar = min(self._surprise(median, count, unit) - _OVERRULING, _IMPLAUSIBLE)
        scores = self._surprises(median, count)
        best = min(scores, key=scores.__getitem__)
        return best if scores[best] < bar else None

    def _surprises(self, median: float, count: int) -> dict[str, float]:
        return {unit: self._surprise(median, count, unit) for unit in self._usual}

    def _surprise(self, median: float, count: int, unit: str) -> float:
        if not (convert := self._usual.get(unit) or self.conversion(unit)):
            raise ValueError(f"is in {unit}, which is no known unit of {self.analyte.english}")
        return self.analyte.surprise(convert(median), count)
