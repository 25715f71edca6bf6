"""Which of a note's columns and fields hold a measurement or an examination's report."""

import csv
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from dxgraph.domain.characters import fold
from dxgraph.files.header_names import UNDER, is_label, plain, simplified, without_affixes

_PIECES = re.compile(rf"[()\[\]\n]|{UNDER}")
_DECORATION = re.compile(r"[-\s_*★☆△▲※:,.]|/$")
_PER_VOLUME = r"(?:[×x*]?10[\^*e~]?[\d⁰-⁹¹²³]{1,2}|[kmμunp]?(?:mol|g|iu|u|eq)|copies)/[dmμu]?l"
_UNIT = re.compile(
    rf"(?<![a-zμ])(?:{_PER_VOLUME}|[次个]?/(?:分|min|hpf?)|mm/h|mmhg|kpa|bpm|℃|°c|kg|cm|fl|斤|秒)$|^[%sm]$"
)
# A bracket's method, range, time or abbreviation leaves the test what it was. 淀粉酶(尿) and ALT(上次) are others.
_REMARK = re.compile(
    r".+法|血清?|血浆|空腹|入院时?|急诊|首次|(?:检[测验查])?(?:结果|数?值)|(?!ref|flag|unit|prev|last|urin|csf)[a-z][!-~]*"
)
_RANGE = re.compile(r"(?:(?:参考|正常)..?)?[: ]*(?:[\d.]+ ?[-~]+|[<≤]) ?[\d.]+")
_PANEL = re.compile(
    r"(?:血常规|血?生化|肝功能?|肾功能?|血脂|电解质|凝血(?:功能)?|生命体征|检验|化验|入院时?|急诊|首次)"
)
_SPECIMEN = re.compile(r"(?:(?P<fluid>尿|腹水|胸水|脑脊液)|[大粪]?便|粪)(?:常规|液分析|液|沉渣|检查?)?")
_SCRIPTS = re.compile(r"[\u4e00-\u9fff]+|[!-~]+")
# The other single letters are as often a tumour's stage or a count.
_LETTERS = ("t", "p", "r", "k")
_NO_TESTS = ("年龄", "病程", "加重时长", "发病月份", "术后天数", "孕周", "末次月经距今")
_EXAMINATION = re.compile(
    r"(.{0,6}?(?:超声|彩超|b超|(?<![a-z])(?:cta?|mri|mrcp|ercp)|磁共振|核磁|x线|胸片|平片|造影|钡餐|[胃肠内]镜|心电图)"
    r"(?:平扫|增强)?)(?:检查)?(?:结果|所见|报告|结论|提示|描述|表现)?"
)


class Lab(NamedTuple):
    """`name` is a wording that the reader knows. A `qualitative` test may be plain positive or negative."""

    name: str
    unit: str = ""
    qualitative: bool = False


@lru_cache(maxsize=4096)
def lab_of(header: str) -> Lab | None:
    """By the bundled indicators' whole names, or by a lab's unit. A fee or a phone number must never join a note."""
    unit, pieces = "", list[str]()
    for piece in map(str.strip, _PIECES.split(fold(simplified(header[:100])))):
        if stated := _UNIT.search(piece):
            unit, piece = stated[0], piece[: stated.start()].strip()
        if not _RANGE.fullmatch(piece):
            pieces += filter(None, [_DECORATION.sub("", piece)])
    if not pieces or is_label(header):
        return None
    name, *remarks = pieces
    if remarks and (_PANEL.fullmatch(name) or _SPECIMEN.fullmatch(name)):
        name += remarks.pop(0)
    for remark in remarks:
        if (other := _named(remark)) and (name in other.name or other == _named(name)):
            name = _DECORATION.sub("", fold(other.name))  # 胆红素(DBIL)
        elif not _REMARK.fullmatch(remark):
            name = remark + name
    if lab := _named(name):
        return lab._replace(unit=unit)
    return Lab(name, unit) if len(pieces) == 1 and re.fullmatch(_PER_VOLUME, unit) else None


def with_unit(header: str, unit: str | None) -> str:
    """A test's header, with the unit that another cell states."""
    return f"{header}({unit})" if unit and is_unit(unit) else header


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(fold(cell[:30]).strip(" ()[]")))


@lru_cache(maxsize=4096)
def examination_of(header: str) -> str | None:
    """腹部CT, from 腹部CT检查结果."""
    match = _EXAMINATION.fullmatch(plain(header.replace(UNDER, "")))
    return match[1].upper() if match and not is_label(header) else None


def _named(name: str) -> Lab | None:
    labs, names = _labs(), [name]
    if specimen := _SPECIMEN.match(name):
        names.append((specimen["fluid"] or "粪") + name[specimen.end() :])
    elif panel := _PANEL.match(name):
        names.append(name[panel.end() :])
    if lab := next((labs[bare] for one in names for bare in without_affixes(one) if bare in labs), None):
        return lab
    # 血淀粉酶AMY
    named = {labs.get(piece) for piece in _SCRIPTS.findall(name)}
    return named.pop() if len(named) == 1 else None


@cache
def _labs() -> dict[str, Lab]:
    labs = {}
    for table in sorted((Path(__file__).parents[1] / "knowledge").rglob("indicators.csv")):
        for row in csv.DictReader(table.read_text("utf-8-sig").splitlines()):
            specimen = row.get("specimen") or ""
            shorter = [specimen + name for name in (row.get("short_names") or "").split("|") if name]
            aliases = (row.get("aliases") or "").split("|")
            lab = Lab(row["indicator"], qualitative=bool(row.get("qualitative")))
            for name in (lab.name, *aliases, *shorter, *(specimen + alias for alias in aliases if alias)):
                bare = _DECORATION.sub("", fold(name))
                if (len(bare) > 1 or not bare.isascii() or bare in _LETTERS) and lab.name not in _NO_TESTS:
                    labs[bare] = lab
    # 120/80 is read under this name alone.
    return labs | dict.fromkeys(("血压", "bp", "bloodpressure"), Lab("血压"))
