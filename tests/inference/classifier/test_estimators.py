import math

import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from dxgraph.inference.classifier.labels import co_occurrence
from dxgraph.inference.classifier.machines import fit_machines, margins, resampled
from dxgraph.inference.classifier.mlknn import MLkNN
from dxgraph.inference.classifier.selection import WordSelector
from dxgraph.inference.classifier.settings import ClassifierSettings


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [WordSelector(2), WordSelector(2, "chi2"), MLkNN()], ids=repr)
def test_scikit_learns_estimator_checks(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert sum(r["status"] == "passed" for r in results) > 30


def test_the_degree_by_hand():
    counts = np.array([[1, 3, 0], [1, 0, 1], [0, 2, 1], [1, 0, 4], [0, 0, 2]])
    selector = WordSelector(1).fit(counts, ["a", "a", "b", "b", "b"])
    assert selector.scores_[0, 0] == pytest.approx(math.log(6 / 2) * (2 / 2) * math.log((3 + 1) / (1 + 1)))
    assert selector.scores_[0, 2] == 0  # every record of the other disease has it
    assert selector.own_[0].tolist() == [True, False, False]


@pytest.mark.parametrize("own_words", [False, True])
def test_mlknn_against_a_plain_transcription(own_words):
    random = np.random.default_rng(0)
    X, Y, tests, k = random.random((30, 5)), random.random((30, 3)) < 0.5, random.random((4, 5)), 3
    Y[:, 0] |= ~Y.any(axis=1)
    weights = random.random((3, 5)) if own_words else np.ones((3, 5))

    def votes(x, skipped=None):
        def distance(i):
            a, b = np.array([x, X[i]]) * weights[Y[i]].max(axis=0)
            return -a @ b / np.linalg.norm(a) / np.linalg.norm(b)

        return Y[sorted((i for i in range(30) if i != skipped), key=distance)[:k]].sum(axis=0)

    seen = np.array([votes(X[i], i) for i in range(30)])

    def joint(members, label, count):
        return (1 + members.sum()) / 32 * (1 + (seen[members, label] == count).sum()) / (k + 1 + members.sum())

    expected = [
        [joint(Y[:, q], q, c) / (joint(Y[:, q], q, c) + joint(~Y[:, q], q, c)) for q, c in enumerate(votes(x))]
        for x in tests
    ]
    fitted = MLkNN(k).fit(X, Y, weights if own_words else None)
    assert fitted.predict_proba(tests) == pytest.approx(np.array(expected))


def test_a_stored_rbf_machine_is_scikit_learns_on_the_labels_own_words():
    random = np.random.default_rng(1)
    X, truth, own = random.random((40, 4)), random.random((40, 1)) < 0.4, np.array([[1.0, 0.0, 0.5, 0.0]])
    settings = ClassifierSettings(selection="degree", learner="rbf", sampling="none")
    tables = fit_machines(sparse.csr_array(X), truth, own, settings)
    seen = X[:, [0, 2]] * [1, 0.5]
    assert margins(tables, sparse.csr_array(X))[:, 0] == pytest.approx(
        SVC().fit(seen, truth[:, 0]).decision_function(seen)
    )


@pytest.mark.parametrize(("sampling", "each"), [("over", 8), ("under", 2)])
def test_sampling_balances(sampling, each):
    has = np.arange(10) < 2
    assert np.bincount(has[resampled(has, sampling, np.random.default_rng(0))]).tolist() == [each, each]


def test_co_occurrence_is_the_cosine():
    assert co_occurrence(np.array([[1, 1], [1, 0]], dtype=bool))[0, 1] == pytest.approx(math.sqrt(0.5))
