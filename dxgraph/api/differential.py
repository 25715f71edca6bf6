"""What else to rule out: predicting, training topics, and measuring both."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import dxgraph.reports.differentials  # noqa: F401  (registers the result's table and terminal forms)
from dxgraph.api.diagnosis import Models, diagnoser, network_knowledge
from dxgraph.api.labelled import Data, labelled_records
from dxgraph.api.predicting import Notes, predict
from dxgraph.api.session import using
from dxgraph.domain.differentials import Differentials
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.records import Record
from dxgraph.files.label_columns import LabelOptions
from dxgraph.graph.bulk import collector_paused
from dxgraph.graph.connection import Graph
from dxgraph.inference.differential.settings import TASK, DifferentialSettings, TopicSettings
from dxgraph.inference.linking import Linker
from dxgraph.inference.models import Folder, Model, check_destination, fingerprint_of, models_by_task
from dxgraph.inference.packages import require_gensim
from dxgraph.inference.words import known_terms
from dxgraph.text.reader import Reader

if TYPE_CHECKING:
    from dxgraph.evaluation.differential import Offers, Recall
    from dxgraph.inference.differential.lda import Progress, TopicCount
    from dxgraph.inference.differential.predictor import DifferentialRanker

WordLists = Sequence[str | os.PathLike[str]]


class TrainedDifferential(NamedTuple):
    """`compared` is empty if one number of topics was given. `unnamed` counts records that gave no profile."""

    model: Model
    topics: int
    compared: "list[TopicCount]"
    records: int
    words: int
    diagnoses: int
    unnamed: int


class DifferentialEvaluation(NamedTuple):
    recalls: "list[Recall]"
    offers: "Offers"


@collector_paused()
def differential_ranker(
    graph: Graph | None = None,
    *,
    working: str | None = None,
    department: str | None = None,
    settings: DifferentialSettings | None = None,
    models: Models = (),
) -> "DifferentialRanker":
    """A predictor for `predict`. `working` names a diagnosis whose rivals are wanted, and which is left out.

    `models` may hold a differential, a diagnosis and an extractor model.
    """
    from dxgraph.inference.differential.model import TopicModel
    from dxgraph.inference.differential.predictor import DifferentialRanker
    from dxgraph.inference.differential.ranking import Ranker

    trained = models_by_task(models, [TASK, "diagnosis", "extractor"])
    topics = TopicModel.open(trained.pop(TASK)) if TASK in trained else None
    ranking = diagnoser(graph, department=department, models=[model.folder for model in trained.values()])
    return DifferentialRanker(Ranker(ranking, settings or DifferentialSettings(), topics), working)


def differential(
    notes: Notes,
    graph: Graph | None = None,
    *,
    working: str | None = None,
    department: str | None = None,
    settings: DifferentialSettings | None = None,
    models: Models = (),
    **options: Any,
) -> list[Differentials]:
    """What else to rule out, for each note. `notes` and `options` are those of `predict`."""
    ranker = differential_ranker(graph, working=working, department=department, settings=settings, models=models)
    return list(predict(ranker, notes, **options))


def train_differential(
    data: Data,
    out: Folder,
    settings: TopicSettings | None = None,
    *,
    graph: Graph | None = None,
    labelling: LabelOptions | None = None,
    word_lists: WordLists = (),
    progress: "Progress | None" = None,
) -> TrainedDifferential:
    """Learns topics, a profile for each main diagnosis and the listed differentials, and saves them in `out`.

    `progress` is called as each number of topics is measured.
    """
    from dxgraph.inference.differential.lda import compare_counts, fit_topics
    from dxgraph.inference.differential.model import TopicModel, corpus_of

    require_gensim()
    settings = settings or TopicSettings()
    check_destination(out)
    records, knowledge = records_and_knowledge(data, graph, labelling)
    corpus = corpus_of(records, known_terms(knowledge, map(Path, word_lists)), settings)
    compared = []
    if len(set(settings.topics)) != 1:
        compared = compare_counts(corpus.counts, [record.patient for record in records], settings, progress)
    count = next((row.topics for row in compared if row.chosen), None) or settings.topics[0]
    model = TopicModel.of(corpus, fit_topics(corpus.counts, count, settings), settings)
    saved = model.save(out, fingerprint_of(records), {"topics": count, "compared": [row._asdict() for row in compared]})
    diagnoses, unnamed = int(model.profiles["main"].any(axis=1).sum()), len(records) - corpus.main.nnz
    return TrainedDifferential(saved, count, compared, len(records), len(corpus.vocabulary), diagnoses, unnamed)


def evaluate_differential(
    data: Data,
    settings: DifferentialSettings | None = None,
    training: TopicSettings | None = None,
    *,
    graph: Graph | None = None,
    labelling: LabelOptions | None = None,
    word_lists: WordLists = (),
    also_train_on: Data | None = None,
    untrained: bool = False,
    folds: int = 5,
) -> DifferentialEvaluation:
    """Recall of the listed differentials for each method, cross-validated, for each of `training.topics`.

    `also_train_on` joins the training folds and is never scored. `untrained` measures the graph alone.
    """
    from dxgraph.evaluation.differential import cross_validate, recalls

    if not untrained:
        require_gensim()
    records = labelled_records(data, labelling)
    extra = [] if also_train_on is None else labelled_records(also_train_on, labelling)
    ranking = diagnoser(graph)
    reader = ranking.reader
    offers = cross_validate(
        linked_where_possible(records, reader, labelling),
        ranking,
        known_terms(reader.knowledge, map(Path, word_lists)),
        settings or DifferentialSettings(),
        None if untrained else training or TopicSettings(),
        folds,
        linked_where_possible(extra, reader, labelling),
    )
    return DifferentialEvaluation(recalls(offers), offers)


def records_and_knowledge(
    data: Data, graph: Graph | None, labelling: LabelOptions | None
) -> tuple[list[Record], Knowledge]:
    records = labelled_records(data, labelling)
    with using(graph) as connected:
        knowledge = network_knowledge(connected)
    return linked_where_possible(records, Reader(knowledge), labelling), knowledge


def linked_where_possible(records: list[Record], reader: Reader, labelling: LabelOptions | None) -> list[Record]:
    """With no warning for the rest: these methods learn labels outside the graph too."""
    mapping = labelling and labelling.mapping
    return Linker(reader, Path(mapping) if mapping else None).link_records(records)
