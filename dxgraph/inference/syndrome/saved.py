"""A trained KDSD in its folder. It carries its graph and its vectors, so that later loads cannot shift it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.notes import Note
from dxgraph.inference.models import Model
from dxgraph.inference.neural.alphabet import Alphabet
from dxgraph.inference.privacy import anonymous_text
from dxgraph.inference.syndrome.inputs import Example, example_of
from dxgraph.inference.syndrome.settings import SyndromeSettings
from dxgraph.text.tcm import TcmNote

DESCRIPTION, GRAPH, WEIGHTS, VECTORS = "network.json", "graph.json", "weights.safetensors", "arrays.npz"


class Description(Struct, frozen=True):
    encoder: dict[str, Any]
    alphabet: Alphabet
    elements: list[str]


def saved_knowledge(model: Model) -> Knowledge:
    return model.document(GRAPH, Knowledge)


class SavedKdsd:
    """Its weights are read on first use, so that each worker reads its own."""

    def __init__(self, model: Model, device: str) -> None:
        self._model, self._device = model, device
        self._settings: SyndromeSettings = model.settings(SyndromeSettings)
        self._description: Description = model.document(DESCRIPTION, Description)
        self.fingerprint = model.fingerprint

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._model, self._device)

    def probabilities(self, note: Note, read: TcmNote) -> np.ndarray:
        """A note runs by itself, since padding would change the last digits of its scores."""
        return self._run(example_of(anonymous_text(note.text), read, self._description.alphabet, self._settings.length))

    @cached_property
    def _run(self) -> Callable[[Example], np.ndarray]:
        from safetensors.torch import load_file

        from dxgraph.inference.neural.devices import choose_device
        from dxgraph.inference.neural.encoder import blank_encoder
        from dxgraph.inference.syndrome.fitting import probabilities
        from dxgraph.inference.syndrome.network import Batch, Kdsd, KdsdHead

        device, vectors = choose_device(self._device), self._model.arrays(VECTORS)["vectors"]
        encoder, padding = blank_encoder(self._description.encoder), self._description.alphabet.padding
        shape = (encoder.config.hidden_size, vectors.shape[1], self._settings.width, len(self._description.elements))
        network = Kdsd(encoder, KdsdHead(*shape))
        network.load_state_dict(load_file(self._model.file(WEIGHTS)))
        network.to(device).eval()
        return lambda example: probabilities(
            lambda _: network(Batch.of([example], vectors, padding, device)), [example], device
        )[0]
