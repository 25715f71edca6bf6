"""From labelled passages to a saved and scored extractor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from dxgraph.inference.extractor.fitting import Progress, fit
from dxgraph.inference.extractor.passages import split
from dxgraph.inference.extractor.scores import SpanScores, score_spans
from dxgraph.inference.extractor.settings import TASK, ExtractorSettings
from dxgraph.inference.extractor.tagger import EXPORTED, default_threads, tag_texts
from dxgraph.inference.extractor.tags import Passage
from dxgraph.inference.extractor.weights import write_files
from dxgraph.inference.models import Folder, fingerprint_of, saving
from dxgraph.inference.neural.devices import choose_device
from dxgraph.inference.neural.exported import load_int8


def train(
    passages: Sequence[Passage], out: Folder, settings: ExtractorSettings, device: str, progress: Progress | None
) -> SpanScores | None:
    """Gives the scores on the validation part, if there is one. Nothing is chosen by them, so they are unbiased."""
    training, validation = split(passages, settings.validation, settings.seed)
    settings = replace(settings, epochs=settings.epochs_for(sum(len(passage.text) for passage in training)))
    fitted = fit(training, settings, choose_device(device), progress)
    depth = fitted.network.encoder.config.num_hidden_layers
    settings = replace(settings, layers=depth, tuned_layers=min(depth, settings.tuned_layers))
    scores: dict[str, Any] = {"training_passages": len(training), "validation": None}
    with saving(out, TASK, settings=settings, data=fingerprint_of(passages), scores=scores) as draft:
        description = write_files(fitted, settings, draft)
        if any(passage.spans for passage in validation):
            texts = [passage.text for passage in validation]
            found = tag_texts(texts, description, load_int8(draft / EXPORTED), default_threads())
            scores["validation"] = score_spans(validation, found)
    return scores["validation"]
