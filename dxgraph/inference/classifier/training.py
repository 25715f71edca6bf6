"""Labelled records become a classifier."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from dxgraph.domain.records import Record
from dxgraph.errors import InputError
from dxgraph.inference import counts as matrices
from dxgraph.inference.classifier.labels import classes_of, truth_of
from dxgraph.inference.classifier.machines import Tables, fit_machines
from dxgraph.inference.classifier.model import PIECE, Classifier, Names, features_of, weigh
from dxgraph.inference.classifier.settings import ClassifierSettings
from dxgraph.inference.privacy import SEVERAL_PATIENTS, shared_labels, shared_terms
from dxgraph.inference.words import prepare


class Examples(NamedTuple):
    """`counts` has a column for each of `names.vocabulary`, and `truth` for each of `names.classes`."""

    names: Names
    counts: sparse.csr_array
    truth: np.ndarray

    def keeping(self, columns: np.ndarray) -> "Examples":
        names = Names(self.names.terms, [self.names.vocabulary[column] for column in columns], self.names.classes)
        return Examples(names, self.counts[:, columns], self.truth)

    def words_only(self) -> "Examples":
        return self.keeping(np.flatnonzero([not word.startswith(PIECE) for word in self.names.vocabulary]))


class SelectedWord(NamedTuple):
    """A candidate finding. `share` is of the label's records that have it, and `share_elsewhere` of the others."""

    finding: str
    label: str
    in_graph: bool
    score: float
    share: float
    share_elsewhere: float


def examples_of(records: Sequence[Record], terms: Collection[str], settings: ClassifierSettings) -> Examples:
    patients = [record.patient for record in records]
    classes = shared_labels((classes_of(record, settings.level) for record in records), patients, terms)
    if len(classes) < 2:
        coded = (
            "" if settings.level == "label" else " At this level a label needs an ICD-10 code, or a name in the graph."
        )
        raise InputError(
            f"A classifier needs two labels of at least {SEVERAL_PATIENTS} patients each, "
            f"and these records have {len(classes)}.{coded}"
        )
    segmenter, texts = prepare(records, terms, settings.preparation)
    # Counted a record at a time: as lists, a hospital's pairs of characters would take gigabytes.
    vocabulary = shared_terms((set(features_of(text, segmenter, settings)) for text in texts), patients)
    if all(word.startswith(PIECE) for word in vocabulary):
        raise InputError(
            f"No word occurs in the notes of {SEVERAL_PATIENTS} patients, so there is nothing to learn from."
        )
    counts = matrices.count_matrix(
        (features_of(text, segmenter, settings) for text in texts), matrices.numbered(vocabulary)
    )
    return Examples(Names(segmenter.terms, vocabulary, classes), counts, truth_of(records, classes, settings.level))


def fit_classifier(examples: Examples, settings: ClassifierSettings) -> Classifier:
    from dxgraph.inference.classifier.mlknn import MLkNN
    from dxgraph.inference.classifier.selection import WordSelector

    own = None
    if settings.selection != "none":
        examples = examples.words_only()
        selector = WordSelector(settings.words, settings.selection).fit(examples.counts, examples.truth)
        weights = np.maximum(selector.scores_, 1e-9) if settings.selection == "degree" else 1.0
        own = (selector.own_ * weights)[:, selector.get_support()]
        own /= own.max(axis=1, keepdims=True)
        examples = examples.keeping(selector.get_support(indices=True))
    tables: Tables = {} if settings.selection == "degree" else {"idf": matrices.inverse_frequencies(examples.counts)}
    # Some models store rows of features, whose order must not lead back to the file's.
    rows = np.random.default_rng(settings.seed).permutation(len(examples.truth))
    features, truth = weigh(examples.counts[rows], tables), examples.truth[rows]
    if settings.learner == "mlknn":
        tables |= MLkNN(settings.neighbours).fit(features, truth, own).tables_
    else:
        tables |= fit_machines(features, truth, own, settings)
    return Classifier(examples.names, tables, settings)


def selected_words(examples: Examples, settings: ClassifierSettings, in_graph: Collection[str]) -> list[SelectedWord]:
    """Each label's best words that are commoner in its records than in the rest: by degree, or by chi-square."""
    from dxgraph.inference.classifier.selection import WordSelector

    names, counts, truth = examples.words_only()
    selector = WordSelector(settings.words, "chi2" if settings.selection == "chi2" else "degree").fit(counts, truth)
    present, words = (counts > 0).astype(float), []
    for label, has, scores, own in zip(names.classes, truth.T, selector.scores_, selector.own_, strict=True):
        inside, outside = (members @ present / max(members.sum(), 1) for members in (has, ~has))
        words += [
            SelectedWord(
                word := names.vocabulary[column],
                label,
                word in in_graph,
                *(round(float(row[column]), 3) for row in (scores, inside, outside)),
            )
            for column in sorted(np.flatnonzero(own & (inside > outside)), key=lambda column: -scores[column])
        ]
    return words
