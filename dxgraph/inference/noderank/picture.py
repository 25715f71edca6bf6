"""What a read note says about the patient, with each concept counted once."""

from collections import defaultdict
from typing import NamedTuple

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.network import CIRCUMSTANCE_KINDS, RESULT_KINDS
from dxgraph.domain.observations import Observation
from dxgraph.inference.noderank.diseases import Diseases
from dxgraph.text.reader import Reader

# How a disease's own name may stand in a note, weakest first.
NAME_BASES = ("opinion", "known", "suspected", "named", "stated")
_STRENGTH = {basis: strength for strength, basis in enumerate(NAME_BASES)}


class ClinicalPicture(NamedTuple):
    """`seen` maps (place, basis) to its first span. `held` has every place that is so now or was, with ancestors.

    `complaint` holds the places of the chief complaint, or is None if the note has no such section.
    """

    seen: dict[tuple[int, str], tuple[int, int]]
    names: dict[int, str]
    opinions: dict[int, tuple[int, int]]
    held: set[int]
    complaint: set[int] | None


class PictureBuilder:
    def __init__(self, reader: Reader, diseases: Diseases) -> None:
        knowledge: Knowledge = reader.knowledge
        self._hierarchy, self._diseases = reader.hierarchy, diseases
        kinds = [concept.properties.get("kind") for concept in knowledge.concepts]
        self.circumstances = {place for place, kind in enumerate(kinds) if kind in CIRCUMSTANCE_KINDS}
        self._results = {place for place, kind in enumerate(kinds) if kind in RESULT_KINDS}
        self.patterns = {way.whole for way in reader.ways.patterns}
        self._lasting = {place for place, kind in enumerate(kinds) if kind == "history"} | diseases.number.keys()
        self._patterns = defaultdict(list)
        for way in reader.ways.patterns:
            for part in min(way.slots, key=len):
                self._patterns[part].append(way)

    def build(self, observations: list[Observation], has_complaint: bool) -> ClinicalPicture:
        """Conflicts: what is present anywhere in the note outweighs its denial or a normal value elsewhere."""
        seen: dict[tuple[int, str], tuple[int, int]] = {}
        denied: dict[int, tuple[int, int]] = {}
        named: dict[int, tuple[str, int, int]] = {}
        opinions: dict[int, tuple[int, int]] = {}
        complaint = set()
        number = self._diseases.number
        for found in observations:
            place, span = found.concept, (found.start, found.end)
            if found.polarity == "denied":
                # 否认肝炎病史 says nothing about today's illness.
                if found.time == "current" and found.subject == "patient":
                    denied.setdefault(place, span)
            elif found.subject != "patient":
                if found.subject == "relative":
                    seen.setdefault((place, "family"), span)
            elif found.certainty != "hypothetical":
                # Reports hedge what they describe (考虑空腔脏器穿孔). A hedged disease is `suspected` instead.
                hedged = found.certainty == "doubted" and found.examined and place in self._results
                if found.certainty == "certain" or hedged:
                    seen.setdefault((place, "history" if found.time == "past" else "present"), span)
                if found.section == "complaint" and place not in self.circumstances:
                    complaint.add(place)
                if place in number and (basis := self._basis_of_name(found)):
                    if found.certainty == "opinion":
                        opinions.setdefault(place, span)
                    if place not in named or _STRENGTH[basis] > _STRENGTH[named[place][0]]:
                        named[place] = (basis, *span)
        present, held = self._close(seen)
        for place in [place for place, basis in seen if basis == "history" and (place, "present") in seen]:
            del seen[place, "history"]
        self._add_patterns(seen, held, present)
        for place, span in denied.items():
            if place not in present:
                seen[place, "absent"] = span
        for place, (basis, start, end) in named.items():
            subtypes = (named[other][0] for other in named if place in self._hierarchy[other])
            if all(_STRENGTH[stronger] < _STRENGTH[basis] for stronger in subtypes):
                seen[place, basis] = (start, end)
        # What the rest of the note says more exactly is the complaint still: 腹痛, and later 右下腹痛.
        complaint |= {
            place for place, basis in seen if basis == "present" and not complaint.isdisjoint(self._hierarchy[place])
        }
        names = {place: basis for place, (basis, _, _) in named.items()}
        return ClinicalPicture(seen, names, opinions, set(held), complaint if has_complaint else None)

    def _basis_of_name(self, found: Observation) -> str | None:
        doubted, past = found.certainty == "doubted", found.time == "past"
        if found.certainty == "opinion" or (doubted and not found.examined):
            return None if past else "opinion"
        if past:
            if doubted or not self._diseases.chronic[self._diseases.number[found.concept]]:
                return None
            return "named" if found.section == "complaint" else "known"
        if doubted:
            return "suspected"
        return "stated" if found.examined else "named"

    def _close(self, seen: dict[tuple[int, str], tuple[int, int]]) -> tuple[set[int], dict[int, tuple[int, int]]]:
        present: set[int] = set()
        held: dict[int, tuple[int, int]] = {}
        for (place, basis), span in seen.items():
            if basis == "present" or (basis == "history" and place in self._lasting):
                ancestors = self._hierarchy[place]
                held[place] = span
                for ancestor in ancestors:
                    held.setdefault(ancestor, span)
                if basis == "present":
                    present.add(place)
                    present |= ancestors
        return present, held

    def _add_patterns(
        self, seen: dict[tuple[int, str], tuple[int, int]], held: dict[int, tuple[int, int]], present: set[int]
    ) -> None:
        """A pattern takes the span of its first part, and may itself be part of another."""
        places = set(held)
        waiting = sorted(places & self._patterns.keys())
        for part in waiting:
            for way in self._patterns.get(part, ()):
                if any(map(places.isdisjoint, way.slots)) or way.whole in places or not places.isdisjoint(way.lacking):
                    continue
                seen[way.whole, "present"] = span = held[min(places & way.slots[0])]
                for place in (way.whole, *self._hierarchy[way.whole]):
                    held.setdefault(place, span)
                    places.add(place)
                    present.add(place)
                waiting.append(way.whole)
