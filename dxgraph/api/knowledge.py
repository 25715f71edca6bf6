"""Loading, unloading and checking knowledge."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from dxgraph.api.session import using
from dxgraph.domain.network import NETWORK
from dxgraph.etl import loading
from dxgraph.etl.bundled import load_bundled
from dxgraph.etl.check import Problem, check_network
from dxgraph.etl.deletions import overridden_deletions
from dxgraph.etl.load_report import LoadReport
from dxgraph.etl.tables import read_source
from dxgraph.graph.connection import Graph
from dxgraph.graph.reading import read_knowledge

PathLike = str | os.PathLike[str]


def load(
    files: PathLike | Sequence[PathLike] = (),
    graph: Graph | None = None,
    *,
    source: str | None = None,
    dry_run: bool = False,
    reset: bool = False,
    relations: Mapping[str, str] | None = None,
    order: str | None = None,
) -> list[LoadReport]:
    """Merge files or folders into the graph as one source, named after the first unless `source` names it.

    With no files, the bundled knowledge is loaded. Edits made in the graph are kept, unless `reset` forgets them.
    For TCM triple files, `relations` maps a relation to its meaning, and `order` is hrt or htr.
    """
    paths = [Path(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    if not paths:
        with using(graph, upgrade=False) as connected:
            return load_bundled(connected, dry_run, reset)
    from dxgraph.api.tcm_loading import load_tcm

    source = source or paths[0].resolve().stem
    if report := load_tcm(paths, graph, source, relations, order, dry_run, reset):
        return [report]
    facts = read_source(paths, source)
    with using(graph) as connected:
        return [loading.load(connected, facts, dry_run, reset)]


def unload(source: str, graph: Graph | None = None) -> LoadReport:
    """Remove a source's unedited facts, and those of its nodes that nothing else touches."""
    with using(graph) as connected:
        return loading.unload(connected, source)


def check(graph: Graph | None = None) -> list[Problem]:
    """Clashing aliases, orphans, cycles, diseases that no finding tells apart, and deletions that have no effect."""
    with using(graph) as connected:
        overridden = [Problem(n.kind, f"{n.subject}: {n.message}") for n in overridden_deletions(connected)]
        return check_network(read_knowledge(connected, NETWORK)) + overridden
