"""The weights of a format 1 model: factors on votes, and shares of one disease's support that go to another."""

from collections import Counter
from collections.abc import Iterator, Mapping
from copy import copy

import numpy as np

from dxgraph.domain.knowledge import Knowledge
from dxgraph.inference.noderank.network import Network

Key = tuple[str, ...]
PRIOR = "prior"  # a factor on all the votes of a disease and of its subtypes


def with_link_factors(knowledge: Knowledge, network: Network, weights: Mapping[Key, float]) -> Network:
    """Votes change before they are summed, so the shares of the evidence still add up.

    A weight whose concept or edge has left the graph does nothing.
    """
    logarithms = [sum(weights.get(key, 0.0) for key in keys) for keys in _link_keys(knowledge, network)]
    number = {knowledge.concepts[place].key: number for place, number in network.diseases.number.items()}
    reweighted = copy(network)
    reweighted.votes = network.votes * np.exp(logarithms)
    reweighted.companions = [
        (number[key[1]], number[key[2]], share)
        for key, share in weights.items()
        if key[0] == "together" and number.keys() >= set(key[1:])
    ]
    return reweighted


def _link_keys(knowledge: Knowledge, network: Network) -> Iterator[list[Key]]:
    """The weights that multiply each link's vote."""
    concepts = knowledge.concepts
    breadth = Counter((link.finding, link.when) for link in network.links if link.weight and not link.inherited)
    for link in network.links:
        finding = concepts[link.finding]
        kind, name = str(finding.properties.get("kind", finding.label)), f"{finding.label}:{finding.key}"
        yield [
            ("scale",),
            ("kind", kind, link.when),
            ("grade", link.grade),
            ("breadth", str(breadth[link.finding, link.when].bit_length()), "inherited" if link.inherited else "own"),
            ("finding", name, link.when),
            ("edge", name, link.when, concepts[link.disease].key),
            *((PRIOR, concepts[kin].key) for kin in (link.disease, *network.hierarchy[link.disease])),
        ]
