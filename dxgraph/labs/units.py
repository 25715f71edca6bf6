"""Units as people write them. Prefixes convert by arithmetic; anything else needs the indicator's own factor."""

import re
from functools import lru_cache
from typing import NamedTuple

from dxgraph.domain.characters import key_of


class Unit(NamedTuple):
    """mg/dL is Unit("g/l", 0.01): a base unit, and how many of it one of this unit makes."""

    base: str
    scale: float


SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_PREFIXES = {"": 1.0, "k": 1e3, "d": 0.1, "m": 1e-3, "μ": 1e-6, "u": 1e-6, "n": 1e-9, "p": 1e-12, "f": 1e-15}
_AMOUNTS = {"iu": "u", "单位": "u", "拷贝": "copies", "copy": "copies", "cps": "copies"}
_PER_VOLUME_OR_DAY = re.compile(
    r"(?:[×x*]?10[\^*e~-]?(\d{1,2}))?"
    r"(?:([kmμunpf]??)(mol|g|iu|u|eq|au|kat|单位|copies|copy|cps|拷贝)|个|cells?|)/(?:([dmμu]?)l|(24h|d|day))"
)
_WORDS = {"每": "/", "毫": "m", "微": "μ", "纳": "n", "皮": "p", "分升": "dl", "升": "l", "摩尔": "mol", "克": "g"}
_WORDS |= {"国际单位": "iu", "拷贝数": "拷贝", "24小时": "24h", "/天": "/d", "/日": "/d", "g%": "g/dl", "100ml": "dl"}
_WORD = re.compile("|".join(_WORDS))
_SPELLINGS = {
    Unit("℃", 1): "℃ °c ° 度 c 摄氏度",
    Unit("/min", 1): "次/分 次/份 次/分钟 次/min /min /分 bpm 次每分 次",
    Unit("mmhg", 1): "mmhg 毫米汞柱",
    Unit("m", 1): "m 米",
    Unit("m", 0.01): "cm 厘米 公分",
    Unit("m", 0.001): "mm 毫米",
    Unit("cm2", 1): "cm2 cm^2 平方厘米",
    Unit("kg", 1): "kg 公斤 千克",
    Unit("kg", 0.5): "斤",
    Unit("kg", 0.001): "g 克",
    Unit("s", 1): "s sec 秒",
    Unit("s", 0.001): "ms 毫秒",
    Unit("u", 1): "u iu 单位",
    Unit("/hp", 1): "/hp /hpf 个/hp 个/hpf /高倍视野 个/高倍视野 /高倍 个/高倍"
    " /高倍镜 个/高倍镜 /高倍镜视野 个/高倍镜视野",
    Unit("/l", 1e6): "/mm3 个/mm3 /mm /mm^3 /cumm /立方毫米 个/立方毫米 cells/mm3",
    Unit("/l", 1e9): "k/μl k/ul",
    Unit("/l", 1e12): "t/l m/μl m/ul",
    Unit("mm/h", 1): "mm/h mm/1h mm/小时 毫米/小时",
    Unit("kg/m2", 1): "kg/m2 kg/m^2 kg/㎡",
}
_NAMED = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}


@lru_cache(maxsize=1024)
def parse_unit(written: str) -> Unit:
    """Any spelling of a unit. One that is not known is a base unit of its own."""
    spelling = key_of(written).translate(SUPERSCRIPTS)
    if spelling in _NAMED:
        return _NAMED[spelling]
    spelling = _WORD.sub(lambda word: _WORDS[word[0]], spelling)
    if match := _PER_VOLUME_OR_DAY.fullmatch(spelling):
        exponent, prefix, amount, volume, day = match.groups("")
        scale = 10 ** int(exponent or 0) * _PREFIXES[prefix] / _PREFIXES[volume]
        return Unit(f"{_AMOUNTS.get(amount, amount)}/{'24h' if day else 'l'}", scale)
    return Unit(spelling.replace("ug", "μg"), 1)
