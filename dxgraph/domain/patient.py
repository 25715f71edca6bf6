"""A patient's sex and age, as table cells give them."""

import re

from dxgraph.domain.characters import key_of

OLDEST = 130
# 1 and 2 are the national codes (GB/T 2261.1), which hospital exports use.
_SEXES = dict.fromkeys(("男", "男性", "m", "male", "man", "1", "1.男", "1-男"), "male")
_SEXES |= dict.fromkeys(("女", "女性", "f", "female", "woman", "2", "2.女", "2-女"), "female")
_UNITS_A_YEAR = {"岁": 1, "年": 1, "y": 1, "月": 12, "m": 12, "周": 52.18, "w": 52.18, "小": 8766, "h": 8766}
_UNITS_A_YEAR |= dict.fromkeys("天日d", 365.25)
_PART = re.compile(
    r"(\d+(?:\.\d+)?)(?:周(?=岁)|个|多|余)?"
    r"(岁|年|月龄?|周|天|日龄?|小时|y(?:ears?|rs?)?|m(?:onths?|o)?|w(?:eeks?)?|d(?:ays?)?|h|$)(半?)[零又余]?"
)


def parse_sex(cell: str) -> str | None:
    """`male`, `female`, or None for anything else."""
    return _SEXES.get(key_of(cell))


def parse_age(cell: str) -> float | None:
    """Years, from 45, 45岁, 四十五岁, Y45, 1岁3个月 or 20天. None for anything else, and for an impossible age."""
    text = key_of(cell).removeprefix("约").removeprefix("y")
    if not 0 < len(text) < 20:
        return None
    if text[0] in "一二两三四五六七八九十":
        from cn2an import transform

        text = transform(text.replace("半", "_").replace("两", "二")).replace("_", "半")
    if _PART.sub("", text):
        return None
    parts = _PART.findall(text)
    years = sum((float(number) + 0.5 * len(half)) / _UNITS_A_YEAR[unit[:1] or "岁"] for number, unit, half in parts)
    return years if years <= OLDEST else None
