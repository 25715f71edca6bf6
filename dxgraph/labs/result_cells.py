"""A result as a lab prints it in a cell: 5.6, <0.5, 5.6↑, 5,6 or 5.6 mmol/L."""

import re
from functools import lru_cache
from typing import NamedTuple

from dxgraph.domain.characters import fold
from dxgraph.labs.headers import unit_spelling

OFF_SCALE = "is too high to have a number"
_NOTHING = re.compile(
    r"[-/\\.*?\s]*|n/?a|#n/a|nan|null|none|nd|无|未[查检做测]|未(?:检查|检测|测量)|待查|弃检|拒检|缺失?"
)
_MARKS = re.compile(
    r"[,(\[]?(?:[↑↓⬆⬇▲▼△▽*!]+|[偏极过]?[高低](?!于)|正常|high|low"
    r"|#|[★☆※]+|危急?值?(?:已?报告?)?|[升增]高|降低|异常|已?(?:复[查核测检]|稀释)后?|critical|panic)[)\]]?"
    r"|(?<=[\d\s])\(?[hl]{1,2}\)?(?= |$)|^[hl] "
    r"|(?<!^)[(\[][\d.]+ ?[-~]+ ?[\d.]+[)\]]"  # the lab's own range
)
_DIPSTICK = re.compile(
    r"[阴阳]性.*|弱阳性|neg(?:ative)?|pos(?:itive)?|norm(?:al)?|正常|trace|\(?(?:\d?\++|\+-|±|-(?=\)))\)?"
)
# What a meter or an analyser prints in place of a number that it cannot measure.
_OFF_SCALE = re.compile(
    r"↑+|\W*+(?:(?:hi(?:gh)?|h++|over ?(?:range)?|[高大]于|[偏极过太升增]?高值?|危急?值?"
    r"|超[出过]?|检测|测量|仪器|上限|量程|线性|范围)\W*+)++"
)
_RESULT = re.compile(r"([<≤>≥]|[小低大高]于|)=?\s*([-+]?(?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,2})?)\s*(.*)")
_BOUNDS = {"≤": "<", "≥": ">", "小于": "<", "低于": "<", "大于": ">", "高于": ">"}
_RESULTS_ALONE = re.compile(r"(?<![-\d.:<≤])(?:^\d{1,3}(?![\d.])|\d{1,3}\.\d\d?(?![\d.]))(?![-:年月日点时])")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(\.\d*)?")


class Written(NamedTuple):
    """A limit stands for its value, and has < or > as its `bound`. `unit` is empty if the cell has none."""

    number: float
    unit: str = ""
    bound: str = ""


@lru_cache(maxsize=1 << 10)
def is_dipstick(cell: str) -> bool:
    return bool(_DIPSTICK.fullmatch(fold(cell)))


def numbers_in(cell: str) -> list[float]:
    """Of a cell that could not be read: 28.6（溶血）, or 28.6/27.9 for a test that was repeated."""
    return [float(number) for number in _RESULTS_ALONE.findall(fold(cell[:60]))]


@lru_cache(maxsize=1 << 16)
def read_result(cell: str) -> Written | str | None:
    """None for an empty cell. For one that cannot be read, the cause."""
    text = fold(cell).strip(" '")
    if _NOTHING.fullmatch(text):
        return None
    if len(text) <= 20 and _OFF_SCALE.fullmatch(text):
        return OFF_SCALE
    if len(text) > 40 or not (match := _RESULT.fullmatch(_MARKS.sub("", text).strip(" :"))):
        return "is not a number"
    sign, number, rest = match.groups()
    if (grouped := _THOUSANDS.fullmatch(number)) and not grouped[1]:
        return "may have a decimal comma or a thousands separator"
    if (unit := unit_spelling(rest) if rest else "") is None:
        return "is not a number with a known unit"
    try:
        return Written(float(number.replace(",", "" if grouped else ".")), unit, _BOUNDS.get(sign, sign))
    except ValueError:
        return "is not a number"
