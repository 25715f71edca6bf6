"""Training TH-SAC from the graph and labelled people, and saving it for ONNX Runtime."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from dxgraph.domain.knowledge import Knowledge
from dxgraph.inference.diabetes import stored
from dxgraph.inference.diabetes.calibration import calibrate, measured
from dxgraph.inference.diabetes.cohort import Cohort
from dxgraph.inference.diabetes.encoding import Encoded, Scales, scales_of, visible
from dxgraph.inference.diabetes.fitting import entity_vectors, fit_network, logits_of
from dxgraph.inference.diabetes.network import Network
from dxgraph.inference.diabetes.ranges import checkup_part
from dxgraph.inference.diabetes.settings import DiabetesSettings
from dxgraph.inference.models import Folder, Model, fingerprint_of, open_model, saving
from dxgraph.inference.neural.exported import quietly
from dxgraph.labs.panel import INPUTS

_FEWEST_VALUES = 30


class Fitted(NamedTuple):
    network: Network
    scales: Scales
    settings: DiabetesSettings

    def scores(self, people: np.ndarray) -> np.ndarray:
        return logits_of(self.network, self.scales, visible(people, self.settings), self.settings)


def fit(knowledge: Knowledge, cohort: Cohort, settings: DiabetesSettings) -> Fitted:
    # What the network never saw would move a risk at random when a later table has it.
    counts = dict(zip(INPUTS, (~np.isnan(cohort.people)).sum(0), strict=True))
    unseen = (name for name in INPUTS if name in settings.left_out or counts[name] < _FEWEST_VALUES)
    settings = replace(settings, left_out=tuple(unseen))
    scales, triples = scales_of(knowledge)
    vectors = entity_vectors(scales, triples, settings)
    network = fit_network(scales, vectors, visible(cohort.people, settings), cohort.labels, settings)
    return Fitted(network, scales, settings)


def train(knowledge: Knowledge, cohort: Cohort, settings: DiabetesSettings, condition: str, out: Folder) -> Model:
    training, held_out = cohort.split(settings.validation, settings.seed)
    fitted = fit(knowledge, training, settings)
    calibration = calibrate(fitted.scores, held_out, condition)
    scores = {"training_rows": len(training), **measured(fitted.scores, calibration, held_out)}
    data = fingerprint_of([cohort.people, cohort.labels])
    documents = {stored.SCALES: fitted.scales, stored.RANGES: checkup_part(knowledge), stored.CALIBRATION: calibration}
    with saving(out, stored.TASK, settings=fitted.settings, data=data, scores=scores) as draft:
        export(fitted, draft / stored.NETWORK)
        stored.write_documents(draft, documents)
    return open_model(out)


def export(fitted: Fitted, path: Path) -> None:
    example = tuple(map(torch.from_numpy, fitted.scales.encode(np.full((2, len(INPUTS)), np.nan))))
    with quietly():
        program = torch.onnx.export(
            fitted.network,
            example,
            input_names=Encoded._fields,
            output_names=["score", "attention"],
            dynamic_shapes=[{0: torch.export.Dim("people")}] * len(example),
            opset_version=18,
            verbose=False,
        )
    assert program is not None
    # Each node would otherwise record the source files that made it, with their paths.
    graph = program.model.graph
    for item in (graph, *graph, *graph.inputs, *graph.initializers.values(), *(o for n in graph for o in n.outputs)):
        item.metadata_props.clear()
    program.save(path, external_data=False)
