"""Analyses of the graph, as tables or written back."""

from collections.abc import Sequence
from typing import get_args

from dxgraph.analytics import paths
from dxgraph.analytics.analysis import Analysis
from dxgraph.analytics.profiles import Profiles
from dxgraph.api.querying import query
from dxgraph.api.session import using
from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.network import NETWORK
from dxgraph.domain.table import AnalysisKind, Table
from dxgraph.domain.tcm import TCM
from dxgraph.errors import InputError
from dxgraph.etl.mistakes.validating import valid_knowledge
from dxgraph.graph import saved
from dxgraph.graph.connection import Graph
from dxgraph.graph.names import find_concept
from dxgraph.inference.noderank.links import links_of
from dxgraph.inference.noderank.settings import Settings

_NAMES_TAKEN = {"paths": ((2,), "two names"), "similar": ((0, 1), "one disease or none")}


def analyze(
    kind: AnalysisKind,
    names: str | Sequence[str] = (),
    graph: Graph | None = None,
    *,
    top: int = 20,
    references: bool = False,
    write: bool = False,
) -> Table:
    """The first `top` rows of an analysis. `paths` takes two names, and `similar` may take a disease.

    `references` includes crawled sources. `write` also stores the rows, in place of this analysis's earlier ones.
    """
    names = [names] if isinstance(names, str) else names
    if kind not in get_args(AnalysisKind):
        raise InputError(f"The analysis must be one of {', '.join(get_args(AnalysisKind))}, not {kind!r}.")
    counts, wanted = _NAMES_TAKEN.get(kind, ((0,), "no name"))
    if len(names) not in counts:
        raise InputError(f"The analysis `{kind}` takes {wanted}, and got {len(names)}.")
    if top < 1:
        raise InputError(f"`top` must be at least 1, not {top}.")
    with using(graph) as connected:
        table, about = _analysis(connected, kind, names, top, references)
        if write:
            saved.save_analysis(connected, kind, table.rows, about)
    return table


def forget_analyses(graph: Graph | None = None) -> int:
    """Remove every analysis that was written back, and count them."""
    with using(graph, upgrade=False) as connected:
        return saved.forget_analyses(connected)


def _analysis(graph: Graph, kind: AnalysisKind, names: Sequence[str], top: int, references: bool) -> Analysis:
    if kind == "coverage":
        table = query("source-coverage", graph)
        return Analysis(table, [()] * len(table))
    if kind == "paths":
        start, end = (find_concept(graph, name, paths.LABELS) for name in names)
        if start == end:
            raise InputError(f"Both names mean {start[1]}. Name two entities.")
        parts = [valid_knowledge(graph, scope._replace(references=references)) for scope in (NETWORK, TCM)]
        known = {(concept.label, concept.name) for knowledge in parts for concept in knowledge.concepts}
        if crawled := [name for label, name in (start, end) if (label, name) not in known]:
            raise InputError(f"Only a crawled source has {'、'.join(crawled)}. Give --references.")
        return paths.weighted_paths(graph, parts, start, end, top)
    diseases = [find_concept(graph, name, ["Disease"])[1] for name in names]
    knowledge = valid_knowledge(graph, NETWORK._replace(references=references))
    profiles = Profiles(graph, knowledge, _support(knowledge))
    if kind == "similar":
        return profiles.similar(top, *diseases)
    others = {"central": profiles.central, "communities": profiles.communities, "confusable": profiles.confusable}
    return others[kind](top)


def _support(knowledge: Knowledge) -> dict[tuple[int, int], float]:
    """The evidence as `diagnose` weighs it, with what the hierarchies add. A denial is no feature of a disease."""
    support: dict[tuple[int, int], float] = {}
    for link in links_of(knowledge, Hierarchy(knowledge), Settings()):
        if link.when != "absent" and link.weight > support.get((link.disease, link.finding), 0):
            support[link.disease, link.finding] = link.weight
    return support
