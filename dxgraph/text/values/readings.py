"""One result of one indicator, judged for one patient."""

import re
from collections.abc import Mapping

from dxgraph.domain.characters import key_of
from dxgraph.labs.indicators import Indicator
from dxgraph.labs.measures import FindingRules
from dxgraph.labs.ranges import Range
from dxgraph.labs.units import parse_unit
from dxgraph.text.values.results import NOT_A_RESULT, Verdict, exponent_of
from dxgraph.text.values.value import Value

_FLAGS = {"↑": 1, "阳性": 1, "+": 1, "↓": -1, "阴性": 0, "-": 0}
_BELOW = frozenset({"<", "<=", "≤", "小于", "低于"})


class Judge:
    """Turns the results of one indicator into readings."""

    def __init__(self, place: int, indicator: Indicator, rules: FindingRules) -> None:
        self.place, self.indicator, self.rules = place, indicator, rules
        self.base = parse_unit(indicator.unit).base
        self._usual_unit = key_of(indicator.unit)
        self.denied_when_normal = rules.absent(0)
        self.otherwise: Judge | None = None
        self.then: Judge | None = None

    def link(self, judges: Mapping[str, "Judge"]) -> None:
        """Find the indicators that this one names."""
        self.otherwise, self.then = judges.get(self.indicator.otherwise), judges.get(self.indicator.then)
        members = [judges[key].rules.absent(0) for key in self.indicator.includes if key in judges]
        self.denied_when_normal = tuple(dict.fromkeys(sum(members, self.denied_when_normal)))

    def graded(self, start: int, end: int, value: float | None, grade: int | None) -> Value:
        if grade == 0:
            return Value(start, end, self.place, value, (), self.denied_when_normal)
        return Value(start, end, self.place, value, self.rules.present(grade, value), self.rules.absent(grade))

    def of_value(self, start: int, end: int, value: float, sex: str | None, age: float | None) -> Value:
        """A value in the indicator's own unit."""
        indicator = self.indicator
        if not indicator.minimum <= value <= indicator.maximum:
            limits = f"{indicator.minimum:g} to {indicator.maximum:g} {indicator.unit}".rstrip()
            return Value(start, end, self.place, value, problem=f"{indicator.name} {value:g} is outside {limits}")
        return self.graded(start, end, value, indicator.grade(value, sex, age))

    def of_verdict(self, start: int, end: int, verdict: Verdict, sex: str | None, age: float | None) -> Value:
        if verdict.denies:
            return Value(start, end, self.place, None, (), self.rules.mildest[verdict.denies])
        if verdict.times and verdict.times > 1 and (normal := self.indicator.range_for(sex, age)):
            return self.of_value(start, end, verdict.times * normal.high, sex, age)
        if verdict.pluses is not None and self.base == "+":
            return self.of_value(start, end, verdict.pluses, sex, age)
        return self.graded(start, end, None, None if verdict.pluses == 0.5 else verdict.grade)

    def of_number(self, start: int, match: re.Match[str], sex: str | None, age: float | None) -> list[Value]:
        """No reading if the number is not a result of this indicator: a dose, a date, a count of days."""
        indicator, end = self.indicator, match.end()
        first, last, second, bound, flag, stated_high = match.group(
            "first", "last", "second", "bound", "flag", "stated_high"
        )
        factor = self._factor(match, float(last or first))
        if factor is None:
            return self._unconverted(start, match, sex, age)
        value, normal = _converted(first, factor), indicator.range_for(sex, age)
        # Of 39~40℃ the upper end counts, and of a range that is mostly low, the lower.
        if last and not (normal and (value + float(last) * factor) / 2 < normal.low):
            value = max(value, _converted(last, factor))
        if bound and "=" not in bound and bound not in "≤≥":
            value *= 0.999 if bound in _BELOW else 1.001
        if not indicator.minimum <= value <= indicator.maximum:
            return [self.of_value(start, end, value, sex, age)]
        grade: int | None = normal.grade(value) if normal else None
        if stated_high:
            grade = _grade_as_stated(
                value, float(match["stated_low"] or "-inf") * factor, float(stated_high) * factor, normal
            )
        if flag := flag or match["early_flag"] or match["late_flag"]:
            side = _FLAGS[flag]
            grade = grade if grade and grade * side > 0 else side
        elif bound and grade and (grade > 0) == (bound in _BELOW):
            # <500 is a test's detection limit, and no sign of a high result.
            return [
                self.graded(start, end, value, 0) if indicator.qualitative else Value(start, end, self.place, value)
            ]
        readings = [self.graded(start, end, value, grade)]
        if second and self.then:
            readings.append(self.then.of_value(start, end, float(second) * factor, sex, age))
        return readings

    def _factor(self, match: re.Match[str], number: float) -> float | None:
        indicator = self.indicator
        method, unit, second = match.group("method", "unit", "second")
        if unit == self._usual_unit and not (second or method or match["power"] or match["e"]):
            return 1.0
        if second and not self.then:
            return None
        if method or (unit and unit.endswith("氏单位")):
            return indicator.factor(method or unit.removesuffix("单位"))
        if match["power"] is not None or match["e"]:
            exponent = exponent_of(match)
            factor = indicator.factor(unit or ("/l" if self.base == "/l" else indicator.unit))
            return factor and (1.0 if exponent is None else factor * 10**exponent)
        if len(self._usual_unit) > len(unit or "") and match.string.startswith(
            self._usual_unit, match.start("unit") if unit else match.end()
        ):
            return 1.0  # a unit that only this indicator has, such as μg/24h
        if unit:
            return 0.01 if unit == "%" and indicator.formula and not self.base else indicator.factor(unit)
        end = match.end()
        if (
            self.base in ("m", "titre")
            or (indicator.qualitative and not self.base)
            or NOT_A_RESULT.match(match.string, end)
        ):
            return None
        if self.base == "%" and number <= 1:
            return 100.0
        if second and number < 30:
            return indicator.factor("kpa")
        return 1.0

    def _unconverted(self, start: int, match: re.Match[str], sex: str | None, age: float | None) -> list[Value]:
        unit = match["unit"] or ""
        if self.otherwise and (readings := self.otherwise.of_number(start, match, sex, age) if unit else []):
            return readings
        if match["flag"] and not match["second"]:
            return [self.graded(start, match.end(), None, _FLAGS[match["flag"]])]
        # A wrong unit of the same kind is a slip worth reporting; 白蛋白10g is a dose.
        if parse_unit(unit).base.endswith("/l") and self.base.endswith("/l") and not match["second"]:
            problem = f"{self.indicator.name} is not measured in {unit}"
            return [Value(start, match.end(), self.place, None, problem=problem)]
        return []


def _converted(number: str, factor: float) -> float:
    """Rounded, so that 0.75 as a percentage lands on the cut-off of 75 and not beside it."""
    return float(number) if factor == 1 else round(float(number) * factor, 9)


def _grade_as_stated(value: float, low: float, high: float, usual: Range | None) -> int:
    """The range that the note states decides what is normal; ours, scaled to it, how far out a value is."""
    if value > high:
        return max(1, usual.grade(value * usual.high / high)) if usual and high > 0 else 1
    if value < low:
        return min(-1, usual.grade(value * usual.low / low)) if usual and low > 0 else -1
    return 0
