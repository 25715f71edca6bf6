"""Fitting the network to labelled people."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from dxgraph.embeddings.settings import EmbeddingSettings
from dxgraph.embeddings.triples import Triple
from dxgraph.inference.diabetes.augmenting import jittered, masked, with_smote
from dxgraph.inference.diabetes.encoding import Scales
from dxgraph.inference.diabetes.network import Network
from dxgraph.inference.diabetes.settings import DiabetesSettings
from dxgraph.labs.panel import AGE

_WEIGHT_DECAY = 0.05
_ROWS_AT_ONCE = 2048
# A small table is gone through more often, so that its network is trained at all.
_STEPS_AN_EPOCH = 8


def entity_vectors(scales: Scales, triples: Sequence[Triple], settings: DiabetesSettings) -> np.ndarray:
    """A row for each of the scales' entities. <UNK> is in no triple, and so is zero."""
    if settings.vectors == "random":
        shape = (len(scales.entities), settings.dimensions)
        return np.random.default_rng(settings.seed).normal(0, settings.dimensions**-0.5, shape).astype(np.float32)
    from dxgraph.embeddings.training import embed

    chosen = EmbeddingSettings(dimensions=settings.dimensions, seed=settings.seed)
    return embed(triples, settings.vectors, chosen).vectors_of(scales.entities).astype(np.float32)


def fit_network(
    scales: Scales, vectors: np.ndarray, people: np.ndarray, labels: np.ndarray, settings: DiabetesSettings
) -> Network:
    """Each epoch masks and jitters the rows afresh. The rate rises and then falls to nothing, so none is picked."""
    torch.manual_seed(settings.seed)
    random = np.random.default_rng(settings.seed)
    if settings.smote:
        people, labels = with_smote(people, labels, settings.seed)
    repeats = math.ceil(_STEPS_AN_EPOCH * settings.batch_size / len(people))
    people, truth = np.tile(people, (repeats, 1)), torch.tensor(np.tile(labels, repeats), dtype=torch.float32)
    network = Network(vectors, settings)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    steps = settings.epochs * math.ceil(len(people) / settings.batch_size)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, settings.learning_rate, steps, pct_start=0.2)
    for epoch in range(settings.epochs):
        seen = masked(jittered(people, settings.jitter, random), settings.masking, random)
        targets = truth
        if settings.teaching and epoch >= settings.epochs / 4:
            # The risk given the age is a less noisy target than the label, for a row whose age is masked.
            ageless = np.isnan(seen[:, AGE]) & ~np.isnan(people[:, AGE])
            informed = torch.from_numpy(logits_of(network.eval(), scales, people, settings)).sigmoid()
            targets = truth.lerp(informed, settings.teaching * torch.from_numpy(ageless))
        network.train()
        parts = [torch.from_numpy(part) for part in scales.encode(seen, settings.magnitudes)]
        for rows in torch.from_numpy(random.permutation(len(people))).split(settings.batch_size):
            logits, _ = network(*(part[rows] for part in parts))
            optimizer.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(logits, targets[rows]).backward()
            optimizer.step()
            schedule.step()
    return network.eval()


@torch.no_grad()
def logits_of(network: Network, scales: Scales, people: np.ndarray, settings: DiabetesSettings) -> np.ndarray:
    parts = [torch.from_numpy(part).split(_ROWS_AT_ONCE) for part in scales.encode(people, settings.magnitudes)]
    return torch.cat([network(*chunk)[0] for chunk in zip(*parts, strict=True)]).numpy()
