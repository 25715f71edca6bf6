"""Findings and diseases composed from their parts: terms within a phrase, or findings within a note."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.errors import KnowledgeWarning

Terms = frozenset[int]
_MEMO_LIMIT = 200_000


class Way(NamedTuple):
    """One way to compose `whole`: something from each of `slots`, and nothing from `lacking`."""

    whole: int
    written: str
    slots: tuple[Terms, ...]
    lacking: Terms


def ways_of(knowledge: Knowledge) -> Iterator[Way]:
    """A way that has lost a place, because a part was deleted, is dropped: the rest would match too much."""
    places: dict[tuple[int, str], dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for edge in knowledge.of("COMPOSED_OF"):
        slots = edge.properties.get("slots")
        if not isinstance(slots, list | tuple) or not all(isinstance(slot, str) for slot in slots):
            whole, part = knowledge.concepts[edge.start].name, knowledge.concepts[edge.end].name
            warnings.warn(f"Skipped {whole} COMPOSED_OF {part}: `slots` must list strings.", KnowledgeWarning, 2)
            continue
        for slot in slots:
            written, _, place = slot.rpartition(" ")
            places[edge.start, written][place].add(edge.end)
    for (whole_place, written), parts in places.items():
        wanted = tuple(frozenset(parts[place]) for place in sorted(parts) if not place.startswith("!"))
        lacking = frozenset(part for place in parts if place.startswith("!") for part in parts[place])
        if wanted and len(wanted) == sum(not slot.startswith("!") for slot in written.split("+")):
            yield Way(whole_place, written, wanted, lacking)


class Composer:
    """Finds the most specific concepts that a sign makes with the terms around it."""

    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        terms = knowledge.labelled("Term")
        signs = {place for place, term in terms.items() if term.properties.get("role") == "sign"}
        sites = {place for place, term in terms.items() if term.properties.get("role") == "site"}
        self.located: set[int] = set()
        self.patterns: list[Way] = []
        # sign -> a term of the way's next place (the sign again, if it stands alone) -> ways
        self._ways: dict[int, dict[int, list[Way]]] = defaultdict(lambda: defaultdict(list))
        self._memo: dict[tuple[Terms, Terms, Terms], tuple[int, ...]] = {}
        for way in ways_of(knowledge):
            if not way.slots[0] <= terms.keys():
                self.patterns.append(way)
                continue
            head, *rest = sorted(way.slots, key=signs.isdisjoint)
            for sign in head & signs:
                for term in rest[0] if rest else (sign,):
                    self._ways[sign][term].append(way)
            if not all(map(sites.isdisjoint, way.slots)):
                self.located.add(way.whole)

    def compose(self, signs: Terms, sites: Terms, qualities: Terms) -> tuple[int, ...]:
        """`signs` holds one sign with its ancestors and examination. Each combination of terms is worked out once."""
        found = self._memo.get((signs, sites, qualities))
        if found is None:
            terms = signs | sites | qualities
            wholes = {
                way.whole
                for sign in terms & self._ways.keys()
                for term in terms & self._ways[sign].keys()
                for way in self._ways[sign][term]
                if not any(map(terms.isdisjoint, way.slots))
            }
            found = self._hierarchy.most_specific(wholes)
            if len(self._memo) < _MEMO_LIMIT:
                self._memo[signs, sites, qualities] = found
        return found
