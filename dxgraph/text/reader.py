"""A note's text becomes the concepts that it mentions, each with its qualifiers."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from dxgraph.domain.characters import fold
from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.network import RESULT_KINDS
from dxgraph.domain.notes import Note
from dxgraph.text import similarity
from dxgraph.text.composition import Composer
from dxgraph.text.measurements import MeasurementReader, Reading
from dxgraph.text.patient import read_patient
from dxgraph.text.phrases import Head, Scan
from dxgraph.text.qualifiers import EXAMINED, NEGATED, OPINION, PAST, YEARS_AGO, Hit
from dxgraph.text.sections import Section, readable, split_sections, without_headings
from dxgraph.text.vocabulary import Vocabulary

# 无恶心，呕吐，发热等症状: the closing words show that these commas part a list.
_DENIED_LIST = re.compile(
    r"(?:无|否认)[^,。;\n]{1,20}(?:,[^,。;\n无有伴予]{1,12}){1,8}?等(?=症|不适|伴随|病史|表现|疾病|传染|慢性)"
)


class Tagged(NamedTuple):
    """A span from a neural tagger, under its training label."""

    start: int
    end: int
    label: str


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
        concepts = knowledge.concepts
        sites = (term.name for term in knowledge.labelled("Term").values() if term.properties.get("role") == "site")
        self._similarity = similarity.Similarity(vocabulary.names, sites)
        self._diseases = set(knowledge.labelled("Disease"))
        # What someone concluded, as against what the patient felt or did.
        self._conclusions = self._diseases | {
            place for place, concept in enumerate(concepts) if concept.properties.get("kind") in RESULT_KINDS
        }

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
        hits, others = self._settle(scan.heads, text)
        heads, nearest = scan.heads, self._similarity.nearest
        for start, end, flags, cue, first, last in scan.short:
            if first < last and (last - first > 2 or heads[first].concept != () or heads[last - 1].concept != ()):
                continue
            if (concept := nearest(text[start:end])) is not None:
                hits.append(self._by_kind((start, end, concept, flags, cue)))
        unlinked = self._join(others, hits, text) if others else []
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

    def _settle(self, heads: list[Head], text: str) -> tuple[list[Hit], list[Head]]:
        """Compose each sign, and keep a name only where its signs say nothing more exact."""
        compose, hierarchy = self.composer.compose, self.hierarchy
        hits: list[Hit] = []
        names, tagged = [], []
        for head in heads:
            concept = head.concept
            if type(concept) is int:
                names.append(head)
                if concept in self._diseases and (treated := self._vocabulary.treated(text, head.end)):
                    head.flags |= YEARS_AGO
                    head.cue = head.cue or treated[1] or treated[2]
            elif head.sign:
                name = head.name
                if name is not None and (name.name or (name.concept in self._diseases and not head.flags & EXAMINED)):
                    continue
                head.concept = found = compose(head.sign | head.sites | head.qualities)
                if head.extends is not None:
                    known = head.extends.concept or ()
                    if head.flags & NEGATED:
                        known += compose(head.sign | head.extends.sites | head.affirmed)
                    found = tuple(c for c in found if not any(c == k or c in hierarchy[k] for k in known))
                flags, cue = head.flags, head.cue
                if name is not None and (named := name.concept) is not None:
                    flags, cue = flags | name.flags, name.cue or cue
                    if named in found:
                        name.concept, head.start, head.end = None, min(head.start, name.start), max(head.end, name.end)
                    elif any(named in hierarchy[c] for c in found) or self._misplaced(name, head):
                        name.concept = None
                    else:
                        found = tuple(c for c in found if c not in hierarchy[named])
                for concept in found:
                    hits.append((head.start, head.end, concept, flags, cue))
            elif type(concept) is Tagged:
                tagged.append(head)
            elif concept is not None:
                hits += _measured(concept, head)
        hits += [
            (head.start, head.end, head.concept, head.flags, head.cue) for head in names if head.concept is not None
        ]
        return [self._by_kind(hit) if hit[3] & (OPINION | YEARS_AGO) else hit for hit in hits], tagged

    def _misplaced(self, name: Head, sign: Head) -> bool:
        """The bare name 压痛 means the abdomen's, but not in 乳突压痛."""
        return (
            sign.start < name.start
            and sign.end == name.end
            and bool(sign.sites)
            and (name.concept in self.composer.located and name.end - name.start <= 3)
        )

    def _by_kind(self, hit: Hit) -> Hit:
        start, end, concept, flags, cue = hit
        if concept in self._conclusions:
            return start, end, concept, flags | PAST if flags & YEARS_AGO else flags, cue
        flags &= ~(OPINION | YEARS_AGO)
        return start, end, concept, flags, cue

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
                hits.append(self._by_kind((head.start, head.end, concept, head.flags, head.cue)))
        return unlinked


def _measured(reading: Reading, head: Head) -> list[Hit]:
    """A number speaks for itself; only a result in words (无白细胞升高) can be denied."""
    flags = head.flags if reading.value is None else head.flags & ~NEGATED
    cue = head.cue if flags & ~EXAMINED else ""
    hits = [(head.start, head.end, finding, flags, cue) for finding in reading.present]
    if not flags & NEGATED:
        hits += [(head.start, head.end, finding, flags | NEGATED, "") for finding in reading.absent]
    return hits
