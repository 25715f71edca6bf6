"""The table that PageRank fills, from which any patient's PageRank is a sum.

GDS computes PR(v) = (1 - d) s(v) + d Σ PR(u) w(u, v) / W(u), which is linear in its sources s. A patient's subnetwork
is everything that their findings reach, so one run over a disjoint copy for each finding serves every patient.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dxgraph.inference.noderank.links import Link
from dxgraph.inference.noderank.settings import Settings

# (starts, ends, weights, sources, damping) -> each node's PageRank
PageRank = Callable[[list[int], list[int], list[float], list[int], float], Mapping[int, float]]
_SINK = 0


class Shares(NamedTuple):
    """`shares[i]` is the part of its finding's vote that link i carries, and `totals[i]` that finding's W."""

    shares: np.ndarray
    totals: np.ndarray


def compute_shares(page_rank: PageRank, links: Sequence[Link], settings: Settings) -> Shares:
    # Links of one finding that weigh the same have the same share, so one of them stands for the rest, whose weight
    # goes to the sink.
    keys = [((link.finding, link.when, link.reference), link.weight) for link in links]
    totals: dict[object, float] = defaultdict(lambda: settings.sink)
    for finding, weight in keys:
        if weight:
            totals[finding] += weight
    voting = [key for key in dict.fromkeys(keys) if key[1]]
    nodes = {key: number for number, key in enumerate(("sink", *totals, *voting))}
    rest = dict(totals)
    for finding, weight in voting:
        rest[finding] -= weight
    edges = [(nodes[finding], nodes[finding, weight], weight) for finding, weight in voting]
    edges += [(nodes[finding], _SINK, weight) for finding, weight in rest.items() if weight > 1e-9]
    d = settings.damping
    starts, ends, weights = map(list, zip(*edges, strict=True)) if edges else ([], [], [])
    ranks = page_rank(starts, ends, weights, [nodes[finding] for finding in totals], d) if edges else {}
    return Shares(
        np.array([ranks[nodes[key]] / (d * (1 - d)) if key[1] else 0.0 for key in keys]),
        np.array([totals[finding] if weight else 0.0 for finding, weight in keys]),
    )
