"""The text classifier: training, classifying, and comparing its variants with the expert system."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

import dxgraph.reports.classification  # noqa: F401  (registers the result's table and terminal forms)
from dxgraph.api.diagnosis import diagnoser
from dxgraph.api.differential import WordLists, linked_where_possible, records_and_knowledge
from dxgraph.api.expert import expert_system
from dxgraph.api.labelled import Data, labelled_records
from dxgraph.api.predicting import Notes, predict
from dxgraph.domain.classification import Classification
from dxgraph.files.label_columns import LabelOptions
from dxgraph.graph.connection import Graph
from dxgraph.inference.classifier.labels import class_of, classes_of, co_occurrence
from dxgraph.inference.classifier.settings import TASK, ClassifierSettings
from dxgraph.inference.models import Folder, Model, check_destination, fingerprint_of, open_model, save_model
from dxgraph.inference.words import known_terms

if TYPE_CHECKING:
    from dxgraph.evaluation.classifier import Choices, LabelFigures, MethodScore
    from dxgraph.inference.classifier.model import Classifier
    from dxgraph.inference.classifier.training import SelectedWord


class LabelPair(NamedTuple):
    """`frequency` is the cosine between the two labels' columns."""

    label: str
    other: str
    records: int
    frequency: float


class TrainedClassifier(NamedTuple):
    """`left_out` counts labels of too few patients, and `uncoded` labels that could not be rolled up."""

    model: Model
    records: int
    labels: list[str]
    left_out: int
    uncoded: int
    words: "list[SelectedWord]"
    pairs: list[LabelPair]


class ClassifierEvaluation(NamedTuple):
    methods: "list[MethodScore]"
    labels: "list[LabelFigures]"
    choices: "Choices"


def train_classifier(
    data: Data,
    out: Folder,
    settings: ClassifierSettings | None = None,
    *,
    graph: Graph | None = None,
    labelling: LabelOptions | None = None,
    word_lists: WordLists = (),
) -> TrainedClassifier:
    """Learns the records' labels from their words, and saves the model in `out`."""
    from dxgraph.inference.classifier.model import NAMES
    from dxgraph.inference.classifier.training import examples_of, fit_classifier, selected_words
    from dxgraph.inference.counts import packed

    settings = settings or ClassifierSettings()
    check_destination(out)
    records, knowledge = records_and_knowledge(data, graph, labelling)
    examples = examples_of(records, known_terms(knowledge, map(Path, word_lists)), settings)
    fitted, classes = fit_classifier(examples, settings), examples.names.classes
    model = save_model(
        out,
        TASK,
        settings=settings,
        data=fingerprint_of(records),
        scores={},
        arrays=packed(fitted.tables),
        documents={NAMES: fitted.names},
    )
    frequencies, truth = co_occurrence(examples.truth), examples.truth
    pairs = [
        LabelPair(classes[i], classes[j], int((truth[:, i] & truth[:, j]).sum()), round(float(frequencies[i, j]), 3))
        for i, j in np.argwhere(np.triu(frequencies, 1))
    ]
    recorded = {name for record in records for name in classes_of(record, settings.level)}
    uncoded = {label.written for record in records for label in record.labels if not class_of(label, settings.level)}
    words = selected_words(examples, settings, known_terms(knowledge))
    pairs.sort(key=lambda pair: -pair.frequency)
    return TrainedClassifier(model, len(records), classes, len(recorded) - len(classes), len(uncoded), words, pairs)


def classifier(model: Folder, *, top: int = 10) -> "Classifier":
    """A predictor for `predict`, from the folder that `train_classifier` wrote. It needs no graph."""
    from dxgraph.inference.classifier.model import Classifier

    return Classifier.open(open_model(model, TASK), top)


def classify(notes: Notes, model: Folder, *, top: int = 10, **options: Any) -> list[Classification]:
    """Ranked labels for each note. `notes` and `options` are those of `predict`."""
    return list(predict(classifier(model, top=top), notes, **options))


def evaluate_classifier(
    data: Data,
    settings: ClassifierSettings | None = None,
    *,
    graph: Graph | None = None,
    labelling: LabelOptions | None = None,
    word_lists: WordLists = (),
    trees: str | os.PathLike[str] | None = None,
    sweeps: bool = False,
    folds: int = 5,
) -> ClassifierEvaluation:
    """Cross-validates each selection with each learner, beside a character baseline and the expert system.

    `settings` gives the level, n, k and the preparation. `sweeps` adds the paper's ranges of n and k.
    """
    from dxgraph.evaluation import classifier as comparison

    settings = settings or ClassifierSettings()
    records = labelled_records(data, labelling)
    ranking = diagnoser(graph)
    reader, expert = ranking.reader, expert_system(ranking, trees)
    terms = known_terms(reader.knowledge, map(Path, word_lists))
    methods = comparison.combinations(settings, sweeps)
    choices = comparison.cross_validate(linked_where_possible(records, reader, labelling), terms, methods, folds)
    choices.chosen[comparison.EXPERT] = comparison.expert_choices(choices, expert, reader, settings)
    return ClassifierEvaluation(*comparison.scores_of(choices), choices)
