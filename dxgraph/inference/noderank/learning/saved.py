"""A diagnosis model: the learned weights as one readable JSON file."""

import warnings

from dxgraph.errors import InputError, KnowledgeWarning
from dxgraph.inference.models import Model
from dxgraph.inference.noderank.learning.weights import PRIOR, Reweighter, Weight
from dxgraph.inference.noderank.predictor import Diagnoser

TASK, WEIGHTS = "diagnosis", "weights.json"


def with_model(diagnoser: Diagnoser, model: Model) -> Diagnoser:
    if diagnoser.network.settings.as_published:
        raise InputError("The paper's method has no learned weights. Leave out either it or the diagnosis model.")
    weights = model.document(WEIGHTS, list[Weight])
    reweighter = Reweighter(diagnoser.reader.knowledge, diagnoser.network)
    if gone := sorted({w.of[1] for w in weights if w.of[0] == PRIOR and w.of not in reweighter.numbers}):
        message = (
            f"{model.folder}: {len(gone)} of its diseases, such as {gone[0]}, have left the graph and are ignored."
        )
        warnings.warn(message, KnowledgeWarning, stacklevel=2)
    network = reweighter.apply(weights)
    network.model = model.fingerprint
    return Diagnoser(diagnoser.batch_reader, network)
