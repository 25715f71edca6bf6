"""What a check-up table's header says: 血清肌酐(CREA)(umol/L) is creatinine, in μmol/L."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from dxgraph.domain.characters import fold
from dxgraph.files.header_names import UNDER, simplified, without_affixes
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
_UNIT_WORDS = {"毫摩尔": "mmol", "微摩尔": "μmol", "毫克": "mg", "克": "g", "分升": "dl", "升": "l", "单位": "u"}
_UNIT_WORDS |= {"units": "u", "gm": "g", "g%": "g/dl"}
_LIKE_A_UNIT = re.compile(r"[!-~μ ]*[/%][!-~μ ]*|[^/]{1,3}/分?升")
_UNIT_LABEL = re.compile(r"^(?:单位|units?)(?!s?/)[ :]*")
_BRACKETS = re.compile(rf"[()\[\]\n]|{UNDER}")
_DECORATION = re.compile(r"[-\s_*★☆△▲#※:,.]|/$")
_SCRIPTS = re.compile(r"[\u4e00-\u9fff]+|[a-z0-9]+")
_GROUP = re.compile(
    r"^\[?(?:血?生化|肝功能?|肾功能?|血脂|糖代谢|一般检查|一般情况|体格检查)(?:全套|检查|.{1,2}项)?[-\]_:/. ]+(?=\w)"
)
_NITROGEN = re.compile(r"氮|bun|nitrogen|urea.n\b|^un\b")
_FASTING = re.compile(r"空腹|fasting")
_NOT_FASTING = re.compile(
    r"随机|餐后|服糖后|(?:(?<![\d.])(?:0\.5|[123])|[半一二两三])(?:小时|h(?:ours?|r)?)|(?:[369]0|1[28]0)(?:分钟?|min)"
    r"|random|postprandial|ogtt|pbg|rbg|ppg"
)
# What a bracket may say of a result: its method, specimen or range. 胆红素(直接) and 体重(标准) are something else.
_REMARK = re.compile(
    r".+法|.*method|酶|计算值?|实测值?|(?:检[测验查]|测定)?(?:结果|数?值)|血清?|血浆|静脉血?|serum|plasma|blood|calc(?:ulated)?|enzymatic|total"
    r"|(?:(?:参考|正常)..?|ref[a-z. ]*)?[: 男女]*[<>≤≥]?\d[-\d.~<>≤≥ ,;/男女]*"
)
_CODE = re.compile(
    r"(?!urin|u-|ref|flag|unit|ratio|prev|last|ideal|micro|egfr|ccr|csf|fib|ga$|pa$|sd)[a-z][-a-z\d]{1,5}"
)
# Without 总 or "total", an unknown abbreviation may well name a fraction: 胆红素(DBIL).
_FAMILIES = ("胆红素", "胆固醇", "bilirubin", "cholesterol")
# Names that are safe over a column, though not in the running text of a note, where the graph's aliases also hold.
_HEADER_NAMES = {
    "BMI": "身高体重指数",
    "ALT": "丙氨酸氨基转氨酶 丙氨酸转移酶",
    "AST": "天门冬氨酸氨基转氨酶 门冬氨酸转氨酶 天门冬氨酸转移酶",
    "总胆红素": "totalbili",
    "肌酐": "肌酸酐 creas creae",
    "尿素": "ur un urean bun 尿素氮 ureanitrogen",
    "总胆固醇": "tch tchol",
    "甘油三酯": "trigs 三酸甘油酯",
    "低密度脂蛋白": "ldlch ldlchol directldl cholesterolldl 低密度脂蛋白c",
    "高密度脂蛋白": "hdlch hdlchol cholesterolhdl 高密度脂蛋白c",
    "身高": "bodyheight",
    "体重": "bodyweight",
    "血糖": "fbg fbs pbg rbg ppg 2hpg 2hpbg bloodsugar",
    "糖化血红蛋白": "a1c",
}


class Heading(NamedTuple):
    """`unit` is empty if none is stated. `nitrogen` marks urea given as its nitrogen, and `fasting` is for glucose.

    `doubtful` marks a bare FBG, which is fasting blood glucose in one lab and fibrinogen in another.
    """

    indicator: str
    unit: str = ""
    nitrogen: bool = False
    fasting: bool = True
    doubtful: bool = False


def unit_spelling(written: str) -> str | None:
    """mmol·L-1, umol_L and 毫克/分升 in their usual spelling. None for what is no unit of a check-up."""
    text = _UNIT_LABEL.sub("", fold(written).lower().strip(" ()[]"))
    for unit, spellings in _OTHER_UNITS.items():
        if re.fullmatch(spellings, text):
            return unit
    for word, symbol in _UNIT_WORDS.items():
        text = text.replace(word, symbol)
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
            for wording in (*_HEADER_NAMES.get(name, "").split(), *indicator.aliases, indicator.name, name)
            if len(wording) > 1
        }

    def indicator(self, wording: str) -> str | None:
        """One name, or a Chinese one beside its abbreviation."""
        bare = _bare(wording)
        if found := self._whole(bare):
            return found
        for name in without_affixes(bare):
            named = set(map(self._whole, _SCRIPTS.findall(name)))
            if len(named) == 1 and (found := named.pop()):
                return found
        return None

    def _whole(self, bare: str) -> str | None:
        return next((self._names[name] for name in without_affixes(bare) if name in self._names), None)

    def read(self, header: str, indicator: str | None = None) -> Heading | None:
        """With `indicator`, the name is settled, and only the rest is read."""
        text = fold(simplified(header[:200])).lower()  # an upper-cased μ is Greek, which `fold` leaves
        name, *notes = [piece.strip() for piece in _BRACKETS.split(_GROUP.sub("", text)) if _bare(piece)] or [""]
        name, unit = _less_unit(name)
        found = indicator or self.indicator(name)
        if not found and self.indicator(_untimed(name)) == GLUCOSE.indicator:
            found = GLUCOSE.indicator
        if not found:
            return None
        doubtful = not indicator and _bare(name) == "fbg"
        for note, stated in map(_less_unit, notes):
            unit = stated or unit
            if (other := self.indicator(note)) == found:
                doubtful = False
            elif other and not indicator:
                return None
            elif _harmless(note, name):
                continue
            elif _LIKE_A_UNIT.fullmatch(note):
                unit = note  # kept as written, to be refused by name
            elif not indicator:
                return None
        if doubtful and unit == "g/L":
            return None
        return Heading(found, unit, bool(_NITROGEN.search(text)), not _NOT_FASTING.search(text), doubtful)


def _less_unit(text: str) -> tuple[str, str]:
    """`3.9-6.1 mmol/L` as its words and its unit. Either may be empty."""
    if unit := unit_spelling(text):
        return "", unit
    if trailing := _TRAILING_UNIT.search(text):
        return text[: trailing.start()].rstrip("/, "), unit_spelling(trailing[0]) or ""
    return text, ""


def _untimed(text: str) -> str:
    return _bare(_FASTING.sub("", _NOT_FASTING.sub("", text)))


def _harmless(note: str, name: str) -> bool:
    """Whether the column still holds what its name says."""
    if not _untimed(note) or _REMARK.fullmatch(note):
        return True
    return bool(_CODE.fullmatch(note)) and not any(bare in _FAMILIES for bare in without_affixes(_bare(name)))
