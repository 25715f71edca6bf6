"""TransE, TransH and TransR, assembled from PyKEEN's parts so that each is the model of its paper.

PyKEEN 1.11's own `TransH` stores (translation, normal) but scores (normal, translation), so that the wrong vector is
kept at unit length. Its `TransE` and `TransR` measure in L1 by default.
"""

from typing import Any

import numpy as np
import torch
from pykeen.models import ERModel
from pykeen.nn.modules import TransEInteraction, TransHInteraction, TransRInteraction
from pykeen.triples import KGInfo
from pykeen.utils import clamp_norm
from torch.nn.functional import normalize

from dxgraph.embeddings.geometry import Method, Relation
from dxgraph.embeddings.triples import Triples
from dxgraph.embeddings.vectors import Embedding

_INTERACTIONS: dict[str, Any] = {"transe": TransEInteraction, "transh": TransHInteraction, "transr": TransRInteraction}
# Each relation's parts, in the order in which its interaction takes them.
_PARTS = {"transe": ("translation",), "transh": ("normal", "translation"), "transr": ("translation", "projection")}


class TranslationModel(ERModel):
    def __init__(self, method: Method, triples: Triples, dimensions: int, seed: int) -> None:
        vector: dict[str, Any] = {"shape": dimensions, "initializer": "xavier_uniform_norm"}
        unit = vector | {"constrainer": normalize}
        short = vector | {"constrainer": clamp_norm, "constrainer_kwargs": {"maxnorm": 1.0, "p": 2, "dim": -1}}
        parts = {
            "translation": short if method == "transr" else vector,
            "normal": unit,
            "projection": {"shape": (dimensions, dimensions), "initializer": _identities},
        }
        super().__init__(
            triples_factory=KGInfo(len(triples.entities), len(triples.relations), create_inverse_triples=False),
            interaction=_INTERACTIONS[method](p=2, power_norm=True),
            entity_representations_kwargs=unit if method == "transe" else short,
            relation_representations_kwargs=[parts[name] for name in _PARTS[method]],
            random_seed=seed,
        )
        self.method, self.triples = method, triples

    def relation(self, place: int) -> Relation:
        return Relation(**{name: part[place] for name, part in self._parts().items()})

    def score(self, heads: torch.Tensor, relation: Relation, tails: torch.Tensor) -> torch.Tensor:
        """(n,) scores of (n, d) heads and tails, by PyKEEN's interaction."""
        parts = [getattr(relation, name) for name in _PARTS[self.method]]
        return self.interaction(heads, parts if len(parts) > 1 else parts[0], tails)

    def embedding(self) -> Embedding:
        """A copy of the weights as they are now."""
        parts = {f"{name}s": _array(part) for name, part in self._parts().items()}
        vectors = _array(self.entity_representations[0]())
        return Embedding(self.method, self.triples.entities, self.triples.relations, vectors, **parts)

    def _parts(self) -> dict[str, torch.Tensor]:
        return {name: part() for name, part in zip(_PARTS[self.method], self.relation_representations, strict=True)}


def _identities(matrices: torch.Tensor) -> torch.Tensor:
    """TransR starts as TransE, as in its paper."""
    return torch.eye(matrices.shape[-1], device=matrices.device).expand_as(matrices).clone()


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy().copy()
