"""A TCM note's findings and its chief complaint, by the reader that `diagnose` uses."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dxgraph.domain.characters import fold
from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.notes import Note
from dxgraph.text.qualifiers import ADVISED, DOUBTED, FAMILY, NEGATED, OPINION, PAST, Hit
from dxgraph.text.reader import Reader, ReadNote
from dxgraph.text.vocabulary import wordings

Span = tuple[int, int]
_LEFT_OUT = NEGATED | FAMILY | ADVISED | OPINION
_CURRENT = ("complaint", "illness", "physical")
_LONGEST_COMPLAINT = 60
_STATED = re.compile(
    r"(?:主诉|主症|主因)[为是: ]*([^。;\n]{2,60})|[因以]([^。;\n]{2,60}?)(?:前来|来|而)?(?:为主诉|[就求]诊|入院|来诊)"
)
_CLAUSE = re.compile(r"[^,。;\n]+")
_PHRASE = re.compile(r"(?<![^\W_])[\u4e00-\u9fff]{2,8}(?![^\W_])")
# Wording about the person, the course or the care, a denial, or word that all is well is never a finding.
_NO_FINDING = re.compile(
    r"患者|患儿|病人|[某岁男女姓氏婚无未否没]|[发起]病|病[程情史]|反复|逐渐|表现|多[见发]于|检查|治疗|[诊院药]|[正如]常|[可调]$"
)
_SITE_REACH = 12
# 脉沉，细 and 带下量多，色黄质稠: such a clause goes on with the one before it.
_CONTINUING = re.compile(r".{0,3}|[或而且伴兼]?[色质量边按重].{0,12}|[或而且兼].{0,4}")


class Observation(NamedTuple):
    """A finding that the patient has. It is `certain` unless doubted or past."""

    finding: int
    start: int
    end: int
    certain: bool
    in_complaint: bool


class TcmNote(NamedTuple):
    """`unread` holds, if asked for, the short phrases that gave nothing, and whether each is in the complaint."""

    observations: list[Observation]
    complaint: Span | None
    unread: list[tuple[str, bool]]


class TcmReader:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge, self._reader = knowledge, Reader(knowledge)
        self.hierarchy = self._reader.hierarchy
        kinds = ((place, finding.properties.get("kind")) for place, finding in knowledge.labelled("Finding").items())
        self._examined = {place for place, kind in kinds if kind in ("tongue", "pulse")}
        self._anchors = _anchors(knowledge, self.hierarchy)

    def read(self, note: Note, unread: bool = False) -> TcmNote:
        read, text = self._reader.read(note), fold(note.text)
        hits = sorted(hit for hit in read.hits if not hit[3] & _LEFT_OUT and self._is_at_its_site(hit, text))
        complaint = self._complaint(read, hits, text)
        first, last = complaint or (0, 0)
        observations = [
            Observation(finding, start, end, not flags & (DOUBTED | PAST), first <= start < last)
            for start, end, finding, flags, _ in hits
        ]
        phrases = [(phrase[0], first <= phrase.start() < last) for phrase in _unread(read, text)] if unread else []
        return TcmNote(observations, complaint, phrases)

    def _is_at_its_site(self, hit: Hit, text: str) -> bool:
        """The reader carries a site on to later clauses, but the 细 of 脉数，饮食宜细软 is not the pulse's."""
        start, end, finding, *_ = hit
        if (anchors := self._anchors.get(finding)) is None:
            return True
        window = max(0, start - _SITE_REACH)
        begin = max(window, *(text.rfind(mark, window, start) + 1 for mark in ",。;\n"))
        clause = match[0] if (match := _CLAUSE.match(text, begin, end + _SITE_REACH)) else ""
        return bool(_CONTINUING.fullmatch(clause)) or any(anchor in clause for anchor in anchors)

    def _complaint(self, read: ReadNote, hits: list[Hit], text: str) -> Span | None:
        """Under its heading; or after 主诉, or between 因 and 就诊; or else the first clause with a symptom."""
        for section in read.sections:
            if section.kind == "complaint" and (stated := re.compile(r"[^。\n]+").search(text, *section[2:])):
                return stated.start(), min(stated.end(), stated.start() + _LONGEST_COMPLAINT)
        symptoms = [hit[0] for hit in hits if hit[2] not in self._examined and not hit[3] & PAST]
        spans = [found.span(found.lastindex or 0) for found in _STATED.finditer(text)]
        if stated_span := next((s for s in spans if any(s[0] <= start < s[1] for start in symptoms)), None):
            return stated_span
        if not symptoms:
            return None
        start, end = next(clause.span() for clause in _CLAUSE.finditer(text) if clause.end() > symptoms[0])
        start = max(start, symptoms[0] - _LONGEST_COMPLAINT // 2)
        return start, min(end, start + _LONGEST_COMPLAINT)


def _unread(read: ReadNote, text: str) -> Iterator[re.Match[str]]:
    covered = bytearray(len(text))
    for start, end, *_ in read.hits:
        covered[start:end] = b"\1" * (end - start)
    for section in read.sections:
        for clause in _CLAUSE.finditer(text, section.body, section.end) if section.kind in _CURRENT else ():
            if not _NO_FINDING.search(clause[0]):
                phrases = _PHRASE.finditer(text, *clause.span())
                yield from (phrase for phrase in phrases if not any(covered[phrase.start() : phrase.end()]))


def _anchors(knowledge: Knowledge, hierarchy: Hierarchy) -> dict[int, set[str]]:
    """For each finding that is composed with a site: its own names, and the wordings of those sites."""
    words: dict[int, set[str]] = defaultdict(set)
    sites = {place for place, term in knowledge.labelled("Term").items() if term.properties.get("role") == "site"}
    for wording, place, _ in wordings(knowledge):
        for meant in (place, *hierarchy[place]):
            words[meant].add(wording)
    anchors: dict[int, set[str]] = {}
    for edge in knowledge.of("COMPOSED_OF"):
        if edge.end in sites:
            anchors.setdefault(edge.start, set(words[edge.start])).update(words[edge.end])
    return anchors
