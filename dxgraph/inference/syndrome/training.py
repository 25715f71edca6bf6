"""From TCM records to a saved and scored KDSD."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
from safetensors.torch import save_file

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.tcm import ELEMENT_KINDS, TcmRecord
from dxgraph.inference.models import Folder, fingerprint_of, saving
from dxgraph.inference.neural.devices import choose_device, seeded
from dxgraph.inference.neural.encoder import describe, load_encoder, longest_text
from dxgraph.inference.syndrome import saved
from dxgraph.inference.syndrome.fitting import Forward, Progress, fit, probabilities
from dxgraph.inference.syndrome.inputs import Example, example_of
from dxgraph.inference.syndrome.learned import LearnedGraph
from dxgraph.inference.syndrome.network import Batch, Kdsd, KdsdHead
from dxgraph.inference.syndrome.predictor import blended
from dxgraph.inference.syndrome.settings import TASK, SyndromeSettings
from dxgraph.metrics.folds import patient_folds
from dxgraph.metrics.multilabel import precision_at


def train(
    records: Sequence[TcmRecord],
    curated: Knowledge,
    out: Folder,
    settings: SyndromeSettings,
    device_name: str,
    progress: Progress | None,
) -> None:
    """The validation records reach neither the graph, the vectors nor the network, and nothing is chosen by them."""
    device = choose_device(device_name)
    training, validation = _split(records, settings)
    encoder, alphabet = load_encoder(settings.encoder, settings.layers)
    length = min(settings.length, longest_text(encoder))
    settings = replace(settings, layers=encoder.config.num_hidden_layers, length=length)
    learned = LearnedGraph(curated, training)
    vectors = learned.vectors(learned.embedding(settings.embedding, settings.seed) if settings.embedding else None)
    elements = [learned.knowledge.concepts[place].name for place in learned.graph.elements]

    def prepared(part: Sequence[TcmRecord]) -> tuple[Forward, list[Example]]:
        examples = [example_of(r.note.text, learned.reader.read(r.note), alphabet, length) for r in part]
        return lambda rows: network(Batch.of([examples[r] for r in rows], vectors, alphabet.padding, device)), examples

    with seeded(settings.seed, device):
        head = KdsdHead(encoder.config.hidden_size, vectors.shape[1], settings.width, len(elements))
        network = Kdsd(encoder, head).to(device).eval()
        # A third of the weights, few of which a batch touches.
        encoder.get_input_embeddings().requires_grad_(False)
        taught = [*training, *(learned.textbook_cases(settings.seed) if settings.textbook else ())]
        forward, examples = prepared(taught)
        fit(forward, head, encoder, examples, learned.targets(taught), settings, progress)
    scores: dict[str, Any] = {"training_records": len(training), "validation_records": len(validation)}
    if validation:
        scores["p@1"] = _first_places(validation, learned, probabilities(*prepared(validation), device))
    with saving(out, TASK, settings=settings, data=fingerprint_of(records), scores=scores) as draft:
        save_file({name: part.cpu().contiguous() for name, part in network.state_dict().items()}, draft / saved.WEIGHTS)
        np.savez_compressed(draft / saved.VECTORS, allow_pickle=False, vectors=vectors)
        (draft / saved.GRAPH).write_bytes(msgspec.json.encode(learned.knowledge))
        description = saved.Description(describe(encoder), alphabet, elements)
        (draft / saved.DESCRIPTION).write_bytes(msgspec.json.encode(description))


def _split(records: Sequence[TcmRecord], settings: SyndromeSettings) -> tuple[list[TcmRecord], list[TcmRecord]]:
    patients = [record.patient for record in records]
    if settings.validation * len(set(patients)) < 1:
        return list(records), []
    training, validation = patient_folds(patients, round(1 / settings.validation), settings.seed)[0]
    return [records[row] for row in training], [records[row] for row in validation]


def _first_places(records: Sequence[TcmRecord], learned: LearnedGraph, kdsd: np.ndarray) -> dict[str, dict[str, float]]:
    truth, _ = learned.targets(records)
    graph = np.array([learned.graph.vote(learned.reader.read(record.note).findings).scores for record in records])
    return {
        method: {
            f"{name}s": round(float(precision_at(truth[rows][:, kind], scores[rows][:, kind], 1).mean()), 4)
            for name, kind in zip(ELEMENT_KINDS, learned.graph.kinds, strict=True)
            if (rows := truth[:, kind].any(axis=1)).any()
        }
        for method, scores in (("graph", graph), ("kdsd", kdsd), ("blend", blended(graph, kdsd)))
    }
