"""Which links a clinical picture sets off, and the support that NodeRank gives each disease through them."""

from typing import NamedTuple

import numpy as np

from dxgraph.inference.diagnosis.picture import ClinicalPicture
from dxgraph.inference.noderank.network import Network

_NO_LINKS = np.zeros(0, dtype=np.intp)


class Votes(NamedTuple):
    """Each of the `links` is set off by the entry of `picture.seen` that `owners` numbers, for one of `targets`.

    `support` has an entry for each disease.
    """

    links: np.ndarray
    owners: np.ndarray
    targets: np.ndarray
    votes: np.ndarray
    support: np.ndarray


def count_votes(network: Network, picture: ClinicalPicture) -> Votes:
    reaches = list(map(network.reach, picture.seen))
    links = np.concatenate([_NO_LINKS, *(reach.active for reach in reaches)])
    owners = np.arange(len(reaches), dtype=np.int32).repeat([len(reach.active) for reach in reaches])
    # A link that two findings set off belongs to the first, and one that a more specific finding hides to none.
    owner_of = np.empty(len(network.links), dtype=np.int32)
    owner_of[links[::-1]] = owners[::-1]
    owner_of[np.concatenate([_NO_LINKS, *(reach.hidden for reach in reaches)])] = -1
    counted = owner_of[links] == owners
    links, owners = links[counted], owners[counted]
    targets, votes = network.targets[links], network.votes[links]
    return Votes(links, owners, targets, votes, np.bincount(targets, votes, len(network.diseases)))
