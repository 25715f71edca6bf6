"""Fitting topics with gensim, and choosing how many."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from dxgraph.inference.differential import formulas
from dxgraph.inference.differential.settings import TopicSettings
from dxgraph.metrics.folds import patient_folds

_USUAL_COUNTS = (10, 20, 30, 50, 80, 100, 120, 150)
_RECORDS_A_TOPIC = 10
# Online LDA needs about this many documents, in this many updates, however large the corpus.
_DOCUMENTS_SEEN, _UPDATES_A_PASS = 12_000, 6
_COHERENT_WORDS = 10
_MOST_HELD_OUT = 500


class Topics(NamedTuple):
    """P(w|t) and P(t|w), both as (words, topics)."""

    words_given_topic: np.ndarray
    topics_given_word: np.ndarray


class TopicCount(NamedTuple):
    """One number of topics, measured. Perplexity is on held-out patients, and coherence is UMass."""

    topics: int
    balance_similarity: float
    perplexity: float
    coherence: float
    chosen: bool = False


Progress = Callable[[TopicCount], None]


def fit_topics(counts: sparse.csr_array, topics: int, settings: TopicSettings) -> Topics:
    return _fit(counts, topics, settings)[1]


def compare_counts(
    counts: sparse.csr_array, patients: Sequence[str], settings: TopicSettings, progress: Progress | None = None
) -> list[TopicCount]:
    """Each number of topics that the settings allow, fitted on nine tenths of the patients."""
    most = max(len(patients) // _RECORDS_A_TOPIC, 1)
    usual = [count for count in _USUAL_COUNTS if count <= most]
    candidates = sorted(set(settings.topics)) or (usual if len(usual) > 2 else [5, 10, 15, 20])
    training, held_out = patient_folds(patients, min(10, len(set(patients))), settings.seed)[0]
    tests = _corpus(counts[held_out[:_MOST_HELD_OUT]])
    measured = []
    for count in candidates:
        lda, topics = _fit(counts[training], count, settings)
        coherence = _coherence(counts[training], topics.words_given_topic)
        measured.append(TopicCount(count, formulas.balance_similarity(*topics), _perplexity(lda, tests), coherence))
        if progress:
            progress(measured[-1])
    best = formulas.first_peak([row.balance_similarity for row in measured])
    measured[best] = measured[best]._replace(chosen=True)
    return measured


def _fit(counts: sparse.csr_array, topics: int, settings: TopicSettings) -> tuple[Any, Topics]:
    from gensim.models import LdaModel
    from gensim.utils import FakeDict

    # Files are often sorted by diagnosis, and online updates would forget the first.
    corpus = _corpus(counts[np.random.default_rng(settings.seed).permutation(counts.shape[0])])
    lda = LdaModel(
        corpus,
        topics,
        FakeDict(counts.shape[1]),
        chunksize=int(np.clip(len(corpus) // _UPDATES_A_PASS, 64, 1000)),
        passes=settings.passes or int(np.clip(_DOCUMENTS_SEEN // len(corpus), 2, 10)),
        eval_every=None,
        random_state=settings.seed,
        dtype=np.float64,
    )
    shares = formulas.summing_to_one(lda.inference(corpus)[0]).sum(axis=0)
    given_topic = lda.get_topics().T
    return lda, Topics(given_topic, formulas.topics_given_word(given_topic, shares, np.maximum(counts.sum(axis=0), 1)))


def _corpus(counts: sparse.csr_array) -> list[list[tuple[int, float]]]:
    columns, values, ends = counts.indices.tolist(), counts.data.tolist(), counts.indptr.tolist()
    return [list(zip(columns[a:b], values[a:b], strict=True)) for a, b in pairwise(ends)]


def _perplexity(lda: Any, tests: list[list[tuple[int, float]]]) -> float:
    """Of every other word of each record, given the rest. gensim's own figure is a bound that grows with the topics."""
    shares = formulas.summing_to_one(lda.inference([record[::2] for record in tests])[0])
    words_given_topic = lda.get_topics()
    hidden = [
        (own @ words_given_topic[:, w], n) for own, record in zip(shares, tests, strict=True) for w, n in record[1::2]
    ]
    chances, counts = np.array(hidden or [(np.nan, 1)]).T
    return float(np.exp(-np.average(np.log(chances), weights=counts)))


def _coherence(counts: sparse.csr_array, words_given_topic: np.ndarray) -> float:
    """The mean of log((D(w, v) + 1) / D(v)) over each topic's best words, where v is the likelier of the two."""
    present = (counts > 0).astype(float).tocsc()
    means = []
    for best in np.argsort(-words_given_topic, axis=0)[:_COHERENT_WORDS].T:
        together = (present[:, best].T @ present[:, best]).toarray()
        means.append(np.log((together + 1) / np.maximum(together.diagonal(), 1))[np.tril_indices(len(best), -1)].mean())
    return float(np.mean(means))
