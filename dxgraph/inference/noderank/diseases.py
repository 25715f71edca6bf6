"""What the graph says about each disease itself: its code, whom it can affect, and how common it is."""

import warnings
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Concept, Knowledge
from dxgraph.domain.network import AGE_BANDS, SEXES
from dxgraph.errors import KnowledgeWarning
from dxgraph.inference.noderank.reference import crawled_diseases
from dxgraph.inference.noderank.settings import Settings

_BANDS = len(AGE_BANDS) + 1
# Cases a year in 100,000: what is assumed where none is stated, and the range beyond which more says nothing.
_USUAL, _RAREST, _COMMONEST = 10.0, 0.05, 500.0
_ADULT_BANDS = slice(2, None)


class Limits:
    """Whom each of some concepts can befall, by `sex`, `age_min` and `age_max`."""

    def __init__(self, concepts: Sequence[Concept]) -> None:
        sexes = [text_of(concept, "sex") for concept in concepts]
        self._fits_sex = {sex: np.array([limit not in SEXES or limit == sex for limit in sexes], bool) for sex in SEXES}
        self._youngest = np.array([_numbers(concept, "age_min", 0.0)[0] for concept in concepts])
        oldest = np.array([_numbers(concept, "age_max", np.inf)[0] for concept in concepts])
        self._oldest = np.where(oldest >= 1, oldest + 0.999, oldest)  # 14 includes 14 and a half
        self._everyone = np.ones(len(concepts), dtype=bool)

    def fitting(self, sex: str | None, age: float | None) -> np.ndarray:
        fits = self._fits_sex.get(sex or "", self._everyone)
        return fits if age is None else fits & (self._youngest <= age) & (age <= self._oldest)


class Diseases:
    """Diseases are numbered from 0 in the order of their places, which `number` maps.

    `ancestors`, `lineages` (the same, nearest first) and `complications` hold numbers too.
    A disease has the complications of those above it.
    """

    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy, settings: Settings) -> None:
        labelled = knowledge.labelled("Disease")
        self.places = list(labelled)
        self.number = number = {place: number for number, place in enumerate(labelled)}
        crawled = crawled_diseases(knowledge) if not settings.as_published else {}
        self.curated = np.array([place not in crawled for place in labelled], dtype=bool)
        concepts = [crawled[place].concept if place in crawled else concept for place, concept in labelled.items()]
        self.names = [concept.name for concept in concepts]
        self.codes = [text_of(concept, "icd10") for concept in concepts]
        self.urgencies = [text_of(concept, "urgency") for concept in concepts]
        self.urgent = np.array([urgency == "urgent" for urgency in self.urgencies], dtype=bool)
        self.chronic = np.array([text_of(concept, "course") == "chronic" for concept in concepts], dtype=bool)
        self.nonspecific, self.lethal, self.needs_test = (
            np.array([concept.properties.get(field) is True for concept in concepts], dtype=bool)
            for field in ("nonspecific", "lethal", "needs_test")
        )
        self.limits = Limits(concepts)
        self.ancestors = [frozenset(number[kin] for kin in hierarchy[place] if kin in number) for place in labelled]
        self.is_subtype = np.array(list(map(bool, self.ancestors)), dtype=bool)
        self.lineages = [sorted(above, key=lambda kin: (-len(self.ancestors[kin]), kin)) for above in self.ancestors]
        own: dict[int, set[int]] = defaultdict(set)
        for start, end, _, _, tier in knowledge.of("HAS_COMPLICATION"):
            if tier == "curated" and start != end and start in number and end in number:
                own[number[start]].add(number[end])
        self.complications = [
            frozenset().union(*(own.get(kin, ()) for kin in (disease, *above)))
            for disease, above in enumerate(self.ancestors)
        ]
        rates = np.array([_numbers(concept, "prevalence", _USUAL, _BANDS) for concept in concepts]).reshape(-1, _BANDS)
        # The last column serves a patient of unknown age, who is taken for an adult.
        rates = np.column_stack([rates, rates[:, _ADULT_BANDS].mean(axis=1)])
        self._prevalence = np.log(np.clip(rates, _RAREST, _COMMONEST).T / _USUAL)
        # How often a crawl cites a disease is its only sign of how common it is.
        self._prevalence[:, ~self.curated] += np.log1p([disease.citations for disease in crawled.values()])
        self.described = np.array([place not in crawled or crawled[place].described for place in labelled], dtype=bool)

    def __len__(self) -> int:
        return len(self.places)

    def prevalence(self, age: float | None) -> np.ndarray:
        """The logarithm of how much commoner than usual each disease is at this age."""
        prevalence: np.ndarray = self._prevalence[-1 if age is None else bisect_right(AGE_BANDS, age)]
        return prevalence

    def are_kin(self, one: int, other: int) -> bool:
        return one == other or one in self.ancestors[other] or other in self.ancestors[one]

    def complicates(self, disease: int, cause: int) -> bool:
        complications = self.complications[cause]
        return disease in complications or not complications.isdisjoint(self.ancestors[disease])


def text_of(concept: Concept, field: str) -> str | None:
    value = concept.properties.get(field)
    if value is None or isinstance(value, str):
        return value
    _skip(concept, field, value)
    return None


def _numbers(concept: Concept, field: str, default: float, length: int = 1) -> list[float]:
    value = concept.properties.get(field, default)
    values = list(value) if isinstance(value, list | tuple) else [value]
    if len(values) not in (1, length) or not all(isinstance(item, int | float) and item >= 0 for item in values):
        _skip(concept, field, value)
        values = [default]
    return values * (length // len(values))


def _skip(concept: Concept, field: str, value: Any) -> None:
    warnings.warn(f"Skipped `{field}` of {concept.name}: {value!r} is malformed.", KnowledgeWarning, 2)
