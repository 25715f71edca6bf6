"""KDSD's head on a frozen encoder, so that every fold and every embedding shares one pass of BERT."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from dxgraph.domain.tcm import TcmRecord
from dxgraph.inference.neural.batches import bucketed
from dxgraph.inference.neural.devices import choose_device, fast_precision, seeded
from dxgraph.inference.neural.encoder import load_encoder, longest_text
from dxgraph.inference.syndrome.fitting import Forward, fit, probabilities
from dxgraph.inference.syndrome.inputs import Example, example_of
from dxgraph.inference.syndrome.learned import LearnedGraph
from dxgraph.inference.syndrome.network import Batch, KdsdHead, encoded
from dxgraph.inference.syndrome.settings import SyndromeSettings


class FrozenEncoder:
    """It learns nothing from the records, so sharing its states leaks nothing between folds."""

    def __init__(self, settings: SyndromeSettings, device: str) -> None:
        self._device = choose_device(device)
        self._encoder, self._alphabet = load_encoder(settings.encoder, settings.layers)
        self._encoder.to(self._device).eval()
        length = min(settings.length, longest_text(self._encoder))
        self._settings = replace(settings, epochs=settings.frozen_epochs, length=length)
        self._states: dict[tuple[int, ...], torch.Tensor] = {}

    def examples(self, records: Sequence[TcmRecord], learned: LearnedGraph) -> list[Example]:
        length = self._settings.length
        examples = [example_of(r.note.text, learned.reader.read(r.note), self._alphabet, length) for r in records]
        fresh = [example for example in examples if tuple(example.tokens) not in self._states]
        for rows in bucketed([len(example.tokens) for example in fresh], 2048):
            chosen = [fresh[row] for row in rows]
            with torch.no_grad(), fast_precision(self._device):
                states = encoded(self._encoder, self._batch(chosen, learned.vectors(None))).cpu()
            for example, own in zip(chosen, states, strict=True):
                self._states[tuple(example.tokens)] = own[: len(example.tokens)].bfloat16()
        return examples

    def scores(
        self, training: list[Example], targets: tuple[np.ndarray, np.ndarray], test: list[Example], vectors: np.ndarray
    ) -> np.ndarray:
        """A new head's probabilities for `test`. With zero `vectors`, it is BERT alone."""

        def forward_over(examples: list[Example]) -> Forward:
            def forward(rows: list[int]) -> torch.Tensor:
                chosen = [examples[row] for row in rows]
                states = pad_sequence([self._states[tuple(example.tokens)] for example in chosen], batch_first=True)
                return head(states.to(self._device, torch.float32), self._batch(chosen, vectors))

            return forward

        with seeded(self._settings.seed, self._device):
            shape = (self._encoder.config.hidden_size, vectors.shape[1], self._settings.width, targets[0].shape[1])
            head = KdsdHead(*shape).to(self._device)
            fit(forward_over(training), head, None, training, targets, self._settings)
        return probabilities(forward_over(test), test, self._device)

    def _batch(self, examples: list[Example], vectors: np.ndarray) -> Batch:
        return Batch.of(examples, vectors, self._alphabet.padding, self._device)
