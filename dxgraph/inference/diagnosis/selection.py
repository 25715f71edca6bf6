"""The list that a doctor would record: the main diagnosis, then the others, each with its role.

A second, logistic model gives the chance that each other disease or condition would be recorded.
"""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.results import Role
from dxgraph.inference.diagnosis import traits as trait
from dxgraph.inference.diagnosis.picture import ClinicalPicture
from dxgraph.inference.diagnosis.votes import Votes
from dxgraph.inference.noderank.diseases import Limits, text_of
from dxgraph.inference.noderank.network import Network

OTHER_TERMS = ("also", "also_stated", "also_known", "also_value", "also_linked", "also_support", "also_likely")
_ROLE_ORDER = ("complication", "chronic", "result", "value")


class Other(NamedTuple):
    """A disease or a condition, by its place, that might be recorded beside the main diagnosis."""

    place: int
    role: Role
    terms: tuple[float, ...]


class Selector:
    """A condition is a finding with a code: 高血压 or 低钾血症, for which the graph has no profile."""

    def __init__(self, knowledge: Knowledge, network: Network, weights: Mapping[str, float]) -> None:
        self._network, self._weights = network, [weights[name] for name in OTHER_TERMS]
        self._stems = [concept.name.removesuffix("症") for concept in knowledge.concepts]
        findings = knowledge.labelled("Finding")
        self.codes = {place: code for place, finding in findings.items() if (code := text_of(finding, "icd10"))}
        self._chronic = {place for place in self.codes if text_of(findings[place], "course") == "chronic"}
        self._measured = {edge.start for edge in knowledge.of("MEASURED_BY")}
        self._limits, self._numbers = (
            Limits([findings[place] for place in self.codes]),
            {p: n for n, p in enumerate(self.codes)},
        )

    def others(
        self,
        main: int | None,
        leading: list[int],
        picture: ClinicalPicture,
        votes: Votes,
        traits: np.ndarray,
        chances: np.ndarray,
    ) -> list[Other]:
        """`leading` are the likeliest diseases. Any other needs its name or something typical of it."""
        return [*self._diseases(main, leading, picture, votes, traits, chances), *self._conditions(picture)]

    def chance(self, other: Other) -> float:
        logit = sum(weight * value for weight, value in zip(self._weights, other.terms, strict=True))
        return 1 / (1 + math.exp(min(-logit, 300)))

    def selected(self, main: int | None, others: list[tuple[Other, float]]) -> dict[int, Role]:
        """By place, in a doctor's order. Of a disease and its subtype, only the likelier is recorded."""
        network = self._network
        places, hierarchy = network.diseases.places, network.hierarchy
        selected: dict[int, Role] = {} if main is None else {places[main]: "main"}
        chosen: list[Other] = []
        for other, chance in sorted(others, key=lambda pair: -pair[1]):
            akin = any(
                self._stems[place].endswith(self._stems[other.place])  # 食管炎 adds nothing to 反流性食管炎
                or other.place in hierarchy[place]
                or place in hierarchy[other.place]
                for place in (*selected, *(one.place for one in chosen))
            )
            if chance >= network.settings.recorded and not akin:
                chosen.append(other)
        chosen.sort(key=lambda other: _ROLE_ORDER.index(other.role))
        return selected | {other.place: other.role for other in chosen}

    def _diseases(
        self,
        main: int | None,
        leading: list[int],
        picture: ClinicalPicture,
        votes: Votes,
        traits: np.ndarray,
        chances: np.ndarray,
    ) -> Iterator[Other]:
        diseases = self._network.diseases
        shown = ((traits & trait.TELLING) > 0) & ((traits & trait.OF_ITS_OWN) > 0)
        numbers = np.flatnonzero((chances > 0) & shown & diseases.curated).tolist()
        if numbers in ([], [main]):
            return
        # A finding is a reason for a second diagnosis only as far as it says more for that than for the main one.
        for_main = np.bincount(votes.owners, votes.votes * (votes.targets == main), len(picture.seen))
        support = np.bincount(votes.targets, (votes.votes - for_main[votes.owners]).clip(0), len(diseases))
        for number in numbers:
            if main is not None and diseases.are_kin(number, main):
                continue
            basis = picture.names.get(diseases.places[number])
            follows = main is not None and diseases.complicates(number, main)
            causes = main is not None and diseases.complicates(main, number)
            if basis or follows or (main is not None and number in leading) or traits[number] & trait.TESTED:
                known = basis == "known" or (basis == "named" and diseases.chronic[number])
                stated = basis == "stated" or (basis == "named" and not known)
                role: Role = "complication" if follows and not known else "chronic" if known else "result"
                linked = follows or (causes and basis is not None)
                terms = (1, stated, known, 0, linked, math.log1p(support[number]), math.sqrt(chances[number]))
                yield Other(diseases.places[number], role, terms)

    def _conditions(self, picture: ClinicalPicture) -> Iterator[Other]:
        held = picture.held.keys() & self.codes.keys()
        fitting = self._limits.fitting(picture.sex, picture.age) if held else None
        for place in self._network.hierarchy.most_specific(held):
            found = picture.held[place]
            if fitting is None or not fitting[self._numbers[place]] or found.end == found.start:
                continue
            if place in self._chronic and not found.examined:
                yield Other(place, "chronic", (1, 0, 1, 0, 0, 0, 0))
            elif found.time == "current" and found.concept in self._measured:
                yield Other(place, "value", (1, 0, 0, 1, 0, 0, 0))
            elif found.time == "current" or place in self._chronic:
                yield Other(place, "result", (1, 1, 0, 0, 0, 0, 0))
