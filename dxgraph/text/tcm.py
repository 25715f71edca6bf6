"""A TCM note's findings and its chief complaint, by the reader that `diagnose` uses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.notes import Note
from dxgraph.domain.observations import Observation, Span
from dxgraph.text.reader import Reader, ReadNote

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
_SENTENCE = re.compile(r"[^。\n]+")


class TcmFinding(NamedTuple):
    """A finding that the patient has. It is `certain` unless doubted or past."""

    finding: int
    start: int
    end: int
    certain: bool
    in_complaint: bool


class TcmNote(NamedTuple):
    """`unread` holds, if asked for, the short phrases that gave nothing, and whether each is in the complaint."""

    findings: list[TcmFinding]
    complaint: Span | None
    unread: list[tuple[str, bool]]


class TcmReader:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge, self._reader = knowledge, Reader(knowledge)
        self.hierarchy = self._reader.hierarchy
        kinds = ((place, finding.properties.get("kind")) for place, finding in knowledge.labelled("Finding").items())
        self._examined = {place for place, kind in kinds if kind in ("tongue", "pulse")}

    def read(self, note: Note, unread: bool = False) -> TcmNote:
        read = self._reader.read(note)
        held = self._held(read)
        symptoms = [found.start for found in held if found.concept not in self._examined and found.time == "current"]
        complaint = _complaint(read, symptoms)
        first, last = complaint or (0, 0)
        findings = [
            TcmFinding(found.concept, found.start, found.end, found.status == "present", first <= found.start < last)
            for found in held
        ]
        phrases = [(phrase, first <= start < last) for phrase, start in _unread(read)] if unread else []
        return TcmNote(findings, complaint, phrases)

    def _held(self, read: ReadNote) -> list[Observation]:
        """Nobody supposes a tongue or a pulse: the 若 of 若有所失，舌淡，脉细 opens a description, and no condition."""
        supposed = [found for found in read.observations if found.certainty == "hypothetical"]
        examined = [found.start for found in supposed if found.concept in self._examined and not found.borrowed]
        sentences = (read.cleaned.given(*sentence.span()) for sentence in _SENTENCE.finditer(read.cleaned.text))
        described = [(start, end) for start, end in sentences if any(start <= offset < end for offset in examined)]
        return [
            found
            for found in read.observations
            if found.status in ("present", "history", "possible")
            and (found.certainty in ("certain", "doubted") or any(a <= found.start < b for a, b in described))
        ]


def _complaint(read: ReadNote, symptoms: list[int]) -> Span | None:
    """Under its heading; or after 主诉, or between 因 and 就诊; or else the first clause with a symptom."""
    text, given = read.cleaned.text, read.cleaned.given
    for section in read.sections:
        if section.kind == "complaint" and (stated := _SENTENCE.search(text, section.body, section.end)):
            return given(stated.start(), min(stated.end(), stated.start() + _LONGEST_COMPLAINT))
    spans = [given(*found.span(found.lastindex or 0)) for found in _STATED.finditer(text)]
    if stated_span := next((s for s in spans if any(s[0] <= start < s[1] for start in symptoms)), None):
        return stated_span
    if not symptoms:
        return None
    clauses = (given(*clause.span()) for clause in _CLAUSE.finditer(text))
    start, end = next(clause for clause in clauses if clause[1] > symptoms[0])
    start = max(start, symptoms[0] - _LONGEST_COMPLAINT // 2)
    return start, min(end, start + _LONGEST_COMPLAINT)


def _unread(read: ReadNote) -> Iterator[tuple[str, int]]:
    """Each phrase, and where it starts."""
    text = read.cleaned.text
    covered = {offset for found in read.observations for offset in range(found.start, found.end)}
    for section in read.sections:
        for clause in _CLAUSE.finditer(text, section.body, section.end) if section.kind in _CURRENT else ():
            for phrase in () if _NO_FINDING.search(clause[0]) else _PHRASE.finditer(text, *clause.span()):
                start, end = read.cleaned.given(*phrase.span())
                if covered.isdisjoint(range(start, end)):
                    yield phrase[0], start
