"""What each link says of its disease beyond its vote, as bits that one pass over a note's links can gather."""

from collections import defaultdict

import numpy as np

from dxgraph.inference.diagnosis.votes import Votes
from dxgraph.inference.noderank.links import NAME_BASES, REQUIRES, Link
from dxgraph.inference.noderank.network import Network

GROUNDED = 1  # a finding of today, or its name: age, habits and normal tests make no diagnosis
OWN = 2  # the same, or the typical history of a chronic disease, and not merely inherited from the disease above it
TYPICAL = 4  # a hallmark or a typical result, of today
TELLING = 8  # its name, or something typical that the disease above it lacks
TESTED = 16  # its name, or a typical result of its own
NAMED = 32
STATED = 64
SUSPECTED = 128
EXCLUDED = 256
REQUIREMENT_MET = 512
OPINED = 1024
OF_ITS_OWN = TYPICAL | NAMED

_RESULTS = ("exam", "confirms")
_TYPICAL = ("hallmark", *_RESULTS)


class Traits:
    def __init__(self, network: Network, circumstances: set[int]) -> None:
        self._hierarchy, self._circumstances = network.hierarchy, circumstances
        self._count = len(network.diseases)
        self._chronic = {place for place, number in network.diseases.number.items() if network.diseases.chronic[number]}
        self._own: dict[int, dict[int, float]] = defaultdict(dict)
        for link in network.links:
            if link.weight and not link.inherited and link.grade in _TYPICAL:
                self._own[link.disease][link.finding] = link.weight
        self.of_links = np.array(list(map(self._of, network.links)), dtype=np.int16)

    def gathered(self, votes: Votes) -> np.ndarray:
        """For each disease, the traits of all of its links that were set off."""
        traits = np.zeros(self._count, dtype=np.int16)
        np.bitwise_or.at(traits, votes.targets, self.of_links[votes.links])
        return traits

    def _of(self, link: Link) -> int:
        if not link.weight:
            return EXCLUDED if link.grade == "excludes" else REQUIREMENT_MET if link.grade == REQUIRES else 0
        if link.when in NAME_BASES:
            traits = GROUNDED | NAMED | (SUSPECTED if link.when == "suspected" else 0)
            own = OWN | TELLING | TESTED | {"stated": STATED, "opinion": OPINED}.get(link.when, 0)
            return traits if link.inherited else traits | own
        if link.when == "absent" or link.finding in self._circumstances:
            return 0
        typical, traits = link.grade in _TYPICAL, 0
        if link.when == "present":
            traits = GROUNDED | (0 if link.inherited else OWN) | (TYPICAL if typical else 0)
        elif typical and not link.inherited and link.disease in self._chronic:
            traits = OWN
        shared = link.inherited or any(link.finding in self._own[above] for above in self._hierarchy[link.disease])
        if typical and not shared:
            traits |= TELLING | (TESTED if link.grade in _RESULTS else 0)
        return traits
