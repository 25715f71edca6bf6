"""Which findings a result makes present, and which it denies."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from dxgraph.domain.facts import Properties
from dxgraph.domain.knowledge import Knowledge
from dxgraph.labs.indicators import skipping_malformed

_NUMBER = r"-?\d+(?:\.\d+)?"
_GRADED = {"very low": -2, "low": -1, "high": 1, "very high": 2}
_CONDITION = re.compile(rf"((?:very )?(?:high|low))|([<>]=?) ?({_NUMBER})|({_NUMBER}) ?~ ?({_NUMBER})")
_MEASURE = re.compile(rf"(.+?)(?: +|(?=[<>]))({_CONDITION.pattern})", re.IGNORECASE)


class Measure(NamedTuple):
    """One condition for a finding: a `grade` to reach, or else values from `low` to `high`."""

    finding: int
    grade: int = 0
    low: float = -math.inf
    high: float = math.inf

    @property
    def side(self) -> int:
        """1 for a high result, -1 for a low one and 0 for a band."""
        if self.grade:
            return 1 if self.grade > 0 else -1
        return math.isinf(self.high) - math.isinf(self.low)


def split_measure(written: str) -> tuple[str, str]:
    """`体温>=39` as its indicator and its condition. Raises ValueError."""
    match = _MEASURE.fullmatch(written.strip().replace("≥", ">=").replace("≤", "<=").replace("～", "~"))
    if not match:
        raise ValueError(
            f"a measure is written like 'ALT high', 'ALT very high', '体温>=39' or '体温 37.3~38': {written!r}"
        )
    return match[1], match[2].lower()


def measure_properties(conditions: Sequence[str]) -> Properties:
    """A MEASURED_BY edge's properties. A band is `between`, with its limits in pairs. Raises ValueError."""
    bands = [[float(limit) for limit in condition.split("~")] for condition in conditions if "~" in condition]
    if any(low > high for low, high in bands):
        raise ValueError("a band is written from its lower limit to its upper one")
    if len(bands) == len(conditions):
        return {"direction": "between", "limits": [limit for band in bands for limit in band]}
    if len(conditions) > 1:
        raise ValueError("a finding may name an indicator twice only for bands")
    if conditions[0] in _GRADED:
        return {"direction": conditions[0]}
    threshold = conditions[0].lstrip("<>=")
    return {"direction": conditions[0].removesuffix(threshold), "threshold": float(threshold)}


def measures_of(finding: int, properties: Properties) -> list[Measure]:
    direction, threshold = properties.get("direction"), properties.get("threshold")
    if direction == "between":
        limits = [float(limit) for limit in properties.get("limits", ())]
        return [Measure(finding, 0, low, high) for low, high in zip(limits[::2], limits[1::2], strict=True)]
    if threshold is None and direction in _GRADED:
        return [Measure(finding, _GRADED[direction])]
    if threshold is not None:
        limit = float(threshold)
        if direction in (">", ">=", "high"):
            return [Measure(finding, low=math.nextafter(limit, math.inf) if direction == ">" else limit)]
        if direction in ("<", "<=", "low"):
            return [Measure(finding, high=math.nextafter(limit, -math.inf) if direction == "<" else limit)]
    raise ValueError("direction must be high, low, very high, very low, between, or a comparison with a threshold")


def _findings(measures: Iterable[Measure]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(measure.finding for measure in measures))


class FindingRules:
    """The findings of one indicator."""

    def __init__(self, measures: Sequence[Measure] = ()) -> None:
        self._by_value = [measure for measure in measures if not measure.grade]
        self._graded = [measure for measure in measures if measure.grade]
        self._by_grade: dict[int, tuple[int, ...]] = {}
        self._measures = measures

    @cached_property
    def mildest(self) -> dict[int, tuple[int, ...]]:
        """By side, the most general findings: what 升高 states, and what a normal result denies."""
        return {side: self._mildest([m for m in self._measures if m.side == side]) for side in (-1, 1)}

    @staticmethod
    def _mildest(measures: Sequence[Measure]) -> tuple[int, ...]:
        plain = [measure for measure in measures if abs(measure.grade) == 1]
        thresholds = sorted((m for m in measures if not m.grade), key=lambda measure: (measure.low, -measure.high))
        return _findings(plain or thresholds[:1])

    def _reached(self, grade: int) -> tuple[int, ...]:
        if grade not in self._by_grade:
            self._by_grade[grade] = _findings(measure for measure in self._graded if grade / measure.grade >= 1)
        return self._by_grade[grade]

    def present(self, grade: int | None, value: float | None) -> tuple[int, ...]:
        """`grade` is None where no range applies, and `value` is None for a result in words."""
        if grade == 0:
            return ()
        found = self._reached(grade) if grade else ()
        if value is None:
            return (found or self.mildest[1 if grade > 0 else -1]) if grade else ()
        for finding, _, low, high in self._by_value:
            if low <= value <= high and finding not in found:
                found += (finding,)
        return found

    def beyond(self, grade: int, bound: float) -> tuple[int, ...]:
        """What holds for every value past an abnormal bound: >37.5℃ is fever, and may not be a mild one."""
        side = 1 if grade > 0 else -1
        passed = (m for m in self._by_value if m.side == side and m.low <= bound <= m.high)
        return tuple(dict.fromkeys((*self._reached(grade), *_findings(passed))))

    def absent(self, grade: int | None) -> tuple[int, ...]:
        """Only a normal or opposite result denies: 37.8℃ says nothing against 高热."""
        if grade is None:
            return ()
        return self.mildest[-1 if grade > 0 else 1] if grade else self.mildest[1] + self.mildest[-1]


def rules_of(knowledge: Knowledge) -> dict[int, FindingRules]:
    """The rules of each indicator that measures a finding, by its place in `knowledge.concepts`."""
    measures: dict[int, list[Measure]] = defaultdict(list)
    for edge in knowledge.of("MEASURED_BY"):
        finding, indicator = knowledge.concepts[edge.start], knowledge.concepts[edge.end]
        with skipping_malformed(f"the measure of {finding.name} by {indicator.name}"):
            measures[edge.end] += measures_of(edge.start, edge.properties)
    return {place: FindingRules(found) for place, found in measures.items()}
