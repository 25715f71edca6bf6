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
AGE_BANDS, _AGE_LIMITS = ("under 40", "40 to 59", "60 and over"), (40, 60)
_PERCENTS = range(50, 100)
# Either holds a sensitivity of 0.8 to about ±0.06 (one standard deviation).
_ENOUGH_CASES, _ENOUGH_PEOPLE = 50, 100


class Thresholds(Struct, frozen=True):
    """A risk for each sensitivity in percent. Unless they are `reliable`, no row states that sensitivity."""

    risks: dict[int, float]
    reliable: bool


class Calibration(Struct, frozen=True):
    """Risk rises with age, so each of `AGE_BANDS` has its own thresholds: a shared one would miss the young."""

    condition: str
    curve: Platt
    by_age: tuple[Thresholds, Thresholds, Thresholds]
    without_age: Thresholds

    def thresholds(self, people: np.ndarray, sensitivity: float = USUAL_SENSITIVITY) -> np.ndarray:
        percent = percent_of(sensitivity)
        return np.array([band.risks[percent] for band in (*self.by_age, self.without_age)])[age_bands(people)]

    def reliable(self, people: np.ndarray) -> np.ndarray:
        return np.array([band.reliable for band in (*self.by_age, self.without_age)])[age_bands(people)]

    def refers(self, people: np.ndarray, risks: np.ndarray) -> np.ndarray:
        """Risks are rounded as the thresholds are, or the case that set one could fall short of it."""
        return risks.round(4) >= self.thresholds(people)


class Format1Calibration(Struct, frozen=True):
    """One set of thresholds served all ages, so its sensitivity holds for no age in particular."""

    condition: str
    curve: Platt
    with_age: dict[int, float]
    without_age: dict[int, float]

    def migrated(self, cases: int) -> Calibration:
        shared = Thresholds(self.with_age, reliable=False)
        ageless = Thresholds(self.without_age, reliable=cases >= _ENOUGH_CASES)
        return Calibration(self.condition, self.curve, (shared, shared, shared), ageless)


def age_bands(people: np.ndarray) -> np.ndarray:
    """Each person's index in `AGE_BANDS`, or one past the last for an unknown age."""
    return np.where(np.isnan(people[:, AGE]), len(AGE_BANDS), np.searchsorted(_AGE_LIMITS, people[:, AGE], "right"))


def percent_of(sensitivity: float) -> int:
    if not _PERCENTS[0] <= 100 * sensitivity <= _PERCENTS[-1]:
        raise InputError(f"The sensitivity must be from 0.5 to 0.99, not {sensitivity}.")
    return round(100 * sensitivity)


def calibrate(scorer: Scorer, cohort: Cohort, condition: str) -> Calibration:
    """`cohort` holds people whom the scorer was not trained on."""
    cohort.require(FEWEST_OF_A_CLASS, "Calibrating")
    labels, scores, bands = cohort.labels, scorer(cohort.people), age_bands(cohort.people)
    curve = fit_platt(labels, scores)
    risks = curve(scores)
    young, middle, old = (_thresholds(labels, risks, bands == band) for band in range(len(AGE_BANDS)))
    ageless = _thresholds(labels, curve(scorer(without(cohort.people, AGE_AND_SEX))), np.ones(len(cohort), bool))
    return Calibration(condition, curve, (young, middle, old), ageless)


def _thresholds(labels: np.ndarray, risks: np.ndarray, band: np.ndarray) -> Thresholds:
    """From the band's cases. With few of them, from the cases that its people's risks add up to, which vary less."""
    cases, people = labels[band].sum(), band.sum()

    def threshold(sensitivity: float) -> float:
        if cases >= _ENOUGH_CASES:
            return binary.threshold_for(labels[band], risks[band], sensitivity)
        expected = binary.expected_threshold_for(risks[band], sensitivity) if people else 1.0
        # A handful of people may lower the threshold of all ages, but never raise it.
        return expected if people >= _ENOUGH_PEOPLE else min(expected, binary.threshold_for(labels, risks, sensitivity))

    reliable = bool(cases >= _ENOUGH_CASES or people >= _ENOUGH_PEOPLE)
    return Thresholds({percent: round(threshold(percent / 100), 4) for percent in _PERCENTS}, reliable)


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
