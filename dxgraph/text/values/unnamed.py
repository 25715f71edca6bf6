"""Results that their unit names: 发热，最高39℃, 烧到三十八度五, 最高180/100mmHg."""

import re

from dxgraph.text.numerals import number_of
from dxgraph.text.values.figures import BOUND, Figure, read_figure

TEMPERATURE, BLOOD_PRESSURE = "体温", "收缩压"
MARKS = frozenset({"℃", "°", "mmhg", *(f"{digit}度" for digit in "0123456789六七八九十")})

_TEMPERATURE = re.compile(
    rf"(?:{BOUND})?(?<![\d.-])(?:(?:3[4-9]|4[0-2])(?:\.\d)? ?[~\-至到] ?)?(?:3[4-9]|4[0-3])(?:\. ?\d\d?)? ?[℃°度]$"
)
_SPOKEN_TEMPERATURE = re.compile(r"(三十[六七八九]|四十)度([一二三四五六七八九](?![天日周次个]))?")
_FEVER = re.compile(r"(?:[发高低]热|烧|体温)[^。;\n]{0,12}$")
_NOT_THE_BODY = re.compile(r"[水气室箱]温|温度|环境|[温热]水|水[浴烧]|高温|烧[伤灼]|抬高|[屈伸展旋]")
_PRESSURE = re.compile(r"(?<![\d./])(?:\d{2,3}[~-])?\d{2,3} ?/ ?\d{2,3}(?:[~-]\d{2,3})? ?mmhg$")
_OTHER_PRESSURE = re.compile(r"(?:[动静]脉|[心房室眼颅腹内]|跨瓣|差|p)压?[^,。;\n]{0,4}$|目标|控制在[^,。;]*以")


def unnamed_figure(text: str, start: int, end: int) -> tuple[str, int, Figure] | None:
    """For one of `MARKS`, the key of the indicator, and the figure with its start."""
    if text[start] == "m":
        key, match = BLOOD_PRESSURE, _PRESSURE.search(text, max(0, start - 16), end)
        if match and _OTHER_PRESSURE.search(text, max(0, match.start() - 10), match.start()):
            return None
    else:
        key = TEMPERATURE
        match = _TEMPERATURE.search(text, max(0, start - 16), end) or _SPOKEN_TEMPERATURE.search(
            text, max(0, start - 2), end + 2
        )
        if not match or _NOT_THE_BODY.search(text, max(0, start - 12), end + 4):
            return None
        # Angles are in degrees too.
        if not text.startswith(("℃", "°c"), start) and not _FEVER.search(text, max(0, start - 24), match.start()):
            return None
        if match.re is _SPOKEN_TEMPERATURE:
            degrees = (number_of(match[1]) or 0) + (number_of(match[2] or "0") or 0) / 10
            return key, match.start(), Figure(match.end(), match[0], degrees)
    figure = read_figure(text, match.start()) if match else None
    return (key, match.start(), figure) if match and figure else None
