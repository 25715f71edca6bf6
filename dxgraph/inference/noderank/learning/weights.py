"""Learned weights, under names that outlive a change to the graph, and the network that they make."""

from collections import Counter
from collections.abc import Iterator
from copy import copy

import numpy as np
from msgspec import Struct

from dxgraph.domain.knowledge import Knowledge
from dxgraph.inference.noderank.network import Network

Key = tuple[str, ...]
PRIOR, TOGETHER, SCALE = "prior", "together", ("scale",)


class Weight(Struct, frozen=True, gc=False):
    """`of` is a kind and concept keys. `value` is the logarithm of a factor; for `together`, a share of the votes."""

    of: Key
    value: float


def link_keys(knowledge: Knowledge, network: Network) -> Iterator[list[Key]]:
    """The weights that multiply each link's vote. Most edges are seen too seldom to learn from, so like ones pool."""
    concepts = knowledge.concepts
    breadth = Counter((link.finding, link.when) for link in network.links if link.weight and not link.inherited)
    for link in network.links:
        if not link.weight:
            yield []
            continue
        finding = concepts[link.finding]
        kind, name = str(finding.properties.get("kind", finding.label)), f"{finding.label}:{finding.key}"
        yield [
            SCALE,
            ("kind", kind, link.when),
            ("grade", link.grade),
            ("breadth", str(breadth[link.finding, link.when].bit_length()), "inherited" if link.inherited else "own"),
            ("finding", name, link.when),
            ("edge", name, link.when, concepts[link.disease].key),
        ]


def prior_keys(knowledge: Knowledge, network: Network) -> Iterator[list[Key]]:
    """A subtype is as much commoner as its parent is, and then its own weight applies."""
    for place in network.diseases.places:
        yield [(PRIOR, knowledge.concepts[kin].key) for kin in (place, *sorted(network.hierarchy[place]))]


class Reweighter:
    """Lays weights over one network. A weight whose concept or edge has left the graph does nothing."""

    def __init__(self, knowledge: Knowledge, network: Network) -> None:
        self.network = network
        self.disease_keys = [knowledge.concepts[place].key for place in network.diseases.places]
        self.numbers: dict[Key, int] = {}
        self.of_links = self._pairs(link_keys(knowledge, network))
        self.of_priors = self._pairs(prior_keys(knowledge, network))

    def apply(self, weights: list[Weight]) -> Network:
        """Votes change before they are summed, so the shares of the evidence still add up."""
        base, values = self.network, np.zeros(len(self.numbers))
        for weight in weights:
            if weight.of in self.numbers:
                values[self.numbers[weight.of]] = weight.value
        network = copy(base)
        network.diseases = copy(base.diseases)
        # Which links an observation sets off is the graph's to say, and is worked out once.
        network.reach = base.reach  # type: ignore[method-assign]
        (links, of_links), (diseases, of_priors) = self.of_links, self.of_priors
        network.votes = base.votes * np.exp(np.bincount(links, values[of_links], len(base.votes)))
        network.diseases.priors = base.diseases.priors * np.exp(np.bincount(diseases, values[of_priors]))
        number = {key: number for number, key in enumerate(self.disease_keys)}
        pairs = [w for w in weights if w.of[0] == TOGETHER and number.keys() >= set(w.of[1:])]
        network.spread_from = np.append(base.spread_from, [number[w.of[1]] for w in pairs]).astype(np.intp)
        network.spread_to = np.append(base.spread_to, [number[w.of[2]] for w in pairs]).astype(np.intp)
        network.spread = np.append(base.spread, [w.value for w in pairs])
        network.spread_reasons = base.spread_reasons + [("companion", "co-occurrence")] * len(pairs)
        return network

    def _pairs(self, keys: Iterator[list[Key]]) -> np.ndarray:
        """Two rows: an item, and the number of a weight that bears on it."""
        numbers = self.numbers
        pairs = [(item, numbers.setdefault(key, len(numbers))) for item, own in enumerate(keys) for key in own]
        return np.array(pairs, dtype=np.intp).reshape(-1, 2).T
