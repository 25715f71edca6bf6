"""A short cut for the commonest result: 正常, or a number and a usual unit, and then a stop."""

import re
from math import nan
from typing import NamedTuple

from dxgraph.text.values.grader import Grader, Graders
from dxgraph.text.values.value import Person, Value, new_value

PLAIN = re.compile(
    r"正常(?=[,。\n](?![^,。;\n\d最复升降]{0,9}+[最复升降]))|"
    r"(?:\([a-z-]{2,7}\)|含量|测定|最高达?)?[ :约为]{0,3}+"
    r"((?:[1-9][0-9]{0,5}+|0(?=\.))(?:\.[0-9]{1,4})?)(?:/([0-9]{2,3})/?)?"
    r"(?: ?([↑↓]))? ?(\()?"
    r"(℃|次 ?/ ?(?:分|min)|mmhg|%|mm/h|[mμunp]?(?:mol|g|i?u)/m?l|(?:[×*]10\^?|(?<![\d.])10\^)(?:9|12) ?/l|fl|s|秒)"
    r"(?(4)\))(?: ?([↑↓]))?"
    r"(?= {0,2}+(?:[。、\n]|\. |$"
    r"|[,;] ?+(?![正参升降回上下逐迅进渐骤增跌掉涨减变退补纠恢]|[^,。;\n\d最复升降]{0,9}+[最复升降])"
    r"|(?<= )(?:[a-gi-km-rt-vx-z]|h[bcg])))"
)
_STOPS = frozenset(("", ",", "。", ";", "、", "\n", "*", "★", ".", "示"))
_SPACERS = frozenset(" :")
# The ends of prefixes (尿, 腹水), of lettered names (维生素 K) and of aims (目标：).
_TELLING = frozenset("标值征白素体原子链型组区")


def stands_clear(text: str, start: int, prefix_endings: frozenset[str]) -> bool:
    """Whether nothing before a name can change its meaning."""
    before = text[start - 1 : start]
    if before in _STOPS:
        return True
    earlier = text[start - 2 : start - 1]
    if before in _SPACERS:
        return earlier not in prefix_endings and (earlier not in _TELLING or text[start - 3 : start] == "查体:")
    return (before == "血" and earlier in _STOPS) or (before == "清" and text[start - 3 : start - 2] in _STOPS)


class _Normal(NamedTuple):
    """What is needed to pass a normal result. The limits are in the indicator's unit."""

    grader: Grader
    low: float
    high: float
    denied: tuple[int, ...]
    then: "_Normal | None"
    denied_by_then: tuple[int, ...]


class PlainResults:
    """For everyone of one sex and age group. `person` is any of them."""

    def __init__(self, graders: Graders, person: Person) -> None:
        self._graders, self._person = graders, person
        self._normals: dict[int, _Normal] = {}

    def values(self, place: int, start: int, match: re.Match[str]) -> tuple[Value, ...]:
        """The values of a match of `PLAIN`. None at all if it needs a closer look."""
        grader, low, high, denied, then, denied_by_then = self._normals.get(place) or self._normal_of(place)
        digits, second, early_arrow, _, unit, late_arrow = match.groups()
        if digits is None:
            return (new_value((start, match.end(), place, None, (), denied, "")),) if denied else ()
        arrow = early_arrow or late_arrow
        amount, end, factor = float(digits), match.end(), grader.converter.of_unit(unit)
        if factor != 1:
            if factor is None or second:
                return ()
            amount = round(amount * factor, 9)
        if amount <= 1 and unit == "%":
            return ()
        if low <= amount <= high and not arrow:
            first = new_value((start, end, place, amount, (), denied, ""))
            if second is None:
                return (first,)
            if then and then.low <= float(second) <= then.high and float(second) < amount:
                return first, new_value((start, end, then.grader.place, float(second), (), denied_by_then, ""))
        first = grader.of_amount(start, end, amount, self._person)
        if first.problem or (arrow and not (amount > high if arrow == "↑" else amount < low)):
            return ()
        if second is None:
            return (first,)
        return grader.with_second(first, float(second), self._person) if float(second) < amount else ()

    def _normal_of(self, place: int) -> _Normal:
        grader = self._graders.at(place)
        indicator, denied = grader.indicator, grader.denied_when_normal
        normal, other = indicator.range_for(*self._person), self._graders.named(indicator.then)
        low, high = (max(normal.low, indicator.minimum), min(normal.high, indicator.maximum)) if normal else (nan, nan)
        then = self._normal_of(other.place) if other and not other.indicator.then else None
        denied_by_then = tuple(finding for finding in then.denied if finding not in denied) if then else ()
        return self._normals.setdefault(place, _Normal(grader, low, high, denied, then, denied_by_then))
