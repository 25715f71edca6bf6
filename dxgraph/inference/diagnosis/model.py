"""One model: the chance that a disease is the main diagnosis is a softmax, over the candidates and "none of these",
of a weighted sum of their terms."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dxgraph.inference.diagnosis import traits as trait
from dxgraph.inference.diagnosis.terms import DISEASE_TERMS, NONE_TERMS, Terms
from dxgraph.inference.noderank.diseases import Diseases

# Odds are capped here, so that no probability is exactly 0 or 1 and every score is finite.
_WIDEST_LOGIT = 300.0


class Chances(NamedTuple):
    """`main` has each disease's chance of being the main diagnosis. With `none`, the curated ones sum to 1.

    A crawl's diseases share in `none`, so that loading a crawl changes nothing for the rest.
    """

    main: np.ndarray
    none: float


class FittedModel:
    """`priors` are a hospital's own: what each disease's logit gains."""

    def __init__(self, diseases: Diseases, weights: Mapping[str, float], priors: np.ndarray | None = None) -> None:
        self.weights, self._diseases = weights, diseases
        self.priors = np.zeros(len(diseases)) if priors is None else priors
        self._of_diseases, self._of_none = (
            np.array([weights[n] for n in names]) for names in (DISEASE_TERMS, NONE_TERMS)
        )
        self._all_curated = bool(diseases.curated.all())

    def chances(self, terms: Terms) -> Chances:
        candidates = terms.candidates
        logits = self._of_diseases @ terms.values + self.priors[candidates] - self._of_none @ terms.none
        odds = np.exp(np.minimum(logits, _WIDEST_LOGIT))
        main = np.zeros(len(self._diseases))
        if self._all_curated:
            none = 1 / (1 + odds.sum())
            main[candidates] = odds * none
        else:
            curated = self._diseases.curated[candidates]
            none = 1 / (1 + odds[curated].sum())
            main[candidates] = odds * np.where(curated, none, none / (1 + odds[~curated].sum()))
        for disease, heir in self.shown_as(terms).items():
            main[heir] += main[disease]
            main[disease] = 0
        return Chances(main, float(none))

    def shown_as(self, terms: Terms) -> dict[int, int]:
        """As specific as the note, and no more: the candidates whose chance goes to another.

        A subtype that the note does not tell from its siblings gives way to the nearest disease above it. A disease
        gives way to its subtype if that alone is named or shown by a test.
        """
        diseases, candidates = self._diseases, terms.candidates
        subtypes = candidates[diseases.is_subtype[candidates]]
        if not len(subtypes):
            return {}
        traits = terms.traits
        heirs: dict[int, int] = {}
        tested: dict[int, list[int]] = {}
        for subtype, own in zip(subtypes.tolist(), traits[subtypes].tolist(), strict=True):
            if own & trait.TESTED:
                for above in diseases.ancestors[subtype]:
                    tested.setdefault(above, []).append(subtype)
            elif not own & trait.TELLING or diseases.needs_test[subtype]:
                above = diseases.lineages[subtype][0]
                if traits[above] & (trait.GROUNDED | trait.EXCLUDED) == trait.GROUNDED:
                    heirs[subtype] = above
        for above, below in tested.items():
            outermost = [subtype for subtype in below if diseases.ancestors[subtype].isdisjoint(below)]
            if len(outermost) == 1:
                heirs[above] = outermost[0]
        return {disease: _last_heir(disease, heirs) for disease in heirs}


def _last_heir(disease: int, heirs: dict[int, int]) -> int:
    """A cycle of IS_A edges does no harm."""
    passed = set()
    while disease in heirs and disease not in passed:
        passed.add(disease)
        disease = heirs[disease]
    return disease
