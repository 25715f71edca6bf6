"""The metrics against scikit-learn, and what folds and intervals promise."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from dxgraph.errors import InputError
from dxgraph.metrics import multilabel
from dxgraph.metrics.bootstrap import bootstrap
from dxgraph.metrics.folds import patient_folds

quick = settings(derandomize=True, max_examples=40, deadline=None)


@quick
@given(st.integers(0, 10**6), st.integers(2, 12), st.integers(3, 9))
def test_each_metric_equals_scikit_learns_even_with_ties(seed, records, labels):
    random = np.random.default_rng(seed)
    truth, chosen = random.random((2, records, labels)) < 0.4
    scores = random.integers(4, size=truth.shape).astype(float)
    assert multilabel.hamming_loss(truth, chosen).mean() == pytest.approx(reference.hamming_loss(truth, chosen))
    assert multilabel.ranking_loss(truth, scores).mean() == pytest.approx(reference.label_ranking_loss(truth, scores))
    assert multilabel.average_precision(truth, scores).mean() == pytest.approx(
        reference.label_ranking_average_precision_score(truth, scores)
    )
    assert multilabel.f1(multilabel.confusion(truth, chosen)) == pytest.approx(
        reference.f1_score(truth, chosen, average="micro", zero_division=0)
    )


@quick
@given(st.integers(0, 10**6))
def test_top_k_and_one_error_equal_scikit_learns_accuracy(seed):
    random = np.random.default_rng(seed)
    classes, scores = random.integers(6, size=20), random.random((20, 6))
    truth = np.eye(6, dtype=bool)[classes]
    top3 = reference.top_k_accuracy_score(classes, scores, k=3, labels=range(6))
    assert (multilabel.first_rank(truth, scores) <= 3).mean() == pytest.approx(top3)
    assert 1 - multilabel.one_error(truth, scores).mean() == pytest.approx(
        reference.accuracy_score(classes, scores.argmax(axis=1))
    )


def test_a_tie_or_an_unranked_label_is_no_hit():
    wanted = np.array([[True, False], [True, False]])
    assert multilabel.first_rank(wanted, np.array([[1, 1], [-np.inf, -np.inf]])).tolist() == [2, np.inf]


@quick
@given(st.lists(st.integers(0, 9), min_size=3, max_size=40).filter(lambda ids: len(set(ids)) >= 3), st.integers(0, 99))
def test_each_record_is_tested_once_and_no_patient_is_on_both_sides(patients, seed):
    folds = patient_folds(patients, 3, seed, [patient % 2 for patient in patients])
    assert sorted(row for _, test in folds for row in test) == list(range(len(patients)))
    for training, test in folds:
        assert len(test) and len(training) + len(test) == len(patients)
        assert not {patients[row] for row in training} & {patients[row] for row in test}


def test_too_few_patients_for_the_folds():
    with pytest.raises(InputError, match="2 patient"):
        patient_folds(["a", "a", "b"], 3)


def test_an_interval_is_the_binomial_one_and_copies_of_a_patient_do_not_narrow_it():
    hits = np.arange(400) < 200
    alone = bootstrap(lambda rows: hits[rows].mean(), range(400))
    assert (alone.value, alone.low, alone.high) == pytest.approx((0.5, 0.451, 0.549), abs=0.006)
    assert bootstrap(lambda rows: np.tile(hits, 4)[rows].mean(), [*range(400)] * 4) == alone
