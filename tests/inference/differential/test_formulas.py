import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.inference.differential import formulas


def test_bayes_inverts_a_joint_distribution():
    joint = np.random.default_rng(0).dirichlet(np.ones(12)).reshape(4, 3)
    found = formulas.topics_given_word(joint / joint.sum(axis=0), 7 * joint.sum(axis=0), 100 * joint.sum(axis=1))
    assert found == pytest.approx(joint / joint.sum(axis=1, keepdims=True))


def test_the_angle_score_by_hand():
    note, diagnosis = np.array([0.3, 0.7, 0.0]), np.array([[0.3, 0.0, 0.7]])
    assert formulas.angle_scores(note, diagnosis, (35, 65)) == pytest.approx([math.hypot(0.3, 0.3) - 0.7 - 0.7])
    at_20_degrees = np.array([math.sin(math.radians(20))]), np.array([[math.cos(math.radians(20))]])
    assert formulas.angle_scores(*at_20_degrees, (35, 65)) == pytest.approx([-math.cos(math.radians(80))])
    assert formulas.angle_scores(*at_20_degrees, (15, 75)) == pytest.approx([math.sin(math.radians(40))])


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 999), st.integers(2, 6), st.integers(2, 15))
def test_balance_similarity_equals_the_sums_over_pairs(seed, topics, words):
    given_topic, given_word = np.random.default_rng(seed).random((2, words, topics))

    def pairs(rows):
        return sum(a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b in combinations(rows, 2))

    expected = pairs(given_topic.T) * pairs(given_word) / topics**2
    assert formulas.balance_similarity(given_topic, given_word) == pytest.approx(expected)


def test_the_first_peak_wins_over_a_higher_one_and_the_argmin_serves_without_any():
    assert formulas.first_peak([11, 13, 14, 13, 15, 14]) == 2
    assert formulas.first_peak([9, 4, 3, 5]) == 2
