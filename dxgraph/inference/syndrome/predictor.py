"""Locations, natures and syndromes for each note, with the findings behind them."""

from typing import Literal, Protocol

import numpy as np

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.notes import Note
from dxgraph.domain.results import Evidence, Result
from dxgraph.domain.syndromes import RankedElement, SyndromeFit, Syndromes
from dxgraph.inference.syndrome.votes import ElementGraph, Votes
from dxgraph.text.tcm import TcmNote, TcmReader

Method = Literal["blend", "kdsd", "graph"]
SELECTED = 0.5
_SYNDROMES, _EVIDENCE = 3, 8
_FEWEST_FINDINGS, _FEWEST_OF_A_SYNDROME = 3, 2
TOO_FEW = "Fewer than three findings were read, so nothing is selected. Add symptoms, the tongue and the pulse."
NO_SYNDROME = "No syndrome has two of these findings, so none is named."


class ElementModel(Protocol):
    fingerprint: str

    def probabilities(self, note: Note, read: TcmNote) -> np.ndarray:
        """One for each of `ElementGraph.elements`."""


def blended(graph_scores: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    return (graph_scores + probabilities) / 2


class Differentiator:
    """With a `model`, its probabilities are averaged with the graph's scores, or stand `alone`."""

    result_type: type[Result] = Syndromes

    def __init__(self, knowledge: Knowledge, model: ElementModel | None = None, alone: bool = False, top: int = 5):
        self._reader, self._concepts = TcmReader(knowledge), knowledge.concepts
        self._graph = ElementGraph(knowledge, self._reader.hierarchy)
        self._model, self._alone, self._top = model, alone, top
        self.knowledge_hash = knowledge.hash
        self.options: object = [model and model.fingerprint, alone, top]

    def predict(self, notes: list[Note]) -> list[Result]:
        return [self._result(note) for note in notes]

    def _result(self, note: Note) -> Syndromes:
        read = self._reader.read(note)
        if not read.findings:
            return Syndromes(id=note.id, knowledge=self.knowledge_hash, notice="No TCM finding was read.")
        votes = self._graph.vote(read.findings)
        scores = votes.scores
        if self._model:
            probabilities = self._model.probabilities(note, read)
            scores = probabilities if self._alone else blended(scores, probabilities)
        spans: dict[int, tuple[int, int]] = {}
        for seen in read.findings:
            for finding in (seen.finding, *self._reader.hierarchy[seen.finding]):
                spans.setdefault(finding, (seen.start, seen.end))
        fits = self._graph.fits(votes.matches, scores)
        # 胃脘刺痛 is three of the graph's findings, but one of the note's: they end together.
        enough = len({end for _, end in spans.values()}) >= _FEWEST_FINDINGS
        named = self._graph.best(fits * self._supported(spans), _SYNDROMES) if enough else []
        order = np.argsort(-scores, kind="stable")
        locations, natures = (
            [self._element(at, scores[at], enough, votes, fits, spans) for at in order[ranked[order]][: self._top]]
            for ranked in (kind & (scores >= 0.005) for kind in self._graph.kinds)
        )
        return Syndromes(
            id=note.id,
            knowledge=self.knowledge_hash,
            locations=locations,
            natures=natures,
            syndromes=[self._syndrome(row, fits[row], spans) for row in named],
            findings=self._names([seen.finding for seen in read.findings]),
            complaint=self._names([seen.finding for seen in read.findings if seen.in_complaint]),
            complaint_span=read.complaint,
            notice=None if named else NO_SYNDROME if enough else TOO_FEW,
        )

    def _supported(self, spans: dict[int, tuple[int, int]]) -> np.ndarray:
        """For each syndrome, whether the note has enough of its findings, each in words of its own."""
        rows = {(row, end) for finding, (_, end) in spans.items() for row in self._graph.seen_in.get(finding, ())}
        counts = np.bincount([row for row, _ in rows], minlength=len(self._graph.syndromes))
        return counts >= _FEWEST_OF_A_SYNDROME

    def _element(
        self, column: int, score: float, enough: bool, votes: Votes, fits: np.ndarray, spans: dict[int, tuple[int, int]]
    ) -> RankedElement:
        """Its evidence is the findings that vote for it or, if none does, those of the best syndrome that has it."""
        weights = {f: w for f, w in zip(votes.findings, votes.weights[:, column].tolist(), strict=True) if w > 0}
        grade = "suggests"
        if not weights and (holders := fits * self._graph.members[:, column]).any():
            weights, grade = dict.fromkeys(self._seen_in(int(holders.argmax()), spans), 1.0), "syndrome"
        total = sum(weights.values())
        evidence = [
            Evidence(
                self._concepts[finding].name, "present", grade, round(weights[finding] / total, 3), *spans[finding]
            )
            for finding in sorted(weights, key=lambda finding: -weights[finding])[:_EVIDENCE]
        ]
        name = self._concepts[self._graph.elements[column]].name
        return RankedElement(name, round(float(score), 4), enough and bool(score >= SELECTED), evidence)

    def _syndrome(self, row: int, fit: float, spans: dict[int, tuple[int, int]]) -> SyndromeFit:
        place, names = self._graph.syndromes[row], self._graph.names
        elements = self._names(sorted(names.elements_of[place], key=names.kinds.__getitem__))
        findings = self._names(self._seen_in(row, spans))
        name, *presentation = self._names([self._graph.named[row], place])
        return SyndromeFit(name, round(float(fit), 4), elements, findings, *presentation)

    def _seen_in(self, row: int, spans: dict[int, tuple[int, int]]) -> list[int]:
        return [finding for finding in spans if row in self._graph.seen_in.get(finding, ())]

    def _names(self, places: list[int]) -> list[str]:
        return [self._concepts[place].name for place in dict.fromkeys(places)]
