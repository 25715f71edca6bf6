"""Numbers and units as they are typed, copied and scanned: 1,460, 7. 41, 1万5, 1.2e+05, *109/l, umo1/l."""

import re
from functools import lru_cache

from dxgraph.labs.units import SUPERSCRIPTS

DECIMAL = r"[0-9]{1,9}(?:\.[0-9]{1,6})?"

_AMOUNT = (
    r"(?:[kmμunpf] ?)?(?:mo[l1i]|g|[il1]u|u|eq|au|ru|osm|kat)|mm|ml|[kmt]|cells?|copies|copy|cps"
    r"|[毫微纳皮]?(?:摩尔|克)|(?:国际)?单位|拷贝数?|[个次]|毫[米升]"
)
_PER = (
    r"[dmμu]?l|(?<=[lguq1]/)[1i](?![\d.h])|[μu]1|100 ?ml|mm\^?[3³]|cumm|[hl]pf?|[高低]倍镜?(?:视野)?|min|分钟?"
    r"|份|mmol|mm|24 ?(?:h|小时)|1?h|小时|d(?:ay)?|[天日]|[km]?g|m\^?[2²]|㎡|[毫微分]?升|立方毫米"
)
_PLAIN_UNIT = (
    r"[%℃]|mm ?hg|cm\^?[2²]|平方厘米|ml/s|毫秒"
    rf"|(?:{_AMOUNT})? ?[/每] ?(?:{_PER})(?:/1\.73 ?(?:m\^?[2²]|㎡)|/24h|/h)?|m?g%|[cm]m ?h[2₂][o0]"
    r"|[度秒斤米克]|°[cf]?|℉|次(?!/)|kpa|毫米[汞水]柱|[厘毫]米|公[斤分]|[千毫微]克|摄氏度|(?:[苏索温文金]氏)?单位|s/co"
    r"|(?:[cm]?m|[kmμunp]?g|[mμu]mol|[fm]l|ms|s(?:ec)?|i?u|bpm|coi|dob|dpm|c)(?![a-z])"
    r"|(?<=\d)[a-zμ]{2,6}/[a-zμ]{1,6}"
)
_EXPONENT = r"[0-9⁰-⁹¹²³]{1,2}"
_POWER = (
    rf"[×x*✕╳] ?10(?: ?[\^*~e∧ˆ°-] ?{_EXPONENT}|{_EXPONENT}| (?:[369]|12)(?= ?/)|的?{_EXPONENT}次方|(?= ?/))"
    rf"|(?<![\d.])10(?:[\^∧ˆ]{_EXPONENT}|[⁰-⁹¹²³]{{1,2}}|[*~e° ]?(?:[369]|12)(?= ?/ ?[μu]?l))|\^{_EXPONENT}"
)
UNIT = rf"(?:(?:{_POWER}|(?:log|lg)(?:10|₁₀)?)(?:\)? ?(?:{_PLAIN_UNIT}))?|{_PLAIN_UNIT})"
"""A unit with its power of ten or its logarithm, or either alone."""

_ENDS_A_NUMBER = r"(?: ?[×x*%℃]| ?[a-zμ]{0,5}/[a-zμ]|万)"
NUMBER = (
    r"[0-9]{1,9}+(?:\.[0-9]{1,6}+"
    r"|(?:(?<![0-9]{4})(?:,[0-9]{3})+(?![0-9]|/[0-9]|\.[0-9]+[^0-9 a-zμ])(?:\.[0-9]+)?)"
    r"|(?: [0-9]{3})+(?<! 109)(?<! 106)(?=[a-zμ]{0,5}/[a-zμ])"
    r"|(?:\. | \. ?)[0-9]{1,3}+(?![0-9月日天年]|[.-][0-9一-鿿])"
    rf"|[,。、][0-9]{{1,2}}(?={_ENDS_A_NUMBER})|(?<=[34][0-9])[度°℃][0-9](?![0-9.天日周月年次个小分/~-]))?"
    r"(?:e[+-]?[0-9]{1,2}(?![0-9])| ?[万千亿](?![克帕])(?:(?<=万)[0-9]千?(?![0-9.]))?)?"
)
"""Digits with what may part them, and a multiplier."""

_GROUPED = re.compile(r"[0-9]{1,3}(?:[, ][0-9]{3})+(?:\.[0-9]+)?")
_MULTIPLIED = re.compile(r"(.+?) ?([万千亿])([0-9])?千?")
_MULTIPLIERS = {"千": 1e3, "万": 1e4, "亿": 1e8}
_POINT = re.compile(r" ?[.,。、度°℃] ?")
_POWER_FIRST = re.compile(r"(?:[×x*✕╳]?10[\^*~e∧ˆ°的-]?|\^)([0-9]{0,2})(?:次方)?\)?(.*)")
_LOGARITHM = re.compile(r"(?:log|lg)(?:10|₁₀)?\)?")
_MISREAD = re.compile(r"(?<=mo)[1i]|(?<=[/μu])[1i]$|(?<![a-z])[l1](?=u/)|(?<=h2)0")
_CORRECTED = {"1": "l", "i": "l", "l": "i", "0": "o"}


def number_in(written: str) -> float:
    """The value of a match of `NUMBER`."""
    try:
        return float(written)
    except ValueError:
        if multiplied := _MULTIPLIED.fullmatch(written):
            return (number_in(multiplied[1]) + int(multiplied[3] or 0) / 10) * _MULTIPLIERS[multiplied[2]]
        digits, mark, exponent = written.partition("e")
        plain = re.sub("[, ]", "", digits) if _GROUPED.fullmatch(digits) else _POINT.sub(".", digits)
        return float(plain + mark + exponent)


def is_logarithm(unit: str) -> bool:
    return unit.startswith(("log", "lg"))


@lru_cache(maxsize=1024)
def split_unit(written: str) -> tuple[int | None, str]:
    """A match of `UNIT` as its power of ten and the rest. The power is None if it was lost in copying (×10/l)."""
    unit = written.replace(" ", "").replace("₂", "2").translate(SUPERSCRIPTS)
    exponent: int | None = 0
    if logarithm := _LOGARITHM.match(unit):
        unit = unit[logarithm.end() :]
    elif power := _POWER_FIRST.fullmatch(unit):
        exponent, unit = int(power[1]) if power[1] else None, power[2]
    return exponent, _MISREAD.sub(lambda slip: _CORRECTED[slip[0]], unit)
