"""Numbers after a name that are not this patient's result."""

import re

from dxgraph.text.values.figures import Figure
from dxgraph.text.values.names import Name
from dxgraph.text.values.value import Value

_AIM_BEFORE = re.compile(r"(?:目标|靶|争取|力争|要求|指征|阈值|界值|参考值|正常成?人)[^,。;\n\d]{0,7}$")
_ORDER_BEFORE = re.compile(r"(?:[使将把应需宜]|建议|保持|维持|控制)[^,。;\n\d]{0,4}$")
_KEEPING = re.compile(r"控制|维持|[升降]至")
_CONDITION_AFTER = re.compile(r"[时者则即]|,?(?:[应需]|可[予用口给])|为(?:宜|目标|达标|佳)|[(:] ?[无否]")
_STAGE = re.compile(r"\d(?![\d.])")
LABEL_AFTER_A_LETTER = re.compile(
    r"\d(?![\d.%×*x]| ?[%×*x])|\d\d(?![\d.%℃°度次×*x/, ]|[bm][pm])|[波 ]?[^\d :=(/、|<>≥≤约为达最波动⁺]"
)
"""T8, L3, P53, G2P1 and T波: most lone letters are labels, and need no closer look."""
_MORE_OF_A_NAME = re.compile(r" ?\(?(?:[+-](?!\d)|[阴阳]性)|[:/] ?\d")


def is_aim_or_condition(text: str, start: int, figure: Figure) -> bool:
    """目标血红蛋白70g/L, 将血压控制在130/80, 体温超过38.5℃时."""
    if "一" <= text[start - 1 : start] <= "鿿" or figure.bound or text.endswith(("标:", "值:", "征:"), 0, start):
        window = max(0, start - 12)
        if _AIM_BEFORE.search(text, window, start):
            return True
        kept = figure.bound or _KEEPING.search(figure.lead_in)
        if kept and _ORDER_BEFORE.search(text, window, start):
            return True
    return bool(figure.bound and _CONDITION_AFTER.match(text, figure.end))


def is_part_of_a_name(text: str, name: Name, end: int, figure: Figure) -> bool:
    """Digits that go on a Latin name: TC02 for TCO2, CK20(+), CA153 20U/mL, T3 1.2nmol/L."""
    if not name.letters or not text[end].isdigit() or not figure.digits.isdigit():
        return False
    if name.wording.startswith("cd") and not figure.unit:
        return True  # CD45 is no CD4 of 5
    after_digits = end + len(figure.digits)
    if figure.doubt or (figure.digits[0] == "0" and len(figure.digits) > 1):
        return True
    return figure.second is None and figure.upper is None and bool(_MORE_OF_A_NAME.match(text, after_digits))


def short_name_holds(text: str, name: Name, end: int, figure: Figure, value: Value, follows_a_result: bool) -> bool:
    """T12, P53 and N0 are a vertebra, a gene and a stage. A name of one or two letters needs more than a number."""
    if figure.unit or figure.second:
        return value.value is not None or (name.letters == 2 and bool(value.present))
    if value.problem:
        return False
    spaced = not text[end].isdigit()
    if "." in figure.digits or ":" in figure.lead_in or follows_a_result:
        return name.letters == 2 or not _STAGE.match(text, end) or "." in figure.digits
    if name.letters == 2:
        return spaced or not text.startswith(("、", "基因", "突变"), figure.end)
    return spaced and text[end - 2 : end - 1] in ("", "\n")


def ends_another_name(text: str, name: Name, start: int, lettered: tuple[str, ...]) -> bool:
    """The lower half of a ratio that the graph does not know, or the letter of 维生素K."""
    before = text[start - 1 : start]
    if before == "/":
        return text[start - 2 : start - 1].isalpha()
    return name.letters == 1 and text.endswith(lettered, 0, start - (before == " "))
