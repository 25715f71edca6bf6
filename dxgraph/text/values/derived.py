"""What two values say together: a formula such as AST / ALT, or that two columns were swapped."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from dxgraph.text.values.grader import Graders
from dxgraph.text.values.value import Person, Value

PAIRING_DISTANCE = 120  # characters; two results further apart may be of different days
_PULSE, BREATHING = "心率", "呼吸频率"
_BETWEEN_RATES = 45  # a minute; few hearts are slower, and few lungs faster


class Formulas:
    def __init__(self, graders: Graders) -> None:
        self._graders, places = graders, graders.places
        self._formulas = [
            (place, places[left], operator, places[right])
            for place, indicator in graders.indicators.items()
            for left, operator, right in ([indicator.formula] if indicator.formula else ())
            if left in places and right in places
        ]
        self.parts = {part for _, left, _, right in self._formulas for part in (left, right)}

    def derive(self, values: Sequence[Value], person: Person) -> Iterator[Value]:
        """From the first value of each part. It lies on an abnormal part, for a normal one is no evidence of it."""
        first = {value.indicator: value for value in reversed(values) if value.value and not value.problem}
        for place, left_place, operator, right_place in self._formulas:
            if left_place not in first or right_place not in first or place in first:
                continue
            left, right = first[left_place], first[right_place]
            if not (left.value and right.value):
                continue
            if operator == "-":
                parts = [part for part in (right, left) if part.present or not part.absent]
                amount = left.value - right.value
            else:
                near = abs(left.start - right.start) <= PAIRING_DISTANCE
                parts = [part for part in (left, right) if part.present and near]
                amount = left.value / right.value
            if (
                parts
                and (value := self._graders.at(place).of_amount(parts[0].start, parts[0].end, amount, person)).present
            ):
                yield value


def doubt_swapped_rates(values: list[Value], graders: Graders) -> None:
    """P 18, R 90 has the two the wrong way round. A failing newborn's P 62, R 82 does not."""
    pulse, breathing = graders.places.get(_PULSE), graders.places.get(BREATHING)
    for index, (beat, breath) in enumerate(pairwise(values)):
        side_by_side = (beat.indicator, breath.indicator) == (pulse, breathing) and breath.start - beat.end <= 2
        if side_by_side and beat.value and breath.value and beat.value < _BETWEEN_RATES < breath.value:
            cause = "may be in the wrong column: the breathing is faster than the pulse"
            values[index : index + 2] = [
                graders.at(value.indicator).unreadable(value.start, value.end, cause) for value in (beat, breath)
            ]
