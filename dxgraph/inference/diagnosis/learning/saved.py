"""A diagnosis model: the learned weights as one readable JSON file, under names that outlive a change to the graph."""

import warnings

import numpy as np
from msgspec import Struct

from dxgraph.errors import InputError, KnowledgeWarning
from dxgraph.inference.diagnosis.learning.link_factors import PRIOR, Key, with_link_factors
from dxgraph.inference.diagnosis.predictor import Diagnoser, Learned
from dxgraph.inference.models import Model
from dxgraph.inference.noderank.settings import FITTED

TASK, WEIGHTS = "diagnosis", "weights.json"
TERM, LOGIT = "term", "logit"


class Weight(Struct, frozen=True, gc=False):
    """`of` is a kind and a key: a term by its name, or the disease whose logit, with its subtypes', gains `value`."""

    of: Key
    value: float


def with_model(diagnoser: Diagnoser, model: Model) -> Diagnoser:
    if diagnoser.network.settings.as_published:
        raise InputError("The paper's method has no learned weights. Leave out either it or the diagnosis model.")
    weights = model.document(WEIGHTS, list[Weight])
    knowledge = diagnoser.reader.knowledge
    known = {disease.key for disease in knowledge.labelled("Disease").values()}
    if gone := sorted({w.of[1] for w in weights if w.of[0] in (LOGIT, PRIOR)} - known):
        message = (
            f"{model.folder}: {len(gone)} of its diseases, such as {gone[0]}, have left the graph and are ignored."
        )
        warnings.warn(message, KnowledgeWarning, stacklevel=2)
    if model.manifest.dxgraph_format == 1:
        network = with_link_factors(knowledge, diagnoser.network, {weight.of: weight.value for weight in weights})
        diagnoser = Diagnoser(diagnoser.batch_reader, network)
    return with_weights(diagnoser, weights, model.fingerprint)


def with_weights(diagnoser: Diagnoser, weights: list[Weight], fingerprint: str | None = None) -> Diagnoser:
    concepts, diseases = diagnoser.reader.knowledge.concepts, diagnoser.network.diseases
    terms = {weight.of[1]: weight.value for weight in weights if weight.of[0] == TERM and weight.of[1] in FITTED}
    gains = {weight.of[1]: weight.value for weight in weights if weight.of[0] == LOGIT}
    own = [gains.get(concepts[place].key, 0.0) for place in diseases.places]
    priors = np.array([sum(own[kin] for kin in (number, *above)) for number, above in enumerate(diseases.ancestors)])
    return diagnoser.reweighted(Learned(terms, priors, fingerprint))
