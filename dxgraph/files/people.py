"""The columns that give a patient's sex and age."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from dxgraph.domain.characters import key_of
from dxgraph.domain.patient import parse_age
from dxgraph.files.header_names import plain, simplified

SEXES = ("sex", "gender", "性别", "患者性别", "病人性别", "性别名称", "性别代码", "patientsex")
_AGE = re.compile(
    r"(?:患者|病人|入院|就诊|新生儿|婴儿|patient|(?:年龄)?不足[1一]周岁的?)*(?:年龄|age(?:in)?|(?=[月日]龄))(?:单位(?=.))?"
    r"(?:(?P<岁>周?岁|年|y|years?|yrs?|数?值|)|(?P<月>个?月龄?|months?)|(?P<周>周|weeks?)|(?P<天>天|日龄?|days?)"
    r"|(?P<unit>单位|units?))"
)
_PUNCTUATION = re.compile(r"[-()\[\]_*:>/]")
_parse_age = lru_cache(maxsize=1024)(parse_age)


@lru_cache(maxsize=4096)
def age_part(key: str) -> str | None:
    """岁, 月, 周 or 天 for a column of ages in that unit, and `unit` for a column of their units."""
    match = _AGE.fullmatch(_PUNCTUATION.sub("", key_of(simplified(key[:40])))) or _AGE.fullmatch(plain(key))
    return match.lastgroup if match else None


class AgeColumns(NamedTuple):
    """`amounts` has a key for each unit that the table uses, coarsest first: 病案首页 has years and months."""

    amounts: dict[str, str]
    unit: str | None

    @classmethod
    def among(cls, keys: Sequence[str]) -> "AgeColumns":
        parts = {age_part(key): key for key in sorted(keys, key=len, reverse=True)}
        return cls({unit: parts[unit] for unit in "岁月周天" if unit in parts}, parts.get("unit"))

    @property
    def keys(self) -> list[str]:
        return [*self.amounts.values(), *filter(None, [self.unit])]

    def years(self, cells: Mapping[str, str]) -> float | None:
        """None if the cells are empty. Raises ValueError if they are not understood."""
        total = None
        for unit, key in self.amounts.items():
            if (cell := cells.get(key, "")) in ("", "-", "/"):
                continue
            if cell[0].isdigit() and cell[-1].isdigit():
                stated = cells.get(self.unit or "", "") if unit == "岁" else ""
                # A code such as 2 means months in one system and days in another.
                cell += "?" if stated[:1].isdigit() else stated or unit
            if (years := _parse_age(cell)) is None:
                raise ValueError(key)
            # 2岁 and 3月 add up, while 2岁 and 27月 say the same twice.
            total = years if not total or years >= 0.9 * total else total + years
        return total


def is_coded_from_zero(sexes: Collection[str]) -> bool:
    """1 is male in the national code, whose other is 2. Beside 0 it may be either."""
    codes = {cell.removesuffix(".0") for cell in sexes}
    return "0" in codes and "2" not in codes
