"""Fitting the network to labelled passages."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import torch
from transformers import PreTrainedModel

from dxgraph.errors import InputError
from dxgraph.inference.extractor.network import Network
from dxgraph.inference.extractor.settings import ExtractorSettings
from dxgraph.inference.extractor.tags import Passage, continues, tags_of
from dxgraph.inference.extractor.windows import margin_of, pieces
from dxgraph.inference.neural.alphabet import Alphabet
from dxgraph.inference.neural.batches import bucketed, padded, rounded_up
from dxgraph.inference.neural.devices import fast_precision, seeded
from dxgraph.inference.neural.encoder import load_encoder, longest_text

# The layers that start from nothing need far larger steps than the pretrained ones.
_HEAD_RATE, _CRF_RATE = 2e-3, 2e-2
_WARM_UP = 0.06
# Hiding a few characters teaches the network to go by context, as it must for a name that it has never seen.
_HIDDEN_SHARE = 0.03
# The processor's kernels are compiled and cached for each shape of batch. With every width, memory grows by gigabytes.
_WIDTH_STEP = 8

# Called after each step with the share of the work that is done, and the loss for each character.
Progress = Callable[[float, float], None]


class Fitted(NamedTuple):
    network: Network
    alphabet: Alphabet
    labels: list[str]


class _Example(NamedTuple):
    tokens: list[int]
    tags: list[int]


def fit(
    passages: Sequence[Passage], settings: ExtractorSettings, device: torch.device, progress: Progress | None = None
) -> Fitted:
    labels = sorted({label for passage in passages for *_, label in passage.spans})
    epochs = settings.epochs_for(sum(len(passage.text) for passage in passages))
    chance = Random(settings.seed)
    with seeded(settings.seed, device):
        encoder, alphabet = load_encoder(settings.encoder, settings.layers)
        if settings.window + 2 * margin_of(settings.window) > longest_text(encoder):
            raise InputError(f"`window` must be {longest_text(encoder) * 4 // 5} or less for this encoder.")
        network = Network(encoder, len(labels), settings.lstm_size).to(device).train()
        _freeze_all_but(encoder, settings.tuned_layers)
        optimizer = _optimizer(network, settings.learning_rate)
        peaks = [group["lr"] for group in optimizer.param_groups]
        for epoch in range(epochs):
            examples = list(_examples(passages, labels, alphabet, settings.window, chance))
            widths = [rounded_up(len(example.tokens), _WIDTH_STEP) for example in examples]
            batches = bucketed(widths, settings.batch_characters, chance)
            for step, batch in enumerate(batches):
                done = (epoch + (step + 0.5) / len(batches)) / epochs
                for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                    group["lr"] = peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
                loss = _loss(network, [examples[index] for index in batch], alphabet, device)
                if not loss.isfinite():
                    raise InputError("Training has diverged. Lower `learning_rate`.")
                loss.backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimizer.step()
                optimizer.zero_grad()
                if progress:
                    progress(done, loss.item())
    return Fitted(network.eval(), alphabet, labels)


def _freeze_all_but(encoder: PreTrainedModel, tuned: int) -> None:
    """A frozen layer needs no backward pass and no dropout, so it adds depth at a fraction of the cost."""
    encoder.requires_grad_(False).eval()
    layers = next(module for module in encoder.modules() if isinstance(module, torch.nn.ModuleList))
    # The characters' vectors always stay as they were, and so cannot show which characters the notes held.
    layers[-tuned:].requires_grad_(True).train()


def _optimizer(network: Network, encoder_rate: float) -> torch.optim.Optimizer:
    head = [*network.rightwards.parameters(), *network.leftwards.parameters(), *network.emissions.parameters()]
    groups = [
        {"params": [weight for weight in network.encoder.parameters() if weight.requires_grad], "lr": encoder_rate},
        {"params": head, "lr": _HEAD_RATE},
        # Decay would lift the forbidden transitions.
        {"params": list(network.crf.parameters()), "lr": _CRF_RATE, "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), eps=1e-6, fused=True)


def _examples(
    passages: Sequence[Passage], labels: list[str], alphabet: Alphabet, window: int, chance: Random
) -> Iterator[_Example]:
    """The cuts differ in each epoch, so that a sentence is met in several contexts."""
    for passage in passages:
        tags = tags_of(passage, labels)
        inside = {place for place, tag in enumerate(tags) if continues(tag)}
        for start, end in pieces(passage.text, chance.randint(window // 2, window), inside):
            first, *tokens, last = alphabet.encode(passage.text[start:end])
            tokens = [alphabet.unknown if chance.random() < _HIDDEN_SHARE else token for token in tokens]
            # Only a span that is longer than a window is cut. Its second part begins anew.
            yield _Example([first, *tokens, last], [tags[start] - (start in inside), *tags[start + 1 : end]])


def _loss(network: Network, batch: list[_Example], alphabet: Alphabet, device: torch.device) -> torch.Tensor:
    arrays = (*padded([e.tokens for e in batch], alphabet.padding, _WIDTH_STEP), *padded([e.tags for e in batch], 0))
    tokens, token_mask, tags, tag_mask = (torch.from_numpy(array).to(device) for array in arrays)
    with fast_precision(device):
        emissions = network(tokens, token_mask)[:, : tags.shape[1]]
    return -network.crf(emissions, tags, tag_mask, reduction="token_mean")
