"""A result in digits, with the unit, flag and reference range that stand round it."""

import re
from dataclasses import dataclass

from dxgraph.text.values.lead_in import (
    GLOSS,
    LEAD_IN,
    LINK,
    LINK_STARTS,
    WHEN,
    WHEN_STARTS,
)
from dxgraph.text.values.notation import DECIMAL, NUMBER, UNIT, number_in
from dxgraph.text.values.stated_ranges import STATED_RANGE, StatedRange, stated_range_of


@dataclass(slots=True)
class Figure:
    """`lead_in` is what stands between the name and the number, and `digits` is the number as written."""

    end: int
    digits: str
    number: float
    unit: str = ""
    lead_in: str = ""
    abbreviation: str = ""
    negative: bool = False
    upper: float | None = None  # of 39~40
    second: float | None = None  # of 120/80
    bound: str = ""  # <, <=, > or >=
    flag: int | None = None  # the side that an arrow or a word gives; 0 for 阴性
    stated: StatedRange | None = None
    doubt: str = ""  # why the digits cannot be trusted


_BOUND_WORDS = {
    "<": "< 小于 低于 少于 未达 未达到 未到 不到 不足",
    "<=": "<= ≤ ≦ 未超过 未再超过 没有超过 不超过 未超 不高于 未高于 没超过 不大于 以下 以内",
    ">": "> 大于 高于 超过 超出 逾",
    ">=": ">= ≥ ≧ 不低于 未低于 不小于 至少 以上",
}
_BOUNDS = {word: sign for sign, words in _BOUND_WORDS.items() for word in words.split()}
BOUND = "|".join(sorted(_BOUNDS, key=len, reverse=True))
_FLAGS = {"↑": 1, "高": 1, "h": 1, "阳": 1, "+": 1, "↓": -1, "低": -1, "l": -1, "阴": 0, "-": 0}

_FIGURE = re.compile(
    r"(?=[^\d,。;]*+(?:\d|(?<=[张宽粗厚]),))"
    rf"(?P<lead_in>{LEAD_IN})(?P<from>[由从自](?:[^,。;\n\d]{{0,6}}(?=\d)|[^,。;\n\d]{{1,6}}?[升降增跌掉涨]高?[至到为]))?"
    rf"[(\[]?(?:(?P<bound>{BOUND}) ?)?(?:(?P<sign>[-+]) ?)?(?P<digits>(?>{NUMBER}))(?!(?<![\d.]{{2}})\+|:\d)"
    rf"(?:(?:[℃%度]|°c|次/分)? ?(?:[~\-]{{1,2}}|[至到]) ?(?P<upper>{DECIMAL}万?))?"
    rf"(?:(?:mmhg)? ?/ ?(?P<second>{DECIMAL})(?![\d.]| ?(?:h(?!r)|小时|ml))(?:[~-]{DECIMAL}(?:/\d+)?)?/?)?[余多+]?\)?"
)
_UNIT = re.compile(UNIT)
_LONE_UNIT = re.compile(rf"(?<![a-z\d^.])(?:{UNIT})(?=[ :|)\],]|$)")
_GAP = re.compile(r"[ |]{0,12}(?:,(?=正常|参考))?(?P<bracket>[(\[])?")
_MARK = re.compile(
    r"(?:(?P<flag>[↑↓])+|(?:[偏升增降]?(?P<word>[高低]))(?![一-鿿])|[弱强]?(?P<sign>[阳阴](?=性)|(?<=\()[+\-](?=\)))性?"
    r"|(?<=[ (|])(?P<letter>[hl])[hl]?(?=[ |]*(?:[),。;\n]|$|[\d.]+ ?[~-]|10[\^*]|[a-zμ]*/))"
    r"|(?P<method>somogyi|winslow|[苏索温文金]氏)(?:法|单位)?|(?P<bound>以[上下内])|[!*]|危急值?|左右|单位:)"
)
_REST_OF_BRACKET = re.compile(r"[^()\n,。;]{0,12}[)\]]")
_LATER = re.compile(
    r" ?(?:→|-+>|,?(?:逐渐|迅速|进行性|[上下回渐骤])?(?:[升降增跌掉涨减变退补][高低少加]?|纠正|恢复|回落)[至到为]了?)"
    r"(?= ?[<>]?\d)"
)
_AND_A_HALF = re.compile("半(?![个天日月年小])")
_MOST_CHANGES = 20
_COUNTS_SOMETHING_ELSE = re.compile(
    r"[a-z\d天日周月年个次例级期号点时袋支片枚项型区岁后前倍瓶粒滴种处段根层代]|小时|分钟|毫升|治疗量|人份|[-.]\d"
)
_LETTER_FOR_DIGIT = re.compile(r"\.?[ol](?:[\d.]+|(?= ?[a-zμ]{1,5}/))|\.\.\d")
_SECOND_NUMBER = re.compile(rf"[ :]{DECIMAL} ?[a-zμ]{{1,5}}/")
_SERIES_LEAD_IN = re.compile(rf"\)?(?:{LINK}|{GLOSS}|{WHEN}|分别|各|依次|\n){{0,12}}")
_SERIES_JOINT = re.compile(r" {0,8}(?:[/、,及和与|]|以及)? {0,8}")
_SERIES_MEMBERS = [
    re.compile(rf"(?:(?P<bound>[<>≤≥]) ?)?(?P<digits>(?>{digits}))(?: ?\(?(?P<unit>{UNIT})\)?)?(?P<flag>[↑↓])?")
    for digits in (NUMBER, DECIMAL)  # 320,210 is one number or two
]
STARTS = LINK_STARTS.union(WHEN_STARTS, "0123456789\n-+%/×↑↓由从自参正", (word[0] for word in _BOUNDS))
"""The characters that a figure or its lead-in begins with."""


def read_figure(text: str, start: int, changes: int = _MOST_CHANGES) -> Figure | None:
    """The figure after a name that ends at `start`. Of a change (由2.7升至4.1, 2.7→4.1), the later one."""
    if not (match := _FIGURE.match(text, start)):
        return None
    figure = _figure_of(match)
    _read_trailers(text, figure)
    if figure.unit == "克" and _AND_A_HALF.match(text, figure.end):
        figure.number, figure.end = figure.number + 0.5, figure.end + 1
    change = _LATER.match(text, figure.end) if changes else None
    if change and (later := read_figure(text, change.end(), changes - 1)):
        later.unit = later.unit or figure.unit
        later.lead_in, later.abbreviation = figure.lead_in, figure.abbreviation
        return later
    if match["from"] and not match["from"].endswith(("至", "到", "为")) and figure.upper is None:
        return None  # 自3月起
    if figure.end == match.end():
        if _LETTER_FOR_DIGIT.match(text, figure.end):
            figure.doubt = "has a letter or a stray point among its digits"
        elif _SECOND_NUMBER.match(text, figure.end):
            figure.doubt = "is followed by a second number"
        elif _COUNTS_SOMETHING_ELSE.match(text, figure.end):
            return None
    if len(figure.lead_in) > 1 or figure.lead_in == "%":
        _read_lead_in(figure)
    return figure


def read_series(text: str, start: int, count: int) -> list[tuple[int, Figure]]:
    """The figures after a list of names (320/210u/l, 分别为2.5、120), each with its start. `count` are expected."""
    lead_in = _SERIES_LEAD_IN.match(text, start)
    series: list[tuple[int, Figure]] = []
    for member in _SERIES_MEMBERS:
        series, position = [], lead_in.end() if lead_in else start
        while match := member.match(text, position):
            bound, digits, unit, flag = match.groups("")
            if not unit and _COUNTS_SOMETHING_ELSE.match(text, match.end()):
                break
            figure = Figure(match.end(), digits, number_in(digits), unit, bound=_BOUNDS.get(bound, ""))
            figure.flag = _FLAGS.get(flag)
            series.append((position, figure))
            position = joint.end() if (joint := _SERIES_JOINT.match(text, match.end())) else match.end()
        if len(series) == count or not series:
            break
    return series


def _figure_of(match: re.Match[str]) -> Figure:
    lead_in, abbreviation, _, bound, sign, digits, upper, second = match.groups("")
    figure = Figure(match.end(), digits, number_in(digits), "", lead_in, abbreviation, sign == "-")
    figure.bound = _BOUNDS.get(bound, "")
    if upper:
        figure.upper = number_in(upper)
        figure.number *= 1e4 if upper.endswith("万") and not digits.endswith("万") else 1
    if second:
        figure.second = float(second)
    return figure


def _read_trailers(text: str, figure: Figure) -> None:
    """The unit, the flag and the range, in any order, each with or without brackets."""
    while text[figure.end : figure.end + 1] not in "。;、\n" and (gap := _GAP.match(text, figure.end)):
        position, bracket = gap.end(), gap["bracket"]
        if text.startswith(",", position):
            return
        if (not figure.unit or figure.unit[-1].isdigit()) and (match := _UNIT.match(text, position)):
            _add_unit(figure, match[0], position == figure.end)
        elif match := _MARK.match(text, position):
            _add_mark(figure, match)
        elif not figure.stated and (match := STATED_RANGE.match(text, position)) and (gap[0] or match["label"]):
            figure.stated = stated_range_of(match)
            figure.unit = figure.unit or match["unit"] or ""
        else:
            return
        closing = _REST_OF_BRACKET.match(text, match.end()) if bracket else None
        figure.end = (closing or match).end()


def _add_unit(figure: Figure, unit: str, joined: bool) -> None:
    if joined and unit[0] == "^" and figure.digits.endswith("10"):
        # The multiplication sign is missing: 19610^9/l, and 10^5 alone.
        figure.number = number_in(figure.digits[:-2].rstrip(" ,.") or "1")
    figure.unit += unit if not figure.unit or not unit[-1].isdigit() else ""


def _add_mark(figure: Figure, mark: re.Match[str]) -> None:
    if mark["method"]:
        figure.unit = mark["method"]
    elif mark["bound"]:
        figure.bound = _BOUNDS[mark["bound"]]
    elif mark.lastgroup and figure.flag is None:
        figure.flag = _FLAGS[mark[mark.lastgroup]]


def _read_lead_in(figure: Figure) -> None:
    """A unit or a range before the number."""
    lead_in = figure.lead_in
    if (
        not figure.stated
        and (match := STATED_RANGE.search(lead_in))
        and not re.search(WHEN, lead_in[: match.end() + 4])
    ):
        figure.stated = stated_range_of(match)
        figure.unit = figure.unit or match["unit"] or ""
    if not figure.unit and (unit := _LONE_UNIT.search(lead_in)) and not (unit[0].isalpha() and len(unit[0]) < 3):
        figure.unit = unit[0]
