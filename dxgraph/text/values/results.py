"""The result that follows an indicator's name, as people type it: a number, a titre, pluses or words."""

import re
from typing import NamedTuple

from dxgraph.labs.units import SUPERSCRIPTS
from dxgraph.text.numerals import NUMERAL, number_of

_NUMBER = r"\d{1,9}(?:\.\d{1,6})?"
_GLOSS = r"(?: ?\((?![+\-±一阴阳弱强\d]|正常)[^()\n]{1,12}\))?"  # 肌酐(CRE)
_LINK_WORDS = (
    "计数 总数 水平 浓度 含量 定量 定性 测定 检测 检查 检验 试验 化验 镜检 结果 提示 显示 回报 复查 比例 百分比 比值"
    " 放免法 酶标法 滴度 效价 抗体 最高 最低 最宽处 最宽 高达 波动 维持 一度 始终 缓慢 控制"
    " 持续 一直 反复 内径 直径 管径 宽度 厚度"
)
_LINK = (
    rf"(?:[ :=*\"为达约呈示均皆全仍在是也亦都已可仅值数占尚骤却]|{'|'.join(_LINK_WORDS.split())}|[宽厚于]"
    r"|[上下]?[升降增跌][高低]?[至到达]|(?:扩张|增宽|增粗|增厚),?(?=[内直管宽厚约最达至])){0,6}+"
)
_UNIT = (
    r"(?:(?:[kmμunp] ?)?(?:mol|g|iu|u|eq|au)|单位|cells?|copies|copy|cps|拷贝|[个次]|mm)? ?/ ?"
    r"(?:[dmμu]?l|mm[3³]|hpf?|高倍(?:视野)?|min|分钟?|份|mm|1?h|g|m\^?[2²]|㎡)"
    r"|[%℃度秒斤米]|°c?|次(?!/)|mmhg|kpa|毫米汞柱|[厘毫]米|公[斤分]|千克|(?:[苏索温文金]氏)?单位|s/co"
    r"|(?:[cm]?m|[kmμunp]?g|[fm]l|s(?:ec)?|i?u|bpm|coi|dob|dpm|c)(?![a-z])"
)
_POWER = (
    r"(?:[×x*✕╳] ?|(?<![\d.])(?=10[\^*⁰-⁹¹²³]))10 ?[\^*~e∧ˆ°-]? ?(?P<power>[\d⁰-⁹¹²³]{0,2})"
    r"|e\+?(?P<e>\d\d?)"
)
_NUMERIC = (
    rf"\(?(?P<bound>[<>≤≥]=?|[大小高低]于|超过)? ?(?P<first>(?:(?<![a-z\d])-|(?<=be)-)?{_NUMBER})"
    rf"(?:(?:℃|%)? ?[~\-至]{{1,2}} ?(?P<last>{_NUMBER}))?(?: ?(?P<early_flag>[↑↓]))?"
    rf"(?: ?\(?(?:{_POWER}))?"
    rf"(?:(?:mmhg)? ?/ ?(?P<second>{_NUMBER})(?:[~-]{_NUMBER})?/?)?[余多)]?(?: ?\(?(?P<unit>{_UNIT})\)?)?"
    r"(?: ?\(?(?P<method>somogyi|winslow|[苏索温文金]氏)(?:法|单位)?\)?)?"
    r"(?: ?\(?(?P<flag>[↑↓]|[阳阴]性|(?<=\()[+\-](?=\)))\)?)?"
    rf"(?: ?[(,](?:(?:正常|参考)[值范围区间为: ]{{0,5}}|(?<=\())(?:(?P<stated_low>{_NUMBER}) ?[~\-]{{1,2}}|[<≤]|小于) ?"
    rf"(?P<stated_high>{_NUMBER})(?![\d.]|-\d|[月日天年周小])[^()\n,。;]{{0,12}}\)?(?P<late_flag>[↑↓])?)?"
)
_DEGREE = (
    r"(?:(?P<marked>明显|显著|极度|重度|大幅|异常(?=[升增])|急剧)|轻度|轻微|中度|稍微?|略微?|有所|进行性|逐渐|较|偏)?"
)
_ALONE = r"(?![一-鿿a-z\d])"
_HIGH = rf"升高|增高|增多|增加|上升|增快|加快|延长|高[于出]正常|↑|[高快](?:{_ALONE}|(?<=[偏稍略较].))"
_LOW = rf"降低|下降|减少|减低|低下|减慢|低于正常|↓|测不[出到]|[低慢](?:{_ALONE}|(?<=[偏稍略较].))"
_WORDS = (
    rf"(?:[高超][于出过]?|[升增]高[至到达]?)?(?:正常值?|参考值)?(?:[上高]限|高值)?[的约]?(?P<times>{NUMERAL})[余多]?倍"
    rf"|(?:未见|未发现|无|未|并?不|没有)(?:明显|显著)?(?:(?P<not_high>{_HIGH}|高)|(?P<not_low>{_LOW}|低)|(?P<unremarkable>异常|特殊|殊))"
    r"|(?:大致|基本|恢复|尚|属|于|转为?)?(?P<normal>正常)(?!值|上限|高值|参考)"
    r"|\(?(?:(?P<negative>阴性|(?<=[全均])阴|转阴|未检出|低于检测下限)|(?P<strength>[弱强])?(?P<positive>阳性))\)?"
    rf"|{_DEGREE}(?:(?P<high>{_HIGH})|(?P<low>{_LOW})|(?P<abnormal>异常))"
)
_SIGNS = (
    r"(?P<minus>\( ?[-一] ?\)|-(?=[,。;、\s]|$))"
    r"|(?P<pluses>\( ?(?:\+{1,4}[~-])?(?:±|\+/?-|[1-4]\+|\+[1-4]|[+十]{1,4}) ?\)"
    r"|(?:\+{1,4}~)?(?:±|\+/?-|[1-4]\+|\+[1-4](?![\d.])|\+{2,4}|\+(?![一-鿿a-z\d])))"
    r"|(?P<cells>满视野|满布|大量|成堆|多数|较多|少量|少许|偶见|未见(?![一-鿿]))"
)
# Of 由118降至70g/L, the later value counts.
_CHANGE = r"(?:[由从自][^,。;\n]{1,14}?[升降增跌]高?[至到为])?"
RESULT = re.compile(
    rf"\)?{_GLOSS}{_CHANGE}{_LINK}(?:\(?1 ?: ?(?P<titre>\d{{1,6}})(?![\d.])|{_SIGNS}|{_NUMERIC}|{_WORDS})"
)
SHARED_RESULT = re.compile(
    rf"(?:(?:[、及和与]|[,/](?=[a-z抗]))[^,。;:、及和与/\n()示见伴无未]{{1,12}}?){{1,8}}{_LINK}(?:{_WORDS}|(?P<minus>\(-\))|(?P<pluses>\(\+\)))"
)
"""The rest of a list, and the words that end it: (ALT)、AST均升高."""
RESULT_OPENERS = frozenset(RESULT.pattern + SHARED_RESULT.pattern + "0123456789")
"""A superset of the characters that can follow a name with a result: it spares most names the regular expressions."""
NUMBER_GROUPS = frozenset(re.findall(r"\?P<(\w+)>", _NUMERIC))
LIST_MARKS = frozenset("、及和与,/")
CELLS_BEFORE = re.compile(
    r"(满视野|大量|成堆|多数|较多|少量|少许|偶见|未见|无)的?(?:[红白脓](?:细胞)?[、及和与]?){0,2}$"
)
NOT_A_RESULT = re.compile(r"[a-z\d天日周月年个次例级期号点时袋支片枚项型区岁后前]|小时|分钟|[-.]\d")
"""After a number with no unit, what shows that it counts something else."""
TEMPERATURE_BEFORE = re.compile(r"(?<![\d.])(?:3[4-9]|4[0-3])(?:\.\d\d?)?(?= ?$)")

CELL_GRADES = {"少量": 1, "少许": 1, "偶见": 0, "未见": 0, "无": 0}  # any other amount is 2


class Verdict(NamedTuple):
    """A result without a number. `denies` is the one side that 不高 or 不低 rules out.

    `times` is a multiple of the upper limit of normal.
    """

    grade: int | None
    pluses: float | None = None
    denies: int = 0
    times: float | None = None


def pluses_of(written: str) -> float:
    signs = re.split(r"~|-(?=\+)", written)[-1]
    if "±" in signs or "-" in signs:
        return 0.5
    return float(signs.strip("() +") if signs.strip("() +十") else len(signs.strip("() ")))


def verdict_of(match: re.Match[str]) -> Verdict:
    """What a match of words or signs says."""
    kind = match.lastgroup
    if kind == "times":
        return Verdict(1, times=number_of(match["times"]))
    if kind in ("high", "abnormal", "low"):
        return Verdict((-1 if kind == "low" else 1) * (2 if match["marked"] else 1))
    if kind in ("negative", "minus"):
        return Verdict(0, 0.0)
    if kind == "positive":
        return Verdict(2, 3.0) if match["strength"] == "强" else Verdict(1, 1.0)
    if kind == "pluses":
        pluses = pluses_of(match["pluses"])
        return Verdict(2 if pluses >= 2 else 1, pluses)
    if kind == "cells":
        return Verdict(CELL_GRADES.get(match["cells"], 2))
    if kind in ("not_high", "not_low"):
        return Verdict(None, denies=1 if kind == "not_high" else -1)
    return Verdict(0)


def counts_cells(match: re.Match[str]) -> bool:
    """Whether this is a count under the microscope, which no blood test gives."""
    unit = match["unit"] or ""
    return "hp" in unit or "高倍" in unit or match.lastgroup in ("cells", "pluses")


def exponent_of(match: re.Match[str]) -> int | None:
    """None without a power of ten, or where the exponent was lost in copying (×10/L)."""
    written = match["power"] or match["e"]
    return int(written.translate(SUPERSCRIPTS)) if written else None
