import numpy as np
import pytest

from dxgraph.errors import InputError
from dxgraph.evaluation.diagnosis_baselines import text_cnn

TEXTS, TARGETS = ["腹痛发热", "黄疸瘙痒"] * 2, np.array([[1.0, 0.0], [0.0, 1.0]] * 2)


def test_text_cnn_runs_on_the_device_that_the_environment_names(monkeypatch):
    monkeypatch.setenv("DXGRAPH_DEVICE", "cpu")
    assert text_cnn(TEXTS, TARGETS, TEXTS[:2], 0).argmax(axis=1).tolist() == [0, 1]
    monkeypatch.setenv("DXGRAPH_DEVICE", "cuda:99")
    with pytest.raises(InputError, match="cuda:99"):
        text_cnn(TEXTS, TARGETS, TEXTS[:2], 0)
