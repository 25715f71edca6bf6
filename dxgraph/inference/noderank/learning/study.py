"""Labelled records, read once, on which any network can be scored and weights can be learned."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dxgraph.domain.records import Record
from dxgraph.inference.noderank.learning.classes import Classes, Marking
from dxgraph.inference.noderank.learning.examples import Example, example_of
from dxgraph.inference.noderank.learning.weights import Reweighter, Weight
from dxgraph.inference.noderank.predictor import Diagnoser
from dxgraph.inference.noderank.reference import with_crawled

_CHUNK = 128


class Ranking(NamedTuple):
    """(records, classes) matrices. A class that is not ranked scores -inf."""

    scores: np.ndarray
    chosen: np.ndarray


class Study:
    def __init__(self, diagnoser: Diagnoser, records: Sequence[Record], marking: Marking) -> None:
        self.diagnoser, self.classes = diagnoser, Classes(diagnoser.network, records, marking)
        self.records = self.classes.records
        notes = [record.note for record in self.records]
        chunks = (notes[start : start + _CHUNK] for start in range(0, len(notes), _CHUNK))
        self.reads = [read for chunk in chunks for read in diagnoser.batch_reader.read(chunk)]

    def rank(self, diagnoser: Diagnoser, rows: np.ndarray) -> Ranking:
        """Classes in the order in which `diagnose` would show their diseases."""
        of_disease = self.classes.of_disease
        scores = np.full((len(rows), len(self.classes.keys)), -np.inf, dtype=np.float32)
        chosen = np.zeros(scores.shape, dtype=bool)
        for place, row in enumerate(rows):
            picture, scored = diagnoser.assess(self.reads[row])
            order = diagnoser.selector.rank(scored, picture)
            selected = diagnoser.selector.select(order, scored, picture)
            network = diagnoser.network
            top = max(len(order), network.settings.top)
            order = with_crawled(order, selected, scored.scores, network.diseases.crawled, top)
            merit = np.where(scored.scores > 0, scored.scores, -np.inf)
            merit[order] = scored.scores.max() + np.arange(len(order), 0, -1)
            np.maximum.at(scores[place], of_disease, merit.astype(np.float32))
            chosen[place, of_disease[list(selected)]] = True
        return Ranking(scores, chosen)

    def with_weights(self, weights: list[Weight]) -> Diagnoser:
        return Diagnoser(self.diagnoser.batch_reader, self.reweighter.apply(weights)) if weights else self.diagnoser

    @cached_property
    def reweighter(self) -> Reweighter:
        return Reweighter(self.diagnoser.reader.knowledge, self.diagnoser.network)

    @cached_property
    def examples(self) -> list[Example]:
        classes, network = self.classes, self.diagnoser.network
        number = {name: number for number, name in enumerate(network.diseases.names)}
        return [
            example_of(
                self.diagnoser.assess(read)[1],
                network.targets,
                main[classes.of_disease],
                [classes.of_disease == other for other in np.flatnonzero(truth & ~main)],
                record.patient,
                tuple({number[label.disease] for label in record.labels if label.disease in number}),
            )
            for record, read, main, truth in zip(self.records, self.reads, classes.main, classes.truth, strict=True)
        ]
