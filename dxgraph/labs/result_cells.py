"""A result as a lab prints it in a cell: 5.6, <0.5, 5.6↑, 5,6 or 5.6 mmol/L."""

import re
from functools import lru_cache
from typing import NamedTuple

from dxgraph.domain.characters import fold
from dxgraph.labs.headers import unit_spelling

_NOTHING = re.compile(
    r"[-/\\.*?\s]*|n/?a|#n/a|nan|null|none|nd|无|未[查检做测]|未(?:检查|检测|测量)|待查|弃检|拒检|缺失?"
)
_MARKS = re.compile(
    r"\(?(?:[↑↓⬆⬇▲▼△▽*!]+|偏?[高低](?!于)|正常|已?复[查核]|high|low)\)?"
    r"|(?<=[\d\s])\(?[hl]{1,2}\)?(?= |$)|^[hl] "
    r"|(?<!^)[(\[][\d.]+ ?[-~]+ ?[\d.]+[)\]]"  # the lab's own range
)
_DIPSTICK = re.compile(
    r"[阴阳]性.*|弱阳性|neg(?:ative)?|pos(?:itive)?|norm(?:al)?|正常|trace|\(?(?:\d?\++|\+-|±|-(?=\)))\)?"
)
_RESULT = re.compile(r"([<≤>≥]|[小低大高]于|)=?\s*([-+]?(?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,2})?)\s*(.*)")
_BOUNDS = {"≤": "<", "≥": ">", "小于": "<", "低于": "<", "大于": ">", "高于": ">"}
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(\.\d*)?")


class Written(NamedTuple):
    """A limit stands for its value, and has < or > as its `bound`. `unit` is empty if the cell has none."""

    number: float
    unit: str = ""
    bound: str = ""


@lru_cache(maxsize=1 << 10)
def is_dipstick(cell: str) -> bool:
    return bool(_DIPSTICK.fullmatch(fold(cell)))


@lru_cache(maxsize=1 << 16)
def read_result(cell: str) -> Written | str | None:
    """None for an empty cell. For one that cannot be read, the cause."""
    text = fold(cell).strip(" '")
    if _NOTHING.fullmatch(text):
        return None
    if len(text) > 40 or not (match := _RESULT.fullmatch(_MARKS.sub("", text).strip())):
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
