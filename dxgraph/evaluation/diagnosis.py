"""Several ways to diagnose, measured on the same folds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from dxgraph.evaluation.diagnosis_baselines import Baseline, rank_by
from dxgraph.evaluation.diagnosis_figures import MethodFigures, figures_of, marks_of
from dxgraph.evaluation.diagnosis_review import DiseaseErrors, Review, disease_errors, review_order, reviews
from dxgraph.inference.diagnosis.learning.classes import Marking
from dxgraph.inference.diagnosis.learning.fitting import FitSettings
from dxgraph.inference.diagnosis.learning.saved import with_weights
from dxgraph.inference.diagnosis.learning.study import Ranking, Study
from dxgraph.inference.diagnosis.learning.training import learn
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.privacy import anonymous_text
from dxgraph.metrics.folds import Fold

_INNER_FOLDS = 5


class Tested(NamedTuple):
    """A method's answer for one fold. A baseline has no `diagnoser`, and so no evidence."""

    ranking: Ranking
    diagnoser: Diagnoser | None = None


Method = Callable[[Fold], Tested]


@dataclass(frozen=True)
class DiagnosisEvaluation:
    """`errors` and `worklist` are those of the first method. `outside` counts main diagnoses that the graph lacks."""

    records: int
    patients: int
    folds: int
    classes: int
    outside: int
    marking: Marking
    knowledge: str
    methods: dict[str, MethodFigures]
    errors: list[DiseaseErrors]
    worklist: list[Review]


def fixed(study: Study, diagnoser: Diagnoser) -> Method:
    return lambda fold: Tested(study.rank(diagnoser, fold[1]), diagnoser)


def trained(study: Study, seed: int) -> Method:
    """All of `train diagnosis` within each fold, its own check included."""

    def method(fold: Fold) -> Tested:
        folds = min(_INNER_FOLDS, len({study.classes.patients[row] for row in fold[0]}))
        weights = learn(study, fold[0], FitSettings(), folds, seed)[0] if folds > 1 else []
        return fixed(study, with_weights(study.diagnoser, weights))(fold)

    return method


def from_text(study: Study, baseline: Baseline, seed: int) -> Method:
    @cache
    def text(row: int) -> str:
        # The diagnoses written in a note are hidden from a baseline, as they are from the reader.
        note = study.records[row].note
        patient = {"male": "男", "female": "女"}.get(note.sex or "", "") + (
            "" if note.age is None else f"{note.age:.0f}岁"
        )
        return patient + (" ".join(anonymous_text(note.text, study.records[row].identity).split()) or "。")

    def method(fold: Fold) -> Tested:
        (training, test), classes = fold, study.classes
        labels = classes.truth[training], classes.first[training]
        return Tested(rank_by(baseline, [*map(text, training)], *labels, [*map(text, test)], seed))

    return method


def compare(
    study: Study, methods: Mapping[str, Method], folds: list[Fold], marking: Marking, seed: int
) -> DiagnosisEvaluation:
    """The first method must be one of the network's."""
    classes, rows = study.classes, np.concatenate([test for _, test in folds])
    (first, subject), *others = methods.items()
    tested = [subject(fold) for fold in folds]
    marks = {first: [marks_of(classes, fold[1], one.ranking) for fold, one in zip(folds, tested, strict=True)]}
    marks |= {name: [marks_of(classes, fold[1], method(fold).ranking) for fold in folds] for name, method in others}
    worklist: list[Review] = []
    for (_, test), (ranking, diagnoser) in zip(folds, tested, strict=True):
        assert diagnoser is not None
        results = (diagnoser.diagnose(study.records[row].note, study.reads[row]) for row in test)
        worklist += reviews(classes, test, ranking, results)
    whole = Ranking(*map(np.concatenate, zip(*(one.ranking for one in tested), strict=True)))
    patients = [classes.patients[row] for row in rows]
    return DiagnosisEvaluation(
        len(rows),
        len(set(patients)),
        len(folds),
        len(classes.keys),
        int((classes.first[rows] >= classes.in_graph).sum()),
        marking,
        study.diagnoser.knowledge_hash,
        {name: figures_of(own, marks[first], patients, seed) for name, own in marks.items()},
        disease_errors(classes, study.diagnoser.network.diseases.names, rows, whole),
        sorted(worklist, key=review_order),
    )
