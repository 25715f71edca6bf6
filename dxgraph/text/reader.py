"""A note's text becomes observations: clean, layout, terms, qualify, compose, link."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import attrgetter, is_
from typing import Any, NamedTuple

from msgspec.structs import replace

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.notes import Note
from dxgraph.domain.observations import Observation
from dxgraph.domain.patient import settle_age, settle_sex
from dxgraph.text.clean import CleanText, clean
from dxgraph.text.compose import compose
from dxgraph.text.grammar import opens_with_a_bearing, unknown_characters
from dxgraph.text.layout import Layout, lay_out
from dxgraph.text.lexicon import Lexicon
from dxgraph.text.link import ConceptLinker, Link
from dxgraph.text.numerals import NUMERAL
from dxgraph.text.observing import NO_CONCEPT, ConceptKinds, Observer
from dxgraph.text.patient import find_age, read_patient
from dxgraph.text.phrases import NO_SITE, Phrase, borrowed_span
from dxgraph.text.qualify import qualify
from dxgraph.text.sections import Section
from dxgraph.text.similarity import LONGEST, SHORTEST, Similarity
from dxgraph.text.terms import Tokens, find_terms
from dxgraph.text.unlisted import UnlistedFinder
from dxgraph.text.values.reader import ValueReader
from dxgraph.text.values.value import Value
from dxgraph.text.ways import WayIndex

_POSITION = attrgetter("start", "end")
# A clause that says all is well (皮肤弹性正常) is no slip for a finding.
_SHORT_CLAUSE = re.compile(
    rf"[,。;\0]无?+([\u4e00-\u9fff]{{{SHORTEST},{LONGEST}}}+)(?<![常好可齐中在如称清晰圆作及查])(?=[,。;\n])"
)


class Tagged(NamedTuple):
    """A span from a neural tagger, under its training label."""

    start: int
    end: int
    label: str


class ReadNote(NamedTuple):
    """Observations and values count in the text as given, and the layout in the `cleaned` text.

    `observations` are of findings and diseases. If they were asked for, `descriptions` are the rest, which have no
    concept: a sign at a site (左股骨颈骨折), or an examination that found nothing, which is denied and has no sign.
    `tagged` holds a tagger's spans that name no concept, with their labels.
    `unlisted` holds stated diagnoses that the graph lacks, each with its name and code in the user's ICD table, if any.
    `affirmed` is the text less what is denied or another person's.
    `disputes` warns of a sex or an age that was left unknown, since its column and the text disagree.
    """

    sex: str | None
    age: float | None
    observations: list[Observation]
    values: list[Value]
    descriptions: list[Observation]
    tagged: list[tuple[Observation, str]]
    cleaned: CleanText
    layout: Layout
    disputes: list[str]
    department: str | None
    unlisted: list[tuple[Observation, str, str | None]]
    affirmed: str

    @property
    def sections(self) -> list[Section]:
        return self.layout.sections


class Reader:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.hierarchy = hierarchy = Hierarchy(knowledge)
        self.lexicon = lexicon = Lexicon(knowledge, hierarchy)
        self.ways = WayIndex(knowledge, hierarchy, lexicon)
        self._linker = ConceptLinker(knowledge, hierarchy, lexicon, self.ways)
        self._values = ValueReader(knowledge)
        sites = (knowledge.concepts[place].name for place, role in lexicon.roles.items() if role == "site")
        self._similarity = Similarity(lexicon.names, sites)
        self._samples = lexicon.listed_terms("samples")
        self._unlisted = UnlistedFinder(knowledge)
        self._kinds = ConceptKinds.of(knowledge)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.knowledge,)

    def read(self, note: Note, tagged: Sequence[Tagged] = (), describe: bool = False) -> ReadNote:
        cleaned = clean(note.text, self.lexicon.splits_word)
        layout = lay_out(cleaned.text)
        sex, age, disputes = _patient(note, layout.readable)
        values = self._values.read(layout.readable, sex, age)
        tokens = find_terms(layout.body, self.lexicon, [value[:2] for value in values])
        qualifiers = qualify(tokens, layout.sections)
        phrases, reports = compose(tokens, layout.sections, qualifiers.polarity, self._samples)
        results = [(section.start, section.end) for section in layout.sections if section.kind == "exams"]
        links, unlinked = self._linker.link(tokens, phrases, qualifiers.polarity, results)
        links += self._misspelt(tokens)
        links += self._crawled(tokens, links)
        untagged = self._join(tagged, cleaned, tokens, links) if tagged else []

        observer = Observer(cleaned, layout.sections, tokens, qualifiers, reports, self._kinds, describe)
        observed = list(map(observer.observe, links))
        observed += _of_values(values, observer)
        described = [_described(tokens, phrase, observer) for phrase in unlinked] if describe else []
        spans = [(observer.observe(Link(NO_CONCEPT, start, end, start)), label) for start, end, label in untagged]
        unlisted = [
            (found, name, code)
            for name, code, start, end in self._unlisted.find(tokens, links)
            if (found := observer.observe(Link(NO_CONCEPT, start, end, end - 1)))
        ]
        if cleaned.origins is not None:
            values = [_as_given(value, cleaned) for value in values]
        return ReadNote(
            sex,
            age,
            sorted(filter(None, observed), key=_POSITION),
            values,
            list(filter(None, described)),
            [(span, label) for span, label in spans if span],
            cleaned,
            layout,
            disputes,
            note.department,
            unlisted,
            # The two are the same object only where both are None.
            "".join(compress(tokens.text, map(is_, qualifiers.polarity, qualifiers.subject))),
        )

    def _misspelt(self, tokens: Tokens) -> Iterator[Link]:
        """A short clause that holds nothing known may be one slip of the pen away from a name."""
        for clause in _SHORT_CLAUSE.finditer("。" + tokens.text):
            start, end = clause.start(1) - 1, clause.end(1) - 1
            if tokens.has_head(start, end) or (concept := self._similarity.nearest(clause[1])) is None:
                continue
            # 进餐后缓解 is all known words, and so no slip for 进糖后缓解.
            edges = [0, *(edge for _, *span in self.lexicon.word_layer.find(clause[1]) for edge in span), end - start]
            if any(
                unknown_characters(clause[1][first:last]) for first, last in zip(edges[::2], edges[1::2], strict=True)
            ):
                yield Link(concept, start, end, start)

    def _crawled(self, tokens: Tokens, curated: list[Link]) -> list[Link]:
        """A reference source's name counts unless one of its ends cuts a curated match, as 肝炎 does in 乙型肝炎."""
        if (layer := self.lexicon.reference_layer) is None:
            return []
        within = bytearray(len(tokens.text) + 1)
        hiding = (span for *span, word in zip(tokens.starts, tokens.ends, tokens.words, strict=True) if word.hides)
        for start, end in (*((link.start, link.end) for link in curated), *hiding):
            within[start + 1 : end] = b"\1" * (end - start - 1)
        return [
            Link(layer.meanings[index], start, end, start)
            for index, start, end in layer.find(tokens.text)
            if not (within[start] or within[end])
        ]

    def _join(self, tagged: Sequence[Tagged], cleaned: CleanText, tokens: Tokens, links: list[Link]) -> list[Tagged]:
        """Adds to `links` the tagged spans that the dictionary missed and similarity names. Returns the rest."""
        covered = bytearray(len(tokens.text))
        for link in links:
            covered[link.start : link.end] = b"\1" * (link.end - link.start)
        origins = cleaned.origins or range(len(cleaned.text))
        rest = []
        for span in tagged:
            start, end = bisect_left(origins, span.start), bisect_left(origins, span.end)
            if start < end and tokens.text[start] != "\0" and not any(covered[start:end]):
                if (concept := self._similarity.nearest(tokens.text[start:end])) is None:
                    rest.append(Tagged(start, end, span.label))
                else:
                    links.append(Link(concept, start, end, start))
        return rest


def _patient(note: Note, text: str) -> tuple[str | None, float | None, list[str]]:
    sex, age = read_patient(text)
    written = None if note.age is None else find_age(text)
    is_rough = written is not None and not re.search(NUMERAL, text[written.start : written.end])
    (sex, about_sex), (age, about_age) = settle_sex(note.sex, sex), settle_age(note.age, age, is_rough)
    return sex, age, list(filter(None, (about_sex, about_age)))


def _as_given(value: Value, cleaned: CleanText) -> Value:
    start, end = cleaned.given(value.start, value.end)
    return value._replace(start=start, end=end)


def _of_values(values: list[Value], observer: Observer) -> Iterator[Observation | None]:
    """A number speaks for itself; only a result in words (无白细胞升高) can be denied."""
    for start, end, _, value, present, absent, _ in values:
        denied = None if value is None else False
        affirmed = [observer.observe(Link(finding, start, end, start), denied, value) for finding in present]
        yield from affirmed
        if not (affirmed and affirmed[0] and affirmed[0].polarity == "denied"):
            for finding in absent:
                observation = observer.observe(Link(finding, start, end, start), True, value)
                if observation and observation.polarity == "denied":
                    yield observation


def _described(tokens: Tokens, phrase: Phrase, observer: Observer) -> Observation | None:
    word = tokens.words[phrase.sign]
    if word.normal:
        normal = observer.observe(Link(NO_CONCEPT, phrase.start, phrase.end, phrase.anchor, phrase), denied=True)
        return normal and replace(normal, sign=None)
    if phrase.site is not NO_SITE and _site_is_a_guess(tokens, phrase):
        phrase = replace(phrase, site=NO_SITE)
    return observer.observe(
        Link(NO_CONCEPT, phrase.start, phrase.end, phrase.anchor, phrase, borrowed_span(tokens, phrase))
    )


def _site_is_a_guess(tokens: Tokens, phrase: Phrase) -> bool:
    """No finding has borne it out, and it is only a landmark (气管前方), or is borrowed from too far."""
    site = phrase.site.tokens[-1]
    if opens_with_a_bearing(tokens.text, tokens.ends[site]):
        return True
    if not phrase.borrowed:
        return False
    clauses = tokens.text.count(",", tokens.ends[site], phrase.start)
    if phrase.examination is None:
        return bool(clauses or tokens.words[site].signs)
    return clauses > 1 or "。" in tokens.text[tokens.ends[site] : phrase.start]
