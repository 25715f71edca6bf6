"""Weaknesses of a diagnostic network: it is well formed, and would read or rank badly. Only `check` seeks them."""

from collections import defaultdict
from collections.abc import Iterator

from dxgraph.domain.characters import key_of
from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.network import GRADES, NETWORK
from dxgraph.etl.alias_check import false_aliases
from dxgraph.etl.mistakes.problem import Problem
from dxgraph.etl.mistakes.validating import mistakes_in
from dxgraph.text.lexicon import NAMED_LABELS
from dxgraph.text.ways import ways_of


def check_network(knowledge: Knowledge) -> list[Problem]:
    """The mistakes and the weaknesses of tables that were assembled without a database."""
    return mistakes_in(knowledge, NETWORK) + weaknesses(knowledge)


def weaknesses(knowledge: Knowledge) -> list[Problem]:
    """Only curated knowledge is held to this standard: a crawl has thousands of such faults."""
    hierarchy = Hierarchy(knowledge)
    profiles: dict[int, dict[int, int]] = defaultdict(dict)
    for edge in knowledge.of("INDICATES"):
        if edge.tier == "curated" and edge.properties.get("grade") in GRADES:
            profiles[edge.end][edge.start] = GRADES.index(edge.properties["grade"])
    return [
        *(Problem(*fault) for fault in false_aliases(knowledge, hierarchy)),
        *_headless_ways(knowledge),
        *_orphans(knowledge, hierarchy, profiles),
        *_twins(knowledge, hierarchy, profiles),
        *_untold_rivals(knowledge, hierarchy, profiles),
    ]


def _headless_ways(knowledge: Knowledge) -> Iterator[Problem]:
    roles = {place: term.properties.get("role") for place, term in knowledge.labelled("Term").items()}
    for place, role in roles.items():
        if role is None:
            yield Problem("bad parts", f"The term {knowledge.concepts[place].name} has no role.")
    for way in ways_of(knowledge):
        if way.slots[0] <= roles.keys():
            heads = [slot for slot in way.slots if any(roles.get(term) == "sign" for term in slot)]
            if len(heads) != 1 or any(roles.get(term) != "sign" for term in heads[0]):
                name = knowledge.concepts[way.whole].name
                yield Problem("bad parts", f"{way.written}, of {name}, needs exactly one place of signs alone.")


def _orphans(knowledge: Knowledge, hierarchy: Hierarchy, profiles: dict[int, dict[int, int]]) -> Iterator[Problem]:
    touched = {end for edges in knowledge.edges.values() for edge in edges for end in (edge.start, edge.end)}
    for place, concept in enumerate(knowledge.concepts):
        if concept.tier != "curated":
            continue
        if concept.label == "Disease" and place not in profiles:
            yield Problem("orphan", f"No finding indicates {concept.name}.")
        # A finding outside the network is read, and shows that a note belongs to another specialty.
        elif concept.label == "Finding" and place not in touched and concept.properties.get("kind") != "other":
            yield Problem("orphan", f"The finding {concept.name} has no relationship.")


def _twins(knowledge: Knowledge, hierarchy: Hierarchy, profiles: dict[int, dict[int, int]]) -> Iterator[Problem]:
    """A disease whose every finding another disease has at least as strongly can never come first."""
    indicated: dict[int, set[int]] = defaultdict(set)
    for disease, profile in profiles.items():
        for finding in profile:
            indicated[finding].add(disease)
    for disease, profile in profiles.items():
        for rival in sorted(set.intersection(*(indicated[finding] for finding in profile)) - {disease}):
            if rival not in hierarchy[disease] and all(profiles[rival][f] >= grade for f, grade in profile.items()):
                names = knowledge.concepts[disease].name, knowledge.concepts[rival].name
                yield Problem("not told apart", "No finding tells {} from {}.".format(*names))


def _untold_rivals(
    knowledge: Knowledge, hierarchy: Hierarchy, profiles: dict[int, dict[int, int]]
) -> Iterator[Problem]:
    concepts = knowledge.concepts
    named = [(place, concept) for place, concept in enumerate(concepts) if concept.label in NAMED_LABELS]
    # A crawl may have a symptom of the same name as a curated disease.
    places = {concept.key: place for place, concept in sorted(named, key=lambda item: item[1].tier == "curated")}
    against = {
        (edge.start, edge.end) for edge in knowledge.of("CONTRADICTS") if edge.properties.get("when") != "absent"
    }

    def strength(finding: int, disease: int) -> int:
        chain, family = (finding, *hierarchy[finding]), (disease, *hierarchy[disease])
        grade = max(profiles.get(kin, {}).get(finding, -1) for kin in family)
        return -2 if grade < 0 and any((member, kin) in against for member in chain for kin in family) else grade

    for disease, rival, properties, *_ in knowledge.of("HAS_DIFFERENTIAL"):
        for name in properties.get("told_by", ()):
            finding = places.get(key_of(name))
            if finding is None or strength(finding, disease) <= strength(finding, rival):
                pair = concepts[disease].name, concepts[rival].name
                yield Problem(
                    "rival", f"{name} should tell {pair[0]} from {pair[1]}, but the evidence does not hold it."
                )
