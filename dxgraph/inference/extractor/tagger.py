"""A saved extractor at work: texts in, spans out."""

import multiprocessing
import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np
from msgspec import Struct

from dxgraph.errors import ModelError
from dxgraph.inference.extractor.tags import Span, Transitions, spans_of
from dxgraph.inference.extractor.windows import Window, windows
from dxgraph.inference.models import Model, open_model
from dxgraph.inference.neural import default_device, require_neural
from dxgraph.inference.neural.alphabet import Alphabet
from dxgraph.inference.neural.exported import Run, load_int8
from dxgraph.inference.packages import require_onnxruntime

DESCRIPTION, WEIGHTS, EXPORTED = "tagger.json", "weights.safetensors", "int8.onnx"
TORCH_MODULES = ("torch", "transformers", "torchcrf", "safetensors")


class Description(Struct, frozen=True):
    """All that a tagger needs besides its network's weights."""

    labels: list[str]
    window: int
    lstm_size: int
    transitions: tuple[list[float], list[list[float]], list[float]]
    encoder: dict[str, Any]
    alphabet: Alphabet


def tag_texts(texts: Sequence[str], description: Description, run: Run, threads: int = 1) -> list[list[Span]]:
    """Each window runs alone, so a text's spans depend neither on the other texts nor on the threads."""
    transitions = Transitions(*map(np.array, description.transitions))

    def emissions(text: str, window: Window) -> np.ndarray:
        left, start, end, right = window
        return run(description.alphabet.encode(text[left:right]))[start - left : end - left]

    def spans(text: str, parts: list[np.ndarray]) -> list[Span]:
        # One path through the whole text lets a span cross from one window to the next.
        tags = transitions.best_tags(np.concatenate(parts)) if parts else []
        return [span for found in spans_of(tags, description.labels) if (span := _stripped(text, *found))]

    pool = ThreadPoolExecutor(threads)
    try:
        jobs = [[pool.submit(emissions, text, part) for part in windows(text, description.window)] for text in texts]
        return [spans(text, [job.result() for job in parts]) for text, parts in zip(texts, jobs, strict=True)]
    finally:
        pool.shutdown(cancel_futures=True)


class NeuralTagger:
    """The network is loaded on first use, so a worker is sent only a path, and can still be forked.

    On the processor it runs in 8 bits, and on any other `device` in float32.
    """

    def __init__(self, model: Model, device: str | None = None) -> None:
        self.model, self.device = model, _resolved(device or default_device())
        if self.device == "cpu":
            require_onnxruntime()
        else:
            require_neural(*TORCH_MODULES)
        self.fingerprint = f"{model.fingerprint}-{'int8' if self.device == 'cpu' else 'float32'}"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model, self.device)

    def tag(self, texts: list[str]) -> list[list[Span]]:
        return tag_texts(texts, *self._loaded, threads=default_threads() if self.device == "cpu" else 1)

    @cached_property
    def _loaded(self) -> tuple[Description, Run]:
        model = open_model(self.model.folder)
        if model.fingerprint != self.model.fingerprint:
            raise ModelError(f"{model.folder}: the model was replaced while it was in use. Run again.")
        description = model.document(DESCRIPTION, Description)
        if self.device == "cpu":
            return description, load_int8(model.file(EXPORTED))
        from dxgraph.inference.extractor.weights import load_float32

        return description, load_float32(model, self.device)


def default_threads() -> int:
    """One in a worker, since the other cores have workers of their own."""
    if multiprocessing.parent_process():
        return 1
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(wanted)) if wanted.isdecimal() else min(os.cpu_count() or 1, 16)


def _resolved(device: str) -> str:
    # Importing torch only to find that there is no GPU would take longer than reading most notes.
    if device == "cpu" or (device == "auto" and not (shutil.which("nvidia-smi") and find_spec("torch"))):
        return "cpu"
    require_neural("torch")
    from dxgraph.inference.neural.devices import choose_device

    return str(choose_device(device))


def _stripped(text: str, start: int, end: int, label: str) -> Span | None:
    if not (core := text[start:end].strip()):
        return None
    start = text.index(core, start)
    return start, start + len(core), label
