"""Reference ranges, and the seven grades into which they cut an indicator's values."""

import math
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from dxgraph.domain.facts import Properties

CUTOFF_NAMES = ("severely_low", "generally_low", "low", "high", "generally_high", "severely_high")
OPEN_CUTOFFS = (-math.inf,) * 3 + (math.inf,) * 3
ADULT_AGE = 40.0  # stands in for an unknown age


class Grade(IntEnum):
    """The names are the relationship types from an indicator to its values."""

    SEVERELY_LOW = -3
    GENERALLY_LOW = -2
    SLIGHTLY_LOW = -1
    NORMAL = 0
    SLIGHTLY_HIGH = 1
    GENERALLY_HIGH = 2
    SEVERELY_HIGH = 3


_GRADES = tuple(Grade)


class Range(NamedTuple):
    """Six cut-offs, infinite where there is none, for people from `age_min` up to but not including `age_max`."""

    cutoffs: tuple[float, ...]
    sex: str | None = None
    age_min: float = 0.0
    age_max: float = math.inf
    standard: str = ""

    @property
    def low(self) -> float:
        return self.cutoffs[2]

    @property
    def high(self) -> float:
        return self.cutoffs[3]

    def grade(self, value: float) -> Grade:
        """A value on a cut-off has the milder grade."""
        lowest, lower, low, high, higher, highest = self.cutoffs
        if value > high:
            return _GRADES[6 if value > highest else 5 if value > higher else 4]
        if value < low:
            return _GRADES[0 if value < lowest else 1 if value < lower else 2]
        return _GRADES[3]


def range_of(properties: Properties) -> Range:
    """The range that a node's properties describe. Raises ValueError, naming the fault."""
    names, values = properties.get("cutoff_names", CUTOFF_NAMES), properties.get("cutoffs")
    if not isinstance(values, list | tuple) or len(names) != len(values) or not set(names) <= set(CUTOFF_NAMES):
        raise ValueError(f"cutoffs must be a list with one number for each of cutoff_names ({', '.join(CUTOFF_NAMES)})")
    sex = properties.get("sex") or None
    if sex not in (None, "male", "female"):
        raise ValueError(f"sex must be male or female, not {sex!r}")
    age_min, age_max = float(properties.get("age_min", 0)), float(properties.get("age_max", math.inf))
    if not 0 <= age_min < age_max:
        raise ValueError("age_min must be at least 0, and below age_max")
    cutoffs = _cutoffs(dict(zip(names, map(float, values), strict=True)))
    return Range(cutoffs, sex, age_min, age_max, str(properties.get("standard", "")))


def _cutoffs(given: Mapping[str, float]) -> tuple[float, ...]:
    if not given.keys() & {"low", "high"}:
        raise ValueError("a range needs a low or a high cut-off")
    for name in given:
        if (side := name.rpartition("_")[2]) not in given:
            raise ValueError(f"{name} needs {side} as well")
    in_order = [given[name] for name in CUTOFF_NAMES if name in given]
    if in_order != sorted(in_order) or not all(map(math.isfinite, in_order)):
        raise ValueError("cut-offs must be numbers that rise from severely_low to severely_high")
    return tuple(given.get(name, default) for name, default in zip(CUTOFF_NAMES, OPEN_CUTOFFS, strict=True))


def choose_range(layers: Sequence[Sequence[Range]], sex: str | None, age: float) -> Range | None:
    """The range from the first layer that covers this person. Later layers supply the outer cut-offs that it lacks."""
    chosen = [found for layer in layers if (found := _narrowest(layer, sex, age))]
    if not chosen:
        return None
    cutoffs = list(chosen[0].cutoffs)
    for fallback in chosen[1:]:
        for inner, outer, outermost in ((2, 1, min), (1, 0, min), (3, 4, max), (4, 5, max)):
            if math.isinf(cutoffs[outer]):
                cutoffs[outer] = outermost(cutoffs[inner], fallback.cutoffs[outer])
    return chosen[0]._replace(cutoffs=tuple(cutoffs))


def _narrowest(ranges: Sequence[Range], sex: str | None, age: float) -> Range | None:
    of_age = [candidate for candidate in ranges if candidate.age_min <= age < candidate.age_max]
    if covering := [candidate for candidate in of_age if candidate.sex in (None, sex)]:
        return min(covering, key=lambda found: (found.age_max - found.age_min, -found.age_min, found.sex is None))
    if sex is None and of_age:
        # With the sex unknown, only what is abnormal for both counts as abnormal.
        columns = list(zip(*(candidate.cutoffs for candidate in of_age), strict=True))
        return of_age[0]._replace(sex=None, cutoffs=(*map(min, columns[:3]), *map(max, columns[3:])))
    return None
