"""Learning the network's weights from labelled records."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dxgraph.api.diagnosis import Models, diagnoser
from dxgraph.api.labelled import Data, labelled_records, link_records
from dxgraph.domain.records import Record
from dxgraph.files.label_columns import LabelOptions
from dxgraph.graph.connection import Graph
from dxgraph.inference.diagnosis.learning.classes import Level, Marking
from dxgraph.inference.diagnosis.learning.saved import TASK, WEIGHTS
from dxgraph.inference.models import Folder, Model, check_destination, fingerprint_of, models_by_task, save_model

if TYPE_CHECKING:
    from dxgraph.inference.diagnosis.learning.proposals import Proposal
    from dxgraph.inference.diagnosis.learning.training import Validation


@dataclass(frozen=True)
class DiagnosisTraining:
    """`proposals` quote the records, so they are no part of the model."""

    model: Model
    validation: "Validation"
    weights: int
    proposals: "list[Proposal]"


def train_diagnosis(
    data: Data,
    out: Folder,
    graph: Graph | None = None,
    *,
    labelling: LabelOptions | None = None,
    level: Level = "category",
    folds: int = 5,
    seed: int = 0,
    models: Models = (),
) -> DiagnosisTraining:
    """Writes a model for `diagnose` to `out`. If cross-validation shows no gain, it keeps the graph's own weights.

    `models` may name an extractor to read the notes with. The graph is not changed.
    """
    from dxgraph.inference.diagnosis.learning.fitting import FitSettings
    from dxgraph.inference.diagnosis.learning.proposals import proposals_of
    from dxgraph.inference.diagnosis.learning.study import Study
    from dxgraph.inference.diagnosis.learning.training import learn

    check_destination(Path(out))
    models_by_task(models, ["extractor"])
    marking, settings = Marking(level), FitSettings()
    records = labelled_records(data, labelling)
    base = diagnoser(graph, models=models)
    study = Study(base, link_records(records, base.reader, labelling), marking)
    weights, validation = learn(study, np.arange(len(study.records)), settings, folds, seed)
    proposals = proposals_of(study)
    model = save_model(
        out,
        TASK,
        settings={"level": level, "seed": seed, "fit": settings, "knowledge": base.knowledge_hash},
        data=data_fingerprint(records),
        scores=validation,
        documents={WEIGHTS: weights},
    )
    return DiagnosisTraining(model, validation, len(weights), proposals)


def data_fingerprint(records: list[Record]) -> str:
    return fingerprint_of(sorted(record.note.text for record in records))
