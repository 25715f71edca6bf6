"""The loop that trains KDSD, whether its encoder learns too or stays frozen."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from transformers import get_linear_schedule_with_warmup

from dxgraph.inference.neural.batches import bucketed
from dxgraph.inference.neural.devices import fast_precision
from dxgraph.inference.syndrome.inputs import Example
from dxgraph.inference.syndrome.network import KdsdHead
from dxgraph.inference.syndrome.settings import SyndromeSettings

Progress = Callable[[float, float], None]
# The logits of the examples at these places.
Forward = Callable[[list[int]], Tensor]
_HEAD_RATE = 1e-3


def fit(
    forward: Forward,
    head: KdsdHead,
    encoder: nn.Module | None,
    examples: Sequence[Example],
    targets: tuple[np.ndarray, np.ndarray],
    settings: SyndromeSettings,
    progress: Progress | None = None,
) -> None:
    """Binary cross-entropy over the labels that are known. `targets` is that of `LearnedGraph.targets`."""
    device = head.characters.weight.device
    truth, known = (torch.as_tensor(array, dtype=torch.float32, device=device) for array in targets)
    with torch.no_grad():  # starting from each element's own rate saves most of an epoch
        head.labels.bias.copy_(torch.logit((truth.sum(0) + 0.5) / (known.sum(0) + 1)))
    rates = [(head, _HEAD_RATE)] + ([(encoder, settings.learning_rate)] if encoder is not None else [])
    groups = [{"params": [p for p in module.parameters() if p.requires_grad], "lr": rate} for module, rate in rates]
    optimizer = torch.optim.AdamW(groups, fused=True)
    lengths, shuffle = [len(example.tokens) for example in examples], Random(settings.seed)
    steps = [batch for _ in range(settings.epochs) for batch in bucketed(lengths, settings.batch_characters, shuffle)]
    schedule = get_linear_schedule_with_warmup(optimizer, len(steps) // 15, len(steps))
    usual_size = len(examples) * settings.epochs / len(steps)
    # The encoder's dropout stays off: on a processor, drawing its masks takes a large part of each step.
    head.train()
    for step, rows in enumerate(steps, 1):
        with fast_precision(device):
            logits = forward(rows)
        summed = nn.functional.binary_cross_entropy_with_logits(logits, truth[rows], known[rows], reduction="sum")
        (summed / usual_size).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if progress:
            progress(step / len(steps), summed.item() / len(rows))
    head.eval()


def probabilities(forward: Forward, examples: Sequence[Example], device: torch.device) -> np.ndarray:
    """(examples, labels), in the examples' order."""
    batches = bucketed([len(example.tokens) for example in examples], 2048)
    with torch.no_grad(), fast_precision(device):
        found = np.concatenate([forward(rows).sigmoid().cpu().numpy() for rows in batches])
    return found[np.argsort(np.concatenate(batches))]
