"""Headings split a note into sections, some of which must never be read."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from dxgraph.text.cues import any_of
from dxgraph.text.headings import Heading, headings_in, is_also_a_word

UNREAD = ("label", "ignored")
_BACKGROUND = ("past", "family")
_SENTENCE = re.compile(r"[^。\n]+")
_NUMBERED = re.compile(r" *(?:\(?\d{1,2}[.、)]|[①-⑩])")
_NARRATIVE = re.compile(r"患者|患儿|本人|[:\d今昨现]|.{16}")
# 门诊诊断：肠炎，输液后依然发热
_TREATED_SINCE = re.compile(r",(?=[经予给][^,。;\n]{2,12}?(?:后|治疗)|(?:治疗|服药|用药|输液)后|[仍现])")
_NO_HISTORY = re.compile(r".{0,6}(?:无|无殊|特殊|不详|阴性)")


class Section(NamedTuple):
    """`start` is where its heading begins, and `body` where the words to be read do."""

    kind: str
    start: int
    body: int
    end: int


def split_sections(text: str) -> list[Section]:
    """Sections that cover a clean text. What comes before any heading is the present illness."""
    sections: list[Section] = []
    opened = Heading(0, 0, "", "illness", True, True, True)
    for heading in headings_in(text):
        if heading.start >= opened.end and (kind := _kind_opened(heading, opened.kind, text)):
            sections += _until_it_really_ends(opened, heading.start, text)
            # An unlisted heading may say what was examined (腹部CT), so its words are read.
            opened = replace(heading, kind=kind, end=heading.end if heading.listed else heading.start)
    return [*sections, *_until_it_really_ends(opened, len(text), text)]


def readable(text: str, sections: list[Section]) -> str:
    """The text with labels, differentials, plans and consent blanked out, at the same offsets."""
    if not any(section.kind in UNREAD for section in sections):
        return text
    return "".join("\0" * (end - start) if kind in UNREAD else text[start:end] for kind, start, _, end in sections)


def without_headings(text: str, sections: list[Section]) -> str:
    """Each heading becomes a line break. 既往史 and 家族史 are made of cues, which must not act a second time."""
    return "".join(
        [("\n" * (body > start)).ljust(body - start, "\0") + text[body:end] for _, start, body, end in sections]
    )


def _kind_opened(heading: Heading, current: str, text: str) -> str:
    """The kind of section that a heading opens inside the current one, or nothing if it is no heading there."""
    if not heading.listed:
        return _kind_of_unlisted(heading, current)
    if heading.opening:
        return heading.kind
    # Inside a differential, "查体：" describes the rival disease. After a report, "诊断：" is the report's own.
    nested = current == "ignored" and heading.kind in ("physical", "exams")
    unclear = is_also_a_word(heading) and (current == "exams" or text[heading.start - 1] not in "。; ,")
    return "" if nested or unclear else heading.kind


def _kind_of_unlisted(heading: Heading, current: str) -> str:
    """Most unlisted headings are a section's own subheadings: 腹部 in an examination, 胆囊炎 in a differential."""
    today = bool(_words("today").match(heading.words))
    if current in _BACKGROUND:
        if heading.kind in _BACKGROUND:
            return heading.kind if heading.kind != current else ""
        if heading.opening or today or heading.kind == "physical":
            return heading.kind or "illness"
    elif current in UNREAD:
        if heading.opening and heading.kind and (today or heading.kind == "illness"):
            return heading.kind
    elif heading.opening and heading.kind != current:
        ends_complaint = current == "complaint" and heading.kind
        if heading.kind in (*_BACKGROUND, "illness") or ends_complaint or current == "exams" != heading.kind != "":
            return heading.kind
    return ""


def _until_it_really_ends(heading: Heading, end: int, text: str) -> Iterator[Section]:
    """The heading's section, and whatever follows it under no heading of its own."""
    kind, start, body = heading.kind, heading.start, heading.end
    if kind in _BACKGROUND or kind in UNREAD:
        if kind == "label" and (narrative := _TREATED_SINCE.search(text, body, end)):
            yield Section(kind, start, body, narrative.start())
            yield Section("illness", narrative.start(), narrative.start(), end)
            return
        previous = ""
        for sentence in _SENTENCE.finditer(text, body, end):
            if previous and (following := _kind_resumed(heading, previous, sentence)):
                yield Section(kind, start, body, sentence.start())
                yield Section(following, sentence.start(), sentence.start(), end)
                return
            previous = sentence[0].strip()
    yield Section(kind, start, body, end)


def _kind_resumed(heading: Heading, previous: str, found: re.Match[str]) -> str:
    sentence = found[0]
    if found.string[found.start() - 1] == "\n" and _progress_opening().match(sentence):
        return "illness"
    if heading.kind in UNREAD:
        # 外院就诊，门诊诊断：胃炎。服药后仍呕血
        inline = not heading.opening and is_also_a_word(heading) and not _NUMBERED.match(sentence)
        return "illness" if inline else ""
    if _examination_opening().match(sentence):
        return "physical"
    if heading.kind == "family" and "史" not in sentence and not _words("about_relatives").search(sentence):
        tells = _NO_HISTORY.fullmatch(previous) or (_NARRATIVE.search(sentence) and not _NUMBERED.match(sentence))
        return "illness" if tells else ""
    return ""


@cache
def _words(kind: str) -> re.Pattern[str]:
    return re.compile(any_of("headings.csv", kind))


@cache
def _progress_opening() -> re.Pattern[str]:
    """A time of day, or words such as 术后第2天."""
    return re.compile(
        rf" *(?:[\d/.-]{{0,10}} ?\d\d?:\d\d|{any_of('headings.csv', 'progress_openers')}(?!随访|复诊|手术))"
    )


@cache
def _examination_opening() -> re.Pattern[str]:
    openers = any_of("headings.csv", "examination_openers")
    return re.compile(rf" *(?:{openers}(?!发现|时|中|良好|好|可|尚可)|(?:t|体温)[: ]*[34]\d|bp[: ]*\d)")
