"""Reading notes and diagnosing them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from dxgraph.api.cases import saving
from dxgraph.api.expert import expert_system
from dxgraph.api.predicting import Notes, predict
from dxgraph.api.session import using
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.network import NETWORK
from dxgraph.domain.results import Diagnoses, Extraction
from dxgraph.errors import InputError
from dxgraph.etl.mistakes.validating import valid_knowledge
from dxgraph.graph.bulk import collector_paused
from dxgraph.graph.connection import Graph
from dxgraph.graph.projections import page_rank
from dxgraph.inference.diagnosis.learning.saved import with_model
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.extraction import BatchReader, Extractor, Tagger, TaggerExtractor
from dxgraph.inference.models import Model, models_by_task
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.settings import Settings
from dxgraph.server.compiled import compiled
from dxgraph.text.reader import Reader

Models = Sequence[str | os.PathLike[str]]
Method = Literal["default", "paper"]


@collector_paused()
def diagnoser(
    graph: Graph | None = None,
    *,
    method: Method = "default",
    department: str | None = None,
    settings: Settings | None = None,
    models: Models = (),
) -> Diagnoser:
    """A predictor for `predict` that holds the graph as it is now. Build it once, and use it for many notes.

    `department` says where every patient is treated, whatever her own row says.
    """
    if method not in ("default", "paper"):
        raise InputError(f"The method must be default or paper, not {method!r}.")
    settings = settings or Settings()
    settings = replace(settings, department=department or settings.department)
    trained = models_by_task(models, ["extractor", "diagnosis"])
    with using(graph) as connected:
        knowledge = network_knowledge(connected)
        network = network_of(connected, knowledge, settings.published() if method == "paper" else settings)
    plain = Diagnoser(BatchReader(Reader(knowledge), tagger_among(trained)), network)
    return with_model(plain, trained["diagnosis"]) if "diagnosis" in trained else plain


def diagnose(
    notes: Notes,
    graph: Graph | None = None,
    *,
    method: Method | Literal["expert"] = "default",
    department: str | None = None,
    settings: Settings | None = None,
    models: Models = (),
    save: bool = False,
    save_text: bool = False,
    **options: Any,
) -> list[Diagnoses]:
    """Ranked and explained diagnoses for each note. `notes` and `options` are those of `predict`.

    `save` stores each note's id, findings and results in the graph, and `save_text` its text as well.
    """
    ranker = diagnoser(
        graph,
        method="default" if method == "expert" else method,
        department=department,
        settings=settings,
        models=models,
    )
    with saving(expert_system(ranker) if method == "expert" else ranker, graph, save, save_text) as predictor:
        return list(predict(predictor, notes, **options))


@collector_paused()
def extractor(
    graph: Graph | None = None, *, models: Models = (), tagger_only: bool = False, unread: bool = False
) -> Extractor | TaggerExtractor:
    """A predictor of mentions. `unread` also lists the phrases that gave none."""
    tagger = tagger_among(models_by_task(models, ["extractor"]))
    if tagger_only:
        if tagger is None:
            raise InputError("A tagger's spans alone need its model: name the folder that `train extractor` wrote.")
        return TaggerExtractor(tagger)
    with using(graph) as connected:
        return Extractor(BatchReader(Reader(network_knowledge(connected)), tagger), unread)


def extract(
    notes: Notes,
    graph: Graph | None = None,
    *,
    models: Models = (),
    tagger_only: bool = False,
    unread: bool = False,
    **options: Any,
) -> list[Extraction]:
    """The findings and measurements in each note. `notes` and `options` are those of `predict`."""
    return list(predict(extractor(graph, models=models, tagger_only=tagger_only, unread=unread), notes, **options))


def network_knowledge(graph: Graph) -> Knowledge:
    knowledge = valid_knowledge(graph, NETWORK)
    if not knowledge.concepts:
        raise InputError("The graph holds no diseases or findings. `dxgraph load` loads the bundled ones.")
    return knowledge


@collector_paused()
def network_of(graph: Graph, knowledge: Knowledge, settings: Settings) -> Network:
    """`knowledge` is what `network_knowledge` has just read from this graph."""
    build = partial(Network, knowledge, settings, partial(page_rank, graph))
    return compiled(graph, "network", build, (knowledge.hash, settings))


def tagger_among(models: Mapping[str, Model]) -> Tagger | None:
    """The extractor, if there is one among what `models_by_task` gave."""
    if "extractor" not in models:
        return None
    from dxgraph.inference.extractor.tagger import NeuralTagger

    return NeuralTagger(models["extractor"])
