"""One cell's diagnoses: a list, a numbered paragraph or separated names, with or without codes."""

import ast
import re
import string
import unicodedata
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from dxgraph.domain.records import Label
from dxgraph.files.cells import as_text

# K29, K29.5, K29.500, K29.500x001, C20.x00, and the dagger of a paired code.
_CODE = re.compile(r"(?<![A-Za-z\d])[A-Za-z]\d\d(?:\.[\dxX]{1,8})?(?![A-Za-z\d])[+*†]?")
# Among words, 维生素B12 and T12椎体 are no codes: one has a dot, or stands apart.
_CODE_IN_NAME = re.compile(
    rf"[(（\[【]\s*{_CODE.pattern}\s*[)）\]】]|(?=[A-Za-z]\d\d\.[\dxX]|(?<!\S)\w{{3}}(?!\S)){_CODE.pattern}"
)
_NUMBER = re.compile(
    r"(?<![A-Za-z\d])[(（]?(\d{1,2})(?:\.(?!\d(?![型级期]))|\s*[、)）,，:：]|\s+(?=[\u4e00-\u9fff]))"
    r"|[(（]?([一二三四五六七八九十])[、)）.]|([①-⒛])"
)
_HEADING = re.compile(r"(?:出院|最后|最终|主要|其他|其它|次要|西医)*诊断\s*[:：]")
# Where a cell has both, the western diagnoses are the labels.
_TRADITIONAL = re.compile(r"中医诊断.{0,500}?(?=西医诊断)|(?<=\S)\s*中医诊断(?!.*西医诊断).*", re.DOTALL)
_HALF_WIDTH = {ord(character) + 0xFEE0: character for character in string.ascii_letters + string.digits + "."}
_STRONG = re.compile(r"[;；|\n\r。]")
# Not inside brackets, nor before what only qualifies the name: 急性肝炎，非病毒性.
_WEAK = re.compile(r"[,，、](?![^(（]{0,30}[)）]|\s*(?:不伴|非\w{1,5}[性型]\s*(?:[,，、]|$|[A-Za-z]\d\d)))")
_NOTHING = {"", "-", "--", "—", "/", "无", "null", "none", "n/a"}
_LONGEST_LIST = 20_000


def labels_in(value: Any) -> list[Label]:
    """The items of a list are never split further; those of a numbered paragraph are not split at commas."""
    if isinstance(value, str) and value.lstrip()[:2] in ("['", '["', "[{", "[]") and len(value) < _LONGEST_LIST:
        # A data frame's lists reach a CSV file in this form.
        try:
            value = ast.literal_eval(value.strip())
        except (ValueError, SyntaxError):
            value = value.strip("[] ")
    if hasattr(value, "tolist"):
        value = value.tolist()
    items = value if isinstance(value, list | tuple) else [value] if isinstance(value, Mapping) else _split(value)
    return [label for label in map(_label, items) if label.name or label.codes]


def codes_in(value: Any) -> tuple[str, ...]:
    return tuple(code.rstrip("+*†").upper() for code in _CODE.findall(as_text(value)))


def _label(item: Any) -> Label:
    if isinstance(item, Mapping):
        return Label(as_text(item.get("name")).strip(), codes_in(item.get("icd10") or item.get("code")))
    text = as_text(item)
    if not re.search(r"\w", _CODE.sub("", text)):
        return Label("", codes_in(text))
    codes = codes_in(" ".join(_CODE_IN_NAME.findall(text)))
    name = _CODE_IN_NAME.sub("", text).strip(" \t\u3000,，、.:：")
    return Label("" if name.lower() in _NOTHING else name, codes)


def _split(value: Any) -> list[str]:
    text = _HEADING.sub("\n", _TRADITIONAL.sub("", as_text(value).translate(_HALF_WIDTH))).strip()
    items: list[str] = []
    start, expected = 0, 1
    for marker in _NUMBER.finditer(text):
        number = int(marker[1] or unicodedata.numeric(marker[2] or marker[3]))
        before = text[marker.start() - 1] if marker.start() else "\n"
        apart = before in " \t\u3000:：;；,，"
        # The main diagnosis may go without its number, and a deleted one may leave a gap.
        follows = number == expected or (apart and number == expected + 1) if items else apart and number <= 2
        if before == "\n" or follows:
            items.append(text[start : marker.start()])
            start, expected = marker.end(), number + 1
    parts = [part for item in (*items, text[start:]) for part in _STRONG.split(item)]
    return parts if items else [one for part in parts for piece in _WEAK.split(part) for one in _coded_apart(piece)]


def _coded_apart(text: str) -> list[str]:
    """Where only spaces part several diagnoses, each code begins one, or else each ends one."""
    text = text.strip()
    codes = list(_CODE_IN_NAME.finditer(text))
    gaps = [(one.end(), other.start()) for one, other in pairwise(codes)]
    cuts = [end if codes[0].start() == 0 else start for start, end in gaps if text[start:end]]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
