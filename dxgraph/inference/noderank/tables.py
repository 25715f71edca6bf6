"""The two tables that PageRank fills, from which any patient's PageRank is a sum.

GDS computes PR(v) = (1 - d) s(v) + d Σ PR(u) w(u, v) / W(u), which is linear in its sources s. A patient's subnetwork
is everything that their findings reach, so one run over disjoint copies (one for each finding, one for each disease)
serves every patient.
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


class Tables(NamedTuple):
    """`shares[i]` is the part of its finding's vote that link i carries, and `totals[i]` that finding's W.

    `spread` lists (cause, disease, part of the cause's score that reaches the disease through complications).
    """

    shares: np.ndarray
    totals: np.ndarray
    spread: list[tuple[int, int, float]]


def compute_tables(
    page_rank: PageRank, links: Sequence[Link], complications: Mapping[int, Sequence[int]], settings: Settings
) -> Tables:
    nodes: dict[object, int] = {"sink": _SINK}
    starts: list[int] = []
    ends: list[int] = []
    weights: list[float] = []

    def node(key: object) -> int:
        return nodes.setdefault(key, len(nodes))

    def connect(start: int, end: int, weight: float) -> None:
        if weight:
            starts.append(start)
            ends.append(end)
            weights.append(weight)

    # Links of one finding that weigh the same have the same share, so one of them stands for the rest, whose weight
    # goes to the sink.
    keys = [((link.finding, link.when, link.reference), link.weight) for link in links]
    totals: dict[object, float] = defaultdict(lambda: settings.sink)
    for finding, weight in keys:
        if weight:
            totals[finding] += weight
    rest = dict(totals)
    for finding, weight in dict.fromkeys(keys):
        if weight:
            connect(node(finding), node((finding, weight)), weight)
            rest[finding] -= weight
    for source, weight in rest.items():
        connect(node(source), _SINK, max(weight, 0.0))
    sources = [nodes[finding] for finding in totals]

    copies = []
    for cause in complications if settings.complication else ():
        sources.append(node(("copy", cause, cause)))
        reached = [cause]
        for disease in reached:
            start = node(("copy", cause, disease))
            for complication in complications.get(disease, ()):
                if complication not in reached:
                    reached.append(complication)
                connect(start, node(("copy", cause, complication)), settings.complication)
            if disease in complications:
                connect(start, _SINK, 1.0)
        copies += [(cause, disease) for disease in reached]

    d = settings.damping
    ranks = page_rank(starts, ends, weights, sources, d) if sources else {}
    spread = [(cause, to, ranks[nodes["copy", cause, to]] / (1 - d) - (cause == to)) for cause, to in copies]
    return Tables(
        np.array([ranks[nodes[key]] / (d * (1 - d)) if key[1] else 0.0 for key in keys]),
        np.array([totals[finding] if weight else 0.0 for finding, weight in keys]),
        [entry for entry in spread if entry[2] > 1e-12],
    )
