"""A note's text becomes the concepts that it mentions, each with its qualifiers."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from dxgraph.domain.characters import fold
from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.notes import Note
from dxgraph.text import similarity
from dxgraph.text.composition import Composer
from dxgraph.text.crawled import CrawledNames
from dxgraph.text.measurements import MeasurementReader, Reading
from dxgraph.text.patient import read_patient
from dxgraph.text.phrases import Head, Scan
from dxgraph.text.qualifiers import OPINION, Hit
from dxgraph.text.sections import Section, readable, split_sections, without_headings
from dxgraph.text.settling import Settler, Tagged
from dxgraph.text.vocabulary import Vocabulary

# 无恶心，呕吐，发热等症状: the closing words show that these commas part a list.
_DENIED_LIST = re.compile(
    r"(?:无|否认)[^,。;\n]{1,20}(?:,[^,。;\n无有伴予]{1,12}){1,8}?等(?=症|不适|伴随|病史|表现|疾病|传染|慢性)"
)


class ReadNote(NamedTuple):
    """`unlinked` holds tagged spans that name no concept, as (span, flags, cue)."""

    sex: str | None
    age: float | None
    sections: list[Section]
    hits: list[Hit]
    readings: list[Reading]
    unlinked: list[tuple[Tagged, int, str]]


class Reader:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.hierarchy = Hierarchy(knowledge)
        self.composer = Composer(knowledge, self.hierarchy)
        self._vocabulary = vocabulary = Vocabulary(knowledge, self.hierarchy)
        self._measurements = MeasurementReader(knowledge)
        sites = (term.name for term in knowledge.labelled("Term").values() if term.properties.get("role") == "site")
        self._similarity = similarity.Similarity(vocabulary.names, sites)
        self._settler = Settler(knowledge, self.hierarchy, self.composer, vocabulary)
        self._crawled = CrawledNames(self._settler.by_kind)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.knowledge,)

    def read(self, note: Note, tagged: Sequence[Tagged] = ()) -> ReadNote:
        folded = fold(note.text)
        sections = split_sections(folded)
        text = readable(folded, sections)
        sex, age = read_patient(text)
        sex, age = note.sex or sex, age if note.age is None else note.age
        readings = self._measurements.read(text, sex, age)
        if "等" in text:
            text = _DENIED_LIST.sub(lambda denied: denied[0].replace(",", "、"), text)
        scan = self._scan(text, sections, readings, [span for span in tagged if text[span.start] != "\0"])
        hits, others = self._settler.settle(scan.heads, text)
        heads, nearest = scan.heads, self._similarity.nearest
        for start, end, flags, cue, first, last in scan.short:
            if first < last and (last - first > 2 or heads[first].concept != () or heads[last - 1].concept != ()):
                continue
            if (concept := nearest(text[start:end])) is not None:
                hits.append(self._settler.by_kind((start, end, concept, flags, cue)))
        unlinked = self._join(others, hits, text) if others else []
        if scan.crawled:
            hits += self._crawled.hits(scan.crawled, hits, text)
        return ReadNote(sex, age, sections, hits, readings, unlinked)

    def _scan(self, text: str, sections: list[Section], readings: list[Reading], tagged: list[Tagged]) -> Scan:
        vocabulary = self._vocabulary
        # At one offset the stable sort keeps this order, so that a name is known before the words inside it.
        events: list[tuple[int, int, Any]] = [(start, body, (Scan.section, kind)) for kind, start, body, _ in sections]
        events += [(reading.start, reading.end, (Scan.measurement, reading)) for reading in readings]
        events += [(span.start, span.end, (Scan.aside, span)) for span in tagged]
        body = without_headings(text, sections)
        for layer in (vocabulary.reference_layer, vocabulary.name_layer):
            if layer is not None:
                steps = layer.steps
                events += [(start, end, steps[index]) for index, start, end in layer.find(body)]
        events.sort(key=itemgetter(0))
        events.append((len(text) + 1, 0, None))
        # Words outnumber the rest five to one, so the rest are merged into them.
        scan, steps, others = Scan(body, vocabulary.touch), vocabulary.word_layer.steps, iter(events)
        due, due_end, due_step = next(others)
        for index, start, end in vocabulary.word_layer.find(body + "。"):
            while due <= start:
                due_step[0](scan, due_step[1], due, due_end)
                due, due_end, due_step = next(others)
            step, value = steps[index]
            step(scan, value, start, end)
        return scan

    def _join(self, tagged: list[Head], hits: list[Hit], text: str) -> list[tuple[Tagged, int, str]]:
        """Tagged spans that the dictionary did not reach: linked by similarity, or else left unlinked."""
        covered = bytearray(len(text))
        for start, end, *_ in hits:
            covered[start:end] = b"\1" * (end - start)
        unlinked = []
        for head in tagged:
            if any(covered[head.start : head.end]):
                continue
            if (concept := self._similarity.nearest(text[head.start : head.end])) is None:
                unlinked.append((head.concept, head.flags & ~OPINION, head.cue))
            else:
                hits.append(self._settler.by_kind((head.start, head.end, concept, head.flags, head.cue)))
        return unlinked
