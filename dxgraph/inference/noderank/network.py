"""The links as arrays, and which of them each finding sets off."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.inference.noderank.diseases import Diseases
from dxgraph.inference.noderank.links import IMPLIED, NAME_BASES, REQUIRES, Link, links_of
from dxgraph.inference.noderank.settings import Settings
from dxgraph.inference.noderank.tables import PageRank, compute_shares

Seen = tuple[int, str]
"""A concept's place, and its basis: present, absent, history, family, or one of `NAME_BASES`."""

# An occasional finding says nothing by its absence.
_EXPECTED = ("common", "hallmark", "exam", "confirms")


class Reach(NamedTuple):
    """The links that something seen sets off, and those that it hides because it is more specific."""

    active: np.ndarray
    hidden: np.ndarray


class Network:
    """For link i, `votes[i]` is what it adds to the support of the disease `targets[i]`, in standard diseases."""

    def __init__(self, knowledge: Knowledge, settings: Settings, page_rank: PageRank) -> None:
        self.settings = settings
        self.hierarchy = hierarchy = Hierarchy(knowledge)
        self.diseases = diseases = Diseases(knowledge, hierarchy, settings)
        self.subtypes: dict[int, list[int]] = defaultdict(list)
        for place in sorted(hierarchy.parents):
            for ancestor in hierarchy[place]:
                self.subtypes[ancestor].append(place)
        links = links_of(knowledge, hierarchy, settings)
        shares, totals = compute_shares(page_rank, links, settings)
        votes = shares * _source_weights(links, totals, settings) / settings.standard
        named = self._name_links()
        denials = [
            Link(link.finding, "absent", link.disease, link.grade, 0.0, link.inherited)
            for link in links
            if link.when == "present" and link.grade in _EXPECTED and not settings.as_published
        ]
        self.links = links = links + named + denials
        self.votes = np.concatenate([votes, np.ones(len(named)), np.zeros(len(denials))])
        self.targets = np.array([diseases.number[link.disease] for link in links], dtype=np.intp)
        self._by_source: dict[Seen, list[int]] = defaultdict(list)
        for index, link in enumerate(links):
            self._by_source[link.finding, link.when].append(index)
        self._reaches: dict[Seen, Reach] = {}
        self.companions: list[tuple[int, int, float]] = []

    def with_companions(self, support: np.ndarray) -> np.ndarray:
        """A format 1 model may give a disease a share of the support of another that was recorded with it."""
        joined = support.copy() if self.companions else support
        for giver, taker, share in self.companions:
            joined[taker] += share * support[giver]
        return joined

    def reach(self, seen: Seen) -> Reach:
        found = self._reaches.get(seen)
        if found is None:
            place, basis = seen
            active, hidden = self._denied(place) if basis == "absent" else self._affirmed(place, basis)
            found = self._reaches[seen] = Reach(np.array(active, dtype=np.intp), np.array(hidden, dtype=np.intp))
        return found

    def _affirmed(self, place: int, basis: str) -> tuple[list[int], list[int]]:
        """For each disease, only the most specific finding on an IS_A chain counts, and on one side only."""
        times = ("present", "history") if basis == "present" else (basis,)
        general = not self.settings.as_published and basis not in NAME_BASES
        chain = (place, *sorted(self.hierarchy[place])) if general else (place,)
        by_disease: dict[int, list[int]] = defaultdict(list)
        for index in (i for finding in chain for when in times for i in self._by_source.get((finding, when), ())):
            by_disease[self.links[index].disease].append(index)
        active, hidden = [], []
        for indices in by_disease.values():
            kept = indices if len(indices) == 1 else self._most_specific(indices)
            active += kept
            hidden += [index for index in indices if index not in kept]
        return active, hidden

    def _most_specific(self, indices: list[int]) -> list[int]:
        links = self.links
        required = [index for index in indices if links[index].grade == REQUIRES]
        stated = [index for index in indices if links[index].grade not in (REQUIRES, IMPLIED)]
        if not stated:
            implied = [index for index in indices if index not in required]
            return required + sorted(implied, key=lambda index: -self.votes[index])[:1]
        outdone = set().union(*(self.hierarchy[links[index].finding] for index in stated))
        stated = [index for index in stated if links[index].finding not in outdone]
        excluding = [index for index in stated if links[index].grade == "excludes"]
        return required + (excluding or [index for index in stated if links[index].weight] or stated)

    def _denied(self, place: int) -> tuple[list[int], list[int]]:
        """无腹痛 denies every kind of 腹痛, but counts once for each disease, by the kind that matters most to it."""
        strongest: dict[tuple[int, bool], int] = {}
        for finding in (place, *self.subtypes.get(place, ())):
            for index in self._by_source.get((finding, "absent"), ()):
                link = self.links[index]
                rival = strongest.setdefault(key := (link.disease, link.grade == REQUIRES), index)
                if self._importance(index) > self._importance(rival):
                    strongest[key] = index
        return list(strongest.values()), []

    def _importance(self, index: int) -> tuple[float, int]:
        grade = self.links[index].grade
        return self.votes[index], _EXPECTED.index(grade) if grade in _EXPECTED else len(_EXPECTED)

    def _name_links(self) -> list[Link]:
        """A disease that the note names is itself a source of the walk, for itself and for its kin."""
        if self.settings.as_published:
            return [Link(place, "stated", place, "stated", 1.0) for place in self.diseases.places]
        return [
            Link(place, basis, kin, basis, 1.0, kin != place)
            for place in self.diseases.places
            for kin in (place, *self.subtypes.get(place, ()), *sorted(self.hierarchy[place]))
            if kin in self.diseases.number
            for basis in NAME_BASES
        ]


def _source_weights(links: list[Link], totals: np.ndarray, settings: Settings) -> np.ndarray:
    """How much of the walk starts at each link's finding.

    With equal sources, a finding of ten diseases would say a tenth as much as a finding of one. `breadth` softens
    that, and subtypes that merely inherit a finding do not count as further diseases.
    """
    inherited: dict[tuple[int, str, bool], float] = defaultdict(float)
    for link in links:
        if link.inherited:
            inherited[link.finding, link.when, link.reference] += link.weight
    copies = np.array([inherited.get((link.finding, link.when, link.reference), 0.0) for link in links])
    return totals / np.maximum(totals - copies, 1e-9) ** (1 - settings.breadth)
