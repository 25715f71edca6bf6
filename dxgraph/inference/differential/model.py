"""What `train differential` learns: topics, a profile for each diagnosis, and the differentials that records list."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from dxgraph.domain.characters import key_of
from dxgraph.domain.records import Label, Record
from dxgraph.errors import InputError
from dxgraph.inference import counts as matrices
from dxgraph.inference.differential import formulas
from dxgraph.inference.differential.graph_rivals import Candidate
from dxgraph.inference.differential.lda import Topics
from dxgraph.inference.differential.settings import TASK, TopicSettings
from dxgraph.inference.models import Folder, Model, save_model
from dxgraph.inference.privacy import SEVERAL_PATIENTS, shared_labels, shared_terms
from dxgraph.inference.words import Segmenter, prepare

_DOCUMENT = "words.json"
_TOPIC_WORDS = 10
_LEAST_WORDS = 10
# A word in most records (患者, 入院) would head every topic.
_COMMONEST = 0.5


class Corpus(NamedTuple):
    """Training records as word counts. `main` and `listed` have a row for each record, and a column for each class."""

    segmenter: Segmenter
    vocabulary: list[str]
    counts: sparse.csr_array
    classes: list[Candidate]
    main: sparse.csr_array
    listed: sparse.csr_array


@dataclass(frozen=True)
class _Names:
    terms: list[str]
    vocabulary: list[str]
    classes: list[Candidate]
    topic_words: list[list[str]]


class TopicModel:
    """Rows go by `classes`. `profiles["main"]` is empty for a class that was only ever a differential."""

    def __init__(self, names: _Names, arrays: dict[str, Any], settings: TopicSettings, fingerprint: str = "") -> None:
        self._names, self._arrays, self.settings, self.fingerprint = names, arrays, settings, fingerprint
        self.classes, self.topic_words = names.classes, names.topic_words
        self._segmenter = Segmenter(names.terms, settings.preparation)
        self._columns = matrices.numbered(names.vocabulary)
        self.profiles: dict[str, np.ndarray] = {"main": arrays["main_profiles"], "all": arrays["all_profiles"]}
        # For each main diagnosis, the share of its records that list each differential.
        self.listed: sparse.csr_array = arrays["listed"]

    def read(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """The note's topics, and how like its words are to each diagnosis's. Both are zeros if no word is known."""
        counts = matrices.count_matrix([self._segmenter.cut(self._segmenter.affirmed(text))], self._columns)
        weighted = matrices.tf_idf(counts, self._arrays["idf"]).toarray()[0]
        return formulas.summing_to_one(counts @ self._arrays["topics"])[0], self._arrays["centroids"] @ weighted

    def typical_words(self, row: int, other: int | None) -> list[str]:
        """The words that weigh more in this diagnosis's records than in the other's, by most."""
        centroids = self._arrays["centroids"]
        gains = centroids[[row]] if other is None else centroids[[row]] - centroids[[other]]
        best = np.argsort(-gains.data, kind="stable")[:_TOPIC_WORDS]
        return [self._names.vocabulary[gains.indices[place]] for place in best if gains.data[place] > 0]

    def save(self, folder: Folder, data: str, scores: Any) -> Model:
        arrays, documents = matrices.packed(self._arrays), {_DOCUMENT: self._names}
        return save_model(
            folder, TASK, settings=self.settings, data=data, scores=scores, arrays=arrays, documents=documents
        )

    @classmethod
    def open(cls, model: Model) -> "TopicModel":
        arrays = matrices.unpacked(model.arrays())
        return cls(model.document(_DOCUMENT, _Names), arrays, model.settings(TopicSettings), model.fingerprint)

    @classmethod
    def of(cls, corpus: Corpus, topics: Topics, settings: TopicSettings) -> "TopicModel":
        idf = matrices.inverse_frequencies(corpus.counts)
        by_class = corpus.main.T.tocsr()
        # One more than there are, so that a single record's list is not taken for a rule.
        listing = by_class @ (corpus.listed.sum(axis=1) > 0) + 1
        sums = corpus.counts @ topics.topics_given_word
        arrays = {
            "topics": topics.topics_given_word,
            "main_profiles": formulas.summing_to_one(by_class @ sums),
            "all_profiles": formulas.summing_to_one((corpus.main + corpus.listed).T @ sums),
            "idf": idf,
            "centroids": matrices.unit_rows(by_class @ matrices.tf_idf(corpus.counts, idf)),
            "listed": sparse.csr_array((by_class @ corpus.listed) / listing[:, None]),
        }
        best = np.argsort(-topics.words_given_topic, axis=0, kind="stable")[:_TOPIC_WORDS].T
        words = [[corpus.vocabulary[column] for column in columns] for columns in best]
        return cls(_Names(corpus.segmenter.terms, corpus.vocabulary, corpus.classes, words), arrays, settings)


def corpus_of(records: Sequence[Record], terms: Collection[str], settings: TopicSettings) -> Corpus:
    segmenter, texts = prepare(records, terms, settings.preparation)
    documents = list(map(segmenter.cut, texts))
    vocabulary = shared_terms(map(set, documents), [record.patient for record in records])
    counts = matrices.count_matrix(documents, matrices.numbered(vocabulary))
    telling = np.flatnonzero((counts > 0).sum(axis=0) <= _COMMONEST * len(records))
    if len(telling) < _LEAST_WORDS:
        raise InputError(
            f"These {len(records):,} records are too few or too alike: {len(telling)} words are in at least "
            f"{SEVERAL_PATIENTS} patients and at most half the records, and topics need {_LEAST_WORDS}."
        )
    class_of = _classes(records, terms)
    classes = sorted({candidate.name: candidate for candidate in class_of.values()}.values(), key=lambda c: c.name)
    columns = matrices.numbered(candidate.name for candidate in classes)
    main, listed = (
        matrices.count_matrix(({class_of[label].name for label in row if label in class_of} for row in rows), columns)
        for rows in ([record.labels[:1] for record in records], [record.differentials for record in records])
    )
    if not main.nnz:
        raise InputError(f"No main diagnosis is in the graph, has a code, or is shared by {SEVERAL_PATIENTS} patients.")
    return Corpus(segmenter, [vocabulary[column] for column in telling], counts[:, telling], classes, main, listed)


def _classes(records: Sequence[Record], terms: Collection[str]) -> dict[Label, Candidate]:
    """A label outside the graph is free text, and may name a patient. It goes by its code, unless its name is safe."""
    labels = [(record.labels[0], *record.differentials) for record in records]
    names = ([label.name for label in own] for own in labels)
    safe = set(shared_labels(names, [record.patient for record in records], terms))
    distinct = sorted({label for own in labels for label in own}, key=lambda label: (len(label.name), repr(label)))
    named = [label for label in distinct if label.name and (label.name in safe or key_of(label.name) in terms)]
    name_of_code = {label.codes[0]: label.name for label in reversed(named) if label.codes and not label.disease}
    classes = {label: Candidate(label.name, None) for label in named}
    for label in distinct:
        if label.disease:
            classes[label] = Candidate(label.disease, label.icd10)
        elif label.codes:
            classes[label] = Candidate(name_of_code.get(label.codes[0], label.codes[0]), label.codes[0])
    return classes
