"""What a check-up table's header says: 血清肌酐(CREA)(umol/L) is creatinine, in μmol/L."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from dxgraph.domain.characters import fold
from dxgraph.labs.indicators import Indicator
from dxgraph.labs.panel import GLUCOSE

_PER_VOLUME = re.compile(r"([mμu]?(?:mol|g|kat)|i?u)(?:[/_ ·.]|per|_per_)*(d|m|100m|)l(?:\^?-1|⁻¹)?")
_OTHER_UNITS = {
    "kg/m2": r"kg[/_ .]?(?:m\^?[2²]|㎡|m-2)|千克/平方米",
    "mmol/mol": r"mmol[/_ ]mol",
    "lb": "lbs?|磅",
    "in": "inch(?:es)?|in|英寸",
    "kg": "kg|公斤|千克",
    "cm": "cm|厘米|公分",
    "m": "m|米",
    "斤": "斤",
    "%": "%",
}
_ANY_UNIT = "|".join([_PER_VOLUME.pattern, *_OTHER_UNITS.values()])
_TRAILING_UNIT = re.compile(rf"(?<![a-zμ])(?:{_ANY_UNIT})$")
_CHINESE_UNITS = {"毫摩尔": "mmol", "微摩尔": "μmol", "毫克": "mg", "克": "g", "分升": "dl", "升": "l", "单位": "u"}
_BRACKETS = re.compile(r"[()\[\]\n]")
_DECORATION = re.compile(r"[-\s_*★☆△▲#※:,.]|/$")
_AFFIXES = re.compile(r"^(?:血清|血浆|血|serum|plasma|blood)|(?:测定|检测|结果|浓度|值|result|level|value)$")
_SCRIPTS = re.compile(r"[\u4e00-\u9fff]+|[a-z0-9]+")
_NOT_A_BLOOD_RESULT = re.compile(r"尿|urin|水|液|比|ratio|^参考.{0,2}$|^ref|^单位$|^units?$|标志|提示|flag|甲状腺")
_NOT_FASTING = re.compile(r"随机|餐后|服糖后|[12](?:小时|h(?:ours?|r)?)|random|postprandial|ogtt")


class Heading(NamedTuple):
    """`unit` is empty if none is stated. `nitrogen` marks urea given as its nitrogen, and `fasting` is for glucose."""

    indicator: str
    unit: str = ""
    nitrogen: bool = False
    fasting: bool = True


def unit_spelling(written: str) -> str | None:
    """mmol·L-1, umol_L and 毫克/分升 in their usual spelling. None for what is no unit of a check-up."""
    text = fold(written).strip(" ()[]").removeprefix("单位").removeprefix("unit").strip(" :")
    for unit, spellings in _OTHER_UNITS.items():
        if re.fullmatch(spellings, text):
            return unit
    for chinese, symbol in _CHINESE_UNITS.items():
        text = text.replace(chinese, symbol)
    if not (match := _PER_VOLUME.fullmatch(text)):
        return None
    amount = "U" if match[1] in ("u", "iu") else match[1].replace("u", "μ")
    return f"{amount}/{match[2].replace('100m', 'd')}L"


def _bare(name: str) -> str:
    return _DECORATION.sub("", fold(name))


class Headers:
    """Whole names only, since 非高密度脂蛋白 and 尿肌酐 each hold the name of something else."""

    def __init__(self, indicators: Mapping[str, Indicator]) -> None:
        self._names = {
            _bare(wording): name
            for name, indicator in indicators.items()
            for wording in (*indicator.aliases, indicator.name, name)
            if len(wording) > 1
        }

    def indicator(self, wording: str) -> str | None:
        """One name, or a Chinese one beside its abbreviation."""
        bare = _bare(wording)
        if found := self._names.get(bare) or self._names.get(_AFFIXES.sub("", bare)):
            return found
        pieces = _SCRIPTS.findall(bare)
        named = {self._names.get(piece) or self._names.get(_AFFIXES.sub("", piece)) for piece in pieces}
        return named.pop() if len(named) == 1 else None

    def read(self, header: str, indicator: str | None = None) -> Heading | None:
        """With `indicator`, the name is settled, and only the rest is read."""
        text = fold(header[:200])
        name, *notes = [piece.strip() for piece in _BRACKETS.split(text) if _bare(piece)] or [""]
        unit = ""
        if trailing := _TRAILING_UNIT.search(name):
            name, unit = name[: trailing.start()].rstrip("/ "), unit_spelling(trailing[0]) or ""
        found = indicator or self.indicator(name)
        if not found and self.indicator(_NOT_FASTING.sub("", name)) == GLUCOSE.indicator:
            found = GLUCOSE.indicator
        if not found:
            return None
        for note in notes:
            if spelled := unit_spelling(note):
                unit = spelled
            elif (other := self.indicator(note)) == found:
                continue
            elif not indicator and (other or _NOT_A_BLOOD_RESULT.search(note)):
                return None
            elif "/" in note or "%" in note:
                # 3.9-6.1 mmol/L gives its unit. Anything else is kept as written, to be refused by name.
                unit = unit_spelling(note.lstrip("0123456789.-~<>≤≥ ")) or note
        return Heading(found, unit, bool(re.search("氮|bun|nitrogen", text)), not _NOT_FASTING.search(text))
