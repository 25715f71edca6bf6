"""What the graph says about rivals: which are recorded for a disease, and which diseases share its findings."""

import csv
import warnings
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from scipy import sparse

from dxgraph.domain.knowledge import Edge
from dxgraph.errors import KnowledgeWarning
from dxgraph.inference.counts import numbered, unit_rows
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.differential.settings import DifferentialSettings

_UNRANKED = 3
_INHERITED = 0.9
_CRAWLED = 0.3


class Candidate(NamedTuple):
    name: str
    icd10: str | None
    examinations: tuple[str, ...] = ()


class GraphRivals:
    """`candidates` are the graph's diseases, by their numbers, and then usual rivals that it has no findings for."""

    def __init__(self, diagnoser: Diagnoser, settings: DifferentialSettings) -> None:
        network, knowledge = diagnoser.network, diagnoser.reader.knowledge
        diseases, self._settings = network.diseases, settings
        self.candidates = list(map(Candidate, diseases.names, diseases.codes))
        self._in_graph = len(diseases)
        self._least_like: dict[int, int] = {}
        ranks = {
            (diseases.number[edge.start], diseases.number[edge.end]): _rank(
                edge, diseases.names[diseases.number[edge.start]]
            )
            for edge in knowledge.of("HAS_DIFFERENTIAL")
            if edge.start in diseases.number and edge.end in diseases.number
        }
        ranks = self._outside_rivals() | ranks
        own: dict[int, dict[int, float]] = {}
        for (disease, rival), rank in ranks.items():
            own.setdefault(disease, {})[rival] = settings.weight_at(rank)
        count = len(self.candidates)
        recorded = sparse.dok_array((count, count))
        for disease, place in enumerate(diseases.places):
            above = [diseases.number[kin] for kin in network.hierarchy[place] if kin in diseases.number]
            for kin, part in ((disease, 1.0), *((kin, _INHERITED) for kin in above)):
                for rival, weight in own.get(kin, {}).items():
                    recorded[disease, rival] = max(recorded[disease, rival], weight * part)
        self._recorded = recorded.tocsr()

        # A disease's own name is a link too, but no finding that it could share.
        shared = [i for i, link in enumerate(network.links) if link.weight and link.when in ("present", "history")]
        cells = (network.targets[shared], [network.links[index].finding for index in shared])
        self._profiles = unit_rows(sparse.csr_array((network.votes[shared], cells), (count, len(knowledge.concepts))))
        # A disease that many others list is one that clinicians think of.
        listings = self._recorded.sum(axis=0)
        self._familiar = np.sqrt((1 + listings) / (1 + listings.max(initial=0)))
        crawled = [knowledge.concepts[place].tier != "curated" for place in diseases.places]
        self._familiar[np.flatnonzero(crawled)] *= _CRAWLED

    def reasons(self, leads: np.ndarray, support: np.ndarray) -> dict[str, np.ndarray]:
        """Each reason's part of each candidate's score.

        `leads` sums to 1 over the diagnoses whose rivals are wanted. `support` is each score over the top one.
        """
        settings, recorded = self._settings, self._recorded
        direct = leads @ recorded
        indirect = direct @ recorded / max(direct.sum(), 1e-9) + self._familiar * (recorded @ leads)
        return {
            "recorded": direct + settings.indirect * indirect,
            "supported": settings.supported * support**2,
            "similar": settings.similar * self._familiar * (self._profiles @ (leads @ self._profiles)),
        }

    def least_like(self, disease: int) -> int:
        """A disease of the graph that shares none of this one's findings, or the fewest."""
        if disease not in self._least_like:
            likeness = self._profiles @ self._profiles[[disease]].toarray()[0]
            self._least_like[disease] = int(likeness[: self._in_graph].argmin())
        return self._least_like[disease]

    def _outside_rivals(self) -> dict[tuple[int, int], float]:
        """Notes list diseases of other specialties too. One that the user's graph has takes that disease's place."""
        numbers = numbered(candidate.name for candidate in self.candidates)
        in_graph, ranks = set(numbers), {}
        for row in bundled_table("outside_rivals.csv"):
            for disease in in_graph.intersection(row["diseases"].split("|")):
                if row["rival"] not in numbers:
                    numbers[row["rival"]] = len(self.candidates)
                    self.candidates.append(Candidate(row["rival"], row["icd10"], tuple(row["examinations"].split("|"))))
                ranks[numbers[disease], numbers[row["rival"]]] = float(row["rank"])
        return ranks


def bundled_table(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((files("dxgraph") / "knowledge" / name).read_text("utf-8-sig").splitlines()))


def _rank(edge: Edge, disease: str) -> float:
    rank = edge.properties.get("rank", _UNRANKED)
    if isinstance(rank, int | float) and rank >= 1:
        return rank
    warnings.warn(f"Skipped `rank` of a differential of {disease}: {rank!r} is malformed.", KnowledgeWarning, 2)
    return _UNRANKED
