"""Binary relevance: one SVM for each label, kept as plain arrays."""

from typing import Any

import numpy as np
from scipy import sparse

from dxgraph.inference.classifier.settings import ClassifierSettings, Sampling

Tables = dict[str, Any]


def fit_machines(
    features: sparse.csr_array, truth: np.ndarray, own: np.ndarray | None, settings: ClassifierSettings
) -> Tables:
    """With `own` (labels, features), each label's machine sees only its own words, at those weights."""
    from sklearn.svm import SVC, LinearSVC

    count, width = truth.shape[1], features.shape[1]
    random = np.random.default_rng(settings.seed)
    class_weight = "balanced" if settings.sampling == "weights" else None
    # A label that every record has needs no machine.
    tables: Tables = {"intercepts": np.ones(count)}
    if settings.learner == "linear":
        tables["slopes"] = np.zeros((count, width), dtype=np.float32)
    else:
        tables |= {"duals": np.zeros((count, len(truth))), "gammas": np.zeros(count), "own": own}
    for label in np.flatnonzero(~truth.all(axis=0)):
        rows = resampled(truth[:, label], settings.sampling, random)
        seen = features[rows] if own is None else _in_own_words(features[rows], own[label])
        if settings.learner == "linear":
            machine = LinearSVC(class_weight=class_weight, random_state=settings.seed, max_iter=5000)
            if own is None:
                tables["slopes"][label] = machine.fit(seen, truth[rows, label]).coef_[0]
            else:
                words = own[label] > 0
                tables["slopes"][label, words] = machine.fit(seen, truth[rows, label]).coef_[0] * own[label, words]
        else:
            tables["gammas"][label] = gamma = 1 / max(seen.shape[1] * seen.var(), 1e-9)
            machine = SVC(gamma=gamma, class_weight=class_weight).fit(seen, truth[rows, label])
            np.add.at(tables["duals"][label], rows[machine.support_], machine.dual_coef_[0])
        tables["intercepts"][label] = machine.intercept_[0]
    if settings.learner == "rbf":
        supporting = np.flatnonzero(tables["duals"].any(axis=0))
        tables |= {"duals": tables["duals"][:, supporting], "vectors": features[supporting]}
    return tables


def margins(tables: Tables, features: sparse.csr_array) -> np.ndarray:
    if "slopes" in tables:
        return features @ tables["slopes"].T + tables["intercepts"]
    from scipy.spatial.distance import cdist

    columns = []
    for duals, gamma, own in zip(tables["duals"], tables["gammas"], tables["own"], strict=True):
        used = np.flatnonzero(duals)
        distances = cdist(_in_own_words(features, own), _in_own_words(tables["vectors"][used], own), "sqeuclidean")
        columns.append(np.exp(-gamma * distances) @ duals[used])
    return np.column_stack(columns) + tables["intercepts"]


def resampled(has: np.ndarray, sampling: Sampling, random: np.random.Generator) -> np.ndarray:
    """Rows with as many positives as negatives: the fewer drawn again (over), or the others thinned (under)."""
    fewer, more = sorted((np.flatnonzero(has), np.flatnonzero(~has)), key=len)
    if sampling == "over":
        return np.concatenate([more, fewer, random.choice(fewer, len(more) - len(fewer))])
    if sampling == "under":
        return np.concatenate([fewer, random.choice(more, len(fewer), replace=False)])
    return np.arange(len(has))


def _in_own_words(features: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    words = np.flatnonzero(weights)
    return features[:, words].toarray() * weights[words]
