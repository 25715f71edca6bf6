"""What the graph says about each disease itself: its code, whom it can affect, and how common it is."""

import warnings
from bisect import bisect_right
from typing import Any

import numpy as np

from dxgraph.domain.knowledge import Concept, Knowledge
from dxgraph.domain.network import AGE_BANDS, SEXES
from dxgraph.errors import KnowledgeWarning
from dxgraph.inference.noderank.reference import crawled_diseases
from dxgraph.inference.noderank.settings import Settings

_BANDS = len(AGE_BANDS) + 1
# Cases a year in 100,000: what is assumed where none is stated, and the range beyond which more says nothing.
_USUAL, _RAREST, _COMMONEST = 10.0, 0.05, 500.0
_ADULT_BANDS = slice(2, None)


class Diseases:
    """Diseases are numbered from 0 in the order of their places, which `number` maps."""

    def __init__(self, knowledge: Knowledge, settings: Settings) -> None:
        labelled = knowledge.labelled("Disease")
        self.places = list(labelled)
        self.number = {place: number for number, place in enumerate(labelled)}
        crawled = crawled_diseases(knowledge) if not settings.as_published else {}
        self.crawled = np.array([self.number[place] for place in crawled], dtype=np.intp)
        self.curated = np.array([place not in crawled for place in labelled], dtype=bool)
        concepts = [crawled[place].concept if place in crawled else concept for place, concept in labelled.items()]
        self.names = [concept.name for concept in concepts]
        self.codes = [_text(concept, "icd10") for concept in concepts]
        self.urgencies = [_text(concept, "urgency") for concept in concepts]
        self.chronic = [_text(concept, "course") == "chronic" for concept in concepts]
        self.nonspecific = [concept.properties.get("nonspecific") is True for concept in concepts]
        self.urgent = np.array([urgency == "urgent" for urgency in self.urgencies], dtype=bool)
        sexes = [_text(concept, "sex") for concept in concepts]
        self._fits_sex = {sex: np.array([limit not in SEXES or limit == sex for limit in sexes]) for sex in SEXES}
        self._youngest = np.array([_numbers(concept, "age_min", 0.0)[0] for concept in concepts])
        self._oldest = np.array([_numbers(concept, "age_max", np.inf)[0] for concept in concepts])
        self._oldest = np.where(self._oldest >= 1, self._oldest + 0.999, self._oldest)  # 14 includes 14 and a half
        rates = np.array([_numbers(concept, "prevalence", _USUAL, _BANDS) for concept in concepts]).reshape(-1, _BANDS)
        # The last column serves a patient of unknown age, who is taken for an adult.
        rates = np.column_stack([rates, rates[:, _ADULT_BANDS].mean(axis=1)])
        self.priors = (np.clip(rates, _RAREST, _COMMONEST).T / _USUAL) ** settings.prior
        self.priors *= np.where(self.nonspecific, settings.nonspecific, 1.0)
        self.priors[:, self.crawled] *= [d.described * (1 + d.citations) ** settings.cited for d in crawled.values()]

    def __len__(self) -> int:
        return len(self.places)

    def plausibility(self, sex: str | None, age: float | None) -> np.ndarray:
        """A factor for each disease: its prior at this age, or 0 where this patient cannot have it."""
        if age is None:
            factors = self.priors[-1]
        else:
            factors = self.priors[bisect_right(AGE_BANDS, age)] * ((self._youngest <= age) & (age <= self._oldest))
        return factors * self._fits_sex[sex] if sex in self._fits_sex else factors


def _text(concept: Concept, field: str) -> str | None:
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
    warnings.warn(f"Skipped `{field}` of the disease {concept.name}: {value!r} is malformed.", KnowledgeWarning, 2)
