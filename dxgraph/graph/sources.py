"""The sources that the graph knows."""

from typing import NamedTuple

from dxgraph.domain.facts import Tier
from dxgraph.graph.connection import Reader
from dxgraph.graph.queries import query

BUNDLED_PREFIX = "bundled-"


class SourceSummary(NamedTuple):
    """`nodes` and `edges` count what it held when last merged. An unloaded source stays, to remember deletions."""

    name: str
    tier: Tier
    bundled: bool
    version: str
    loaded: bool
    nodes: int
    edges: int


def list_sources(reader: Reader) -> list[SourceSummary]:
    return [SourceSummary(**row["source"]) for row in reader.read(query("internal/list_sources"))]
