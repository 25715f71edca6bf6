"""How much a note's wording resembles each disease's findings, by the characters and pairs that they share.

It weighs what the reader left unread, and the sites that a note keeps naming. It is never shown as evidence.
"""

import numpy as np
from scipy import sparse

from dxgraph.domain.knowledge import Knowledge
from dxgraph.inference.counts import unit_rows
from dxgraph.inference.noderank.links import IMPLIED
from dxgraph.inference.noderank.network import Network
from dxgraph.text.lexicon import wordings

_CODE_POINTS = 0x110000
_FLOOR = 0.05  # a disease that shares no character is unlikely, and not impossible


class Resemblance:
    """A cosine of TF-IDF vectors. A crawl's diseases and wordings change nothing for the curated ones."""

    def __init__(self, knowledge: Knowledge, network: Network) -> None:
        self._curated = curated = network.diseases.curated
        self._grams, of_concepts = _grams_of_concepts(knowledge)
        name_weight = network.settings.grade_weights["confirms"]
        links = [
            (number, link.finding, name_weight if link.when == "stated" else link.weight)
            for number, link in zip(network.targets.tolist(), network.links, strict=True)
            if link.weight
            and link.grade != IMPLIED
            and (link.when in ("present", "history") or (link.when == "stated" and not link.inherited))
        ]
        numbers, places, weights = np.array(links).reshape(-1, 3).T
        shape = (len(curated), len(knowledge.concepts))
        profiles = (sparse.csr_array((weights, (numbers.astype(int), places.astype(int))), shape) @ of_concepts).sqrt()
        holding = np.bincount(profiles[np.flatnonzero(curated)].indices, minlength=len(self._grams))
        rarity = sparse.diags_array(np.log((1 + curated.sum()) / (1 + holding)) * (holding > 0))
        self._weights = (unit_rows(profiles @ rarity) @ rarity).T.tocsr()

    def of(self, text: str) -> np.ndarray:
        """For each disease, the logarithm of its likeness over that of the curated disease that is most alike."""
        grams = np.unique(_grams_in(text)[0])
        rows = np.searchsorted(self._grams[:-1], grams)
        likeness = self._weights[rows[self._grams[rows] == grams]].sum(axis=0)
        best = likeness[self._curated].max(initial=0.0)
        relative = np.minimum(likeness / best, 1) if best else np.ones(len(self._curated))
        logarithm: np.ndarray = np.log(_FLOOR + (1 - _FLOOR) * relative)
        return logarithm


def _grams_of_concepts(knowledge: Knowledge) -> tuple[np.ndarray, sparse.csr_array]:
    """The n-grams in order, and which of them each concept's wordings hold. One with many wordings weighs each less."""
    concepts = knowledge.concepts
    named = [(text, place) for text, place, tier in wordings(knowledge) if tier == concepts[place].tier]
    grams, offsets = _grams_in(" ".join(text for text, _ in named))
    owners = np.repeat([place for _, place in named], [len(text) + 1 for text, _ in named]).astype(int)[offsets]
    # The last n-gram is in no text, so that every search lands on a row.
    known, columns = np.unique(np.append(grams, _CODE_POINTS**2), return_inverse=True)
    held = sparse.csr_array((np.ones(len(grams)), (owners, columns[:-1])), (len(concepts), len(known)))
    sizes = np.diff(held.indptr)
    held.data = sizes.repeat(sizes) ** -0.25
    return known, held


def _grams_in(text: str) -> tuple[np.ndarray, np.ndarray]:
    """Each Chinese character, and each two side by side, as one number; and their offsets."""
    points = np.frombuffer(text.encode("utf-32-le", "replace"), dtype=np.uint32).astype(np.int64)
    chinese = (points >= ord("\u4e00")) & (points <= ord("\u9fff"))
    singles, pairs = np.flatnonzero(chinese), np.flatnonzero(chinese[:-1] & chinese[1:])
    grams = np.concatenate([points[singles], points[pairs] * _CODE_POINTS + points[pairs + 1]])
    return grams, np.concatenate([singles, pairs])
