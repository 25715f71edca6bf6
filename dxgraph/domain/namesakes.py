"""A wording that two concepts have, where it is plain what it means. The graph keeps both, and so can be unloaded."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Properties
from dxgraph.domain.knowledge import Alias, Concept, Edge, Knowledge


def stands_for_a_disease(finding: Properties) -> bool:
    """Such a finding is what a specialty has of the diseases of others: 哮喘 as a history, or as a coded condition."""
    return finding.get("kind") == "history" or "icd10" in finding


def with_namesakes_settled(knowledge: Knowledge) -> Knowledge:
    """A finding that has become a disease is one concept with it, so that the facts of both hold."""
    diseases = _diseases_of_findings(knowledge)
    return _with_narrower_meanings(_merged(knowledge, diseases) if diseases else knowledge)


def _curated(knowledge: Knowledge, label: str) -> dict[int, Concept]:
    return {place: concept for place, concept in knowledge.labelled(label).items() if concept.tier == "curated"}


def _diseases_of_findings(knowledge: Knowledge) -> dict[int, int]:
    diseases = _curated(knowledge, "Disease")
    named = {key_of(disease.name): place for place, disease in diseases.items()}
    aliased: dict[str, set[int]] = defaultdict(set)
    for text, place, tier in knowledge.aliases:
        if place in diseases and tier == "curated":
            aliased[key_of(text)].add(place)
    found = {}
    for place, finding in _curated(knowledge, "Finding").items():
        if (name := key_of(finding.name)) in named:
            found[place] = named[name]
        elif len(aliased.get(name, ())) == 1 and stands_for_a_disease(finding.properties):
            found[place] = min(aliased[name])
    return found


def _merged(knowledge: Knowledge, diseases: Mapping[int, int]) -> Knowledge:
    concepts = list(knowledge.concepts)
    for finding, disease in diseases.items():
        inherited = {name: value for name, value in concepts[finding].properties.items() if name != "kind"}
        concepts[disease] = concepts[disease]._replace(properties={**inherited, **concepts[disease].properties})
    staying = {old: new for new, old in enumerate(place for place in range(len(concepts)) if place not in diseases)}
    moved = staying | {finding: staying[disease] for finding, disease in diseases.items()}
    names = {concepts[finding].name: concepts[disease].name for finding, disease in diseases.items()}
    edges = {}
    for kind, stored in knowledge.edges.items():
        pairs: dict[tuple[int, int], Edge] = {}
        # Where both have the fact, the disease's own counts.
        for start, end, properties, *rest in sorted(stored, key=lambda e: e.start in diseases or e.end in diseases):
            if (pair := (moved[start], moved[end]))[0] == pair[1] and start != end:
                continue
            if not diseases.keys().isdisjoint((start, end)):
                properties = _timed(properties, concepts[end if kind == "REQUIRES" else start])
            if kind == "HAS_DIFFERENTIAL" and isinstance(told_by := properties.get("told_by"), list):
                properties = {**properties, "told_by": [names.get(name, name) for name in told_by]}
            pairs.setdefault(pair, Edge(*pair, properties, *rest))  # type: ignore[arg-type]
        edges[kind] = tuple(pairs[pair] for pair in sorted(pairs))
    aliases = {Alias(text, moved[place], tier) for text, place, tier in knowledge.aliases}
    return Knowledge(tuple(concepts[place] for place in staying), edges, tuple(sorted(aliases)), knowledge.hash)


def _timed(properties: Properties, finding: Concept) -> Properties:
    """A finding of the kind `history` counts from the past too, which the disease's edge must now say itself."""
    if finding.properties.get("kind") == "history" and properties.get("when", "present") == "present":
        return {**properties, "when": "history"} if {"grade", "when"} & properties.keys() else properties
    return properties


def _with_narrower_meanings(knowledge: Knowledge) -> Knowledge:
    """A wording of both a finding and its subtype means the subtype. So does a disease's name among its aliases."""
    findings, diseases = _curated(knowledge, "Finding"), _curated(knowledge, "Disease")
    named = {concept.name: place for place, concept in (findings | diseases).items()}
    rivals = [(alias, named[alias.text]) for alias in knowledge.aliases if alias.text in named]
    for first, second in pairwise(knowledge.aliases):
        if first.text == second.text and first.tier == second.tier:
            rivals += [(first, second.concept), (second, first.concept)]
    rivals = [(alias, place) for alias, place in rivals if alias.concept in findings and alias.tier == "curated"]
    if not rivals:
        return knowledge
    kinds = {(edge.start, edge.end): edge for edge in knowledge.of("IS_A")}
    for alias, place in rivals:
        if place in diseases and named.get(alias.text) == place and (alias.concept, place) not in kinds:
            kinds.setdefault((place, alias.concept), Edge(place, alias.concept, {}))
    outdone = {alias for alias, place in rivals if (place, alias.concept) in kinds}
    return replace(
        knowledge,
        edges={**knowledge.edges, "IS_A": tuple(kinds[pair] for pair in sorted(kinds))},
        aliases=tuple(alias for alias in knowledge.aliases if alias not in outdone),
    )
