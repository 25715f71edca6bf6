"""Training the neural extractor, and scoring it."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from dxgraph.errors import InputWarning
from dxgraph.files.rows import rows_from
from dxgraph.inference.extractor.passages import check_labels, passage_of, read_passages
from dxgraph.inference.extractor.scores import SpanScores, score_spans
from dxgraph.inference.extractor.settings import TASK, ExtractorSettings
from dxgraph.inference.extractor.tagger import DESCRIPTION, TORCH_MODULES, Description, NeuralTagger
from dxgraph.inference.extractor.tags import Passage
from dxgraph.inference.models import Folder, Model, check_destination, fingerprint_of, open_model
from dxgraph.inference.neural import default_device, require_neural
from dxgraph.inference.neural.exported import EXPORT_MODULES

File = str | os.PathLike[str]
Passages = File | Iterable[File] | Iterable[Mapping[str, Any]]


class TrainedExtractor(NamedTuple):
    """`validation` is None if no labelled passage was kept out of training."""

    model: Model
    validation: SpanScores | None


def train_extractor(
    data: Passages,
    out: Folder,
    settings: ExtractorSettings | None = None,
    *,
    device: str | None = None,
    progress: Callable[[float, float], None] | None = None,
) -> TrainedExtractor:
    """Trains a BERT-BiLSTM-CRF tagger and saves it in the folder `out`.

    `data` is one or more span JSONL or BIO files, or a data frame or mappings with `text` and `mentions`.
    `progress` is called after each step with the share of the work that is done, and the loss.
    """
    require_neural(*TORCH_MODULES, *EXPORT_MODULES)
    check_destination(out)
    passages = _passages(data)
    from dxgraph.inference.extractor.training import train

    validation = train(passages, out, settings or ExtractorSettings(), device or default_device(), progress)
    return TrainedExtractor(open_model(out), validation)


def evaluate_extractor(data: Passages, model: Folder, *, device: str | None = None) -> SpanScores:
    """Exact-span precision, recall and F1, by label. `data` is as for `train_extractor`."""
    opened, passages = open_model(model, TASK), _passages(data)
    if fingerprint_of(passages) == opened.manifest.data:
        _warn("These are the passages that the model was trained on, so its scores are too high.")
    labels = {label for passage in passages for *_, label in passage.spans}
    if unknown := labels.difference(opened.document(DESCRIPTION, Description).labels):
        _warn(f"The model was not trained on {'、'.join(sorted(unknown))}, so it misses every such span.")
    return score_spans(passages, NeuralTagger(opened, device).tag([passage.text for passage in passages]))


def _passages(data: Any) -> list[Passage]:
    if isinstance(data, str | os.PathLike | Mapping):
        data = [data]
    elif not hasattr(data, "itertuples"):
        data = list(data)
    if isinstance(data, list) and all(isinstance(item, str | os.PathLike) for item in data):
        passages = read_passages(map(Path, data))
    else:
        passages = list(map(passage_of, rows_from(data)))
    check_labels(passages)
    return passages


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)
