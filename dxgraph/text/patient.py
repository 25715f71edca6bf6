"""The patient's sex and age, from the opening of a note."""

import re
from typing import NamedTuple

from dxgraph.domain.patient import OLDEST
from dxgraph.text.numerals import NUMERAL, PERIOD, days_of, number_of

OPENING = 160  # characters; further on, a sex or an age is usually someone else's

_SEX = re.compile(
    r"[男女妇孕停月](?:(?<=[男女])(?<![子儿孙侄\d一二两三生育])(?![儿友科方士]|朋友)"
    r"|(?<=[孕产]妇)|(?<=妇)女|(?<=[停月])经)"
)
_SOMEONE_ELSE = re.compile(
    r"(?:[父兄哥弟姐妹妻爷奶舅叔姨]|母(?!乳)|丈夫|儿子|女儿|其[子女夫]|配偶|爱人|家属)[^。;\n患]{0,8}$"
)
_YEARS = re.compile(
    rf"(?<!\d)(?<!\d\.)(?P<years>{NUMERAL})[余多+]? ?(?:周?岁|(?P<latin>y(?:ears?|rs?)?(?![a-z])))"
    r"(?!时|起|开始|初潮|结婚|绝经|以[上下]|那年)"
    rf"(?:(?P<half>半)(?![年月天个])|[零又]?(?P<months>{NUMERAL})个?月(?![前来]))?"
)
_LASTED = re.compile(r"(?![男女性龄者])[\u4e00-\u9fff]$")  # 高血压20y
_CHILD = r"(?:[男女][婴孩童性]?|患儿|宝宝|婴儿|小儿|幼儿|新生儿|早产儿|足月儿|患者)"
_INFANT_AGES = (
    re.compile(
        rf"(?:{_CHILD}[,。、 ]{{1,2}}|{_CHILD}(?=\d)|[年月日]龄:? ?|^\s*){PERIOD}[龄大]?"
        rf"(?=[,。、;\s]|$|(?<=月)[零又]?\d\d?天|{_CHILD})"
    ),
    re.compile(rf"(?<![\d.孕娠龄比]){PERIOD}(?:龄|大(?=[的男女,。]|{_CHILD})|的?(?={_CHILD})(?!患者))"),
    re.compile(rf"(?:出生后?|生后)第?{PERIOD}(?!时)"),
)
# 年龄：58, and the shorthand 男72.
_LABELLED_YEARS = re.compile(
    r"(?:年龄[: ]{0,3}|^\s*(?:患者,?)?[男女]性?[ ,/]?|[,。][男女](?=\d\d?[,。]))(?P<years>\d{1,3})"
    r"(?![\d.~+-]| ?[个月天日周小分年余多床号次hdwk])"
)
_STAGES = {
    "新生儿": 0.02,
    "男婴": 0.5,
    "女婴": 0.5,
    "婴儿": 0.5,
    "幼儿": 2,
    "学龄": 8,
    "少年": 14,
    "青年": 25,
    "年轻": 25,
}
_STAGES |= {"青壮年": 30, "中年": 50, "中老年": 60, "老年": 70, "老人": 70, "高龄患者": 80}
# An infant of no stated age whose note tells of the birth has just been born.
_BIRTH = re.compile(r"足月|早产|胎龄|\d\d[周w]|出生|生后|娩出|分娩|剖宫产|羊水|apgar")
_VIABLE = 140  # days of gestation
_CHILD_WORD = re.compile(r"患儿|宝宝|[男女][孩童]|小儿(?!麻痹|子)")
_STAGE = re.compile(f"(?<!试管)(?:{'|'.join(_STAGES)})(?!时|期曾|恒)")


class Age(NamedTuple):
    start: int
    end: int
    years: float


def read_patient(folded: str) -> tuple[str | None, float | None]:
    """The sex ("male" or "female") and the age in years; None for what the note does not say."""
    age = find_age(folded)
    return _find_sex(folded), age.years if age else None


def is_child(folded: str) -> bool:
    """Whether the note calls the patient a child, whatever it says of the age."""
    word = _CHILD_WORD.search(folded, 0, OPENING)
    return word is not None and _is_the_patients(folded, word)


def _is_the_patients(folded: str, match: re.Match[str]) -> bool:
    return not _SOMEONE_ELSE.search(folded, max(0, match.start() - 10), match.start())


def _find_sex(folded: str) -> str | None:
    for match in _SEX.finditer(folded, 0, OPENING):
        if _is_the_patients(folded, match):
            return "male" if match[0] == "男" else "female"
    return None


def _years_of(match: re.Match[str]) -> float | None:
    years = number_of(match["years"])
    if years is None or years > OLDEST:
        return None
    return years + (0.5 if match["half"] else (number_of(match["months"] or "0") or 0) / 12)


def find_age(folded: str) -> Age | None:
    """An age in years, or else an infant's in months or days, or else a stage of life (中年女性)."""
    for match in _YEARS.finditer(folded, 0, OPENING):
        if match["latin"] and _LASTED.search(folded, 0, match.start()):
            continue
        if (years := _years_of(match)) is not None and _is_the_patients(folded, match):
            return Age(*match.span(), years)
    if (labelled := _LABELLED_YEARS.search(folded, 0, OPENING)) and float(labelled["years"]) <= OLDEST:
        return Age(*labelled.span("years"), float(labelled["years"]))
    for pattern in _INFANT_AGES:
        infant = pattern.search(folded, 0, OPENING // 2)
        if infant and infant["unit"] != "年" and (days := days_of(infant)) is not None:
            if infant["unit"] in ("周", "w") and days >= _VIABLE and not infant[0].endswith(("龄", "大")):
                continue  # 39周男婴 was born at 39 weeks
            years = days / (360 if infant["unit"] == "月" else 365)
            return Age(infant.start("count"), infant.end(), years)
    if (stage := _STAGE.search(folded, 0, OPENING // 4)) and _is_the_patients(folded, stage):
        is_newborn = "婴" in stage[0] and _BIRTH.search(folded, 0, OPENING)
        return Age(*stage.span(), _STAGES["新生儿" if is_newborn else stage[0]])
    return None
