"""Training PyKEEN's models with a loop in which a batch shares one relation and one set of negatives.

All of a batch's negatives are then scored by one matrix product, where PyKEEN's own loop builds a vector for each.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from dxgraph.embeddings.geometry import METHODS, Method
from dxgraph.embeddings.models import TranslationModel
from dxgraph.embeddings.ranking import KnownTriples, Ranks, rank
from dxgraph.embeddings.settings import EmbeddingSettings
from dxgraph.embeddings.triples import Split, Triple, Triples
from dxgraph.embeddings.vectors import Embedding
from dxgraph.errors import InputError

_STEPS_BETWEEN_CHECKS = 25
_VALIDATION_TRIPLES = 2000
_LEAST_GAIN = 1e-3


class Training(NamedTuple):
    """The best vectors, the epoch that gave them, and their test ranks, if the split had a test."""

    embedding: Embedding
    epochs: int
    ranks: Ranks | None


def embed(triples: Iterable[Triple], method: Method = "transe", settings: EmbeddingSettings | None = None) -> Embedding:
    """Vectors trained on every triple, until the loss stops falling."""
    known = Triples.of(triples)
    return train(known, Split(known.rows, known.rows[:0], known.rows[:0]), method, settings).embedding


def train(
    triples: Triples,
    parts: Split,
    method: Method = "transe",
    settings: EmbeddingSettings | None = None,
    on_check: Callable[[Embedding], object] | None = None,
    device: torch.device | str = "cpu",
) -> Training:
    """Stops early on the validation MRR, or on the loss if there is no validation."""
    if method not in METHODS:
        raise InputError(f"The method must be {', '.join(METHODS)}, not {method!r}.")
    settings = settings or EmbeddingSettings()
    model = TranslationModel(method, triples, settings.dimensions, settings.seed)
    model.to(device)
    # A step moves every entry of a projection, so at the vectors' rate it would move them d times as far.
    rate = settings.learning_rate * settings.dimensions
    groups = [{"params": [weights], "lr": rate / weights[0].numel()} for weights in model.get_grad_params()]
    optimizer = torch.optim.Adam(groups, fused=True)
    known = KnownTriples(triples.rows, len(triples.entities))
    batches = _Batches(parts.training, len(triples.entities), settings)
    best, best_quality, failures = Training(model.embedding(), 0, None), -np.inf, 0
    losses: list[float] = []
    for epoch in range(1, settings.epochs + 1):
        losses += [_step(model, optimizer, batch, settings.sharpness) for batch in batches]
        if len(losses) < _STEPS_BETWEEN_CHECKS and epoch < settings.epochs:
            continue
        embedding = model.embedding()
        if on_check:
            on_check(embedding)
        validation = parts.validation[:_VALIDATION_TRIPLES]
        quality = rank(embedding, validation, known).mrr if len(validation) else -float(np.mean(losses)) / 10
        losses = []
        failures = 0 if quality > best_quality + _LEAST_GAIN else failures + 1
        if quality > best_quality:
            best, best_quality = Training(embedding, epoch, None), quality
        if failures >= settings.patience:
            break
        for group in optimizer.param_groups:
            group["lr"] /= 2 if failures else 1
    return best._replace(ranks=rank(best.embedding, parts.test, known) if len(parts.test) else None)


def train_on_all(
    triples: Triples, parts: Split, method: Method, settings: EmbeddingSettings, device: torch.device
) -> Training:
    """The ranks of training on the split, with vectors trained afresh on every triple for no more epochs than that."""
    measured = train(triples, parts, method, settings, device=device)
    if measured.ranks is None:
        return measured
    whole = Split(triples.rows, triples.rows[:0], triples.rows[:0])
    final = train(triples, whole, method, replace(settings, epochs=measured.epochs), device=device)
    return measured._replace(embedding=final.embedding)


class _Batch(NamedTuple):
    """True `rows` (n, 3) of one relation, and the entities to try in place of their ends."""

    rows: np.ndarray
    other_heads: np.ndarray
    other_tails: np.ndarray


class _Batches:
    def __init__(self, rows: np.ndarray, entities: int, settings: EmbeddingSettings) -> None:
        self.groups = [rows[rows[:, 1] == relation] for relation in np.unique(rows[:, 1])]
        self.ends = [(np.unique(group[:, 0]), np.unique(group[:, 2])) for group in self.groups]
        self.entities, self.settings = entities, settings
        self.random = np.random.default_rng(settings.seed)

    def __iter__(self) -> Iterator[_Batch]:
        batches = [
            _Batch(rows, self._negatives(heads), self._negatives(tails))
            for group, (heads, tails) in zip(self.groups, self.ends, strict=True)
            for rows in np.array_split(self.random.permutation(group), -(-len(group) // self.settings.batch_size))
        ]
        return (batches[place] for place in self.random.permutation(len(batches)))

    def _negatives(self, usual: np.ndarray) -> np.ndarray:
        """Half come from the entities that the relation has at this end, since the rest are easy to tell apart."""
        alike = self.random.choice(usual, min(len(usual), self.settings.negatives // 2), replace=False)
        return np.concatenate([alike, self.random.integers(self.entities, size=self.settings.negatives - len(alike))])


def _step(model: TranslationModel, optimizer: torch.optim.Optimizer, batch: _Batch, sharpness: float) -> float:
    wanted = (batch.rows[:, 0], batch.rows[:, 2], batch.other_heads, batch.other_tails)
    places = torch.as_tensor(np.concatenate(wanted), device=model.device)
    heads, tails, other_heads, other_tails = model.entity_representations[0](places).split([len(w) for w in wanted])
    relation = model.relation(int(batch.rows[0, 1]))
    true = sharpness * model.score(heads, relation, tails)
    rivals = (relation.tail_scores(heads, other_tails), relation.head_scores(tails, other_heads))
    loss = torch.stack([torch.logaddexp(true, (sharpness * scores).logsumexp(1)) - true for scores in rivals])
    optimizer.zero_grad()
    # A sum, so that a rare relation's small batch moves the vectors no more than its triples deserve.
    loss.sum().backward()
    optimizer.step()
    model.post_parameter_update()
    return loss.mean().item()
