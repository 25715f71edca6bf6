"""Diseases that only a crawl describes: what is presumed of them, and where they go in a ranking."""

import re
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from dxgraph.domain.icd import sex_of
from dxgraph.domain.knowledge import Concept, Knowledge

_SEX_OF_DEPARTMENT = {"妇科": "female", "产科": "female", "妇产科": "female", "男科": "male"}
_AGES_BY_NAME = re.compile(r"(新生儿)|(小儿|儿童|婴儿|婴幼儿|幼儿)|(老年)")
_AGES = ({"age_max": 1.0}, {"age_max": 17.0}, {"age_min": 55.0})
_BELOW_THE_FIRST = 0.99


class Crawled(NamedTuple):
    """`concept` has the limits of sex and age that its code, departments or name imply, unless it states its own.

    `citations` counts the diseases that list it as a complication, a crawl's only sign of how common it is.
    """

    concept: Concept
    described: bool
    citations: int


def crawled_diseases(knowledge: Knowledge) -> dict[int, Crawled]:
    """By place: those with no curated evidence, which a reference source alone defines or describes."""
    evidence = knowledge.of("INDICATES")
    curated = {edge.end for edge in evidence if edge.tier == "curated"}
    described = {edge.end for edge in evidence if edge.tier == "reference"}
    citations = Counter(edge.end for edge in knowledge.of("HAS_COMPLICATION"))
    return {
        place: Crawled(concept._replace(properties=_presumed(concept)), place in described, citations[place])
        for place, concept in knowledge.labelled("Disease").items()
        if place not in curated and (place in described or concept.tier == "reference")
    }


def _presumed(disease: Concept) -> dict[str, Any]:
    code, departments = disease.properties.get("icd10"), disease.properties.get("departments")
    sexes = {_SEX_OF_DEPARTMENT.get(name) for name in departments} if isinstance(departments, list) else set()
    # A disease that another department treats too may befall either sex.
    sex = (sex_of(code) if isinstance(code, str) else None) or (sexes.pop() if len(sexes) == 1 else None)
    ages = _AGES_BY_NAME.match(disease.name)
    return {"sex": sex, **(_AGES[ages.lastindex - 1] if ages and ages.lastindex else {}), **disease.properties}


def with_crawled(order: list[int], selected: set[int], scores: np.ndarray, crawled: np.ndarray, top: int) -> list[int]:
    """The `top` diseases of the curated `order` and of those that `crawled` numbers, best first.

    Crawled ones never pass a selected first diagnosis, which may lower their `scores`, nor push out a selected one.
    """
    best = crawled[scores[crawled] > 0]
    if len(best) > top:
        best = best[scores[best] >= np.partition(scores[best], -top)[-top]]
    if not len(best):
        return order[:top]
    if selected:
        scores[best] = (scores[best] * min(1, _BELOW_THE_FIRST * scores[order[0]] / scores[best].max())).round(4)
    merged = sorted([*order[:top], *best.tolist()], key=lambda disease: -scores.item(disease))
    others = set([disease for disease in merged if disease not in selected][: top - len(selected)])
    return [disease for disease in merged if disease in selected or disease in others]
