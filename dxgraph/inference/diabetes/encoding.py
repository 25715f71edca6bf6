"""From a person's numbers to the graph's entities. Training and screening share this, and it needs only numpy."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from dxgraph.domain.knowledge import Edge, Knowledge
from dxgraph.domain.screening import Checkup
from dxgraph.embeddings.triples import Triple
from dxgraph.errors import InputError
from dxgraph.etl.lab_tables import HIGHEST, LOWEST, UNKNOWN
from dxgraph.inference.diabetes.ranges import checkup_indicators
from dxgraph.inference.diabetes.settings import DiabetesSettings
from dxgraph.labs.panel import AGE, AGE_AND_SEX, INPUTS, PANEL, SEX
from dxgraph.labs.ranges import ADULT_AGE, Grade, Range

SEXES = ("female", "male", None)
# How far past the graph's last value a result is wholly <LOWEST> or <HIGHEST>.
_BELOW, _ABOVE = 0.5, 2.0
_MOST_DEVIATIONS = 6.0
_LADDER_GAP = 1e6


class Ladder(Struct, frozen=True):
    """An indicator's values for one group of people, rising, and the place of each in `Scales.entities`."""

    values: list[float]
    entities: list[int]


class Encoded(NamedTuple):
    """Each is (people, inputs). A value lies `between` its `lower` and `upper` entities, from 0 to 1.

    `size` is its distance from a typical value, in standard deviations. `known` is 0 where it is missing.
    """

    lower: np.ndarray
    upper: np.ndarray
    between: np.ndarray
    size: np.ndarray
    known: np.ndarray


@dataclass(frozen=True)
class Scales:
    """`ladders[indicator][sex * age bands + age band]`, with the sexes as in `SEXES`. Entity 0 is <UNK>."""

    entities: list[str]
    age_limits: list[float]
    ladders: list[list[Ladder]]

    def encode(self, people: np.ndarray, blend: bool = True) -> Encoded:
        """Without `blend`, a value is its nearest entity."""
        known = ~np.isnan(people)
        bands = np.searchsorted(self.age_limits, np.where(known[:, AGE], people[:, AGE], ADULT_AGE), "right")
        groups = np.where(known[:, SEX], people[:, SEX], 2).astype(int) * (len(self.age_limits) + 1) + bands
        ladders = groups[:, None] + np.arange(AGE) * len(self.ladders[0])
        rungs, entities, ends = self._end_to_end
        values = np.nan_to_num(people[:, :AGE]).clip(ends[ladders, 0], ends[ladders, 1])
        step = np.interp(values + ladders * _LADDER_GAP, rungs, np.arange(len(rungs)))
        step = step if blend else step.round()
        lower, upper = np.zeros((2, *people.shape), np.int64)
        between = np.zeros(people.shape, np.float32)
        lower[:, :AGE], upper[:, :AGE] = entities[step.astype(int)], entities[np.ceil(step).astype(int)]
        between[:, :AGE] = step % 1
        return Encoded(lower * known, upper * known, between, np.nan_to_num(sizes(people)), known.astype(np.float32))

    @cached_property
    def _end_to_end(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """All ladders on one axis, so that one search places every value."""
        ladders = [ladder for of_indicator in self.ladders for ladder in of_indicator]
        rungs = np.concatenate([np.add(ladder.values, place * _LADDER_GAP) for place, ladder in enumerate(ladders)])
        ends = np.array([(ladder.values[0], ladder.values[-1]) for ladder in ladders])
        return rungs, np.concatenate([ladder.entities for ladder in ladders]), ends


def people_of(checkups: Sequence[Checkup]) -> np.ndarray:
    """(people, inputs)."""
    people = [
        [found.value if (found := checkup.values.get(name)) else None for name in INPUTS[:AGE]]
        + [checkup.age, SEXES.index(checkup.sex) if checkup.sex else None]
        for checkup in checkups
    ]
    return np.array(people, float).reshape(-1, len(INPUTS))


def without(people: np.ndarray, names: Sequence[str]) -> np.ndarray:
    return np.where(np.isin(INPUTS, names), np.nan, people)


def visible(people: np.ndarray, settings: DiabetesSettings) -> np.ndarray:
    """What a model with these settings is told."""
    return without(people, settings.left_out + (() if settings.age_and_sex else AGE_AND_SEX))


def sizes(people: np.ndarray) -> np.ndarray:
    """Every input on one scale, about 0 for a typical adult. What is missing stays NaN."""
    typical, spread = np.array([(analyte.typical, analyte.spread) for analyte in PANEL]).T
    # The model has seen nobody older than its data's oldest, so great ages count as 90.
    age = (np.minimum(people[:, AGE], 90) - 50) / 18
    scaled = np.column_stack([np.log(people[:, :AGE] / typical) / spread, age, 2 * people[:, SEX] - 1])
    return scaled.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS).astype(np.float32)


def scales_of(knowledge: Knowledge) -> tuple[Scales, list[Triple]]:
    """The panel's ladders, and every (indicator, grade, value) triple in the graph."""
    panel = list(checkup_indicators(knowledge).items())[: len(PANEL)]
    names = {place: analyte.indicator for (place, _), analyte in zip(panel, PANEL, strict=True)}
    triples, graded = [], defaultdict(list)
    for grade in Grade:
        for edge in knowledge.of(grade.name):
            head, tail = knowledge.concepts[edge.start], knowledge.concepts[edge.end]
            triples.append((names.get(edge.start, head.name), grade.name, tail.name))
            if isinstance(value := tail.properties.get("value"), int | float) and 0 < value < _LADDER_GAP / _ABOVE:
                graded[edge.start].append(_Value(float(value), tail.name, grade, edge))
    ranges = [found for _, indicator in panel for layer in indicator.range_layers for found in layer]
    limits = sorted({limit for found in ranges for limit in (found.age_min, found.age_max)} - {0, math.inf})
    entities = {name: place for place, name in enumerate((UNKNOWN, LOWEST, HIGHEST, *names.values()))}
    groups = [(sex, age) for sex in SEXES for age in (0, *limits)]
    ladders = [
        [_ladder(indicator.name, graded[place], indicator.range_for(*group), entities) for group in groups]
        for place, indicator in panel
    ]
    return Scales(list(entities), limits, ladders), triples


class _Value(NamedTuple):
    value: float
    name: str
    grade: Grade
    edge: Edge

    def made_for(self, people: Range) -> bool:
        stratum = self.edge.properties
        return (stratum.get("sex"), stratum.get("age_min", 0), stratum.get("age_max", math.inf)) == people[1:4]


def _ladder(name: str, values: Sequence[_Value], people: Range | None, entities: dict[str, int]) -> Ladder:
    """Values that another range graded otherwise are left out, so a hospital's range or an edit decides."""
    agreeing = [found for found in values if people is None or people.grade(found.value) == found.grade]
    own = [found for found in agreeing if people and found.made_for(people)]
    steps = dict(sorted((found.value, found.name) for found in own or agreeing))
    if not steps:
        raise InputError(f"The graph has no graded values of {name}. `dxgraph load` loads the bundled ones.")
    places = [entities.setdefault(entity, len(entities)) for entity in (LOWEST, *steps.values(), HIGHEST)]
    return Ladder([min(steps) * _BELOW, *steps, max(steps) * _ABOVE], places)
