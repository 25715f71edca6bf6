"""KDSD's network above the encoder (knowledge-based decision support for syndrome differentiation).

    fused = H·W + E·V        F-MT-KER: H is BERT's state for a character, and E the vectors of the entities on it
    joined = MultiHead(Q = [fused CLS, mean of the chief complaint], K = V = fused)
    logits = Linear([Q + joined, mean of fused])

W and V bring both to one width, so that small entity vectors serve and attention is cheap. V has no bias: a character
of no entity, or of an unknown one, gets nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn

from dxgraph.inference.neural.batches import padded
from dxgraph.inference.syndrome.inputs import Example, entity_inputs

_HEADS = 8


class Batch(NamedTuple):
    """`tokens`, `mask` and `complaint` are (notes, tokens); `entities` is (notes, tokens, d)."""

    tokens: Tensor
    mask: Tensor
    complaint: Tensor
    entities: Tensor

    @classmethod
    def of(cls, examples: Sequence[Example], vectors: np.ndarray, padding: int, device: torch.device) -> "Batch":
        tokens, mask = padded([example.tokens for example in examples], padding)
        places = np.arange(tokens.shape[1])
        complaint = (places > 0) & (places <= np.array([[example.complaint] for example in examples]))
        arrays = (tokens, mask, complaint, entity_inputs(examples, vectors))
        return cls(*(torch.as_tensor(array, device=device) for array in arrays))


class KdsdHead(nn.Module):
    def __init__(self, hidden: int, dimensions: int, width: int, labels: int) -> None:
        super().__init__()
        self.characters = nn.Linear(hidden, width)
        self.entities = nn.Linear(dimensions, width, bias=False)
        # Entity vectors have length 1, so this puts them on the scale of the characters.
        nn.init.normal_(self.entities.weight, std=0.5)
        self.attention = nn.MultiheadAttention(width, _HEADS, batch_first=True)
        self.output = nn.Sequential(nn.LayerNorm(3 * width), nn.Dropout(0.1), nn.Linear(3 * width, labels))

    @property
    def labels(self) -> nn.Linear:
        return cast(nn.Linear, self.output[-1])

    def fuse(self, states: Tensor, entities: Tensor) -> Tensor:
        return self.characters(states) + self.entities(entities)

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        """(notes, labels) logits from the encoder's (notes, tokens, hidden) states."""
        fused = self.fuse(states, batch.entities)
        queries = torch.stack([fused[:, 0], _mean(fused, batch.complaint)], dim=1)
        joined, _ = self.attention(queries, fused, fused, key_padding_mask=~batch.mask, need_weights=False)
        return self.output(torch.cat([(queries + joined).flatten(1), _mean(fused, batch.mask)], dim=1)).float()


class Kdsd(nn.Module):
    def __init__(self, encoder: nn.Module, head: KdsdHead) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def forward(self, batch: Batch) -> Tensor:
        return self.head(encoded(self.encoder, batch), batch)


def encoded(encoder: nn.Module, batch: Batch) -> Tensor:
    return encoder(input_ids=batch.tokens, attention_mask=batch.mask).last_hidden_state


def _mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)
