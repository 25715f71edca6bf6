"""Finding a table's header, which may stand under a title and take several rows."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from statistics import median_high, median_low
from typing import Any, NamedTuple

from dxgraph.files.cells import Expected, as_text, header_key
from dxgraph.files.header_names import UNDER, is_label

# The header is looked for among this many rows.
HEAD_ROWS = 30
# A record's number, a decimal, a date or a sentence.
_DATA = re.compile(r"0\d+$|[a-z]{0,3}\d{5,}x?$|\d+\.\d+$|\d{4}[-/]\d\d?[-/]\d|.*。|.{4,}，.{4,}，", re.IGNORECASE)
# A row of data may hold this many expected names by chance: 入院记录 as its type, or ALT and 谷丙转氨酶 as its test.
_CHANCE_MATCHES = 2
# Names that mean nothing without their group's, and groups whose names mean something else without it.
_PART = re.compile(r"(?:检[测验查])?(?:结果|数?值)|单位|参考.*|正常值|标[志记]|提示|所见|结论|名称|[编代]码")
_SPECIMEN = re.compile(r"[尿粪便](?:常规|液|检|沉渣)|[大小粪]便|[胸腹]水|脑脊液")


class Header(NamedTuple):
    """`place` is its last row, counted from 0, and `matches` counts the expected columns."""

    place: int
    names: list[str]
    matches: int


def find_header(head: Sequence[Sequence[Any]], expected: Expected | None) -> Header | None:
    """The row with most expected names; failing that, the first that is as wide as the table, which a title is not."""
    texts = [_trimmed([as_text(cell).strip() for cell in cells]) for cells in head]
    rows = [Header(place, names, count_matches(names, expected)) for place, names in enumerate(texts) if names]
    if not rows:
        return None
    if expected and (best := max(rows, key=lambda row: row.matches)).matches:
        return _with_other_rows(best, texts, expected)
    wide = [row for row in rows if sum(map(bool, row.names)) > 1] or rows
    usual = (median_high if len(wide) > 2 else median_low)(len(row.names) for row in wide)
    return next(row for row in wide if len(row.names) >= usual)


def count_matches(names: Sequence[str], expected: Expected | None) -> int:
    """How many of the names are expected. None is, in what looks like a row of data."""
    matches = len({key for key in map(header_key, names) if key and expected(key)}) if expected else 0
    return 0 if matches <= _CHANCE_MATCHES and holds_data(names) else matches


def holds_data(names: Sequence[str]) -> bool:
    """A header may have a column for each sex, but not for one alone."""
    numbered = bool(names) and names[0].isdigit() and names[0] != "0"  # pandas numbers nameless columns from 0
    return numbered or ("男" in names) != ("女" in names) or any(_DATA.match(name[:200]) for name in names)


def _with_other_rows(header: Header, rows: list[list[str]], expected: Expected) -> Header:
    top = bottom = header.place
    while bottom + 1 < len(rows) and _subdivides(rows[bottom], rows[bottom + 1], expected):
        bottom += 1
    names = rows[bottom]
    for upper in reversed(rows[top:bottom]):
        names = _joined(upper, names, expected)
    while top and _groups(rows[top - 1], names, expected):
        top -= 1
        names = _joined(rows[top], names, expected)
    return Header(bottom, names, count_matches(names, expected))


def _subdivides(upper: list[str], lower: list[str], expected: Expected) -> bool:
    """Whether the lower row is more of the header: it splits a column in two, or names each again in English."""
    if holds_data(lower) or any(len(name) > 40 or name.isdigit() for name in lower):
        return False
    pairs = _paired(upper, lower)
    known = [expected(header_key(own)) for group, own in pairs if own not in ("", group)]
    splits = any(
        group and own and next_own not in ("", own) and next_group in ("", group)
        for (group, own), (next_group, next_own) in pairwise(pairs)
    )
    # A row of data would have its id here.
    first_takes_both = next((own in ("", group) for group, own in pairs if group), False)
    if sum(map(bool, known)) > 1:
        return splits or first_takes_both or all(known)
    return splits and first_takes_both


def _groups(upper: list[str], lower: list[str], expected: Expected) -> bool:
    """Whether the upper row names groups of columns, or columns that take both rows. A title does neither."""
    if any(group and not own and expected(header_key(group)) for group, own in _paired(upper, lower)):
        return True
    return sum(map(bool, upper)) > 1 and (len(upper) <= len(lower) or _subdivides(upper, lower, expected))


def _joined(upper: list[str], lower: list[str], expected: Expected) -> list[str]:
    """A merged cell is saved in its first column alone, so a group goes on until the next one."""
    names, group = [], ""
    for column, (above, own) in enumerate(_paired(upper, lower)):
        # Over the first columns stands a title, or 基本信息.
        group = above if column and above else group if own else ""
        names.append(_name(group, own, expected) if own else above)
    return _trimmed(names)


def _name(group: str, own: str, expected: Expected) -> str:
    if not group or group == own:
        return own
    if is_label(group) and (is_label(own) or _PART.fullmatch(own)):
        return group.removesuffix("诊断") + own if is_label(own) else group + own
    stands_alone = expected(header_key(own)) or is_label(own)
    if _SPECIMEN.search(group) or _PART.fullmatch(own) or (expected(header_key(group)) and not stands_alone):
        return f"{group}{UNDER}{own}"
    return own


def _paired(upper: list[str], lower: list[str]) -> list[tuple[str, str]]:
    return list(zip_longest(upper, lower, fillvalue=""))


def _trimmed(names: list[str]) -> list[str]:
    while names and not names[-1]:
        names.pop()
    return names
