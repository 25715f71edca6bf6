"""Labelled records, read once, on which any diagnoser can be scored and weights can be learned."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dxgraph.domain.records import Record
from dxgraph.inference.diagnosis.learning.classes import Classes, Marking
from dxgraph.inference.diagnosis.learning.examples import example_of
from dxgraph.inference.diagnosis.learning.fitting import Example
from dxgraph.inference.diagnosis.predictor import Diagnoser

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
        """Classes in the order in which `diagnose` would show their diseases. A condition is of no class."""
        of_disease, numbers = self.classes.of_disease, diagnoser.network.diseases.number
        scores = np.full((len(rows), len(self.classes.keys)), -np.inf, dtype=np.float32)
        chosen = np.zeros(scores.shape, dtype=bool)
        for place, row in enumerate(rows):
            assessment = diagnoser.assess(self.reads[row])
            order = assessment.order
            np.maximum.at(scores[place], of_disease[order], np.arange(len(order), 0, -1, dtype=np.float32))
            chosen[place, of_disease[[numbers[one] for one in assessment.selected if one in numbers]]] = True
        return Ranking(scores, chosen)

    @cached_property
    def examples(self) -> list[Example]:
        classes, of_disease = self.classes, self.classes.of_disease
        return [
            example_of(self.diagnoser, read, main[of_disease], truth[of_disease], record.labels)
            for record, read, main, truth in zip(self.records, self.reads, classes.main, classes.truth, strict=True)
        ]
