"""What to ask or examine next: the unmentioned findings that would best separate two diseases."""

from collections import defaultdict
from collections.abc import Container

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.results import Question
from dxgraph.inference.noderank.links import IMPLIED
from dxgraph.inference.noderank.network import Network

_UNASKABLE = ("pattern", "context")
_KEPT = 12


class Questions:
    def __init__(self, knowledge: Knowledge, network: Network) -> None:
        self._concepts, self._network = knowledge.concepts, network
        self._examinations: dict[int, tuple[str, ...]] = defaultdict(tuple)
        for edge in knowledge.of("RESULT_OF"):
            self._examinations[edge.start] += (self._concepts[edge.end].name,)
        self._told_by = {(e.start, e.end): e.properties.get("told_by", ()) for e in knowledge.of("HAS_DIFFERENTIAL")}
        self._rivals: dict[int, list[str]] = defaultdict(list)
        for disease, rival in self._told_by:
            self._rivals[disease].append(self._concepts[rival].name)
        self._profiles: dict[int, dict[int, float]] = {}
        self._pairs: dict[tuple[int, int], list[tuple[int, Question]]] = {}

    def rivals_of(self, disease: int) -> list[str]:
        """Its recorded differentials, then those of the diseases above it."""
        place = self._network.diseases.places[disease]
        family = (place, *sorted(self._network.hierarchy[place]))
        return list(dict.fromkeys(name for kin in family for name in self._rivals.get(kin, ())))

    def favouring(self, disease: int, rival: int, mentioned: Container[int], count: int) -> list[Question]:
        """Diseases go by number. Findings that the rivals table gives for this pair come first."""
        pair = self._pairs.get((disease, rival))
        if pair is None:
            pair = self._pairs[disease, rival] = self._separating(disease, rival)
        return [question for finding, question in pair if finding not in mentioned][:count]

    def _separating(self, disease: int, rival: int) -> list[tuple[int, Question]]:
        diseases, concepts = self._network.diseases, self._concepts
        own, other = self._profile(disease), self._profile(rival)
        recorded = self._told_by.get((diseases.places[disease], diseases.places[rival]), ())
        gains = {finding: vote - other.get(finding, 0.0) for finding, vote in own.items()}
        telling = [finding for finding, gain in gains.items() if gain > 0]
        telling.sort(key=lambda finding: (concepts[finding].name not in recorded, -round(gains[finding], 6), finding))
        return [
            (finding, Question(concepts[finding].name, diseases.names[disease], self._examinations[finding]))
            for finding in telling[:_KEPT]
        ]

    def _profile(self, disease: int) -> dict[int, float]:
        if disease not in self._profiles:
            network = self._network
            self._profiles[disease] = {
                link.finding: float(network.votes[index])
                for index in (network.targets == disease).nonzero()[0].tolist()
                if (link := network.links[index]).weight
                and link.when in ("present", "history")
                and link.grade != IMPLIED
                and self._concepts[link.finding].properties.get("kind") not in _UNASKABLE
            }
        return self._profiles[disease]
