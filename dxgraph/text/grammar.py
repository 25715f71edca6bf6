"""Which of the words that the lexicon lacks might change a phrase's meaning."""

import re
from functools import cache

from ahocorasick_rs import AhoCorasick, MatchKind

from dxgraph.text.cues import word_lists

_HAN = re.compile("[\u4e00-\u9fff]")


def unknown_characters(gap: str) -> int:
    """How many Chinese characters of the text between two words are not fillers such as 可见一约."""
    count = len(_HAN.findall(gap))
    return count and count - sum(end - start for _, start, end in _fillers().find_matches_as_indexes(gap))


def ends_like_a_site(gap: str) -> bool:
    """Whether unknown words end as the name of a body part does: 圆韧带, 鱼际."""
    return gap.endswith(_anatomy()) and unknown_characters(gap) > 1


def ends_with_a_node(text: str, end: int) -> bool:
    """The sites before a lymph node only say where it is."""
    return text.endswith(word_lists("grammar.csv")["nodes"], 0, end)


def opens_with_a_bearing(text: str, start: int) -> bool:
    """前方 and 旁 make a landmark of the site before them."""
    return text.startswith(word_lists("grammar.csv")["bearings"], start)


def are_companions(before: str, after: str) -> bool:
    """Whether two findings that are usually denied together meet here."""
    return any(before.endswith(group) and after.startswith(group) for group in word_lists("companions.csv").values())


@cache
def _fillers() -> AhoCorasick:
    return AhoCorasick(word_lists("grammar.csv")["fillers"], MatchKind.LeftmostLongest)


@cache
def _anatomy() -> tuple[str, ...]:
    return word_lists("grammar.csv")["anatomy"]
