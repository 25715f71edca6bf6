"""Analyses of the evidence that links findings to diseases."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from dxgraph.analytics import algorithms
from dxgraph.analytics.analysis import DECIMALS, Analysis, Row, analysis_of
from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.network import RESULT_KINDS
from dxgraph.errors import InputError
from dxgraph.graph.connection import Graph
from dxgraph.graph.names import Named

Key = TypeVar("Key", int, tuple[int, int])
Profile = dict[int, float]
_NEIGHBOURS = 5  # of each disease, in the graph that is cut into communities
_FINDINGS_LISTED = 5


class Profiles:
    """`support` maps (disease, finding), as places in `knowledge`, to the weight of that evidence."""

    def __init__(self, graph: Graph, knowledge: Knowledge, support: Mapping[tuple[int, int], float]) -> None:
        self._graph, self._knowledge, self._concepts = graph, knowledge, knowledge.concepts
        self._profiles: dict[int, Profile] = defaultdict(dict)
        for (disease, finding), weight in sorted(support.items()):
            self._profiles[disease][finding] = weight
        if not self._profiles:
            raise InputError("The graph holds no evidence for any disease. `dxgraph load` loads the bundled knowledge.")
        self._spread = Counter(finding for _, finding in support)
        hierarchy = Hierarchy(knowledge)
        self._lines = {disease: hierarchy[disease] | {disease} for disease in self._profiles}

    def central(self, top: int) -> Analysis:
        """Findings by their PageRank in the undirected graph of evidence."""
        scores = algorithms.page_ranks(self._graph, algorithms.both_ways(self._edges(self._profiles)))
        ranked = {finding: round(scores[self._as_end(finding)], DECIMALS) for finding in self._spread}
        findings = [place for place in _best(ranked) if self._concepts[place].label == "Finding"]
        rows = (
            Row([self._name(place), self._kind(place), ranked[place], self._spread[place]], self._named([place]))
            for place in findings[:top]
        )
        return analysis_of(["finding", "kind", "pagerank", "diseases"], rows)

    def similar(self, top: int, disease: str | None = None) -> Analysis:
        """Pairs by weighted Jaccard index: the closest of all, or those of one disease."""
        places = [place for place in self._profiles if self._name(place) == disease]
        if disease is not None and not places:
            raise InputError(f"{disease} has no evidence to compare. For a crawl's disease, give --references.")
        pairs = self._closest(self._profiles, "JACCARD", top, places or None)
        rows = (
            Row([*map(self._name, pair), pairs[pair], self._shared(self._profiles, pair)], self._named(pair))
            for pair in pairs
        )
        return analysis_of(["disease", "other", "similarity", "shared"], rows)

    def communities(self, top: int) -> Analysis:
        """Louvain's groups in the graph that joins each disease to those most like it, largest first."""
        near = algorithms.nearest(self._graph, self._edges(self._profiles), "JACCARD", _NEIGHBOURS)
        found = algorithms.louvain(self._graph, algorithms.both_ways(dict(sorted(near.items())))) if near else {}
        groups: dict[int, list[int]] = defaultdict(list)
        for disease in self._profiles:
            groups[found.get(disease, -1 - disease)].append(disease)
        rows = (
            Row([number, len(group), self._typical(group), list(map(self._name, group))], self._named(group))
            for number, group in enumerate(sorted(groups.values(), key=len, reverse=True)[:top], 1)
        )
        return analysis_of(["community", "size", "typical_findings", "diseases"], rows)

    def confusable(self, top: int) -> Analysis:
        """Pairs that look most alike before any test, by cosine."""
        bedside = {
            disease: {finding: weight for finding, weight in profile.items() if self._kind(finding) not in RESULT_KINDS}
            for disease, profile in self._profiles.items()
        }
        pairs, lines = self._closest(bedside, "COSINE", top), self._lines
        rivals = {frozenset(edge[:2]) for edge in self._knowledge.of("HAS_DIFFERENTIAL")}
        rows = []
        for a, b in pairs:
            recorded = any(frozenset((first, second)) in rivals for first in lines[a] for second in lines[b])
            findings = self._shared(bedside, (a, b)), self._telling(a, b), self._telling(b, a)
            rows.append(Row([self._name(a), self._name(b), pairs[a, b], recorded, *findings], self._named((a, b))))
        columns = ["disease", "other", "likeness", "recorded_rival", "shared", "favours_disease", "favours_other"]
        return analysis_of(columns, rows)

    def _closest(
        self, profiles: Mapping[int, Profile], metric: str, top: int, of: list[int] | None = None
    ) -> algorithms.Edges:
        """The best pairs, in order. A disease and its subtypes are alike by inheritance, so they make no pair."""
        edges, lines = self._edges(profiles), self._lines
        # Enough neighbours that a disease's whole family cannot crowd the others out.
        family = Counter(ancestor for line in lines.values() for ancestor in line)
        count = min(top, len(lines)) + max(sum(family[ancestor] for ancestor in line) for line in lines.values())
        scores = algorithms.nearest(self._graph, edges, metric, count, of) if edges else {}
        pairs = {
            (a, b) if of or a < b else (b, a): round(score, DECIMALS)
            for (a, b), score in scores.items()
            if lines[a].isdisjoint(lines[b])
        }
        return {pair: pairs[pair] for pair in _best(pairs)[:top]}

    def _edges(self, profiles: Mapping[int, Profile]) -> algorithms.Edges:
        return {
            (disease, self._as_end(finding)): weight
            for disease, profile in profiles.items()
            for finding, weight in profile.items()
        }

    def _as_end(self, finding: int) -> int:
        """A disease may be evidence for another, and is a node of its own in that role."""
        return len(self._concepts) + finding

    def _shared(self, profiles: Mapping[int, Profile], pair: tuple[int, int]) -> list[str]:
        first, second = (profiles[disease] for disease in pair)
        return self._listed({place: min(first[place], second[place]) for place in first.keys() & second.keys()})

    def _telling(self, disease: int, rival: int) -> list[str]:
        own, other = self._profiles[disease], self._profiles[rival]
        return self._listed({finding: own[finding] for finding in own.keys() - other.keys()})

    def _typical(self, diseases: list[int]) -> list[str]:
        having = Counter(finding for disease in diseases for finding in self._profiles[disease])
        return self._listed({finding: count**2 / self._spread[finding] for finding, count in having.items()})

    def _listed(self, weights: Profile) -> list[str]:
        """The heaviest findings, where one that few diseases have counts for more."""
        count = len(self._profiles) + 1
        worth = {place: weight * math.log(count / self._spread[place]) for place, weight in weights.items()}
        return list(map(self._name, _best(worth)[:_FINDINGS_LISTED]))

    def _name(self, place: int) -> str:
        return self._concepts[place].name

    def _kind(self, place: int) -> str:
        return str(self._concepts[place].properties.get("kind", ""))

    def _named(self, places: Iterable[int]) -> list[Named]:
        return [(self._concepts[place].label, self._name(place)) for place in places]


def _best(scores: Mapping[Key, float]) -> list[Key]:
    return sorted(scores, key=lambda key: (-scores[key], key))
