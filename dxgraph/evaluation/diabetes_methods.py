"""What TH-SAC is compared with: its own variants, and the paper's baselines."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dxgraph.domain.knowledge import Knowledge
from dxgraph.errors import InputError
from dxgraph.inference.diabetes.augmenting import with_smote
from dxgraph.inference.diabetes.calibration import Scorer
from dxgraph.inference.diabetes.cohort import Cohort
from dxgraph.inference.diabetes.encoding import sizes, visible
from dxgraph.inference.diabetes.settings import DiabetesSettings

COMPARISONS = ("th-sac", "vectors", "size", "layers", "smote", "baselines")
_SIZES = (8, 16, 32, 64, 256)
_BASELINES = ("logistic regression", "SVM", "naive Bayes", "random forest", "boosted trees", "MLP")


class Method(NamedTuple):
    name: str
    fit: Callable[[Cohort], Scorer]


def methods(comparisons: Sequence[str], knowledge: Knowledge, settings: DiabetesSettings) -> list[Method]:
    """Each variant differs from `settings` in one way. `smote` adds SMOTE to TH-SAC, and to any baselines."""
    if unknown := sorted(set(comparisons) - set(COMPARISONS)):
        raise InputError(f"The comparisons are {', '.join(COMPARISONS)}, not {unknown[0]!r}.")
    vectors = {"TransE": "transe", "TransH": "transh", "TransR": "transr", "random embeddings": "random"}
    other_way = "without SMOTE" if settings.smote else "with SMOTE"
    variants: dict[str, dict[str, dict[str, Any]]] = {
        "vectors": {name: {"vectors": method} for name, method in vectors.items()},
        "size": {f"{size} dimensions": {"dimensions": size} for size in _SIZES},
        "layers": {
            "attention alone": {"widths": ()},
            "convolution alone": {"attention_layers": 0},
            "the paper's layers alone": {"magnitudes": False, "residual": False},
        },
        "smote": {f"TH-SAC {other_way}": {"smote": not settings.smote}},
    }
    networks = {settings: "TH-SAC"} if needs_network(comparisons) else {}
    for comparison in comparisons:
        for name, changes in variants.get(comparison, {}).items():
            networks.setdefault(replace(settings, **changes), name)
    chosen = [Method(name, partial(_network, knowledge, variant)) for variant, name in networks.items()]
    if "baselines" in comparisons:
        chosen += [Method(name, partial(_baseline, name, settings)) for name in _BASELINES]
        if "smote" in comparisons:
            flipped = replace(settings, smote=not settings.smote)
            chosen += [Method(f"{name} {other_way}", partial(_baseline, name, flipped)) for name in _BASELINES]
    return chosen


def needs_network(comparisons: Sequence[str]) -> bool:
    return bool(set(comparisons) - {"baselines"})


def _network(knowledge: Knowledge, settings: DiabetesSettings, cohort: Cohort) -> Scorer:
    from dxgraph.inference.diabetes.training import fit

    return fit(knowledge, cohort, settings).scores


def _baseline(name: str, settings: DiabetesSettings, cohort: Cohort) -> Scorer:
    """On the same log-scaled inputs. Only the boosted trees take missing values; the rest are given the mean."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    people, labels = visible(cohort.people, settings), cohort.labels
    if settings.smote:
        people, labels = with_smote(people, labels, settings.seed)
    columns = ~np.isnan(people).all(0)
    filling = [] if name == "boosted trees" else [SimpleImputer(), StandardScaler()]
    model = make_pipeline(*filling, *_estimator(name, settings.seed, len(people)))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(sizes(people)[:, columns], labels)

    def scores(others: np.ndarray) -> np.ndarray:
        inputs = sizes(others)[:, columns]
        if hasattr(model, "decision_function"):
            return model.decision_function(inputs)
        chance = model.predict_proba(inputs)[:, 1].astype(float).clip(1e-6, 1 - 1e-6)
        return np.log(chance / (1 - chance))

    return scores


def _estimator(name: str, seed: int, rows: int) -> list[Any]:
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.kernel_approximation import Nystroem
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neural_network import MLPClassifier
    from sklearn.svm import LinearSVC

    return {
        "logistic regression": [LogisticRegression()],
        # The exact RBF kernel is quadratic in the rows.
        "SVM": [Nystroem(gamma=0.04, n_components=min(300, rows), random_state=seed), LinearSVC(random_state=seed)],
        "naive Bayes": [GaussianNB()],
        "random forest": [RandomForestClassifier(200, min_samples_leaf=10, max_samples=0.5, random_state=seed)],
        "boosted trees": [HistGradientBoostingClassifier(learning_rate=0.03, max_iter=300, random_state=seed)],
        "MLP": [MLPClassifier((64, 32), alpha=0.03, max_iter=30, random_state=seed)],
    }[name]
