"""Scoring screens for a condition: overall, by sex and age, and with columns left out."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dxgraph.evaluation.diabetes_methods import Method
from dxgraph.inference.diabetes.calibration import AGE_BANDS, Calibration, Scorer, age_bands, calibrate
from dxgraph.inference.diabetes.cohort import Cohort
from dxgraph.inference.diabetes.encoding import without
from dxgraph.inference.diabetes.settings import DiabetesSettings
from dxgraph.labs.panel import AGE_AND_SEX, SEX
from dxgraph.metrics import binary
from dxgraph.metrics.bootstrap import bootstrap

_OFTEN_LACKING = ("BMI", "总胆红素", "肌酐", "尿素")
_RESAMPLES = 200


class Score(NamedTuple):
    """From `accuracy` to `f1`, a risk of one half decides. `sensitivity` and `specificity` are those of referral."""

    method: str
    group: str
    people: int
    cases: int
    auc: float
    auc_low: float
    auc_high: float
    average_precision: float
    calibration_error: float
    accuracy: float
    recall: float
    macro_recall: float
    f1: float
    sensitivity: float
    specificity: float


class Outcome(NamedTuple):
    """One method on the test people. `scores[0]` is for all of them, and `seconds` is training's processor time."""

    method: str
    scores: list[Score]
    labels: np.ndarray
    risks: np.ndarray
    seconds: float = 0.0


def compare(methods: Sequence[Method], cohort: Cohort, test: Cohort, settings: DiabetesSettings) -> Iterator[Outcome]:
    """Every method is trained on the same people, calibrated on the same others, and scored on `test`."""
    training, held_out = cohort.split(settings.validation, settings.seed)
    for method in methods:
        started = time.process_time()
        scorer = method.fit(training)
        seconds = time.process_time() - started
        yield judge(method.name, scorer, calibrate(scorer, held_out, ""), test)._replace(seconds=seconds)


def judge(name: str, scorer: Scorer, calibration: Calibration, test: Cohort) -> Outcome:
    def score(group: str, people: np.ndarray, risks: np.ndarray, rows: np.ndarray) -> Score:
        referred = calibration.refers(people, risks)
        return _score(name, group, test.take(rows), risks[rows], referred[rows])

    risks, everyone = calibration.curve(scorer(test.people)), np.ones(len(test), bool)
    bands, sex = age_bands(test.people), test.people[:, SEX]
    groups = {"all": everyone, "women": sex == 0, "men": sex == 1}
    groups |= {ages: bands == band for band, ages in enumerate(AGE_BANDS)}
    scores = [score(group, test.people, risks, rows) for group, rows in groups.items() if rows.any()]
    for group, names in (("no age or sex", AGE_AND_SEX), ("four columns out", _OFTEN_LACKING)):
        people = without(test.people, names)
        scores.append(score(group, people, calibration.curve(scorer(people)), everyone))
    return Outcome(name, scores, test.labels, risks)


def _score(method: str, group: str, cohort: Cohort, risks: np.ndarray, referred: np.ndarray) -> Score:
    labels = cohort.labels
    area = low = high = np.nan
    if 0 < labels.sum() < len(labels):
        found = bootstrap(lambda rows: binary.auc(labels[rows], risks[rows]), cohort.ids.tolist(), resamples=_RESAMPLES)
        area, low, high = found.value, found.low, found.high
    likely, referral = binary.decisions(labels, risks >= 0.5), binary.decisions(labels, referred)
    figures = (area, low, high, binary.average_precision(labels, risks), binary.calibration_error(labels, risks))
    decided = (likely.accuracy, likely.recall, likely.macro_recall, likely.f1, referral.recall, referral.specificity)
    return Score(method, group, len(labels), int(labels.sum()), *(round(figure, 4) for figure in figures + decided))
