"""Reading notes with the dictionary and, if there is one, a trained tagger; and `extract`, which shows the result."""

import re
from collections.abc import Sequence
from typing import Protocol

from dxgraph.domain.knowledge import Concept, Knowledge
from dxgraph.domain.notes import Measurement, Mention, Note
from dxgraph.domain.observations import Observation, Span
from dxgraph.domain.results import Extraction, Result
from dxgraph.text.observing import NO_CONCEPT
from dxgraph.text.reader import Reader, ReadNote, Tagged

_CLAUSE = re.compile(r"[^,。;!\n\0]+")
_WORD = re.compile(r"[\u4e00-\u9fff]{2}")


class Tagger(Protocol):
    fingerprint: str

    def tag(self, texts: list[str]) -> Sequence[Sequence[tuple[int, int, str]]]: ...


class BatchReader:
    def __init__(self, reader: Reader, tagger: Tagger | None = None) -> None:
        self.reader, self._tagger = reader, tagger
        self.options = tagger and tagger.fingerprint

    def read(self, notes: list[Note], describe: bool = False) -> list[ReadNote]:
        """`describe` asks also for what makes no finding: see `ReadNote`."""
        tagged = self._tagger.tag([note.text for note in notes]) if self._tagger else [()] * len(notes)
        return [
            self.reader.read(note, [Tagged(*span) for span in spans], describe)
            for note, spans in zip(notes, tagged, strict=True)
        ]


class Extractor:
    result_type: type[Result] = Extraction

    def __init__(self, batch_reader: BatchReader, unread: bool = False) -> None:
        self._batch_reader, self._unread = batch_reader, unread
        self._concepts = batch_reader.reader.knowledge.concepts
        self.knowledge_hash = batch_reader.reader.knowledge.hash
        self.options: object = [batch_reader.options, unread]

    def predict(self, notes: list[Note]) -> list[Result]:
        reads = self._batch_reader.read(notes, describe=True)
        return [self._extraction(note, read) for note, read in zip(notes, reads, strict=True)]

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
            for start, end, indicator, value, _, _, problem in read.values
        ]
        return Extraction(
            id=note.id,
            knowledge=self.knowledge_hash,
            kept=note.kept,
            sex=read.sex,
            age=read.age,
            mentions=mentions_of(text, read, concepts),
            measurements=measurements,
            unread=[text[start:end].strip() for start, end in unread_spans(read)] if self._unread else [],
            warnings=read.disputes,
        )


class TaggerExtractor:
    """A tagger's spans alone, under their training labels. It needs no graph, since cues are not in one."""

    result_type: type[Result] = Extraction
    knowledge_hash = ""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger, self._reader = tagger, Reader(Knowledge([], {}, [], ""))
        self.options: object = tagger.fingerprint

    def predict(self, notes: list[Note]) -> list[Result]:
        return [
            Extraction(id=note.id, knowledge=self.knowledge_hash, kept=note.kept, mentions=self._mentions(note, spans))
            for note, spans in zip(notes, self._tagger.tag([note.text for note in notes]), strict=True)
        ]

    def _mentions(self, note: Note, spans: Sequence[tuple[int, int, str]]) -> list[Mention]:
        """A span that the reader would leave unread, as in a differential, is only `possible`."""
        tagged = self._reader.read(note, [Tagged(*span) for span in spans]).tagged
        read = {(found.start, found.end): found for found, _ in tagged}
        return [
            _mention(note.text, read[start, end], label, ())
            if (start, end) in read
            else Mention(start, end, note.text[start:end], label, None, "possible", spans=((start, end),))
            for start, end, label in spans
        ]


def mentions_of(text: str, read: ReadNote, concepts: Sequence[Concept]) -> list[Mention]:
    labelled = [
        *((found, concepts[found.concept].label) for found in read.observations if found.end > found.start),
        *((found, "Examination" if found.sign is None else "Sign") for found in read.descriptions),
        *read.tagged,
    ]
    mentions = {_mention(text, found, label, concepts) for found, label in labelled}
    return sorted(mentions, key=lambda m: (m.start, m.end, m.name, m.status, m.cue, m.past, m.doubted, m.spans))


def unread_spans(read: ReadNote) -> list[Span]:
    """The clauses that gave neither a finding nor a measurement."""
    given = read.cleaned.given
    clauses = [given(*clause.span()) for clause in _CLAUSE.finditer(read.layout.body) if _WORD.search(clause[0])]
    covered = bytearray(max((end for _, end in clauses), default=0))
    found = [*read.observations, *(observation for observation, _ in read.tagged)]
    for start, end in (*((one.start, one.end) for one in found), *((value.start, value.end) for value in read.values)):
        covered[start:end] = b"\1" * (end - start)
    return [(start, end) for start, end in clauses if not any(covered[start:end])]


def _mention(text: str, found: Observation, label: str, concepts: Sequence[Concept]) -> Mention:
    def name(place: int | None) -> str | None:
        return None if place is None or place == NO_CONCEPT else concepts[place].name

    return Mention(
        found.start,
        found.end,
        text[found.start : found.end],
        label,
        name(found.concept),
        found.status,
        found.cue,
        negated=found.polarity == "denied",
        doubted=found.certainty != "certain",
        past=found.time == "past",
        family=found.subject != "patient",
        subject=found.subject,
        section=found.section,
        examination=name(found.examination),
        side=found.side,
        site=name(found.site),
        sign=name(found.sign),
        spans=tuple(found.spans),
    )
