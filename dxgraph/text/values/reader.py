"""Measurements in a note become findings, by the graph's ranges."""

import re
from collections.abc import Iterator
from operator import itemgetter

from ahocorasick_rs import AhoCorasick, MatchKind

from dxgraph.domain.knowledge import Knowledge
from dxgraph.labs.indicators import indicators_of
from dxgraph.labs.measures import FindingRules, rules_of
from dxgraph.text.patient import find_age
from dxgraph.text.values import indicator_names as names
from dxgraph.text.values import results
from dxgraph.text.values.durations import read_course
from dxgraph.text.values.indicator_names import BLOOD, STOOL, URINE, Name
from dxgraph.text.values.quantities import PHRASED_KEYS, read_quantities
from dxgraph.text.values.readings import Judge
from dxgraph.text.values.value import Value

PAIRING_DISTANCE = 120  # characters; two results further apart may be of different days
_DEGREES = ("℃", "°c")
_INSIDE_A_WORD = frozenset("abcdefghijklmnopqrstuvwxyz")
_SIGNS = frozenset({"positive", "negative", "minus", "pluses"})
_SENTENCE_END = re.compile(r"。|(?<!:)\n")


class ValueReader:
    """Reads numbers, signs and words such as 升高 after the names of indicators, and the clinical quantities."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        indicators, rules, no_rules = indicators_of(knowledge), rules_of(knowledge), FindingRules()
        self._judges = {place: Judge(place, found, rules.get(place, no_rules)) for place, found in indicators.items()}
        self._by_key = {knowledge.concepts[place].key: judge for place, judge in self._judges.items()}
        self._formulas: list[tuple[Judge, int, str, int]] = []
        for judge in self._judges.values():
            judge.link(self._by_key)
            left, operator, right = judge.indicator.formula or ("", "", "")
            if left in self._by_key and right in self._by_key:
                self._formulas.append((judge, self._by_key[left].place, operator, self._by_key[right].place))
        named = {judge.place: judge.indicator for key, judge in self._by_key.items() if key not in PHRASED_KEYS}
        wordings = names.names_of(named)
        self._names = list(wordings.values())
        self._finder = AhoCorasick([*wordings, *_DEGREES], MatchKind.LeftmostLongest)

    def __reduce__(self) -> tuple[type["ValueReader"], tuple[Knowledge]]:
        return ValueReader, (self._knowledge,)

    def read(self, folded: str, sex: str | None = None, age: float | None = None) -> list[Value]:
        """The readings of a folded note, in order of position. An age that is not in the text has the span (0, 0)."""
        readings = self._named(folded, sex, age)
        readings += self._derived(readings, sex, age)
        readings += self._phrased(folded, sex, age)
        readings.sort(key=itemgetter(0))
        return readings

    def _named(self, folded: str, sex: str | None, age: float | None) -> list[Value]:
        readings: list[Value] = []
        specimen, specimen_end, read_to = BLOOD, 0, -9
        for index, start, end in self._finder.find_matches_as_indexes(folded):
            if start < read_to:
                continue
            if index >= len(self._names):
                readings += self._bare_temperature(folded, start, end, sex, age)
                continue
            name = self._names[index]
            if not (name.opens or name.by_specimen or folded[end : end + 1] in results.RESULT_OPENERS):
                continue
            if name.latin and start != read_to and _inside_a_word(folded, start, end, name.latin):
                continue
            if name.opens:
                specimen, specimen_end = name.opens, _end_of_results(folded, end) if name.opens != BLOOD else 0
            if name.anywhere is None and not name.by_specimen:
                continue
            match = results.RESULT.match(folded, end)
            if not match and not name.by_specimen and folded[end : end + 1] not in results.LIST_MARKS:
                continue
            here = specimen if start < specimen_end else BLOOD
            adjacent = name.shared and folded[start - 1 : start] in names.ADJACENT_ENDINGS and start != read_to
            if adjacent and (stated := names.adjacent_specimen(folded, start)) and stated != here:
                here = specimen = stated
                specimen_end = _end_of_results(folded, end)
            judge = self._judge_for(name, here, folded, start, match)
            if judge is None:
                continue
            found = self._results(judge, name, folded, start, end, match, sex, age)
            if found and (name.latin not in (1, 2) or _short_name_holds(found[0], name, match, start - read_to)):
                readings += found
                read_to = match.end() if match else end
                if judge.indicator.specimen == BLOOD:
                    specimen_end = 0
                elif judge.indicator.specimen not in ("", here):
                    specimen, specimen_end = judge.indicator.specimen, _end_of_results(folded, end)
        return readings

    def _judge_for(
        self, name: Name, specimen: str, folded: str, start: int, match: re.Match[str] | None
    ) -> Judge | None:
        judge = None if name.anywhere is None else self._judges[name.anywhere]
        if URINE in name.by_specimen and STOOL in name.by_specimen:
            if specimen == BLOOD and (judge is None or (match and results.counts_cells(match))):
                specimen = names.specimen_under_microscope(folded, start)
            elif specimen in (URINE, STOOL) and match and (results.exponent_of(match) or 0) >= 9:
                specimen = BLOOD
        place = name.by_specimen.get(specimen)
        if place is not None:
            return self._judges[place]
        return judge if judge and (not name.shared or specimen in (BLOOD, judge.indicator.specimen)) else None

    @staticmethod
    def _results(
        judge: Judge,
        name: Name,
        folded: str,
        start: int,
        end: int,
        match: re.Match[str] | None,
        sex: str | None,
        age: float | None,
    ) -> list[Value]:
        if match is None:
            if judge.base == "/hp" and (amount := results.CELLS_BEFORE.search(folded, max(0, start - 10), start)):
                return [judge.graded(amount.start(), end, None, results.CELL_GRADES.get(amount[1], 2))]
            if not (match := results.SHARED_RESULT.match(folded, end)):
                return []
        kind, indicator = match.lastgroup, judge.indicator
        if kind in results.NUMBER_GROUPS:
            return judge.of_number(start, match, sex, age)
        if kind == "titre":
            return [judge.of_value(start, match.end(), float(match[kind]), sex, age)] if judge.base == "titre" else []
        if (
            name.latin == 1
            or not _word_fits(kind, judge)
            or (name.latin == 2 and kind in _SIGNS and not indicator.qualitative)
        ):
            return []
        reading = judge.of_verdict(start, match.end(), results.verdict_of(match), sex, age)
        return [reading] if reading.present or reading.absent else []

    def _bare_temperature(self, folded: str, start: int, end: int, sex: str | None, age: float | None) -> list[Value]:
        """发热，最高39℃ has no name before it."""
        number, judge = results.TEMPERATURE_BEFORE.search(folded, max(0, start - 6), start), self._by_key.get("体温")
        if not number or not judge or re.search("[水气室箱]温|环境|温水", folded[max(0, start - 12) : end + 4]):
            return []
        return [judge.of_value(number.start(), end, float(number[0]), sex, age)]

    def _derived(self, readings: list[Value], sex: str | None, age: float | None) -> list[Value]:
        """Formulas, from the first value of each part. A ratio of two normal results means nothing."""
        first = {reading.indicator: reading for reading in reversed(readings) if reading.value and not reading.problem}
        derived = []
        for judge, left_place, operator, right_place in self._formulas:
            left, right = first.get(left_place), first.get(right_place)
            if not (left and right and left.value and right.value) or judge.place in first:
                continue
            if operator == "-":
                later = max(left, right)
                reading = judge.of_value(later.start, later.end, left.value - right.value, sex, age)
            elif (left.present or right.present) and abs(left.start - right.start) <= PAIRING_DISTANCE:
                span = min(left.start, right.start), max(left.end, right.end)
                reading = judge.of_value(*span, left.value / right.value, sex, age)
            else:
                continue
            if reading.present:
                derived.append(reading)
        return derived

    def _phrased(self, folded: str, sex: str | None, age: float | None) -> Iterator[Value]:
        """These never deny: three loose stools a day are still diarrhoea."""
        written = find_age(folded)
        if age is not None and (judge := self._by_key.get("年龄")):
            start, end = written[:2] if written and abs(written.years - age) < 1 else (0, 0)
            yield judge.of_value(start, end, age, sex, age)
        for start, end, key, value, unit in (*read_course(folded, written), *read_quantities(folded)):
            if (judge := self._by_key.get(key)) and (factor := judge.indicator.factor(unit) if unit else 1.0):
                reading = judge.of_value(start, end, value * factor, sex, age)
                yield reading._replace(absent=()) if reading.absent else reading


def _word_fits(kind: str | None, judge: Judge) -> bool:
    if kind == "cells":
        return judge.base == "/hp"
    if kind == "abnormal":
        return not judge.rules.mildest[-1]
    # 胆总管阳性结石 is no result.
    return kind not in _SIGNS or judge.indicator.qualitative or bool(judge.indicator.specimen)


def _inside_a_word(folded: str, start: int, end: int, length: int) -> bool:
    before = folded[start - 1 : start]
    if before in _INSIDE_A_WORD or (length <= 2 and before in ("/", "-")):
        return True
    return folded[end : end + 1] in _INSIDE_A_WORD and folded[end - 1] in _INSIDE_A_WORD


def _short_name_holds(reading: Value, name: Name, match: re.Match[str] | None, gap: int) -> bool:
    """T12, P53, N0 and CA153 are a vertebra, a gene, a stage and a marker. `gap` is the distance to the last result."""
    if match is None or match.lastgroup not in results.NUMBER_GROUPS:
        return True
    if match["unit"] or match["second"]:
        return reading.value is not None
    if reading.problem:
        return False
    return name.latin == 2 or "." in match["first"] or (gap <= 2 and not match[0][0].isdigit()) or ":" in match[0]


def _end_of_results(folded: str, start: int) -> int:
    """A specimen holds to the end of its sentence, and for 150 characters at most."""
    end = _SENTENCE_END.search(folded, start, start + 150)
    return end.start() if end else start + 150
