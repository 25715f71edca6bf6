"""The ways in which findings and diseases are made of parts: terms within a phrase, or findings within a note."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.errors import KnowledgeWarning
from dxgraph.text.lexicon import NO_TERMS, Lexicon, Terms

_MEMO_LIMIT = 200_000
_ROLES_IN_A_WAY = {"sign", "site", "quality", "exam"}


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


def ways_from_names(knowledge: Knowledge, lexicon: Lexicon, written: list[Way]) -> Iterator[Way]:
    """A name that is one sign with its sites and qualities needs no `parts`: 肝进行性肿大 is 肝+进行性+肿大.

    Where the same terms already make a finding, a name in other words claims more than they say: 腹肌强直.
    """
    layer, composed = lexicon.word_layer, {way.whole for way in written}
    plain: list[Way] = []
    reworded: list[Way] = []
    for place, concept in enumerate(knowledge.concepts):
        if place in composed or lexicon.names.get(concept.key) != place:
            continue
        found = layer.find(concept.key)
        if len(found) > 1 and sum(end - start for _, start, end in found) == len(concept.key):
            terms = [layer.meanings[index].terms for index, _, _ in found]
            roles = [{lexicon.roles[term] for term in slot} for slot in terms]
            if all(len(role) == 1 and role <= _ROLES_IN_A_WAY for role in roles) and roles.count({"sign"}) == 1:
                is_plain = "".join(knowledge.concepts[slot[0]].key for slot in terms) == concept.key
                (plain if is_plain else reworded).append(
                    Way(place, concept.name, tuple(map(frozenset, terms)), NO_TERMS)
                )
    taken = {frozenset(terms) for way in (*written, *plain) for terms in product(*way.slots)}
    yield from plain
    yield from (way for way in reworded if taken.isdisjoint(map(frozenset, product(*way.slots))))


class WayIndex:
    """Finds the most specific concepts that a sign makes with the terms around it."""

    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy, lexicon: Lexicon) -> None:
        self._hierarchy = hierarchy
        signs = {place for place, role in lexicon.roles.items() if role == "sign"}
        sites = {place for place, role in lexicon.roles.items() if role == "site"}
        self.patterns: list[Way] = []
        # sign -> a term of the way's next place (the sign again, if it stands alone) -> ways
        self._ways: dict[int, dict[int, list[Way]]] = defaultdict(lambda: defaultdict(list))
        self._memo: dict[tuple[Terms, Terms, Terms, Terms, tuple[Terms, ...]], tuple[int, ...]] = {}
        written = list(ways_of(knowledge))
        sited: set[int] = set()
        unsited: set[int] = set()
        for way in (*written, *ways_from_names(knowledge, lexicon, written)):
            if not way.slots[0] <= lexicon.roles.keys():
                self.patterns.append(way)
                continue
            head, *rest = sorted(way.slots, key=signs.isdisjoint)
            for sign in head & signs:
                for term in rest[0] if rest else (sign,):
                    self._ways[sign][term].append(way)
            (unsited if all(map(sites.isdisjoint, way.slots)) else sited).add(way.whole)
        self.need_a_site = sited - unsited

    def wholes(
        self, signs: Terms, sites: Terms, qualities: Terms, examinations: Terms, using: tuple[Terms, ...] = ()
    ) -> tuple[int, ...]:
        """A way must use a term from each set in `using`. Each combination is worked out once."""
        key = signs, sites, qualities, examinations, using
        found = self._memo.get(key)
        if found is None:
            terms = signs | sites | qualities | examinations
            wholes = {
                way.whole
                for sign in signs & self._ways.keys()
                for term in terms & self._ways[sign].keys()
                for way in self._ways[sign][term]
                if not any(map(terms.isdisjoint, way.slots))
                and not any(all(map(used.isdisjoint, way.slots)) for used in using)
            }
            found = self._hierarchy.most_specific(wholes)
            if len(self._memo) < _MEMO_LIMIT:
                self._memo[key] = found
        return found
