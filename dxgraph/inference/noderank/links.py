"""Every way in which an observation bears on a disease, with what the hierarchies add to the stored edges."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Edge, Knowledge
from dxgraph.domain.network import CONTRADICTIONS, GRADES, TIMES
from dxgraph.errors import KnowledgeWarning
from dxgraph.inference.noderank.settings import Settings

REQUIRES, IMPLIED = "requires", "implied"
# How a disease's own name may stand in a note, weakest first.
NAME_BASES = ("opinion", "known", "suspected", "named", "stated")


class Link(NamedTuple):
    """`finding` and `disease` are places. `weight` is 0 unless the link supports the disease.

    An `inherited` link is a copy of a parent disease's, and does not make its finding any less specific.
    """

    finding: int
    when: str
    disease: int
    grade: str
    weight: float = 0.0
    inherited: bool = False
    reference: bool = False


def links_of(knowledge: Knowledge, hierarchy: Hierarchy, settings: Settings) -> list[Link]:
    stored = list(_stored(knowledge, settings))
    # An edge that the user draws to a crawled disease adds to its profile. A table's evidence replaces it.
    curated = (edge for edge in knowledge.of("INDICATES") if edge.tier == "curated")
    profiled = {edge.end for edge in curated if edge.source or knowledge.concepts[edge.end].tier == "curated"}
    links = [link for link in stored if not (link.reference and link.disease in profiled)]
    if settings.as_published:
        return [link for link in links if link.weight and link.when == "present"]
    if settings.implied:
        links += _implied(links, knowledge, hierarchy, settings)
    return links + _inherited(links, hierarchy)


def _stored(knowledge: Knowledge, settings: Settings) -> Iterator[Link]:
    weights, concepts = settings.grade_weights, knowledge.concepts
    for relationship_type, grades in (("INDICATES", GRADES), ("CONTRADICTS", CONTRADICTIONS), ("REQUIRES", [REQUIRES])):
        for edge in knowledge.of(relationship_type):
            finding, disease = (edge.end, edge.start) if relationship_type == "REQUIRES" else (edge.start, edge.end)
            grade = REQUIRES if relationship_type == "REQUIRES" else edge.properties.get("grade", "")
            when = edge.properties.get("when", "present")
            if grade not in grades or when not in TIMES:
                _skip(knowledge, relationship_type, edge, f"`grade` must be one of {grades}, and `when` one of {TIMES}")
            elif concepts[disease].label != "Disease":
                _skip(knowledge, relationship_type, edge, f"{concepts[disease].name} is no Disease")
            else:
                # An exposure or an operation is history however the note words it.
                if when == "present" and concepts[finding].properties.get("kind") == "history":
                    when = "history"
                yield Link(finding, when, disease, grade, weights.get(grade, 0.0), False, edge.tier == "reference")


def _implied(links: list[Link], knowledge: Knowledge, hierarchy: Hierarchy, settings: Settings) -> list[Link]:
    """A disease with 右下腹痛 has 腹痛 too, though less is claimed for the vaguer finding.

    Nothing is implied of the history: a disease that follows one operation does not follow any.
    """
    stated = {(link.finding, link.disease) for link in links}
    weights: dict[tuple[int, str, int], float] = defaultdict(float)
    for link in links:
        if link.weight and link.when == "present" and not link.reference:
            for general in hierarchy[link.finding]:
                if (general, link.disease) not in stated and knowledge.concepts[general].properties.get(
                    "kind"
                ) != "history":
                    key = (general, link.when, link.disease)
                    weights[key] = max(weights[key], min(link.weight, settings.weights[1]) * settings.implied)
    return [Link(*key, IMPLIED, weight) for key, weight in sorted(weights.items())]


def _inherited(links: list[Link], hierarchy: Hierarchy) -> list[Link]:
    profiles: dict[int, list[Link]] = defaultdict(list)
    for link in links:
        profiles[link.disease].append(link)
    copies = []
    for disease, own in profiles.items():
        said = {link.finding for link in own if link.grade not in (IMPLIED, REQUIRES)}
        for parent in hierarchy.lineage(disease):
            fresh = [link for link in profiles.get(parent, ()) if link.finding not in said]
            said |= {link.finding for link in fresh if link.grade != REQUIRES}
            copies += [
                Link(finding, when, disease, grade, weight, True, reference)
                for finding, when, _, grade, weight, _, reference in fresh
                if grade != REQUIRES
            ]
    replaced = {(link.finding, link.disease) for link in copies}
    links[:] = [link for link in links if link.grade != IMPLIED or (link.finding, link.disease) not in replaced]
    return copies


def _skip(knowledge: Knowledge, relationship_type: str, edge: Edge, reason: str) -> None:
    start, end = knowledge.concepts[edge.start].name, knowledge.concepts[edge.end].name
    warnings.warn(f"Skipped {start} {relationship_type} {end}: {reason}.", KnowledgeWarning, 2)
