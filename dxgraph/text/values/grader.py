"""The results of one indicator, graded for one person, become values with their findings."""

import math
from collections.abc import Mapping

from dxgraph.domain.knowledge import Knowledge
from dxgraph.labs.indicators import Indicator, indicators_of
from dxgraph.labs.measures import FindingRules, rules_of
from dxgraph.labs.ranges import Range
from dxgraph.labs.units import parse_unit
from dxgraph.text.values.conversion import Converter, amount_of
from dxgraph.text.values.figures import Figure
from dxgraph.text.values.notation import split_unit
from dxgraph.text.values.stated_ranges import grade_as_stated
from dxgraph.text.values.value import Person, Value, new_value
from dxgraph.text.values.verdicts import Verdict

_NO_RULES = FindingRules()


class Graders:
    """The grader of each indicator, made when a note first needs it."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.indicators = indicators_of(knowledge)
        self.places = {knowledge.concepts[place].key: place for place in self.indicators}
        self.rules: Mapping[int, FindingRules] = rules_of(knowledge)
        self._made: dict[int, Grader] = {}

    def at(self, place: int) -> "Grader":
        return self._made.get(place) or self._made.setdefault(place, Grader(place, self))

    def named(self, key: str) -> "Grader | None":
        return self.at(self.places[key]) if key in self.places else None


class Grader:
    def __init__(self, place: int, graders: Graders) -> None:
        self.place, self._graders = place, graders
        self.indicator: Indicator = graders.indicators[place]
        self.converter = Converter(self.indicator)
        self.rules = graders.rules.get(place, _NO_RULES)
        members = [graders.places[key] for key in self.indicator.includes if key in graders.places]
        denied = [finding for at in (place, *members) for finding in graders.rules.get(at, _NO_RULES).absent(0)]
        self.denied_when_normal = tuple(dict.fromkeys(denied))
        self._has_ranges = any(self.indicator.range_layers)
        # A stain has neither unit nor range, and so is only ever positive or negative.
        self._is_a_quantity = not self.indicator.qualitative and bool(self.indicator.unit or self._has_ranges)

    def of_amount(self, start: int, end: int, amount: float, person: Person) -> Value:
        """`amount` is in the indicator's own unit."""
        indicator = self.indicator
        if not indicator.minimum <= amount <= indicator.maximum:
            return self._impossible(start, end, amount)
        normal = indicator.range_for(*person) if self._has_ranges else None
        return self._graded(start, end, amount, normal.grade(amount) if normal else None)

    def of_figure(self, start: int, figure: Figure, person: Person) -> list[Value]:
        """Two values for 120/80, and none for a number that is no result of this indicator."""
        indicator, end = self.indicator, figure.end
        if figure.doubt:
            return [self.unreadable(start, end, f"{figure.digits} {figure.doubt}")]
        normal = indicator.range_for(*person)
        factor = self.converter.of_figure(figure, normal)
        if factor is None or (figure.second is not None and not indicator.then):
            return self._in_another_unit(start, figure, person)
        amount = amount_of(figure, factor, normal, indicator.minimum < 0)
        if not indicator.minimum <= amount <= indicator.maximum:
            other = self._of_otherwise(start, figure, person)
            return other if other and not other[0].problem else [self._impossible(start, end, amount)]
        grade: int | None = normal.grade(amount) if normal else None
        if grade and normal and (doubt := self._doubt_of_unit(figure, factor, amount, normal)):
            stated = figure.stated
            if not (stated and stated.low <= figure.number <= stated.high):
                return [self.unreadable(start, end, doubt)]
        if figure.stated or figure.flag is not None or figure.bound:
            value = self._as_the_note_says(start, figure, factor, amount, grade, normal)
        else:
            value = self._graded(start, end, amount, grade)
        if figure.second is None or figure.bound or value.problem:
            return [value]
        if figure.second >= max(figure.number, figure.upper or 0) > 0:
            return [self.unreadable(start, end, f"{figure.digits} is not above the number after it")]
        return [*self.with_second(value, figure.second * factor, person)]

    def with_second(self, first: Value, amount: float, person: Person) -> tuple[Value, ...]:
        """Both halves of 120/80. Each finding is said once, and the normal half of 150/80 does not deny it."""
        if (then := self._graders.named(self.indicator.then)) is None:
            return ()
        second = then.of_amount(first.start, first.end, amount, person)
        return _without(first, (), second.present), _without(second, first.present, first.present + first.absent)

    def of_verdict(self, start: int, verdict: Verdict, person: Person) -> Value | None:
        """None if such words say nothing of this indicator: 胆总管阳性结石 is no result."""
        end, form, grade, amount, _ = verdict
        indicator, base, mildest = self.indicator, self.converter.base, self.rules.mildest
        if form == "not high" or form == "not low":
            return Value(start, end, self.place, None, (), mildest[1 if form == "not high" else -1])
        if form == "titre":
            return self.of_amount(start, end, amount, person) if amount and base == "titre" else None
        if form == "multiple" and amount and amount > 1 and (normal := indicator.range_for(*person)):
            return self.of_amount(start, end, amount * normal.high, person) if math.isfinite(normal.high) else None
        if form == "sign" and base == "+" and amount is not None:
            return self.of_amount(start, end, amount, person)
        if form == "change":
            # A count that rises may be recovering, and one that falls may still be high.
            stated = () if grade is None or (grade > 0 and mildest[-1]) else self.rules.present(grade, None)
            return Value(start, end, self.place, None, stated)
        if (
            (form == "cells" and base != "/hp")
            or (form == "abnormal" and mildest[-1])
            or (form == "sign" and self._is_a_quantity and (mildest[-1] or not indicator.specimen))
        ):
            return None
        return self._graded(start, end, None, grade)

    def unreadable(self, start: int, end: int, cause: str) -> Value:
        return Value(start, end, self.place, None, problem=f"{self.indicator.name} {cause}")

    def _graded(self, start: int, end: int, amount: float | None, grade: int | None) -> Value:
        if grade == 0:
            return Value(start, end, self.place, amount, (), self.denied_when_normal)
        if grade is None and self._has_ranges:
            # No range covers this person, so the thresholds, which are an adult's, do not either.
            return Value(start, end, self.place, amount)
        return new_value(
            (start, end, self.place, amount, self.rules.present(grade, amount), self.rules.absent(grade), "")
        )

    def _impossible(self, start: int, end: int, amount: float) -> Value:
        indicator = self.indicator
        limits = f"{indicator.minimum:g} to {indicator.maximum:g} {indicator.unit}".rstrip()
        return Value(start, end, self.place, amount, problem=f"{indicator.name} {amount:g} is outside {limits}")

    def _doubt_of_unit(self, figure: Figure, factor: float, amount: float, normal: Range) -> str:
        """An extreme result is more often a slip of the unit."""
        if figure.unit:
            lost_power = self.converter.base == "/l" and factor < 1e-3 and 0 < amount < normal.low / 100
            return f"{figure.digits}{figure.unit} seems to have lost its power of ten" if lost_power else ""
        no_unit = f"{figure.digits} has no unit, and may not be in {self.indicator.unit}"
        if figure.flag is None and any(not normal.grade(amount * rival) for rival in self.converter.near_rivals()):
            return no_unit
        if factor != 1 or abs(normal.grade(amount)) < (2 if self.converter.base == "%" else 3):
            return ""
        may_be_count = self.converter.base == "%" and self.indicator.otherwise and amount < min(normal.low, 20)
        if may_be_count or any(abs(normal.grade(amount * rival)) <= 1 for rival in self.converter.rivals()):
            return no_unit
        return ""

    def _as_the_note_says(
        self, start: int, figure: Figure, factor: float, amount: float, grade: int | None, normal: Range | None
    ) -> Value:
        """The note's own range or flag overrules the graph's range, and a bound speaks of one side only."""
        end, flag = figure.end, figure.flag
        if stated := figure.stated:
            scale = (stated.unit and stated.unit != figure.unit and self.converter.of_unit(stated.unit)) or factor
            grade = grade_as_stated(amount, stated, scale, normal)
        if flag is not None and not (flag == 0 and grade and abs(grade) > 1):
            if grade and grade * flag < 0:
                return self.unreadable(start, end, f"{figure.digits} is on the other side of normal from its flag")
            return self._graded(start, end, amount, grade if grade and flag else flag)
        if not figure.bound or grade is None:
            return self._graded(start, end, amount, grade)
        side = 1 if figure.bound[0] == ">" else -1
        if grade * side > 0:
            return Value(start, end, self.place, amount, self.rules.beyond(grade, amount), self.rules.absent(grade))
        if side < 0 and self.indicator.qualitative:
            return self._graded(start, end, amount, 0)  # <500 is the test's detection limit
        if grade:
            return Value(start, end, self.place, None)  # 未达39℃ does not say what it was
        return Value(start, end, self.place, amount, (), self.rules.mildest[-side])

    def _of_otherwise(self, start: int, figure: Figure, person: Person) -> list[Value]:
        other = self._graders.named(self.indicator.otherwise)
        if other is None or other.indicator.otherwise or not figure.unit:
            return []
        return other.of_figure(start, figure, person)

    def _in_another_unit(self, start: int, figure: Figure, person: Person) -> list[Value]:
        if other := self._of_otherwise(start, figure, person):
            return other
        if figure.second is not None:
            return []
        if figure.flag is not None:
            return [self._graded(start, figure.end, None, figure.flag)]
        # A wrong unit of the same kind is a slip worth reporting; 白蛋白10g is a dose.
        unit = split_unit(figure.unit)[1]
        if parse_unit(unit).base.endswith("/l") and self.converter.base.endswith(("/l", "/24h")):
            return [self.unreadable(start, figure.end, f"is not measured in {unit}")]
        return []


def _without(value: Value, present: tuple[int, ...], absent: tuple[int, ...]) -> Value:
    if not (present or absent):
        return value
    start, end, indicator, amount, stated, denied, problem = value
    stated = tuple([finding for finding in stated if finding not in present])
    denied = tuple([finding for finding in denied if finding not in absent])
    return new_value((start, end, indicator, amount, stated, denied, problem))
