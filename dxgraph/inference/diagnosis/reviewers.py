"""Who reviewed the knowledge behind a result."""

from typing import NamedTuple

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.reviews import reviewer_of
from dxgraph.inference.noderank.network import Network


class Reviewers(NamedTuple):
    """By a disease's place, and by a link's index. What nobody reviewed is left out."""

    diseases: dict[int, str]
    links: dict[int, str]


def reviewers_of(knowledge: Knowledge, network: Network) -> Reviewers:
    diseases = {
        place: reviewer
        for place, disease in knowledge.labelled("Disease").items()
        if (reviewer := reviewer_of(disease.properties))
    }
    stored = [*knowledge.of("INDICATES"), *knowledge.of("CONTRADICTS")]
    if not any("reviewed_by" in edge.properties for edge in stored):
        return Reviewers(diseases, {})
    facts = {(edge.start, edge.end, edge.properties.get("grade")): edge.properties for edge in stored}
    hierarchy, links = network.hierarchy, {}
    for index, link in enumerate(network.links):
        # An inherited link is the nearest parent's.
        owners = hierarchy.lineage(link.disease) if link.inherited else [link.disease]
        keys = ((link.finding, owner, link.grade) for owner in owners)
        if reviewer := reviewer_of(next((facts[key] for key in keys if key in facts), {})):
            links[index] = reviewer
    return Reviewers(diseases, links)
