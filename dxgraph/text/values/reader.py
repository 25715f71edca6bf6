"""The values in a note, each with the findings that it gives."""

from collections.abc import Iterator
from operator import itemgetter

from dxgraph.domain.knowledge import Knowledge
from dxgraph.text.patient import find_age, is_child
from dxgraph.text.values.catalogue import Catalogue
from dxgraph.text.values.derived import BREATHING, Formulas, doubt_swapped_rates
from dxgraph.text.values.durations import read_course
from dxgraph.text.values.named import NamedResults
from dxgraph.text.values.quantities import AGE, read_quantities
from dxgraph.text.values.value import Person, Value

_AGES_OF_CHILDHOOD = (0.5, 3.0, 12.0)


class ValueReader:
    """Reads numbers, signs and words such as 升高 after the names of indicators, and the clinical quantities."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._catalogue = knowledge, Catalogue(knowledge)
        self._graders = self._catalogue.graders
        self._formulas = Formulas(self._graders)

    def __reduce__(self) -> tuple[type["ValueReader"], tuple[Knowledge]]:
        return ValueReader, (self._knowledge,)

    def read(self, text: str, sex: str | None = None, age: float | None = None) -> list[Value]:
        """The values of a folded note, in order of position. An age that is not in the text has the span (0, 0)."""
        values = self._of_a_child(text, sex) if age is None and is_child(text) else self._results(text, (sex, age))
        values += self._phrased(text, (sex, age))
        values.sort(key=itemgetter(0))
        return values

    def _results(self, text: str, person: Person) -> list[Value]:
        values = NamedResults(text, person, self._catalogue).read()
        abnormal = {value.indicator for value in values if value.present or not value.absent}
        if self._graders.places.get(BREATHING) in abnormal:
            doubt_swapped_rates(values, self._graders)
        if not abnormal.isdisjoint(self._formulas.parts):
            values += list(self._formulas.derive(values, person))
        return values

    def _of_a_child(self, text: str, sex: str | None) -> list[Value]:
        """With the age unknown, only the findings that hold throughout childhood."""
        *others, oldest = (self._results(text, (sex, age)) for age in _AGES_OF_CHILDHOOD)
        for values in others:
            same = {(value.end, value.indicator): value for value in values}
            oldest = [_agreed(value, same.get((value.end, value.indicator))) for value in oldest]
        return oldest

    def _phrased(self, text: str, person: Person) -> Iterator[Value]:
        """These never deny: three loose stools a day are still diarrhoea."""
        written, age = find_age(text), person[1]
        if age is not None and (grader := self._graders.named(AGE)):
            start, end = written[:2] if written and abs(written.years - age) < 1 else (0, 0)
            yield grader.of_amount(start, end, age, person)
        for start, end, key, amount, unit in (*read_course(text, written), *read_quantities(text)):
            if (grader := self._graders.named(key)) and (factor := grader.converter.of_unit(unit) if unit else 1.0):
                value = grader.of_amount(start, end, amount * factor, person)
                yield value._replace(absent=()) if value.absent else value


def _agreed(value: Value, other: Value | None) -> Value:
    present = tuple(finding for finding in value.present if other and finding in other.present)
    absent = tuple(finding for finding in value.absent if other and finding in other.absent)
    return value._replace(present=present, absent=absent)
