"""A trained classifier: texts in, a score for each label out. It needs no graph."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from dxgraph.domain.classification import Classification, LabelScore
from dxgraph.domain.notes import Note
from dxgraph.domain.results import Result
from dxgraph.inference import counts as matrices
from dxgraph.inference.classifier.machines import Tables, margins
from dxgraph.inference.classifier.settings import ClassifierSettings
from dxgraph.inference.classifier.support import Support
from dxgraph.inference.models import Model
from dxgraph.inference.words import Segmenter

NAMES = "words.json"
NO_WORDS = "The note has no word that the classifier knows."
NO_SUPPORT = "The note says too little for any label that the classifier knows, so nothing is selected."
# Marks a character or a pair of them, which may be spelled like a word.
PIECE = "#"
_CHINESE = re.compile(r"[\u4e00-\u9fff]+")


@dataclass(frozen=True)
class Names:
    terms: list[str]
    vocabulary: list[str]
    classes: list[str]


class Classifier:
    result_type: type[Result] = Classification

    def __init__(
        self, names: Names, tables: Tables, settings: ClassifierSettings, fingerprint: str = "", top: int = 10
    ) -> None:
        self.names, self.tables, self.settings, self._top = names, tables, settings, top
        self.knowledge_hash = fingerprint
        self.options: object = top
        self._segmenter = Segmenter(names.terms, settings.preparation)
        self._columns = matrices.numbered(names.vocabulary)

    @classmethod
    def open(cls, model: Model, top: int = 10) -> "Classifier":
        tables = matrices.unpacked(model.arrays())
        return cls(model.document(NAMES, Names), tables, model.settings(ClassifierSettings), model.fingerprint, top)

    def predict(self, notes: list[Note]) -> list[Result]:
        counts, lengths = self.count([note.text for note in notes])
        decided = self.decide(counts, lengths)
        results: list[Result] = []
        for note, scores, chosen, known in zip(notes, *decided, np.diff(counts.indptr), strict=True):
            order = np.argsort(-scores, kind="stable")[: max(self._top, chosen.sum()) if known else 0]
            labels = [LabelScore(self.names.classes[n], float(scores[n]), bool(chosen[n])) for n in order]
            notice = None if chosen.any() else NO_SUPPORT if known else NO_WORDS
            results.append(
                Classification(id=note.id, knowledge=self.knowledge_hash, kept=note.kept, labels=labels, notice=notice)
            )
        return results

    def count(self, texts: list[str]) -> tuple[sparse.csr_array, np.ndarray]:
        """The known features of each text, and how many distinct words it has, known or not."""
        affirmed = list(map(self._segmenter.affirmed, texts))
        features = (features_of(text, self._segmenter, self.settings) for text in affirmed)
        lengths = np.array([len(set(self._segmenter.cut(text))) for text in affirmed])
        return matrices.count_matrix(features, self._columns), lengths

    def decide(self, counts: sparse.csr_array, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Scores and selections, as (notes, labels). A note whose words support none of its labels gets none."""
        features = weigh(counts, self.tables)
        if self.settings.learner == "mlknn":
            from dxgraph.inference.classifier.mlknn import log_odds

            scores = log_odds(self.tables, features).round(4)
        else:
            scores = margins(self.tables, features).round(4)
        chosen = scores > 0
        if self.settings.at_least_one:
            notes, best = np.arange(len(scores)), scores.argmax(axis=1)
            chosen[notes, best] |= scores[notes, best] > self._support.floors[best]
        supported = chosen & self._support.by_words(counts, lengths, scores)
        return scores, chosen & supported.any(axis=1, keepdims=True)

    @cached_property
    def _support(self) -> Support:
        is_word = np.array([not word.startswith(PIECE) for word in self.names.vocabulary])
        return Support(self.tables, is_word, self.settings)


def features_of(affirmed: str, segmenter: Segmenter, settings: ClassifierSettings) -> list[str]:
    """Words; and with no selection, characters and their pairs too, which outlast a wrong cut and a new wording."""
    words = segmenter.cut(affirmed)
    if settings.selection != "none":
        return words
    runs = _CHINESE.findall(affirmed)
    return words + [PIECE + run[i : i + size] for size in (1, 2) for run in runs for i in range(len(run) - size + 1)]


def weigh(counts: sparse.csr_array, tables: Tables) -> sparse.csr_array:
    """TF-IDF; or mere presence, which each label then weighs by its degrees."""
    return matrices.tf_idf(counts, tables["idf"]) if "idf" in tables else (counts > 0).astype(float)
