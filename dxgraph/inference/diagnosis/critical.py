"""Lab values and vital signs at or beyond the graph's critical limits, whatever the diagnosis."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.observations import Observation, Span
from dxgraph.domain.results import Critical
from dxgraph.labs.indicators import indicators_of, range_layers_of
from dxgraph.labs.measures import rules_of
from dxgraph.labs.ranges import ADULT_AGE, choose_range
from dxgraph.text.lexicon import Lexicon
from dxgraph.text.patient import is_child
from dxgraph.text.qualify import qualify
from dxgraph.text.qualify.time import TREATED
from dxgraph.text.reader import ReadNote
from dxgraph.text.terms import find_terms
from dxgraph.text.values.value import Value

Limits = dict[int, tuple[float, float]]

_CHILDHOOD = (0.02, 0.5, 3, 10, 16)  # years; they stand in for the age of a child who is given none
_REACH = 60  # characters
_BELOW = re.compile(r"[<≤]|(?<!不)[小低]于|不[高大]于|不超过|不足|以下$")
_ABOVE = re.compile(r"[>≥]|(?<!不)(?:[大高]于|超过)|不[低小]于|以上$")
_FROM_THE_NUMBER = re.compile(r"(?:(?<![a-z])\d(?!小时|h)|\d[\d.]).*?(?=(?:以[上下])?$)", re.DOTALL)
_UNMEASURABLE = re.compile(r"测不|[未无]法?能?测[出及到得]")
# An order names thresholds in words that say nothing about a symptom, so the reader does not take them for cues.
_ORDER_BEFORE = re.compile(
    r"(?:(?:^|[,。;:\n(、.嘱])(?:如(?![下上前常])|若|一旦|当(?![地时日天晚夜前班]))|目标|避免|防止)[^,。;\n]*$"
)
_ORDER_AFTER = re.compile(r"时|则|者|方可")
# 高血压10年，血压最高220/130: the disease is current, and the number is not.
_LIFELONG_EXTREME = re.compile(
    r"(?:(?<!\d{4})年(?![龄轻])|病史|平[素时])(?:(?![今昨现近天日周晨诊突]|小时|分钟|[入住来]院)[^。;\n])*最[高低]"
)

_THRESHOLD = re.compile(r"[于过达足][\d.]")


class CriticalValues:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._hierarchy = Hierarchy(knowledge)
        self._indicators, self._rules = indicators_of(knowledge), rules_of(knowledge)
        self._layers = range_layers_of(knowledge, "HAS_CRITICAL_LIMITS")
        rows = [row for layers in self._layers.values() for layer in layers for row in layer]
        self._age_limits = sorted({limit for row in rows for limit in (row.age_min, row.age_max)})
        self._chosen: dict[tuple[str | None, int | None], Limits] = {}
        self._low_pressure = self._findings_of_low_pressure()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._knowledge,)

    def find(self, read: ReadNote) -> list[Critical]:
        """In order of position. The two numbers of a blood pressure give one entry."""
        limits = self._limits_for(read)
        beyond: dict[Span, list[tuple[Value, int]]] = {}
        for value in read.values:
            if value.indicator in limits and (number := value.value) is not None and not value.problem:
                low, high = limits[value.indicator]
                if not low < number < high and self._counts(read, value, side := 1 if number >= high else -1):
                    beyond.setdefault((value.start, value.end), []).append((value, side))
        found: dict[object, Critical] = {}
        for span, sided in beyond.items():
            numbers = tuple((value.indicator, value.value) for value, _ in sided)
            found.setdefault(numbers, Critical(self._name(*sided[0]), *span))
        for observation in read.observations:
            if observation.concept in self._low_pressure and _is_unmeasurable(read, observation):
                name = self._knowledge.concepts[observation.concept].name
                found.setdefault(_UNMEASURABLE, Critical(name, observation.start, observation.end))
        return sorted(found.values(), key=lambda critical: critical.start)

    def _findings_of_low_pressure(self) -> frozenset[int]:
        pressures = [p for p in self._layers if self._knowledge.concepts[p].key == "收缩压" and p in self._rules]
        low = {finding for place in pressures for finding in self._rules[place].mildest[-1]}
        kinds = (place for place in self._hierarchy.parents if not low.isdisjoint(self._hierarchy[place]))
        return frozenset(low.union(kinds))

    def _limits_for(self, read: ReadNote) -> Limits:
        """A child of unknown age has the widest of childhood's limits; anyone else of unknown age, an adult's."""
        age = ADULT_AGE if read.age is None and not is_child(read.layout.readable) else read.age
        group = read.sex, None if age is None else bisect_right(self._age_limits, age)
        if group not in self._chosen:
            self._chosen[group] = dict(self._widest(read.sex, _CHILDHOOD if age is None else (age,)))
        return self._chosen[group]

    def _widest(self, sex: str | None, ages: Sequence[float]) -> Iterator[tuple[int, tuple[float, float]]]:
        for place, layers in self._layers.items():
            if rows := [row for age in ages if (row := choose_range(layers, sex, age))]:
                yield place, (min(row.low for row in rows), max(row.high for row in rows))

    def _counts(self, read: ReadNote, value: Value, side: int) -> bool:
        return not self._is_overruled(read, value) and _is_measured(read, value, side) and _is_current(read, value)

    def _is_overruled(self, read: ReadNote, value: Value) -> bool:
        """Whether the note's own range makes it normal, as for a troponin of another assay."""
        indicator, rules = self._indicators.get(value.indicator), self._rules.get(value.indicator)
        if value.present or value.value is None or not (indicator and rules):
            return False
        return bool(rules.present(indicator.grade(value.value, read.sex, read.age), value.value))

    def _name(self, value: Value, side: int) -> str:
        """The most specific finding that is named in words: 高钾血症 says more than 血钾高于6.0."""
        concepts = self._knowledge.concepts
        worded = {place for place in value.present if not _THRESHOLD.search(concepts[place].name)}
        if specific := self._hierarchy.most_specific(worded):
            return concepts[max(specific, key=lambda place: len(self._hierarchy[place]))].name
        return concepts[value.indicator].name + ("过高" if side > 0 else "过低")


def _in_clean_text(read: ReadNote, start: int, end: int) -> Span:
    origins = read.cleaned.origins
    return (start, end) if origins is None else (bisect_left(origins, start), bisect_left(origins, end))


def _is_unmeasurable(read: ReadNote, observation: Observation) -> bool:
    start, end = _in_clean_text(read, observation.start, observation.end)
    said = observation.status == "present" and _UNMEASURABLE.search(read.cleaned.text, start, end)
    return bool(said) and not _ORDER_BEFORE.search(read.cleaned.text[max(0, start - _REACH) : start])


def _is_measured(read: ReadNote, value: Value, side: int) -> bool:
    """Not the threshold of an order, the extreme of a long illness, or a bound that reaches back over the limit."""
    text = read.cleaned.text
    start, end = _in_clean_text(read, value.start, value.end)
    end += 2 * text.startswith(("以上", "以下"), end)
    # After the number, a bound belongs to the reference range.
    before, written = text[max(0, start - _REACH) : start], _FROM_THE_NUMBER.sub("", text[start:end])
    outward, inward = (_ABOVE, _BELOW) if side > 0 else (_BELOW, _ABOVE)
    return not (
        inward.search(written)
        or (outward.search(written) and _ORDER_AFTER.match(text, end))
        or _ORDER_BEFORE.search(before)
        or ("最" in before[-4:] + written and _LIFELONG_EXTREME.search(before + written))
    )


def _is_current(read: ReadNote, value: Value) -> bool:
    """Whether it is the patient's own, of now, and certain."""
    if value.present or value.absent:
        own = (seen for seen in read.observations if (seen.start, seen.end) == (value.start, value.end))
        return any((seen.subject, seen.time, seen.certainty) == ("patient", "current", "certain") for seen in own)
    # A value that neither gives nor denies a finding has left no observation to ask.
    spans = [_in_clean_text(read, other.start, other.end) for other in read.values]
    qualifiers = qualify(find_terms(read.layout.body, _cues(), spans), read.sections)
    start, _ = _in_clean_text(read, value.start, value.end)
    time, certainty = qualifiers.time[start], qualifiers.certainty[start]
    past, unsure = time and time.value != TREATED, certainty and certainty.value != "opinion"
    return not (past or unsure or qualifiers.subject[start])


@cache
def _cues() -> Lexicon:
    nothing = Knowledge((), {}, (), "")
    return Lexicon(nothing, Hierarchy(nothing))
