"""Small numbers and spans of time, in Arabic or Chinese numerals."""

import re

_DIGITS = dict(zip("一二三四五六七八九", range(1, 10), strict=True))
_TENS = {"十": 10} | {f"{digit}十": 10 * value for digit, value in _DIGITS.items()}
_CHINESE = _DIGITS | _TENS | {tens + digit: _TENS[tens] + _DIGITS[digit] for tens in _TENS for digit in _DIGITS}
# A vague count gets a cautious value.
_CHINESE_OR_VAGUE = _CHINESE | {
    "两": 2,
    "半": 0.5,
    "数": 3,
    "几": 3,
    "多": 5,
    "数十": 20,
    "几十": 20,
    "十数": 12,
    "十几": 12,
}

NUMERAL = r"(?:\d{1,4}(?:\.\d{1,2})?|[一二两三四五六七八九十半数几多]{1,3})"
COUNT = rf"(?:{NUMERAL}[~\-至到]{{1,2}})?(?P<count>{NUMERAL})(?P<over>[余多+])? ?"
"""A count, or the upper end of a range of counts."""

_DAYS_IN = {"分钟": 1 / 1440, "min": 1 / 1440, "小时": 1 / 24, "h": 1 / 24, "天": 1, "日": 1, "d": 1}
_DAYS_IN |= {"周": 7, "星期": 7, "w": 7, "月": 30, "年": 365}
# 38周围 and 46年轻恒牙 number a tooth.
_UNIT = r"分钟|小时|天(?!然牙)|日|周(?![岁围])|星期|月|年(?!轻恒)|(?:min|[hdw])(?![a-z])"
PERIOD = rf"{COUNT}个?(?P<half>半|多)?(?P<unit>{_UNIT})(?P<more>[余多半])?"
_PERIOD_AT_END = re.compile(rf"(?<![\d.]){PERIOD}$")


def number_of(numeral: str) -> float | None:
    """None for characters that make no number. 两三 is a range, and gives its upper end."""
    if numeral[0].isdecimal():
        return float(numeral)
    return _CHINESE_OR_VAGUE.get(numeral) or _CHINESE_OR_VAGUE.get(numeral.rstrip("多")) or _DIGITS.get(numeral[-1])


def count_of(match: re.Match[str]) -> float | None:
    """The value of a match that holds `COUNT`. 10余 is a little over 10."""
    count = number_of(match["count"])
    return count * 1.1 if count and match["over"] else count


def days_of(match: re.Match[str]) -> float | None:
    """The length of a match that holds `PERIOD`."""
    count = count_of(match)
    if count is None:
        return None
    if extra := match["half"] or match["more"]:
        count += 0.5 if extra == "半" else count / 10
    return count * _DAYS_IN[match["unit"]]


def period_before(folded: str, end: int) -> re.Match[str] | None:
    """The span of time that ends at `end`."""
    return _PERIOD_AT_END.search(folded, max(0, end - 8), end)
