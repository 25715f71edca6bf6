"""Names in a row, and then their numbers in a row: ALT/AST 320/210, 血钾、血钠分别为2.5、120."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dxgraph.text.values.figures import Figure, read_series
from dxgraph.text.values.grader import Grader, Graders
from dxgraph.text.values.meanings import Meanings
from dxgraph.text.values.names import Name
from dxgraph.text.values.specimens import SpecimenTrail
from dxgraph.text.values.value import Person, Value

Found = tuple[Name, int, int]
_JOINT = re.compile(r"(?:\([^()\n]{1,12}\))?(?: ?(?:[/、及和与,|]|以及) ?| {1,8})")
_OF_BLOOD = ("", "血", "血清")
_NUMBER_AHEAD = re.compile(r"[^。;\d]{1,60}+\d")
_ANY_FIGURE = Figure(0, "", 0)


class Row(NamedTuple):
    values: list[Value]
    end: int


def values_of_row(
    text: str, found: Sequence[Found], first: int, meanings: Meanings, trail: SpecimenTrail, person: Person
) -> Row | None:
    """None unless `found[first]` begins a row of names with a row of numbers after it."""
    row = _names_in_a_row(text, found, first) if _NUMBER_AHEAD.match(text, found[first][2]) else []
    if len(row) < 2 or not read_series(text, last_end := row[-1][2], 0):
        return None
    members = [(meanings.of(name, _ANY_FIGURE, trail, start, False), start) for name, start, _ in row]
    graders = [grader for grader, _ in members if grader]
    if len(set(graders)) < len(graders) or any(grader.indicator.includes for grader in graders):
        return None
    figures = read_series(text, last_end, _figures_needed([grader for grader, _ in members]))
    if not figures:
        return None
    end = figures[-1][1].end
    if (values := _values_of_series(members, figures, person)) is not None:
        return Row(values, end)
    if text[row[0][2]] != "/" and "分别" not in text[last_end : figures[0][0]]:
        return None
    # One number after ALT/AST is their ratio.
    cause = "is in a list whose names and numbers do not pair off"
    return Row([graders[0].unreadable(row[0][1], end, cause)] if graders and figures[1:] else [], end)


def parts_of_ratio(text: str, ratio: Grader, graders: Graders, start: int, end: int, person: Person) -> Row | None:
    """A/G 28/35 gives the two parts of the ratio."""
    left, _, right = ratio.indicator.formula
    figures = read_series(text, end, 2)
    values = _values_of_series([(graders.named(left), start), (graders.named(right), start)], figures, person)
    return Row(values, figures[-1][1].end) if values else None


def _names_in_a_row(text: str, found: Sequence[Found], first: int) -> list[Found]:
    """`found[first]` and the indicators listed right after it."""
    row = [found[first]]
    joint = _JOINT.match(text, row[0][2])
    for index in range(first + 1, len(found)):
        name, start, end = found[index]
        if joint and start < joint.end():
            continue  # inside a gloss
        if not joint or not name.measured or text[joint.end() : start] not in _OF_BLOOD:
            break
        row.append(found[index])
        joint = _JOINT.match(text, end)
    return row


def _values_of_series(
    members: Sequence[tuple[Grader | None, int]], figures: Sequence[tuple[int, Figure]], person: Person
) -> list[Value] | None:
    """Each member, a grader with the start of its name, takes the next figure. None if they do not pair off."""
    graders = [grader for grader, _ in members]
    if len(figures) != _figures_needed(graders):
        return None
    last_unit, remaining = figures[-1][1].unit, iter(figures)
    read: list[tuple[int, Value]] = []
    for grader, name_start in members:
        number_start, figure = next(remaining)
        if grader is None:
            continue
        if _takes_two(grader, graders):
            _, second = next(remaining)
            figure.second, figure.unit, figure.end = second.number, second.unit, second.end
        if not figure.unit and last_unit and grader.converter.of_unit(last_unit) and _alike(grader, members[-1][0]):
            figure.unit = last_unit
        read += [(number_start, value) for value in grader.of_figure(name_start, figure, person)]
    if len({bool(value.present) for _, value in read}) > 1:
        # Spans from the names would overlap, and lay a finding over a normal result.
        return [value._replace(start=number_start) for number_start, value in read]
    return [value for _, value in read]


def _figures_needed(graders: Sequence[Grader | None]) -> int:
    return sum(2 if grader and _takes_two(grader, graders) else 1 for grader in graders)


def _takes_two(grader: Grader, graders: Sequence[Grader | None]) -> bool:
    """Blood pressure does, unless the second number has a name of its own."""
    then = grader.indicator.then
    return bool(then) and not any(other and other.indicator.name == then for other in graders)


def _alike(grader: Grader, last: Grader | None) -> bool:
    """Only then does the last figure's unit speak for the others."""
    return last is not None and last.indicator.unit == grader.indicator.unit
