"""What looks like a heading, and which kind of section it would open."""

import re
from collections.abc import Iterator
from functools import cache

from ahocorasick_rs import AhoCorasick, MatchKind
from msgspec import Struct

from dxgraph.text.cues import any_of, word_lists

_BULLET = (
    r"[ #*•■◆●▲★=|_~>-]*(?:(?:\(?[\d一二三四五六七八九十]{1,2}\)|[\d一二三四五六七八九十]{1,2}[、.]|[①-⑩]"
    r"|第[\d一二三四五六七八九十]部分|\d{2,4}[-/.:年][\d/.:月日 -]{2,16}) *)?"
)
_LINE_OPENING = re.compile(rf"{_BULLET}[\[〖「《<]? *")
_CLOSING = re.compile(r"\** {0,3}(?:\([^()\n]{0,12}\))?(?::|[\]〗」》>]:?)\**")
_ALONE = re.compile(r"[*=_~-]* {0,20}(?:\n|$)|[ |]")
_WORDS = r"[\u4e00-\u9fffa-z、]{2,16}+"
_UNLISTED = re.compile(
    rf"\n{_BULLET}(?:(?P<name>{_WORDS})\** ?:|(?<=[\n■◆●#])(?P<alone>{_WORDS})(?: *(?=\n)| )"
    rf"|(?<=[、.) 分])(?P<numbered>{_WORDS}) *(?=\n))"
    rf"|。 ?(?P<inline>{_WORDS}):|\[(?P<bracketed>{_WORDS})\]:?|[〖「<《](?P<lenticular>{_WORDS})[〗」>》]:?"
)
_LONGEST_BULLET = 24
_KINDS_BY_ENDING = ("illness", "physical", "exams", "past")


class Heading(Struct, frozen=True, gc=False, order=True):
    """`kind` is empty if the words do not tell. A `marked` one has a colon or brackets, and an `opening` one starts
    its line or is bracketed."""

    start: int
    end: int
    words: str
    kind: str
    listed: bool
    marked: bool
    opening: bool


def headings_in(text: str) -> list[Heading]:
    """In order. An unlisted heading is left out where a listed one stands within it."""
    listed = [heading for heading in _listed(text) if heading.marked or heading.opening]
    ends = {heading.end for heading in listed if heading.opening or heading.words not in _also_words()}
    return sorted([*listed, *(heading for heading in _unlisted(text) if heading.end not in ends)])


def opens_with_heading(text: str, start: int) -> bool:
    """Whether the line at `start` opens with a listed heading."""
    line = text[start : start + 3 * _LONGEST_BULLET].replace(" ", "")
    opening = _LINE_OPENING.match(line)
    return bool(opening and (words := _listed_words().match(line, opening.end())) and _CLOSING.match(line, words.end()))


def _listed(text: str) -> Iterator[Heading]:
    automaton, kinds = _automaton()
    for index, start, end in automaton.find_matches_as_indexes(text):
        line = text.rfind("\n", max(0, start - _LONGEST_BULLET), start) + 1
        opening = line == start or bool(
            (line or start <= _LONGEST_BULLET) and _LINE_OPENING.fullmatch(text, line, start)
        )
        # S: and O: are headings only at the start of a line, and only with their colon.
        if text[start] < "{" and not (opening and text[end : end + 1] == ":"):
            continue
        if closing := _CLOSING.match(text, end):
            opening = opening or text[start - 1] in "[〖「"
            yield Heading(start, closing.end(), text[start:end], kinds[index], True, True, opening)
        elif _ALONE.match(text, end) and (
            opening or (text[start - 1] in " 。" and text[start:end] not in _also_words())
        ):
            yield Heading(start, end, text[start:end], kinds[index], True, False, True)


def _unlisted(text: str) -> Iterator[Heading]:
    for found in _UNLISTED.finditer("\n" + text):
        form = found.lastgroup or ""
        words = found[form]
        kind = _kind_by_ending(words)
        if kind or form == "numbered" or found[0][0] in "[〖「":
            marked = form not in ("alone", "numbered")
            yield Heading(found.start(form) - 1, found.end() - 1, words, kind, False, marked, form != "inline")


@cache
def _automaton() -> tuple[AhoCorasick, list[str]]:
    kinds = {heading: kind for kind, headings in word_lists("sections.csv").items() for heading in headings}
    return AhoCorasick(list(kinds), matchkind=MatchKind.LeftmostLongest), list(kinds.values())


@cache
def _listed_words() -> re.Pattern[str]:
    return re.compile(any_of("sections.csv", *word_lists("sections.csv")))


def _kind_by_ending(words: str) -> str:
    """By the longest listed ending: 妇科检查 is physical, though 检查 alone is not."""
    if "家族" in words:
        return "family"
    endings = _endings()
    unlisted = "illness" if words.startswith(word_lists("headings.csv")["today"]) else ""
    return next((endings[words[start:]] for start in range(len(words)) if words[start:] in endings), unlisted)


@cache
def _endings() -> dict[str, str]:
    return {word: kind for kind in _KINDS_BY_ENDING for word in word_lists("headings.csv")[f"ends_like_{kind}"]}


@cache
def _also_words() -> frozenset[str]:
    return frozenset(word_lists("headings.csv")["also_words"])


def is_also_a_word(heading: Heading) -> bool:
    """诊断 is a heading on its own, but not as the end of 病理诊断, nor 病史 as the end of 高血压病史."""
    return heading.words in _also_words()
