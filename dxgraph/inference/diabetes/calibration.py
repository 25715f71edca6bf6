"""From a model's scores to risks, and to thresholds for referral."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from dxgraph.errors import InputError
from dxgraph.inference.diabetes.cohort import FEWEST_OF_A_CLASS, Cohort
from dxgraph.inference.diabetes.encoding import without
from dxgraph.labs.panel import AGE, AGE_AND_SEX
from dxgraph.metrics import binary
from dxgraph.metrics.platt import Platt, fit_platt

Scorer = Callable[[np.ndarray], np.ndarray]
USUAL_SENSITIVITY = 0.8
_PERCENTS = range(50, 100)


class Calibration(Struct, frozen=True):
    """Thresholds by sensitivity in percent. Risks spread less without the age, so those people have their own."""

    condition: str
    curve: Platt
    with_age: dict[int, float]
    without_age: dict[int, float]

    def thresholds(self, people: np.ndarray, sensitivity: float = USUAL_SENSITIVITY) -> np.ndarray:
        percent = percent_of(sensitivity)
        return np.where(np.isnan(people[:, AGE]), self.without_age[percent], self.with_age[percent])

    def refers(self, people: np.ndarray, risks: np.ndarray) -> np.ndarray:
        """Risks are rounded as the thresholds are, or the case that set one could fall short of it."""
        return risks.round(4) >= self.thresholds(people)


def percent_of(sensitivity: float) -> int:
    if not _PERCENTS[0] <= 100 * sensitivity <= _PERCENTS[-1]:
        raise InputError(f"The sensitivity must be from 0.5 to 0.99, not {sensitivity}.")
    return round(100 * sensitivity)


def calibrate(scorer: Scorer, cohort: Cohort, condition: str) -> Calibration:
    """`cohort` holds people whom the scorer was not trained on."""
    cohort.require(FEWEST_OF_A_CLASS, "Calibrating")
    scores = [scorer(cohort.people), scorer(without(cohort.people, AGE_AND_SEX))]
    curve = fit_platt(cohort.labels, scores[0])
    with_age, without_age = (
        {percent: round(binary.threshold_for(cohort.labels, risks, percent / 100), 4) for percent in _PERCENTS}
        for risks in (curve(scores[0]), curve(scores[1]))
    )
    return Calibration(condition, curve, with_age, without_age)


def measured(scorer: Scorer, calibration: Calibration, cohort: Cohort) -> dict[str, float]:
    """A manifest's scores. On the rows that gave the calibration, only the first two figures are unbiased."""
    risks = calibration.curve(scorer(cohort.people))
    referred = binary.decisions(cohort.labels, calibration.refers(cohort.people, risks))
    figures = {
        "auc": binary.auc(cohort.labels, risks),
        "average_precision": binary.average_precision(cohort.labels, risks),
        "calibration_error": binary.calibration_error(cohort.labels, risks),
        "sensitivity": referred.recall,
        "specificity": referred.specificity,
    }
    rounded = {name: round(figure, 4) for name, figure in figures.items()}
    return {"calibration_rows": len(cohort), "calibration_cases": int(cohort.labels.sum()), **rounded}
