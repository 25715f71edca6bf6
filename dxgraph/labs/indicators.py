"""Typed indicators from the graph, with unit conversion and grading by sex and age."""

import math
import re
import warnings
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Properties
from dxgraph.domain.knowledge import Knowledge
from dxgraph.errors import KnowledgeWarning
from dxgraph.labs.ranges import ADULT_AGE, Grade, Range, choose_range, range_of
from dxgraph.labs.units import Unit, parse_unit

_FORMULA = re.compile(r"(.+?) ([/-]) (.+)")


@dataclass
class Indicator:
    """One quantity or test. `formula`, `includes`, `otherwise` and `then` name other indicators by key."""

    name: str
    unit: str = ""
    specimen: str = ""
    short_names: tuple[str, ...] = ()
    factors: Mapping[Unit, float] = field(default_factory=dict)
    minimum: float = -math.inf
    maximum: float = math.inf
    qualitative: bool = False
    formula: tuple[str, ...] = ()  # (left, operator, right)
    includes: tuple[str, ...] = ()
    otherwise: str = ""
    then: str = ""
    aliases: Sequence[str] = ()
    range_layers: Sequence[Sequence[Range]] = ()  # the user's edits, their tables, the bundled table
    _age_limits: list[float] | None = field(default=None, repr=False, compare=False)
    _chosen: dict[tuple[str | None, int], Range | None] = field(default_factory=dict, repr=False, compare=False)

    def factor(self, unit: str) -> float | None:
        """What a value in `unit` is multiplied by to be in the indicator's unit; None if it is no unit of this one."""
        written = parse_unit(unit)
        if written in self.factors:
            return self.factors[written]
        for known, factor in self.factors.items():
            if known.base == written.base:
                return factor * written.scale / known.scale
        return None

    def plausible(self, value: float) -> bool:
        return self.minimum <= value <= self.maximum

    def range_for(self, sex: str | None = None, age: float | None = None) -> Range | None:
        """An unknown age is taken as an adult's."""
        if self._age_limits is None:
            ranges = [found for layer in self.range_layers for found in layer]
            self._age_limits = sorted({limit for found in ranges for limit in (found.age_min, found.age_max)})
        years = ADULT_AGE if age is None else age
        group = sex, bisect_right(self._age_limits, years)
        if group not in self._chosen:
            self._chosen[group] = choose_range(self.range_layers, sex, years)
        return self._chosen[group]

    def grade(self, value: float, sex: str | None = None, age: float | None = None) -> Grade | None:
        """None if no range covers this person."""
        found = self.range_for(sex, age)
        return found.grade(value) if found else None


def indicator_of(name: str, properties: Properties) -> Indicator:
    """The indicator that a node's properties describe, without ranges. Raises ValueError, naming the fault."""
    unit = str(properties.get("unit", ""))
    minimum, maximum = float(properties.get("min", -math.inf)), float(properties.get("max", math.inf))
    if not minimum < maximum:
        raise ValueError("min must be below max")
    formula: tuple[str, ...] = ()
    if written := properties.get("formula"):
        if not (match := _FORMULA.fullmatch(written)):
            raise ValueError(f"a formula is written 'A / B' or 'A - B', not {written!r}")
        formula = tuple(map(key_of, match.groups()))
    return Indicator(
        name=name,
        unit=unit,
        specimen=str(properties.get("specimen", "")),
        short_names=_texts(properties, "short_names"),
        factors={parse_unit(unit): 1.0, **dict(map(_factor, _texts(properties, "factors")))},
        minimum=minimum,
        maximum=maximum,
        qualitative=bool(properties.get("qualitative")),
        formula=formula,
        includes=tuple(map(key_of, _texts(properties, "includes"))),
        otherwise=key_of(str(properties.get("otherwise", ""))),
        then=key_of(str(properties.get("then", ""))),
    )


def _texts(properties: Properties, name: str) -> tuple[str, ...]:
    items = properties.get(name, ())
    return (items,) if isinstance(items, str) else tuple(map(str, items))


def _factor(written: str) -> tuple[Unit, float]:
    match = re.fullmatch(r"(.+)=\s*(\d*\.?\d+(?:e-?\d+)?)", written)
    if not match or not float(match[2]):
        raise ValueError(f"a factor is written like mg/dL=17.1, not {written!r}")
    return parse_unit(match[1]), float(match[2])


@contextmanager
def skipping_malformed(what: str) -> Iterator[None]:
    """Turn a fault in one edited node or edge into a warning that names it."""
    try:
        yield
    except (ValueError, TypeError) as fault:
        warnings.warn(f"Skipped {what}: {fault}", KnowledgeWarning, stacklevel=3)


def indicators_of(knowledge: Knowledge) -> dict[int, Indicator]:
    """Every well-formed indicator, by its place in `knowledge.concepts`."""
    indicators: dict[int, Indicator] = {}
    for place, concept in knowledge.labelled("Indicator").items():
        with skipping_malformed(f"the indicator {concept.name}"):
            indicators[place] = indicator_of(concept.name, concept.properties)
    aliases = defaultdict(list)
    for alias in knowledge.aliases:
        if alias.concept in indicators:
            aliases[alias.concept].append(alias.text)
    layers = range_layers_of(knowledge, "HAS_RANGE")
    for place, indicator in indicators.items():
        indicator.aliases, indicator.range_layers = aliases[place], layers.get(place, ())
    return indicators


def range_layers_of(knowledge: Knowledge, relationship_type: str) -> dict[int, tuple[list[Range], ...]]:
    """By an indicator's place, the ranges that this type leads to: the user's edits, their tables, the bundled ones."""
    layers: dict[int, tuple[list[Range], ...]] = defaultdict(lambda: ([], [], []))
    for edge in knowledge.of(relationship_type):
        node = knowledge.concepts[edge.end]
        layer = 2 if edge.source.startswith("bundled") else 1 if edge.source else 0
        with skipping_malformed(f"the range {node.name} of {knowledge.concepts[edge.start].name}"):
            layers[edge.start][layer].append(range_of(node.properties))
    return dict(layers)
