"""The part of the graph that screening uses, and that a model carries with it."""

from dxgraph.domain.characters import key_of
from dxgraph.domain.knowledge import Knowledge, Scope
from dxgraph.errors import InputError
from dxgraph.labs.indicators import Indicator, indicators_of
from dxgraph.labs.panel import ANALYTES
from dxgraph.labs.ranges import Grade

LABS = Scope(("Indicator", "Range", "LabValue"), ("HAS_RANGE", *Grade.__members__))


def checkup_indicators(knowledge: Knowledge) -> dict[int, Indicator]:
    """The indicator of each of `ANALYTES`, in that order, by its place in the graph. A renamed one keeps its key."""
    indicators = indicators_of(knowledge)
    places = {knowledge.concepts[place].key: place for place in indicators}
    if absent := [analyte.indicator for analyte in ANALYTES if key_of(analyte.indicator) not in places]:
        raise InputError(f"The graph has no indicator {', '.join(absent)}. `dxgraph load` loads the bundled ones.")
    return {place: indicators[place] for place in (places[key_of(analyte.indicator)] for analyte in ANALYTES)}


def indicators_by_name(knowledge: Knowledge) -> dict[str, Indicator]:
    found = checkup_indicators(knowledge).values()
    return {analyte.indicator: indicator for analyte, indicator in zip(ANALYTES, found, strict=True)}


def checkup_part(knowledge: Knowledge) -> Knowledge:
    """Those indicators with their aliases and ranges, under the hash of the whole."""
    indicators = checkup_indicators(knowledge)
    edges = [edge for edge in knowledge.of("HAS_RANGE") if edge.start in indicators]
    places = {old: new for new, old in enumerate(sorted({*indicators, *(edge.end for edge in edges)}))}
    return Knowledge(
        [knowledge.concepts[old] for old in places],
        {"HAS_RANGE": [edge._replace(start=places[edge.start], end=places[edge.end]) for edge in edges]},
        [alias._replace(concept=places[alias.concept]) for alias in knowledge.aliases if alias.concept in indicators],
        knowledge.hash,
    )
