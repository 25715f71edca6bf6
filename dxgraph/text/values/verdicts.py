"""A result in words or signs: 升高, 未见异常, 阳性(2+), (-), 1:160, 满视野."""

import re
from typing import Literal, NamedTuple

from dxgraph.text.numerals import NUMERAL, number_of
from dxgraph.text.values.lead_in import GLOSS, LINK, LINK_STARTS
from dxgraph.text.values.notation import DECIMAL

Form = Literal["words", "change", "abnormal", "sign", "cells", "titre", "multiple", "not high", "not low"]


class Verdict(NamedTuple):
    """`grade` is the least that it states, and `amount` its pluses, titre or multiple of the upper limit."""

    end: int
    form: Form
    grade: int | None
    amount: float | None = None
    abbreviation: str = ""


_DEGREE = (
    r"(?:(?P<marked>明显|显著|极度|重度|大幅|异常(?=[升增])|急剧)|轻度|轻微|中度|稍微?|略微?|有所|进行性|逐渐|较|偏)?"
)
_ALONE = r"(?![一-鿿a-z\d])"
_HIGH = rf"hi(?=[,。;\n]|$)|升高|增高|增多|增加|上升|增快|加快|延长|高[于出]正常|↑|[高快](?:{_ALONE}|(?<=[偏稍略较].))"
_LOW = rf"降低|下降|减少|减低|低下|减慢|低于正常|↓|测不[出到]|[低慢](?:{_ALONE}|(?<=[偏稍略较].))"
_PLUSES = r"±|\+/?-|[1-4] ?\+|\+[1-4](?![\d.])"
_WORDS = (
    rf"(?:[高超][于出过]?|[升增]高[至到达]?)?(?:正常值?|参考值)?(?:[上高]限|高值)?[的约]?(?P<multiple>{NUMERAL})[余多]?倍"
    rf"|(?:未见|未发现|无|未|并?不|没有)(?:明显|显著)?"
    rf"(?:(?P<not_high>{_HIGH}|高)|(?P<not_low>{_LOW}|低)|(?P<unremarkable>异常|特殊|殊))"
    r"|(?:大致|基本|恢复|尚|属|于|转为?)?(?P<normal>正常)(?!值|上限|高值|参考|范围:? ?\d)"
    r"|\(?(?:(?P<negative>阴性|(?<=[全均])阴|转阴|未检出|低于检测下限|neg(?:ative)?(?![a-z]))"
    rf"|(?P<positive>[弱强]?阳性|pos(?:itive)?(?![a-z]))(?: ?\(?(?P<strength>{_PLUSES}|\+{{1,4}}))?)\)?"
    rf"|{_DEGREE}(?:(?P<high>{_HIGH})|(?P<low>{_LOW})|(?P<abnormal>异常))"
)
_SIGNS = (
    r"(?P<minus>[(\[] ?[-一] ?[)\]]|-(?=[,。;、\s|]|$))"
    rf"|(?P<pluses>[(\[] ?(?:\+{{1,4}}[~-])?(?:{_PLUSES}|[+十]{{1,4}}) ?[)\]]"
    rf"|(?:\+{{1,4}}~|[1-3]\+?~)?(?:{_PLUSES}|\+{{2,4}}|\+(?![一-鿿a-z\d])))"
    r"|(?P<cells>满视野|满布|大量|成堆|多数|较多|少量|少许|偶见|(?:未见|无)(?![一-鿿]))"
    r"|\(?1 ?: ?(?P<titre>\d{1,6})(?![\d.])"
)
_VERDICT = re.compile(
    rf"\)?(?>(?:{LINK}|{GLOSS}|(?<= )(?!neg|pos)(?P<abbreviation>[a-z][a-z\d-]{{1,9}})(?= )){{0,16}})"
    # A table may put the reference before the result.
    rf"(?:阴性[ |]{{1,8}}(?=[弱强]?阳性{_ALONE}))?(?:{_SIGNS}|{_WORDS})"
)
_AFTER_LIST = re.compile(
    r"(?:(?:[、及和与]|[,/](?=[a-z抗]))[^,。;:、及和与/\n()示见伴无未]{1,12}?){1,8}"
    rf"(?>(?:{LINK}){{0,6}})(?:{_WORDS}|(?P<minus>\(-\))|(?P<pluses>\(\+\)))"
)
_CHANGE_BY = re.compile(
    rf"(?:了|约|近|超过|大于|幅度|[>≥]){{0,3}}{DECIMAL}(?![\d.]|[余多+]?个?[天日周月年]|[余多]?次(?!/)|[余多]?小时|[.、][一-鿿])"
)
_CELLS_BEFORE = re.compile(
    r"(满视野|大量|成堆|多数|较多|少量|少许|偶见|未见|无)的?(?:[红白脓](?:细胞)?[、及和与]?){0,2}$"
)
_CELL_GRADES = {"少量": 1, "少许": 1, "偶见": 0, "未见": 0, "无": 0}  # any other amount is 2
_LIST_MARKS = ("、", "及", "和", "与", ",", "/")
STARTS = LINK_STARTS.union(
    _LIST_MARKS,
    "h-+±1234↑↓满大成多较少偶未无高超正参上并不没基恢属转阴阳弱强低明显极重异急轻中稍略有进偏加延快减测慢二两三四五六七八九十",
)
"""The characters that a verdict or its lead-in begins with."""


def read_verdict(text: str, start: int) -> Verdict | None:
    """The verdict after a name that ends at `start`, or after the list that it is in: (alt)、ast均升高."""
    if text.startswith(_LIST_MARKS, start):
        match = _AFTER_LIST.match(text, start)
        return _verdict_of(match) if match else None
    if not (match := _VERDICT.match(text, start)):
        return None
    verdict = _verdict_of(match)
    if match.lastgroup in ("high", "low") and (amount := _CHANGE_BY.match(text, match.end())):
        # 上升15g/l says how far it moved, and not where it is.
        return Verdict(amount.end(), "change", None)
    return verdict._replace(abbreviation=match["abbreviation"]) if match["abbreviation"] else verdict


def cells_before(text: str, start: int, end: int) -> tuple[int, Verdict] | None:
    """An amount before the name of a cell (见大量脓细胞), with its start."""
    amount = _CELLS_BEFORE.search(text, max(0, start - 10), start)
    return (amount.start(), Verdict(end, "cells", _CELL_GRADES.get(amount[1], 2))) if amount else None


def _verdict_of(match: re.Match[str]) -> Verdict:
    kind, end = match.lastgroup, match.end()
    if kind in ("normal", "unremarkable"):
        return Verdict(end, "words", 0)
    if kind in ("high", "low", "abnormal"):
        grade = (-1 if kind == "low" else 1) * (2 if match["marked"] else 1)
        form: Form = "abnormal" if kind == "abnormal" else "change" if match[kind] in ("上升", "下降") else "words"
        return Verdict(end, form, grade)
    if kind in ("negative", "minus"):
        return Verdict(end, "sign", 0, 0.0)
    if kind in ("positive", "strength", "pluses"):
        pluses = (3.0 if match[kind][0] == "强" else 1.0) if kind == "positive" else _pluses_in(match[kind])
        pluses = max(pluses, 1.0) if kind == "strength" else pluses
        return Verdict(end, "sign", None if pluses < 1 else 2 if pluses >= 2 else 1, pluses)
    if kind == "cells":
        return Verdict(end, "cells", _CELL_GRADES.get(match[kind], 2))
    if kind == "titre":
        return Verdict(end, "titre", None, float(match[kind]))
    if kind == "multiple":
        return Verdict(end, "multiple", 1, number_of(match[kind]))
    return Verdict(end, "not high" if kind == "not_high" else "not low", None)


def _pluses_in(written: str) -> float:
    """Of +~++ the larger counts, and ± is half a plus."""
    signs = re.split(r"~|-(?=\+)", written)[-1].strip("()[] ")
    if "±" in signs or "-" in signs:
        return 0.5
    return float(signs.strip(" +") if signs.strip(" +十") else len(signs))
