"""The reference range that a note gives beside a result."""

import math
import re
from typing import NamedTuple

from dxgraph.labs.ranges import Range
from dxgraph.text.values.notation import DECIMAL, UNIT

STATED_RANGE = re.compile(
    r"(?P<label>(?:正常|参考)[值范围区间为:男女成人 ]{0,8})?"
    rf"(?:(?P<low>-?{DECIMAL}) ?[~\-]{{1,2}} ?\+?(?P<high>{DECIMAL})|(?P<side>[<≤>≥]|[小大]于)=? ?(?P<limit>{DECIMAL}))"
    rf"(?![\d.]|[-/]\d|[月日天年周小次个](?!/))(?: ?(?P<unit>{UNIT}))?"
)


class StatedRange(NamedTuple):
    """The note's own reference range. Without a label or a unit it is not `certain`: (5-12) may be a date."""

    low: float
    high: float
    unit: str
    certain: bool


def stated_range_of(match: re.Match[str]) -> StatedRange | None:
    if match["side"]:
        limit = float(match["limit"])
        low, high = (-math.inf, limit) if match["side"] in ("<", "≤", "小于") else (limit, math.inf)
    else:
        low, high = float(match["low"]), float(match["high"])
    unit = match["unit"] or ""
    return StatedRange(low, high, unit, bool(match["label"] or unit)) if low < high else None


def grade_as_stated(amount: float, stated: StatedRange, scale: float, normal: Range | None) -> int | None:
    """The note's range decides what is normal; ours, scaled to it, how far out a value is."""
    low, high = stated.low * scale, stated.high * scale
    comparable = normal is not None and 0 < normal.high < math.inf and 0 < high < math.inf
    if normal and comparable and not stated.certain:
        may_be_date = 1 <= stated.low <= 12 and stated.high <= 31 and stated.low % 1 == stated.high % 1 == 0
        tolerance = 2 if may_be_date else 30
        if not normal.high / tolerance <= high <= normal.high * tolerance:
            return normal.grade(amount)
    if amount > high:
        return max(1, normal.grade(amount * normal.high / high)) if normal and comparable else 1
    if amount < low:
        return min(-1, normal.grade(amount * normal.low / low)) if normal and min(low, normal.low) > 0 else -1
    return 0
