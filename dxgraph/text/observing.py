"""A concept at a span, with the qualifiers that govern it there, as an observation in the note as given."""

from typing import Any, NamedTuple

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.network import RESULT_KINDS
from dxgraph.domain.observations import Observation
from dxgraph.text.clean import CleanText
from dxgraph.text.link import Link, site_and_side
from dxgraph.text.qualify import Qualifiers
from dxgraph.text.qualify.certainty import ONLY_NAMED, REMEDY
from dxgraph.text.qualify.polarity import UNCLEAR
from dxgraph.text.qualify.time import DATED, PAST, TREATED
from dxgraph.text.sections import Section
from dxgraph.text.terms import Tokens

NO_CONCEPT = -1


class ConceptKinds(NamedTuple):
    """Some cues hold only for some concepts.

    `conclusions` are diseases and results: what someone found, not what was felt. `illnesses` are what an operation
    may treat, `background` the habits, drugs and operations, and `circumstances` an age, a trade or an outbreak.
    """

    conclusions: frozenset[int]
    illnesses: frozenset[int]
    background: frozenset[int]
    circumstances: frozenset[int]

    @classmethod
    def of(cls, knowledge: Knowledge) -> "ConceptKinds":
        findings = knowledge.labelled("Finding")

        def of_kind(*kinds: str) -> frozenset[int]:
            return frozenset(place for place, finding in findings.items() if finding.properties.get("kind") in kinds)

        conclusions = of_kind(*RESULT_KINDS).union(knowledge.labelled("Disease"))
        illnesses = conclusions | of_kind("other", "history") | {NO_CONCEPT}
        return cls(conclusions, illnesses, of_kind("history"), of_kind("context"))


class Observer:
    """For one note. Only `with_parts` is an observation given its site, side and sign."""

    def __init__(
        self,
        cleaned: CleanText,
        sections: list[Section],
        tokens: Tokens,
        qualifiers: Qualifiers,
        reports: list[tuple[int, int, int]],
        kinds: ConceptKinds,
        with_parts: bool,
    ) -> None:
        self._cleaned, self._tokens, self._qualifiers = cleaned, tokens, qualifiers
        self._past_for = {DATED: kinds.conclusions, TREATED: kinds.illnesses}
        self._kinds, self._with_parts = kinds, with_parts
        # By character, since a list is indexed faster than it is searched.
        self._sections: list[str] = []
        for section in sections:
            self._sections += [section.kind] * (section.end - section.start)
        self._sections.append("illness")
        self._examinations: list[int | None] = [None] * len(tokens.text)
        for start, end, token in reports:
            word = tokens.words[token]
            term = next((term for term in word.terms if term in word.examinations), min(word.examinations))
            self._examinations[start:end] = [term] * (end - start)

    def observe(self, link: Link, denied: bool | None = None, value: float | None = None) -> Observation | None:
        """None if the note only names it, or may deny it. `denied` overrules the cues, as a number does."""
        concept, start, end, anchor, phrase, borrowed = (
            link.concept,
            link.start,
            link.end,
            link.anchor,
            link.phrase,
            link.borrowed,
        )
        polarities, certainties, times, subjects = self._qualifiers
        # A description has its own polarity, and the rest from the sign that it describes.
        about = phrase.describes.anchor if phrase and phrase.describes else anchor
        polarity, certainty, time, subject = polarities[anchor], certainties[about], times[about], subjects[about]
        if denied is not None:
            polarity = None
        elif polarity and polarity.value == UNCLEAR:
            return None
        if certainty:
            if certainty.value == ONLY_NAMED or (certainty.value == REMEDY and concept not in self._kinds.background):
                return None
            if certainty.value == REMEDY:
                certainty = None
            elif certainty.value == "hypothetical":
                polarity, denied = None, False
            elif certainty.value == "opinion" and concept not in self._kinds.conclusions:
                certainty = None
        if time and time.value != PAST and concept not in self._past_for[time.value]:
            time = None
        if subject and concept in self._kinds.circumstances and start <= subject.cue_start < end:
            subject = None  # 同食者也呕吐: their vomiting is the patient's outbreak
            if phrase and not borrowed and start < (sign_start := self._tokens.starts[phrase.sign]):
                end, borrowed = sign_start, (sign_start, end)  # the sign itself stays theirs
        cue = polarity or (not denied and (subject or certainty or time))
        site = side = sign = None
        if phrase and self._with_parts:
            site, side = site_and_side(self._tokens, phrase)
            word = self._tokens.words[phrase.sign]
            sign = next((term for term in word.terms if term in word.signs), None)
        cleaned = self._cleaned
        if cleaned.origins is not None:
            start, end = cleaned.given(start, end)
            borrowed = borrowed and cleaned.given(*borrowed)
        certain: Any = certainty.value if certainty else "certain"
        whose: Any = subject.value if subject else "patient"
        return Observation(
            concept,
            start,
            end,
            self._sections[anchor],
            "denied" if polarity or denied else "affirmed",
            certain,
            "past" if time else "current",
            whose,
            cleaned.text[cue.cue_start : cue.cue_end] if cue else "",
            self._examinations[anchor],
            value,
            site,
            side,
            sign,
            borrowed,
        )
