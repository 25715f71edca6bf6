import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from dxgraph.metrics import binary
from dxgraph.metrics.platt import Platt, fit_platt


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 8)), max_size=40), st.integers(50, 99))
@settings(derandomize=True, max_examples=40, deadline=None)
def test_figures_agree_with_scikit_learn_despite_ties(pairs, percent):
    labels, scores = np.array([*pairs, (0, 3), (1, 5)]).T
    scores = scores / 8
    assert binary.auc(labels, scores) == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert binary.average_precision(labels, scores) == pytest.approx(metrics.average_precision_score(labels, scores))
    found = binary.decisions(labels, chosen := scores >= 0.5)
    assert found.f1 == pytest.approx(metrics.f1_score(labels, chosen))
    assert found.accuracy == pytest.approx(metrics.accuracy_score(labels, chosen))
    assert found.macro_recall == pytest.approx(metrics.recall_score(labels, chosen, average="macro"))
    threshold, cases = binary.threshold_for(labels, scores, percent / 100), scores[labels == 1]
    assert (cases > threshold).mean() < percent / 100 <= (cases >= threshold).mean()


def test_one_class_has_no_auc():
    assert math.isnan(binary.auc(np.zeros(3, int), np.arange(3.0)))


def test_platt_recovers_the_curve_and_removes_the_calibration_error():
    random = np.random.default_rng(0)
    scores = random.normal(size=20_000)
    labels = (random.random(20_000) < Platt(2, -1)(scores)).astype(int)
    curve = fit_platt(labels, scores)
    assert curve == pytest.approx((2, -1), abs=0.08)
    fitted, true, raw = (binary.calibration_error(labels, one(scores)) for one in (curve, Platt(2, -1), Platt()))
    assert fitted == pytest.approx(true, abs=0.002)  # even the true curve has the sample's noise
    assert raw > 5 * fitted
