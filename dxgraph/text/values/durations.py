"""How long the present complaint has lasted, and the month in which it began."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dxgraph.text.numerals import NUMERAL, PERIOD, days_of, number_of
from dxgraph.text.patient import Age

COMPLAINT_LENGTH = 160


class Quantity(NamedTuple):
    """A value of the indicator with this key. `unit` is empty if it is the indicator's own."""

    start: int
    end: int
    key: str
    value: float
    unit: str = ""


_HEADING = re.compile(r"[主现](?:(?<=主) {0,2}诉|(?<=现)病史)")
_AFTER_COMPLAINT = re.compile(r"现病史|既往史|个人史|查体[:,]|体检[:,]|检查[:,]|化验[:,]|查[:,]")
_RECENT = {"昨": 1.0, "今": 0.5, "前天": 2.0}
_TIME = re.compile(
    rf"(?=[\d一二两三四五六七八九十半数几多昨今前])(?:(?<![\d./]){PERIOD}|(?P<recent>[昨今](?=[日天晚晨夜早])|前天))"
)
# 腹痛7月 is a duration, but 7月突起腹泻 and 于11月入院 name the month.
_OPENS_A_CLAUSE = r"(?:(?<=[于,。;]\d月)|(?<=[于,。;]\d\d月))(?=[突吃在到因某下]|进食|入院|[就来]诊)"
_MONTH = re.compile(rf"(?<![\d年])({NUMERAL})月(?:{NUMERAL}[日号]|份|(?=[发起]病)|[初底]|[上中下]旬|{_OPENS_A_CLAUSE})")
_DATE = re.compile(rf"\d{{4}}年(?:\d\d?月(?:\d\d?[日号])?)?|{_MONTH.pattern}")
# A time that belongs to a pregnancy, a frequency, a treatment or another event.
_OTHER_BEFORE = re.compile(
    r"(?:孕周?|妊娠|[停绝月]经|lmp|[胎工日月]龄|周期|经期|每|每[周月年][^,。;]{0,3}|[绕环][肠管]?腔?|每隔|间隔|历时|至少|第|次"
    r"|[术疗除补p餐饭食便产生婚定出]后|[餐饭病]前|肠腔|管腔|治疗|[停用服]药|[连应使服]用|连服|口服|[住入]院|输液|休息"
    r"|[睡行]|(?:^|[,。;])经|(?:[每次][^,。;]{0,4}|[常可约后]|发作)持续|\d[+-]|[分钟][到至])[约近达于已为在: ]?$"
)
_OTHER_AFTER = re.compile(
    r"[以之]?后|左右后|内?[^,。;]{0,2}?[\d一两二三四五六七八九十数几]{1,3}(?:[~-]\d+)?[余多来]?[次回趟行]|天|比一天|早产|隆起|[^,。;]{0,2}缓解"
    r"|的?病?史|大小|[龄岁期/]|尿[铜蛋量糖钠钾]|动态|监测|食管ph|ph|形|一[行解]|发病|起病|自行|\d+天岁|糖耐量|血糖|[加改]用"
    r"| ?apgar|阿氏"
    r"|[^,。;]{0,4}(?:摄碘|摄取|消退)|月经[^,。;]{0,2}(?<!不)规[律则]|来?有[^,。;]{1,6}病[,。;史]"
)
_PAST_CLAUSE = re.compile(
    r"(?<!现病)史|既往|曾|[确诊]诊|诊断?为|患有|吸烟|嗜酒|[饮酗]酒[约近达]?[\d一二三四五六七八九十多数]|"
    r"前.*(?:患(?![者儿])|术|切除|修补|输血|献血|吃过|食过|拔牙|[文纹]身|旅游|出差|接触|退休|离婚|接受过)"
)
_ILLNESS_BEFORE = re.compile(
    r"(?:(?<![发起患])病|炎|硬化|血压|癌|结石|溃疡|结核|乙肝|丙肝|房颤|阳性|携带者?)\"?[已约近]?$"
)
_TELLING = frozenset(_OTHER_BEFORE.pattern + _ILLNESS_BEFORE.pattern)  # spares most durations both searches
# How long one attack or one day's ritual lasts: 持续3~5分钟, 每天耗3h.
_ATTACK = re.compile(r"(?:(?:^|[,。;])持续|每[天日晚夜次][^,。;]{0,5}|耗[费时]?|花费|用时)[约达]?$")
_BRIEF = ("分钟", "min", "小时", "h")
_OTHER_DATE = re.compile(r"(?:月经|lmp|预产期|出生|生于|预约|定于|拟于)[^,。;]{0,3}$")
_ARRIVAL = re.compile(r".?(?:[就来求]诊|[入来]院|为求|[^,。;]{0,3}[来至到于][^,。;]{0,6}[院诊])")
_UP_TO_LAST_STOP = re.compile(r"(?s).*[,。;\n]")
_CLAUSE_END = re.compile(r"[,。;\n]")


def read_course(folded: str, age: Age | None) -> Iterator[Quantity]:
    """The longest and the shortest duration in the complaint (上腹痛5年，加重1天), and a month given without a year.

    The complaint is the chief complaint; without a duration there, the opening of the present illness or of the note.
    """
    for start in _complaint_starts(folded):
        closing = _AFTER_COMPLAINT.search(folded, start, start + COMPLAINT_LENGTH)
        end = closing.start() if closing else start + COMPLAINT_LENGTH
        skipped = [(age.start, age.end)] if age else []
        if folded.find("月", start, end) >= 0 or folded.find("年", start, end) >= 0:
            for date in _DATE.finditer(folded, start, end):
                skipped.append(date.span())
                if date[1] and (month := number_of(date[1])) and month <= 12:
                    if _OTHER_DATE.search(folded, max(0, date.start() - 8), date.start()):
                        continue
                    yield Quantity(*date.span(), "发病月份", month)
        if durations := sorted(_durations(folded, start, end, skipped), key=lambda duration: duration.value):
            yield durations[-1]
            if durations[0].value < durations[-1].value:
                yield durations[0]._replace(key="加重时长")
            return


def _complaint_starts(folded: str) -> Iterator[int]:
    if not (heading := _HEADING.search(folded, 0, 2 * COMPLAINT_LENGTH)):
        yield len(folded) - len(folded.lstrip(" \n\0"))
        return
    yield heading.end()
    if second := _HEADING.search(folded, heading.end(), 2 * COMPLAINT_LENGTH):
        yield second.end()


def _durations(folded: str, start: int, end: int, skipped: list[tuple[int, int]]) -> Iterator[Quantity]:
    for match in _TIME.finditer(folded, start, end):
        first, last = match.span()
        if any(first < stop and begin < last for begin, stop in skipped):
            continue
        opening = _UP_TO_LAST_STOP.match(folded, start, first)
        clause_start = opening.end() if opening else start
        clause_end = _CLAUSE_END.search(folded, last, end)
        clause = folded[clause_start : clause_end.start() if clause_end else end]
        before = folded[max(start, first - 8) : first]
        if (before[-1:] in _TELLING or "每" in before) and (
            _OTHER_BEFORE.search(before) or _ILLNESS_BEFORE.search(before)
        ):
            continue
        if _PAST_CLAUSE.search(clause):
            continue
        if match["unit"] in _BRIEF and _ATTACK.search(before) and not folded.startswith("不", last):
            continue
        if match[0] == "一天" and before.endswith("有"):
            continue
        if match["recent"]:
            if not _ARRIVAL.match(folded, last):
                yield Quantity(first, last + (match[0] != "前天"), "病程", _RECENT[match[0]])
        elif not _OTHER_AFTER.match(folded, last) and (days := days_of(match)) and days < 365 * 100:
            yield Quantity(first, last, "病程", days)
