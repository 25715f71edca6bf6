"""Clinical quantities that are written as phrases: 大便每日10余次, 肝肋下3cm, 术后第7天, 体重下降7kg."""

import re
from collections.abc import Iterator

from dxgraph.text.numerals import (
    COUNT,
    NUMERAL,
    PERIOD,
    count_of,
    days_of,
    period_before,
)
from dxgraph.text.values.durations import Quantity

AGE = "年龄"
PHRASED_KEYS = frozenset(
    {
        AGE,
        "病程",
        "加重时长",
        "发病月份",
        "术后天数",
        "每日排便次数",
        "体重下降量",
        "肝肋下",
        "脾肋下",
        "孕周",
        "末次月经距今",
    }
)
"""The indicators that are read by phrase and not by name."""

_TIMES = re.compile("次(?!/分)")
_STOOLS = re.compile(
    rf"[便泻](?<![小黑]便)(?<!油样便)(?P<gap>[^。;\n便泻吐尿服药呕]{{0,16}}?)"
    r"(?P<daily>(?<![\d~-])[每一1][日天]|日)?[约达解有可多]{0,3}"
    rf"(?<![\d.]){COUNT}次[余多]?(?P<per> ?/ ?(?:[日天d]|24h))?(?![/数])"
)
_SEVERAL_DAYS = re.compile("[2-9两二三四五六七数几]日[约解]?$")  # 大便3日1次
_BELOW_RIBS = re.compile(
    rf"[肝脾](?:(?<=肝)[、及]?(?P<both>脾))?[^。;\n肝脾胆块物痛]{{0,8}}?"
    rf"肋[缘弓]?下缘?[约可触扪及达到]{{0,4}} ?{COUNT}"
    r"(?P<unit>cm|mm|厘米|公分|横?指)"
)
_ANY_DISTANCE_BELOW_RIBS = re.compile(rf"肋[缘弓]?下缘?[约可触扪及达到]{{0,4}} ?{NUMERAL}")  # quick to look for
_ANY_WEIGHT_CHANGE = re.compile(r"重[^,。;\n无未增]{0,8}?[降减丢掉]")
_WEIGHT_LOSS = re.compile(
    r"[体瘦](?:(?<=瘦)|重[^,。;\n无未增]{0,8}?(?:下降|减轻|减少|降低|丢失|减|掉))"
    rf"[约了近达共有]{{0,3}} ?{COUNT}(?P<unit>kg|公斤|千克|斤)"
)
_AFTER_OPERATION = re.compile(
    rf"后(?:(?<=术后)|(?<=切除后|摘除后|修补后|根治后)|(?<=术治疗后)|(?<=ercp后))(?:第|约|已|近|的第)? ?{PERIOD}"
)
# 术后第3天排气 tells of a recovery that is over.
_RECOVERY = re.compile(
    r"[即已]?(?:肛门)?(?:排[气便]|拔|拆线|痊愈|治愈|好转|康复|顺利)?(?:(?<=[气便拔线愈转复利])|出院)"
)
_OPERATION_AGO = re.compile(r"前(?<=[天日周月年时余多半hd]前)[^。;\n拟]{0,28}?(?<![技美艺学])术(?![前中后])")
# 孕38周顺产 tells of a pregnancy that is over. Periods missed for 20 weeks or more are counted so only in pregnancy.
_GESTATION = re.compile(
    r"(?:孕周?|妊娠|停经(?=[2-4]\d[+周]))[:为约已]? ?(?P<count>\d\d?)"
    r"(?:(?:\+\d?)?余?[周w]|[+余多]?个?多?(?P<months>月)|\+\d?+)"
    r"(?![周前时]|[^。;\n]{0,6}(?:[顺早宫流引]产|分娩|出生|娩出))"
)
_LIKENED = re.compile("(?:[如似]|相当于?|(?:子宫|宫体|增大)[约达至为]{1,2})怀?$")
_SIZE = re.compile("样?大(?:小(?!便)|[,。;\n]|$)")
_LAST_PERIOD = re.compile(rf"(?:lmp|末次月经)[:为在于是约 ]{{0,3}}{PERIOD}前")
_MISSED_PERIODS = re.compile(rf"[停闭]经[约已近达 ]{{0,2}}{PERIOD}(?![前时])")


def read_quantities(folded: str) -> Iterator[Quantity]:
    yield from _stool_counts(folded)
    for match in _BELOW_RIBS.finditer(folded) if _ANY_DISTANCE_BELOW_RIBS.search(folded) else ():
        if distance := count_of(match):
            for organ in match[0][0] + (match["both"] or ""):
                yield Quantity(*match.span(), f"{organ}肋下", distance, match["unit"])
    if "瘦" in folded or _ANY_WEIGHT_CHANGE.search(folded):
        for match in _WEIGHT_LOSS.finditer(folded):
            if weight := count_of(match):
                start = match.start() - folded.endswith("消", 0, match.start())
                yield Quantity(start, match.end(), "体重下降量", weight, match["unit"])
    yield from _days_since_operations(folded)
    if any(word in folded for word in ("孕", "妊", "停经")):
        # Earlier weeks only date something: 孕3月时贫血.
        stated = (match for match in _GESTATION.finditer(folded) if not _is_a_size(folded, match))
        weeks = [(int(match["count"]) * (4 if match["months"] else 1), match.span()) for match in stated]
        yield from (Quantity(*span, "孕周", count) for count, span in sorted(weeks)[-1:])
    yield from _days_since_last_period(folded)


def _is_a_size(folded: str, weeks: re.Match[str]) -> bool:
    """子宫如孕3个月大 may be a fibroid."""
    return bool(_LIKENED.search(folded, max(0, weeks.start() - 5), weeks.start()) or _SIZE.match(folded, weeks.end()))


def _days_since_last_period(folded: str) -> Iterator[Quantity]:
    for match in _LAST_PERIOD.finditer(folded) if "lmp" in folded or "次月经" in folded else ():
        if days := days_of(match):
            yield Quantity(*match.span(), "末次月经距今", days)
    for match in _MISSED_PERIODS.finditer(folded) if "停经" in folded or "闭经" in folded else ():
        if (days := days_of(match)) and not _GESTATION.match(folded, match.start()):
            yield Quantity(*match.span(), "末次月经距今", days)


def _stool_counts(folded: str) -> Iterator[Quantity]:
    # Most notes have several 便 and no count: look only just before each 次.
    read_to = 0
    for counter in _TIMES.finditer(folded):
        window = max(read_to, counter.start() - 28)
        if "便" not in (before := folded[window : counter.start()]) and "泻" not in before:
            continue
        match = _STOOLS.search(folded, window, counter.end() + 7)
        if not match or match["count"] in ("多", "数", "几") or not (count := count_of(match)):
            continue
        read_to = match.end()
        if _SEVERAL_DAYS.search(folded, match.start(), match.start("count")):
            continue
        # A count with no period is a day's only right after the stool itself: 大便10多次.
        if match["daily"] or match["per"] or not match["gap"]:
            start = match.start() - (folded[match.start() - 1 : match.start()] in ("大", "排", "腹"))
            yield Quantity(start, match.end(), "每日排便次数", count)


def _days_since_operations(folded: str) -> Iterator[Quantity]:
    for match in _AFTER_OPERATION.finditer(folded):
        if (days := days_of(match)) and days < 365 * 100 and not _RECOVERY.match(folded, match.end()):
            start = match.start() - (1 if folded[match.start() - 1] == "术" else 2)
            yield Quantity(start, match.end(), "术后天数", days)
    for match in _OPERATION_AGO.finditer(folded) if "术" in folded else ():
        if (period := period_before(folded, match.start())) and (days := days_of(period)) and days < 365 * 100:
            yield Quantity(period.start(), match.end(), "术后天数", days)
