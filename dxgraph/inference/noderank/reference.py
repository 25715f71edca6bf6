"""Diseases that only a crawl describes: what is presumed of them."""

import re
from collections import Counter
from typing import Any, NamedTuple

from dxgraph.domain.icd import sex_of
from dxgraph.domain.knowledge import Concept, Knowledge

_SEX_OF_DEPARTMENT = {"妇科": "female", "产科": "female", "妇产科": "female", "男科": "male"}
_AGES_BY_NAME = re.compile(r"(新生儿)|(小儿|儿童|婴儿|婴幼儿|幼儿)|(老年)")
_AGES = ({"age_max": 1.0}, {"age_max": 17.0}, {"age_min": 55.0})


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
