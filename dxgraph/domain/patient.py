"""A patient's sex and age, as table cells give them, and against what the note says."""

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
_UNIT_FIRST = re.compile(r"^([md])(\d+)$")
_SIMPLER = str.maketrans("歲個週齡時", "岁个周龄时")
SEX_DISPUTED = "The sex column disagrees with the note's text, so the sex was treated as unknown."
AGE_DISPUTED = "The age column disagrees with the note's text, so the age was treated as unknown."
AGE_IS_ZERO = "The age column says 0, which exports also write for no age, so the age was treated as unknown."


def parse_sex(cell: str) -> str | None:
    """`male`, `female`, or None for anything else."""
    return _SEXES.get(key_of(cell))


def parse_age(cell: str) -> float | None:
    """Years, from 45, 45岁, 四十五岁, Y45, 1岁3个月 or 20天. None for anything else, and for an impossible age."""
    text = _UNIT_FIRST.sub(r"\2\1", key_of(cell).translate(_SIMPLER).removeprefix("约").removeprefix("y"))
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


def settle_sex(given: str | None, written: str | None) -> tuple[str | None, str | None]:
    """The sex, from a column's and the text's, and a warning. Either may be the wrong one, so neither wins."""
    return (None, SEX_DISPUTED) if given and written and given != written else (given or written, None)


def settle_age(given: float | None, written: float | None, is_rough: bool) -> tuple[float | None, str | None]:
    """As `settle_sex`. The text's age `is_rough` if it comes from a word such as 老年."""
    if given is None or written is None:
        return (None, AGE_IS_ZERO) if given == 0 else (written if given is None else given, None)
    younger, older = sorted((given, written))
    # 虚岁 runs up to two years ahead. In a small child, that much is more likely months taken for years.
    if older > (2 * younger + 2 if is_rough else younger + (2 if younger >= 6 else 1)):
        return None, AGE_DISPUTED
    # A column of whole years says 0 or 1 of an infant whose note counts the days.
    return written if given == 0 or (written < 1 <= given and not is_rough) else given, None
