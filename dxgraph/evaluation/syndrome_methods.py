"""The methods that `evaluate syndrome` compares without a neural encoder. Each gives (test records, elements)."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from dxgraph.domain.tcm import ELEMENT_KINDS, TcmRecord
from dxgraph.embeddings.settings import EmbeddingSettings
from dxgraph.embeddings.vectors import Embedding
from dxgraph.inference.syndrome.learned import LearnedGraph
from dxgraph.text.tcm import TcmNote


def link_prediction(learned: LearnedGraph, embedding: Embedding, reads: Sequence[TcmNote]) -> np.ndarray:
    """The paper's KG-based method: each finding predicts its tails, and the predictions are summed."""
    graph, scores = learned.graph, np.zeros((len(learned.names), len(learned.graph.elements)))
    findings = [place for place in learned.knowledge.labelled("Finding") if learned.names[place] in embedding.places]
    embedded = np.array([learned.names[place] in embedding.places for place in graph.elements])
    for name, kind in zip(ELEMENT_KINDS, graph.kinds, strict=True):
        if len(columns := np.flatnonzero(kind & embedded)):
            tails = [learned.names[graph.elements[column]] for column in columns]
            found = embedding.scores([learned.names[place] for place in findings], f"symptom_{name}", tails)
            scores[np.ix_(np.array(findings), columns)] = softmax(EmbeddingSettings.sharpness * found, axis=1)
    return np.array([graph.relative(scores[sorted({o.finding for o in r.findings})].sum(axis=0)) for r in reads])


def tfidf(
    training: Sequence[TcmRecord], targets: tuple[np.ndarray, np.ndarray], test: Sequence[TcmRecord]
) -> np.ndarray:
    """Characters, pairs and triples, with one logistic regression for each element."""
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True, max_features=30_000)
    features = vectorizer.fit_transform([record.note.text for record in training])
    unseen = vectorizer.transform([record.note.text for record in test])
    scores = np.zeros((len(test), targets[0].shape[1]))
    for column, (truth, known) in enumerate(zip(targets[0].T, targets[1].T, strict=True)):
        if len(set(truth[known])) == 2:
            model = LogisticRegression(C=20, solver="liblinear", random_state=0).fit(features[known], truth[known])
            scores[:, column] = model.predict_proba(unseen)[:, 1]
        else:
            scores[:, column] = truth.any()
    return scores
