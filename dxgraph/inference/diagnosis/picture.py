"""What a read note says about the patient, with each concept counted once."""

from collections import defaultdict
from typing import NamedTuple

from dxgraph.domain.network import CIRCUMSTANCE_KINDS, RESULT_KINDS
from dxgraph.domain.observations import Observation, Span
from dxgraph.inference.noderank.links import NAME_BASES
from dxgraph.inference.noderank.network import Seen
from dxgraph.text.reader import Reader, ReadNote

_STRENGTH = {basis: strength for strength, basis in enumerate(NAME_BASES)}


class ClinicalPicture(NamedTuple):
    """`seen` has the first observation of each concept on each basis, and `names` the strongest basis on which each
    disease is named. `held` has every place that is so now or was, with ancestors.

    `complaint` holds the places of the chief complaint. `patterns` has the spans of each pattern's parts.
    """

    sex: str | None
    age: float | None
    seen: dict[Seen, Observation]
    names: dict[int, str]
    opinions: dict[int, Observation]
    held: dict[int, Observation]
    complaint: set[int]
    patterns: dict[int, list[Span]]
    department: str | None
    affirmed: str


class PictureBuilder:
    def __init__(self, reader: Reader) -> None:
        concepts, self._hierarchy = reader.knowledge.concepts, reader.hierarchy

        def of_kind(*kinds: str) -> set[int]:
            return {place for place, concept in enumerate(concepts) if concept.properties.get("kind") in kinds}

        self._diseases = set(reader.knowledge.labelled("Disease"))
        # A finding that is a kind of a disease names it: 分泌性中耳炎, where only 中耳炎 has a profile.
        self._named = self._hierarchy.nearest_among(self._diseases)
        self._chronic = {
            place for place, concept in enumerate(concepts) if concept.properties.get("course") == "chronic"
        }
        self.circumstances, self.background = of_kind(*CIRCUMSTANCE_KINDS), of_kind("history")
        self._results, self._lasting = of_kind(*RESULT_KINDS), self.background | self._diseases | self._chronic
        crawled = (place for place, concept in enumerate(concepts) if concept.tier == "reference")
        self._never_complaints = self.circumstances.union(self.background, crawled)
        self.patterns = {way.whole for way in reader.ways.patterns}
        self._patterns = defaultdict(list)
        for way in reader.ways.patterns:
            for part in min(way.slots, key=len):
                self._patterns[part].append(way)

    def build(self, read: ReadNote) -> ClinicalPicture:
        """Conflicts: what is present anywhere in the note outweighs its denial or a normal value elsewhere."""
        seen: dict[Seen, Observation] = {}
        denied: dict[int, Observation] = {}
        named: dict[int, tuple[str, Observation]] = {}
        opinions: dict[int, Observation] = {}
        complaint = set()
        for found in read.observations:
            place = found.concept
            if found.polarity == "denied":
                # 否认肝炎病史 says nothing about today's illness.
                if found.time == "current" and found.subject == "patient" and place not in denied:
                    denied[place] = found
            elif found.subject != "patient" and place not in self.circumstances:
                if found.subject == "relative":
                    seen.setdefault((place, "family"), found)
            elif found.certainty != "hypothetical":
                # Reports hedge what they describe (考虑空腔脏器穿孔). A hedged disease is `suspected` instead.
                hedged = found.certainty == "doubted" and found.examined and place in self._results
                if found.certainty == "certain" or hedged:
                    seen.setdefault((place, "history" if found.time == "past" else "present"), found)
                    if found.section == "complaint" and place not in self.circumstances:
                        complaint.add(place)
                if (disease := self._named.get(place)) is not None and (basis := self._basis_of_name(disease, found)):
                    if found.certainty == "opinion":
                        opinions.setdefault(disease, found)
                    if disease not in named or _STRENGTH[basis] > _STRENGTH[named[disease][0]]:
                        named[disease] = (basis, found)
        if complaint <= self._never_complaints:
            complaint |= self._first_symptoms(seen)
        present, held = self._close(seen)
        patterns = self._add_patterns(seen, held, present)
        mentioned = {place for place, _ in seen}
        for place, found in denied.items():
            if place not in present and place not in mentioned and place not in named:
                seen[place, "absent"] = found
        for place, (basis, found) in named.items():
            subtypes = (named[other][0] for other in named if place in self._hierarchy[other])
            if all(_STRENGTH[stronger] < _STRENGTH[basis] for stronger in subtypes):
                seen[place, basis] = found
        # What the rest of the note says more exactly is the complaint still: 腹痛, and later 右下腹痛.
        complaint |= {place for place in mentioned & present if not complaint.isdisjoint(self._hierarchy[place])}
        names = {place: basis for place, (basis, _) in named.items()}
        return ClinicalPicture(
            read.sex, read.age, seen, names, opinions, held, complaint, patterns, read.department, read.affirmed
        )

    def _basis_of_name(self, disease: int, found: Observation) -> str | None:
        doubted, past = found.certainty == "doubted", found.time == "past"
        if found.certainty == "opinion" or (doubted and not found.examined):
            return None if past else "opinion"
        if past:
            if doubted or disease not in self._chronic:
                return None
            return "named" if found.section == "complaint" else "known"
        if doubted:
            return "suspected"
        return "stated" if found.examined else "named"

    def _first_symptoms(self, seen: dict[Seen, Observation]) -> set[int]:
        """In a note with no chief complaint, the first finding of the present illness and those that touch it."""
        complaint: set[int] = set()
        end = None
        for (place, basis), found in seen.items():
            if basis == "present" and place not in self._never_complaints:
                if (end is not None and found.start > end + 1) or found.section != "illness":
                    break
                complaint.add(place)
                end = found.end
        return complaint

    def _close(self, seen: dict[Seen, Observation]) -> tuple[set[int], dict[int, Observation]]:
        """What is present and what is held, with ancestors. A finding of today is taken out of the history."""
        present: set[int] = set()
        held: dict[int, Observation] = {}
        for (place, basis), found in list(seen.items()):
            if basis == "history" and (place, "present") in seen:
                del seen[place, basis]
            elif basis == "present" or (basis == "history" and place in self._lasting):
                ancestors = self._hierarchy[place]
                held[place] = found
                for ancestor in ancestors:
                    held.setdefault(ancestor, found)
                if basis == "present":
                    present.add(place)
                    present |= ancestors
        return present, held

    def _add_patterns(
        self, seen: dict[Seen, Observation], held: dict[int, Observation], present: set[int]
    ) -> dict[int, list[Span]]:
        """A pattern may itself be part of another. It stands at its first part that is no circumstance."""
        patterns: dict[int, list[Span]] = {}
        waiting = sorted(held.keys() & self._patterns.keys())
        for part in waiting:
            for way in self._patterns.get(part, ()):
                places = held.keys()
                if way.whole in held or any(map(places.isdisjoint, way.slots)) or not places.isdisjoint(way.lacking):
                    continue
                parts = sorted((min(places & slot) for slot in way.slots), key=self.circumstances.__contains__)
                spans = {span for place in parts for span in patterns.get(place) or held[place].spans}
                patterns[way.whole] = sorted(span for span in spans if span[1] > span[0])
                seen[way.whole, "present"] = first = held[parts[0]]
                for place in (way.whole, *self._hierarchy[way.whole]):
                    held.setdefault(place, first)
                    present.add(place)
                waiting.append(way.whole)
        return patterns
