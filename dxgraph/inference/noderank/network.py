"""The links as arrays, and which of them each observation sets off."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.network import CIRCUMSTANCE_KINDS, RESULT_KINDS
from dxgraph.inference.noderank.diseases import Diseases
from dxgraph.inference.noderank.links import EARLIER, IMPLIED, REQUIRES, Link, links_of
from dxgraph.inference.noderank.settings import Settings
from dxgraph.inference.noderank.tables import PageRank, compute_tables

# A subtype's name says less about the disease above it, which is then not the best answer.
_NAME_UPWARDS = 0.6
_EXCLUDED = 50.0  # a penalty that leaves nothing of any score


class Reach(NamedTuple):
    """The links that an observation sets off, and those that it hides because it is more specific.

    `explaining` numbers the diseases that it votes for, and `salience` is how much it calls for an explanation.
    """

    active: np.ndarray
    hidden: np.ndarray
    explaining: np.ndarray
    salience: float


class Network:
    """For link i: `votes[i]`, in standard diseases, is what it adds to `targets[i]`, and `penalties[i]` what it takes
    from the logarithm of that disease's score.
    """

    def __init__(self, knowledge: Knowledge, settings: Settings, page_rank: PageRank) -> None:
        self.settings = settings
        self.model: str | None = None  # the fingerprint of the learned weights laid over it
        self.hierarchy = hierarchy = Hierarchy(knowledge)
        self.diseases = diseases = Diseases(knowledge, settings)
        self.complications = _between_diseases(knowledge, "HAS_COMPLICATION", diseases)
        links = links_of(knowledge, hierarchy, settings)
        tables = compute_tables(page_rank, links, self.complications, settings)
        votes = tables.shares * _source_weights(knowledge, links, tables.totals, settings) / settings.standard
        self._subtypes: dict[int, list[int]] = defaultdict(list)
        for place in sorted(hierarchy.parents):
            for ancestor in hierarchy[place]:
                self._subtypes[ancestor].append(place)
        named = self._name_links()
        denials = [
            Link(link.finding, "absent", link.disease, link.grade, 0.0, link.inherited)
            for link in links
            if link.when == "present" and link.grade in settings.denials
        ]
        self.links = links = links + named + denials
        self.votes = np.concatenate([votes, [link.weight for link in named], np.zeros(len(denials))])
        penalties = {**settings.denials, "against": settings.against, "excludes": _EXCLUDED}
        self.stresses = np.array([self._stress(link) for link in links])
        self.penalties = np.array([0.0 if link.weight else penalties.get(link.grade, 0.0) for link in links])
        self.targets = np.array([diseases.number[link.disease] for link in links], dtype=np.intp)
        self.meets = np.array([link.grade == REQUIRES for link in links], dtype=bool)
        self.demanding = np.bincount(self.targets[self.meets], minlength=len(diseases)) > 0
        causes, reached, parts = zip(*tables.spread, strict=True) if tables.spread else ((), (), ())
        self.spread_from = np.array([diseases.number[place] for place in causes], dtype=np.intp)
        self.spread_to = np.array([diseases.number[place] for place in reached], dtype=np.intp)
        self.spread = np.array(parts, dtype=float)
        self.spread_reasons = [("cause", "complication")] * len(parts)  # (basis, grade) as evidence
        self._by_source: dict[tuple[int, str], list[int]] = defaultdict(list)
        for index, link in enumerate(links):
            self._by_source[link.finding, link.when].append(index)
        self._reaches: dict[tuple[int, str], Reach] = {}

    def reach(self, observed: tuple[int, str]) -> Reach:
        found = self._reaches.get(observed)
        if found is None:
            place, basis = observed
            active, hidden = self._denied(place) if basis == "absent" else self._affirmed(place, basis)
            links = np.array(active, dtype=np.intp)
            votes, targets = self.votes[links], self.targets[links]
            salience = votes[self.diseases.curated[targets]].max(initial=0.0) ** 0.5
            # A disease that the note names accounts for that name.
            own = self.targets[self._by_source.get((place, "named"), [])]
            explaining = np.union1d(targets[votes > 0], own)
            found = self._reaches[observed] = Reach(links, np.array(hidden, dtype=np.intp), explaining, float(salience))
        return found

    def _affirmed(self, place: int, basis: str) -> tuple[list[int], list[int]]:
        """For each disease, only the most specific finding on an IS_A chain counts."""
        times = {"present": ("present", "history"), "history": ("history", EARLIER)}.get(basis, (basis,))
        general = self.settings.hierarchy and basis not in self.settings.names
        chain = (place, *sorted(self.hierarchy[place])) if general else (place,)
        active = [index for finding in chain for when in times for index in self._by_source.get((finding, when), ())]
        links, hierarchy = self.links, self.hierarchy
        outdone: dict[int, set[int]] = defaultdict(set)
        for index in active:
            link = links[index]
            if link.grade not in (REQUIRES, IMPLIED):
                outdone[link.disease] |= hierarchy[link.finding]
        hidden = [i for i in active if links[i].finding in outdone[links[i].disease] and links[i].grade != REQUIRES]
        # An implied link yields to any stated one on the chain, and to a more specific implied one.
        implied: dict[int, list[int]] = defaultdict(list)
        stated = {links[i].disease for i in active if links[i].weight and links[i].grade != IMPLIED}
        for index in active:
            if links[index].grade == IMPLIED:
                implied[links[index].disease].append(index)
        for disease, indices in implied.items():
            best = None if disease in stated else max(indices, key=lambda index: self.votes[index])
            hidden += [index for index in indices if index != best]
        return active, hidden

    def _denied(self, place: int) -> tuple[list[int], list[int]]:
        """无腹痛 denies every kind of 腹痛, but counts once for each disease, by the kind that matters most to it."""
        strongest: dict[tuple[int, str], int] = {}
        for finding in (place, *self._subtypes.get(place, ())):
            for index in self._by_source.get((finding, "absent"), ()):
                link = self.links[index]
                key = (link.disease, "for" if link.weight else "met" if link.grade == REQUIRES else "against")
                rival = strongest.setdefault(key, index)
                if self.votes[index] + self.penalties[index] > self.votes[rival] + self.penalties[rival]:
                    strongest[key] = index
        return list(strongest.values()), []

    def _name_links(self) -> list[Link]:
        """A disease that the note names is itself a source of the walk."""
        settings, diseases = self.settings, self.diseases
        links = []
        for number, place in enumerate(diseases.places):
            kin = [(place, 1.0)]
            if settings.hierarchy:
                kin += [(subtype, settings.inherited) for subtype in self._subtypes.get(place, ())]
                kin += [(ancestor, _NAME_UPWARDS) for ancestor in sorted(self.hierarchy[place])]
            scale = settings.grave if diseases.urgencies[number] == "soon" else 1.0
            links += [
                Link(place, basis, other, basis, weight * part * scale * self._chance(place, basis), other != place)
                for basis, weight in settings.names.items()
                for other, part in kin
                if other in diseases.number
            ]
        return links

    def _chance(self, place: int, basis: str) -> float:
        """Scans often turn up a harmless, long-standing disease that is not why the patient came."""
        number = self.diseases.number[place]
        harmless = self.diseases.chronic[number] and self.diseases.urgencies[number] == "routine"
        return self.settings.incidental if harmless and basis != "opinion" else 1.0

    def _stress(self, link: Link) -> float:
        """The factor on a vote from the chief complaint, where no disease is a chance finding."""
        if link.when not in self.settings.names:
            return self.settings.complaint
        presenting = self.settings.presenting if link.when == "named" else self.settings.complaint
        return presenting / (self._chance(link.finding, link.when) or 1.0)


def _source_weights(knowledge: Knowledge, links: list[Link], totals: np.ndarray, settings: Settings) -> np.ndarray:
    """How much of the walk starts at each link's finding.

    With equal sources, a finding of ten diseases would say a tenth as much as a finding of one. `breadth` softens
    that, and subtypes that merely inherit a finding do not count as further diseases.
    """
    inherited: dict[tuple[int, str, bool], float] = defaultdict(float)
    for link in links:
        if link.inherited:
            inherited[link.finding, link.when, link.reference] += link.weight
    copies = np.array([inherited.get((link.finding, link.when, link.reference), 0.0) for link in links])
    by_kind = dict.fromkeys(RESULT_KINDS, settings.result) | dict.fromkeys(CIRCUMSTANCE_KINDS, settings.circumstance)
    by_kind["pattern"] = settings.pattern
    by_time = {"absent": settings.normal, "history": settings.history, "family": settings.history}
    kinds = [by_kind.get(str(concept.properties.get("kind")), 1.0) for concept in knowledge.concepts]
    worth = [
        settings.reference if link.reference else kinds[link.finding] * by_time.get(link.when, 1.0) for link in links
    ]
    return np.array(worth) * totals / np.maximum(totals - copies, 1e-9) ** (1 - settings.breadth)


def _between_diseases(knowledge: Knowledge, relationship_type: str, diseases: Diseases) -> dict[int, list[int]]:
    related: dict[int, list[int]] = {}
    for start, end, _, _, tier in knowledge.of(relationship_type):
        if tier == "curated" and start != end and start in diseases.number and end in diseases.number:
            related.setdefault(start, []).append(end)
    return related
