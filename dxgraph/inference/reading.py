"""Reading notes with the dictionary and, if there is one, a trained tagger; and `extract`, which shows the result."""

import re
from collections.abc import Sequence
from typing import Protocol

from dxgraph.domain.characters import fold
from dxgraph.domain.knowledge import Concept
from dxgraph.domain.notes import Measurement, Mention, Note
from dxgraph.domain.results import Extraction, Result
from dxgraph.text.qualifiers import ADVISED, DOUBTED, FAMILY, NEGATED, OPINION, PAST, status_of
from dxgraph.text.reader import Reader, ReadNote
from dxgraph.text.sections import readable, without_headings
from dxgraph.text.settling import Tagged

_CLAUSE = re.compile(r"[^,。;!\n\0]+")
_WORD = re.compile(r"[\u4e00-\u9fff]{2}")


class Tagger(Protocol):
    fingerprint: str

    def tag(self, texts: list[str]) -> Sequence[Sequence[tuple[int, int, str]]]: ...


class NoteReading:
    def __init__(self, reader: Reader, tagger: Tagger | None = None) -> None:
        self.reader, self._tagger = reader, tagger
        self.options = tagger and tagger.fingerprint

    def read(self, notes: list[Note]) -> list[ReadNote]:
        if self._tagger is None:
            return [self.reader.read(note) for note in notes]
        tagged = self._tagger.tag([note.text for note in notes])
        return [self.reader.read(n, [Tagged(*span) for span in spans]) for n, spans in zip(notes, tagged, strict=True)]


class Extractor:
    result_type: type[Result] = Extraction

    def __init__(self, reading: NoteReading, unread: bool = False) -> None:
        self._reading, self._unread = reading, unread
        self._concepts = reading.reader.knowledge.concepts
        self.knowledge_hash = reading.reader.knowledge.hash
        self.options: object = [reading.options, unread]

    def predict(self, notes: list[Note]) -> list[Result]:
        return [self._extraction(note, read) for note, read in zip(notes, self._reading.read(notes), strict=True)]

    def _extraction(self, note: Note, read: ReadNote) -> Extraction:
        text, concepts = note.text, self._concepts
        measurements = [
            Measurement(
                start,
                end,
                text[start:end],
                concepts[indicator].name,
                value,
                concepts[indicator].properties.get("unit", ""),
                problem or None,
            )
            for start, end, indicator, value, _, _, problem in read.readings
        ]
        return Extraction(
            id=note.id,
            knowledge=self.knowledge_hash,
            kept=note.kept,
            sex=read.sex,
            age=read.age,
            mentions=mentions_of(text, read, concepts),
            measurements=measurements,
            unread=unread_phrases(text, read) if self._unread else [],
        )


class TaggerExtractor:
    """A tagger's spans alone, under its training labels. It needs no graph."""

    result_type: type[Result] = Extraction
    knowledge_hash = ""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self.options: object = tagger.fingerprint

    def predict(self, notes: list[Note]) -> list[Result]:
        return [
            Extraction(
                id=note.id,
                knowledge=self.knowledge_hash,
                kept=note.kept,
                mentions=[_mention(note.text, *span, None, 0, "") for span in spans],
            )
            for note, spans in zip(notes, self._tagger.tag([note.text for note in notes]), strict=True)
        ]


def mentions_of(text: str, read: ReadNote, concepts: Sequence[Concept]) -> list[Mention]:
    mentions = {
        _mention(text, start, end, concepts[place].label, concepts[place].name, flags, cue)
        for start, end, place, flags, cue in read.hits
        if end > start
    }
    mentions |= {_mention(text, *span, None, flags, cue) for span, flags, cue in read.unlinked}
    return sorted(mentions, key=lambda m: (m.start, m.end, m.concept or "", m.status, m.cue, m.past, m.doubted))


def unread_phrases(text: str, read: ReadNote) -> list[str]:
    """The clauses that gave neither a mention nor a measurement."""
    covered = bytearray(len(text))
    spans = [hit[:2] for hit in read.hits] + [(found.start, found.end) for found in read.readings]
    spans += [(span.start, span.end) for span, _, _ in read.unlinked]
    for start, end in spans:
        covered[start:end] = b"\1" * (end - start)
    body = without_headings(readable(fold(text), read.sections), read.sections)
    clauses = (clause.span() for clause in _CLAUSE.finditer(body) if _WORD.search(clause[0]))
    return [text[start:end].strip() for start, end in clauses if not any(covered[start:end])]


def _mention(text: str, start: int, end: int, label: str, concept: str | None, flags: int, cue: str) -> Mention:
    status = status_of(flags)
    return Mention(
        start,
        end,
        text[start:end],
        label,
        concept,
        status,
        "" if status == "present" else cue,
        negated=bool(flags & NEGATED),
        doubted=bool(flags & (DOUBTED | ADVISED | OPINION)),
        past=bool(flags & PAST),
        family=bool(flags & FAMILY),
    )
