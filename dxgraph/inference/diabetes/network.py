"""TH-SAC's classifier: relation vectors, self-attention, convolutions and one score.

e = value - indicator                       (people, inputs, d)
A = softmax(QKᵀ / √d),  e' = relu(AV + b)   for each attention layer
c = max over rows of relu(W ∗ e' + b)       for each width: (people, filters)
logit = w · c + b                           the difference of the paper's two softmax scores
"""

import numpy as np
import torch
from torch import Tensor, nn

from dxgraph.inference.diabetes.settings import DiabetesSettings
from dxgraph.labs.panel import INPUTS, PANEL

# Where, in standard deviations from a typical value, the learned function of a value may bend.
_BENDS = (-1.5, -0.5, 0.5, 1.5)
_FIRST_INDICATOR = 3  # after <UNK>, <LOWEST> and <HIGHEST>


class Attention(nn.Module):
    def __init__(self, dimensions: int, residual: bool) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(dimensions, dimensions, bias=False) for _ in range(3))
        self.bias = nn.Parameter(torch.zeros(dimensions))
        self.residual = residual

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        weights = (self.query(rows) @ self.key(rows).transpose(1, 2) / rows.shape[-1] ** 0.5).softmax(-1)
        attended = (weights @ self.value(rows) + self.bias).relu()
        return rows + attended if self.residual else attended, weights


class Network(nn.Module):
    """`vectors` has a row for each of `Scales.entities`. The graph's stay fixed; random ones are learned."""

    def __init__(self, vectors: np.ndarray, settings: DiabetesSettings) -> None:
        super().__init__()
        size = settings.dimensions
        self.vectors = nn.Parameter(torch.tensor(vectors), requires_grad=settings.vectors == "random")
        self.bends = nn.Buffer(torch.tensor(_BENDS))
        self.curves = nn.Parameter(0.1 * torch.randn(len(INPUTS), len(_BENDS) + 2, size))
        self.offsets = nn.Parameter(0.1 * torch.randn(len(INPUTS), size))
        # Age and sex are not in the graph, so theirs are always learned.
        learned = [settings.magnitudes or place >= len(PANEL) for place in range(len(INPUTS))]
        self.learned = nn.Buffer(torch.tensor(learned).float()[:, None])
        self.layers = nn.ModuleList(Attention(size, settings.residual) for _ in range(settings.attention_layers))
        self.widths = settings.widths
        self.convolutions = nn.ModuleList(nn.Linear(width * size, settings.filters) for width in settings.widths)
        self.dropout = nn.Dropout(settings.dropout)
        self.score = nn.Linear(len(settings.widths) * settings.filters or len(INPUTS) * size, 1)

    def relations(self, lower: Tensor, upper: Tensor, between: Tensor, size: Tensor, known: Tensor) -> Tensor:
        """The paper's relation matrix, from the parts of an `Encoded`."""
        below, above = (nn.functional.embedding(places, self.vectors) for places in (lower, upper))
        indicators = self.vectors[_FIRST_INDICATOR : _FIRST_INDICATOR + len(PANEL)]
        indicators = nn.functional.pad(indicators, (0, 0, 0, len(INPUTS) - len(PANEL)))
        size, known = size[..., None], known[..., None]
        basis = torch.cat([known, size, known * (size - self.bends).tanh()], -1)
        own = (basis.transpose(0, 1) @ self.curves).transpose(0, 1) + self.offsets
        return below + (above - below) * between[..., None] - indicators + own * self.learned

    def classify(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, and the attention (people, inputs, inputs) averaged over the layers."""
        maps = []
        for layer in self.layers:
            rows, weights = layer(rows)
            maps.append(weights)
        # A convolution as a product with each window's rows side by side, which is faster at this size.
        pooled = [
            convolution(torch.cat([rows[:, at : len(INPUTS) - width + at + 1] for at in range(width)], -1)).amax(1)
            for width, convolution in zip(self.widths, self.convolutions, strict=True)
        ]
        features = torch.cat(pooled, -1).relu() if pooled else rows.flatten(1)
        attention = sum(maps[1:], maps[0]) / len(maps) if maps else rows[..., :1].expand(-1, -1, len(INPUTS)) * 0
        return self.score(self.dropout(features))[:, 0], attention

    def forward(
        self, lower: Tensor, upper: Tensor, between: Tensor, size: Tensor, known: Tensor
    ) -> tuple[Tensor, Tensor]:
        return self.classify(self.relations(lower, upper, between, size, known))
