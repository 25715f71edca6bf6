"""Measuring diagnosis on labelled records, beside the paper's method and the baselines."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from dxgraph.api.diagnosis import Models, network_knowledge, tagger_among
from dxgraph.api.diagnosis_training import data_fingerprint
from dxgraph.api.labelled import Data, labelled_records, link_records
from dxgraph.api.session import using
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.network import NETWORK
from dxgraph.errors import InputError, InputWarning
from dxgraph.etl.mistakes.validating import valid_knowledge
from dxgraph.files.label_columns import LabelOptions
from dxgraph.graph.connection import Graph
from dxgraph.graph.projections import page_rank
from dxgraph.graph.sources import list_sources
from dxgraph.inference.diagnosis.learning.classes import Level, Marking, Unlinked
from dxgraph.inference.diagnosis.learning.saved import TASK, with_model
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.extraction import BatchReader
from dxgraph.inference.models import models_by_task
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.settings import Settings
from dxgraph.metrics.folds import patient_folds
from dxgraph.text.reader import Reader

if TYPE_CHECKING:
    from dxgraph.evaluation.diagnosis import DiagnosisEvaluation, Method
    from dxgraph.inference.diagnosis.learning.study import Study

NETWORK_METHODS = ("default", "trained", "paper")
METHODS = (*NETWORK_METHODS, "tfidf", "textcnn")
USUAL_METHODS = METHODS[:-1]
# The paper's Table 3: the weights of an occasional finding, a common one and an examination's result.
WEIGHT_GROUPS = ((1, 1, 3), (1, 2, 3), (1, 3, 5), (1, 3, 7), (1, 3, 9))
_EVIDENCE = ("INDICATES", "CONTRADICTS", "REQUIRES", "HAS_COMPLICATION", "HAS_DIFFERENTIAL")


def evaluate_diagnosis(
    data: Data,
    graph: Graph | None = None,
    *,
    labelling: LabelOptions | None = None,
    methods: Sequence[str] = USUAL_METHODS,
    weight_groups: bool = False,
    sources: Sequence[str] = (),
    models: Models = (),
    test: Data | None = None,
    split_column: str | None = None,
    folds: int = 5,
    level: Level = "category",
    unlinked: Unlinked = "main",
    seed: int = 0,
) -> "DiagnosisEvaluation":
    """Each method's figures, on `folds` folds by patient, or on the split that `test` or `split_column` gives.

    The error table, the worklist and the weight groups are those of a diagnosis model among `models`, or else of the
    first of the network's methods that is named. `sources` takes evidence from those sources alone.
    """
    from dxgraph.evaluation.diagnosis import compare, fixed
    from dxgraph.evaluation.diagnosis_splits import marked_for_test, own_split
    from dxgraph.inference.diagnosis.learning.study import Study

    names, marking, labelling = _in_order(methods), Marking(level, unlinked), labelling or LabelOptions()
    saved = models_by_task(models, ["extractor", TASK])
    if split_column:
        if test is not None:
            raise InputError("Give either a test file or a split column.")
        labelling = replace(labelling, keep=[*labelling.keep, split_column])
    records = labelled_records(data, labelling)
    tested = [] if test is None else labelled_records(test, labelling)
    records += tested
    tested = marked_for_test(records, split_column) if split_column else tested
    if TASK in saved and saved[TASK].manifest.data == data_fingerprint(tested or records):
        message = "The model was trained on these records, so its figures flatter it. `trained` is the fair measure."
        warnings.warn(message, InputWarning, stacklevel=2)

    with using(graph) as connected:
        knowledge = _knowledge_from(connected, sources) if sources else network_knowledge(connected)
        batch_reader = BatchReader(Reader(knowledge), tagger_among(saved))

        def diagnoser(settings: Settings) -> Diagnoser:
            return Diagnoser(batch_reader, Network(knowledge, settings, partial(page_rank, connected)))

        study = Study(diagnoser(Settings()), link_records(records, batch_reader.reader, labelling), marking)
        chosen = {"model": fixed(study, with_model(study.diagnoser, saved[TASK]))} if TASK in saved else {}
        chosen |= {name: _method(name, study, diagnoser, seed) for name in names}
        base, settings = ("paper", Settings().published()) if names[0] == "paper" else ("default", Settings())
        for group in WEIGHT_GROUPS if weight_groups else ():
            chosen[f"{base} <{''.join(map(str, group))}>"] = fixed(study, diagnoser(replace(settings, weights=group)))
    if test is None and not split_column:
        split = patient_folds(study.classes.patients, folds, seed, study.classes.first.tolist())
    else:
        notes = {id(record.note) for record in tested}
        split = [own_split(study.records, [id(record.note) in notes for record in study.records])]
    return compare(study, chosen, split, marking, seed)


def _in_order(methods: Sequence[str]) -> list[str]:
    """One of the network's methods first, and the default always among them."""
    from dxgraph.evaluation.diagnosis_baselines import require_torch

    named = [methods] if isinstance(methods, str) else methods
    names = [name for method in named for name in (METHODS if method == "all" else [method])]
    if unknown := set(names) - set(METHODS):
        raise InputError(f"There is no method `{min(unknown)}`. The methods are: {', '.join(METHODS)}.")
    if "textcnn" in names:
        require_torch()
    return sorted(dict.fromkeys([*names, "default"]), key=lambda name: name not in NETWORK_METHODS)


def _method(name: str, study: "Study", diagnoser: Callable[[Settings], Diagnoser], seed: int) -> "Method":
    from dxgraph.evaluation.diagnosis import fixed, from_text, trained
    from dxgraph.evaluation.diagnosis_baselines import text_cnn, tfidf

    if name == "trained":
        return trained(study, seed)
    if name in NETWORK_METHODS:
        return fixed(study, diagnoser(Settings().published()) if name == "paper" else study.diagnoser)
    return from_text(study, tfidf if name == "tfidf" else text_cnn, seed)


def _knowledge_from(graph: Graph, sources: Sequence[str]) -> Knowledge:
    """Every source still lends its words. A disease that these give no evidence for is a mere finding."""
    loaded = [source.name for source in list_sources(graph) if source.loaded]
    if unknown := set(sources) - {*loaded, "user"}:
        raise InputError(f"There is no source `{min(unknown)}`. The graph holds: {', '.join(loaded)}.")
    # An edge with no source was made in Browser, and is the user's own.
    knowledge = valid_knowledge(graph, NETWORK, lambda kind, source: kind not in _EVIDENCE or source in ("", *sources))
    if not (profiled := {edge.end for edge in knowledge.of("INDICATES")}):
        raise InputError(f"There is no evidence for any disease in {', '.join(sources)}.")
    concepts = [
        concept._replace(label="Finding") if concept.label == "Disease" and place not in profiled else concept
        for place, concept in enumerate(knowledge.concepts)
    ]
    return replace(knowledge, concepts=concepts)
