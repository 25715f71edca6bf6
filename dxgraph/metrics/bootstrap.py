"""How far a figure might move on other patients."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Interval:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"

    def __str__(self) -> str:
        return format(self)


def bootstrap(
    statistic: Callable[[np.ndarray], float], patients: Sequence[Hashable], seed: int = 0, resamples: int = 1000
) -> Interval:
    """The percentile interval of a statistic of record indices. Whole patients are drawn, with replacement."""
    return bootstrap_each(lambda rows: [statistic(rows)], patients, seed, resamples)[0]


def bootstrap_each(
    statistics: Callable[[np.ndarray], Sequence[float]],
    patients: Sequence[Hashable],
    seed: int = 0,
    resamples: int = 1000,
) -> list[Interval]:
    """Several statistics at once, from the same draws."""
    numbers: dict[Hashable, int] = {}
    owners = np.array([numbers.setdefault(patient, len(numbers)) for patient in patients])
    everyone, random = np.arange(len(owners)), np.random.default_rng(seed)
    values = []
    for _ in range(resamples):
        drawn = np.bincount(random.integers(len(numbers), size=len(numbers)), minlength=len(numbers))
        values.append(statistics(np.repeat(everyone, drawn[owners])))
    lows, highs = np.nanpercentile(values, [2.5, 97.5], axis=0)
    return [Interval(*map(float, figures)) for figures in zip(statistics(everyone), lows, highs, strict=True)]
