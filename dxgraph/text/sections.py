"""Headings split a note into sections, some of which must never be read."""

import re
from functools import cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from dxgraph.text.cues import word_lists

UNREAD = ("label", "ignored")
# 诊断 is a heading on its own, but not as the end of 病理诊断, nor 病史 as the end of 高血压病史.
_AMBIGUOUS = frozenset({"诊断", "病史", "病情", "处理", "处置", "医嘱", "拟诊", "专科", "体检", "化验", "门诊诊断"})
_MARKED = re.compile(r" {0,3}(?:\([^()\n]{0,12}\))?[:\]]")
_ALONE = re.compile(r" {0,20}(?:\n|$)| ")
_BULLET = re.compile(r"[ \[(#*]*(?:[\d一二三四五六七八九十]{1,2}[、.)] *)?\[?")
_FINDS = re.compile(r"发现|时|中")


class Section(NamedTuple):
    """`start` is where its heading begins, and `body` where the heading ends."""

    kind: str
    start: int
    body: int
    end: int


def split_sections(folded: str) -> list[Section]:
    """Sections that cover the text. What comes before any heading is the present illness."""
    automaton, kinds = _headings()
    sections = []
    kind, start, body = "illness", 0, 0
    for index, begin, end in automaton.find_matches_as_indexes(folded):
        new = kinds[index]
        window = max(0, begin - 40)
        line = folded.rfind("\n", window, begin) + 1
        opens_line = (line > 0 or window == 0) and _BULLET.fullmatch(folded, line, begin) is not None
        if marked := _MARKED.match(folded, end):
            # Inside a differential, "查体：" describes the rival disease. After a report, "诊断：" is the report's own.
            nested = kind == "ignored" and new in ("physical", "exams")
            unclear = folded[begin:end] in _AMBIGUOUS and (kind == "exams" or folded[begin - 1] not in "。; ,")
            is_heading = opens_line or not (nested or unclear)
        else:
            resumes = new in ("physical", "exams") and kind == "past" and not _FINDS.match(folded, end)
            is_heading = bool(opens_line and _ALONE.match(folded, end)) or (resumes and folded[begin - 1] in "。\n")
        if is_heading:
            sections.append(Section(kind, start, body, begin))
            kind, start, body = new, begin, marked.end() if marked else end
    sections.append(Section(kind, start, body, len(folded)))
    return sections


def readable(folded: str, sections: list[Section]) -> str:
    """The text with labels, differentials, plans and consent blanked out, at the same offsets."""
    if not any(section.kind in UNREAD for section in sections):
        return folded
    return "".join("\0" * (end - start) if kind in UNREAD else folded[start:end] for kind, start, _, end in sections)


def without_headings(folded: str, sections: list[Section]) -> str:
    """Headings such as 既往史 and 家族史 are made of cues, which must not act a second time."""
    return "".join(["\0" * (body - start) + folded[body:end] for _, start, body, end in sections])


@cache
def _headings() -> tuple[AhoCorasick, list[str]]:
    kinds = {heading: kind for kind, headings in word_lists("sections.csv").items() for heading in headings}
    return AhoCorasick(list(kinds), matchkind=MatchKind.LeftmostLongest), list(kinds.values())
