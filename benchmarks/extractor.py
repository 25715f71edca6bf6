"""Score and time a trained extractor, beside a plain float32 run of the same weights.

Usage: python benchmarks/extractor.py DATA MODEL [THREADS]
DATA holds extraction/cehrner-dev.jsonl. MODEL is what `dxgraph train extractor` wrote.
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch

import dxgraph
from dxgraph.inference.extractor.passages import read_passages
from dxgraph.inference.extractor.scores import score_spans
from dxgraph.inference.extractor.tagger import DESCRIPTION, Description
from dxgraph.inference.extractor.tags import Span, spans_of
from dxgraph.inference.extractor.weights import load_network
from dxgraph.inference.extractor.windows import windows
from dxgraph.inference.models import Model, open_model

Tagging = Callable[[list[str]], list[list[Span]]]


def plain(model: Model) -> Tagging:
    """torch and pytorch-crf in float32, one passage at a time, through the same windows."""
    network, description = load_network(model), model.document(DESCRIPTION, Description)

    @torch.inference_mode()
    def spans(text: str) -> list[Span]:
        parts = [
            network(torch.tensor([description.alphabet.encode(text[left:right])]))[:, start - left : end - left]
            for left, start, end, right in windows(text, description.window)
        ]
        tags = network.crf.decode(torch.cat(parts, dim=1), torch.ones(1, len(text), dtype=torch.bool))[0]
        return spans_of(tags, description.labels)

    return lambda texts: [spans(text) for text in texts]


def through_the_api(model: Model) -> Tagging:
    predictor = dxgraph.extractor(models=[model.folder], tagger_only=True)
    return lambda texts: [[(m.start, m.end, m.label) for m in r.mentions] for r in dxgraph.predict(predictor, texts)]


def main(data: str, folder: str, threads: str = "1") -> None:
    os.environ.update(OMP_NUM_THREADS=threads, DXGRAPH_DEVICE="cpu")
    torch.set_num_threads(int(threads))
    passages, model = read_passages([Path(data, "extraction", "cehrner-dev.jsonl")]), open_model(folder, "extractor")
    texts = [passage.text for passage in passages]
    characters = sum(map(len, texts))
    print(f"{len(texts)} passages, {characters:,} characters, {threads} thread(s)")
    for name, tag in (("plain float32", plain(model)), ("dxgraph", through_the_api(model))):
        tag(texts[:1])
        started = time.perf_counter(), time.process_time()
        found = tag(texts)
        wall, cpu = time.perf_counter() - started[0], time.process_time() - started[1]
        scores = score_spans(passages, found)
        print(
            f"{name:<14} F1 {scores.overall.f1:.4f} [{scores.f1_interval[0]:.3f}, {scores.f1_interval[1]:.3f}]  "
            f"{characters / wall:,.0f} characters a second, {characters / cpu:,.0f} a CPU second"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
