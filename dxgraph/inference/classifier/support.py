"""Whether a note speaks for a label. A score cannot tell: some label is always best, and one stray word can lift it."""

import numpy as np
from scipy import sparse

from dxgraph.inference.classifier.machines import Tables, margins
from dxgraph.inference.classifier.settings import ClassifierSettings

# How far a margin must have come, from that of a blank note towards 0.
_OF_THE_WAY = 0.7
# For ML-kNN, a label's word is this many times commoner in its records than in the rest.
_COMMONER = 2


class Support:
    """It is derived from the learner's own tables, so a model of any format has it.

    `floors` holds the score that each label must pass to be selected for being the best.
    """

    def __init__(self, tables: Tables, is_word: np.ndarray, settings: ClassifierSettings) -> None:
        # Selection leaves most words unknown, so a positive score vouches for a pair. Under-sampling inflates scores.
        self._trusts_pairs = settings.selection != "none" and settings.sampling != "under"
        if "odds" in tables:
            members, present = tables["labels"].T.astype(float), (tables["samples"] > 0).astype(float)
            records, everyone = members.sum(axis=1), members.shape[1]
            inside = members @ present / records[:, None]
            outside = (1 - members) @ present / np.maximum(everyone - records, 1)[:, None]
            favours = inside > _COMMONER * outside
            self.floors = np.log((records + 1) / (everyone - records + 1))
        else:
            if "slopes" in tables:
                favours = tables["slopes"] > 0
            else:
                favours = (tables["duals"] @ tables["vectors"] > 0) & (tables["own"] > 0)
            self.floors = (1 - _OF_THE_WAY) * margins(tables, sparse.csr_array((1, len(is_word))))[0]
        self._is_word = is_word
        self._favours = sparse.csr_array((favours & is_word).T, dtype=float)

    def by_words(self, counts: sparse.csr_array, lengths: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """(notes, labels). `lengths` counts each note's distinct words, known or not.

        Three words for a label support it. Two may be the 疼痛 and 加重 of any illness, so most others must be known.
        One word must be the whole note.
        """
        present = (counts > 0).astype(float)
        favouring = (present @ self._favours).toarray()
        known_share = (present @ self._is_word / lengths.clip(min=1))[:, None]
        by_one = (favouring == 1) & (lengths == 1)[:, None] & (scores > 0)
        by_two = (favouring == 2) & ((known_share > 0.5) | self._trusts_pairs & (scores > 0))
        return by_one | by_two | (favouring >= 3)
