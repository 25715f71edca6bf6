"""Reading knowledge with each mistake named, and set aside where that can be done safely."""

import warnings
import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Source
from dxgraph.domain.knowledge import Knowledge, Scope
from dxgraph.domain.network import NETWORK
from dxgraph.domain.tcm import TCM
from dxgraph.errors import InputError, KnowledgeWarning
from dxgraph.etl.code_tables import with_code_tables
from dxgraph.etl.mistakes.disagreements import disagreements
from dxgraph.etl.mistakes.edges import edge_mistakes
from dxgraph.etl.mistakes.names import NameCheck, nameless_aliases
from dxgraph.etl.mistakes.nodes import node_mistakes, uncoded_diseases
from dxgraph.etl.mistakes.originals import Originals
from dxgraph.etl.mistakes.problem import Mistake, Problem
from dxgraph.etl.mistakes.strays import Strays, read_strays, stray_mistakes
from dxgraph.graph.bulk import collector_paused
from dxgraph.graph.connection import Graph, Reader
from dxgraph.graph.isolation import read_whole
from dxgraph.graph.knowledge import knowledge_in
from dxgraph.graph.part import AliasGroup, EdgeGroup, Part, PartNode, Standing, Wanted, read_part
from dxgraph.server.compiled import compiled

if TYPE_CHECKING:
    from dxgraph.etl.records import Record

_SCOPES = (NETWORK, TCM)
_SHOWN, _SHOWN_BY_LOAD = 5, 20


@collector_paused()
def valid_knowledge(graph: Graph, scope: Scope, wanted: Wanted | None = None) -> Knowledge:
    """What a command reads. It warns of mistakes, and raises InputError if one `stops` it."""

    def read() -> tuple[Knowledge, list[Problem]]:
        part, mistakes = read_whole(graph, lambda: validated_part(graph, scope, wanted))
        if stopping := [mistake.problem() for mistake in mistakes if mistake.stops]:
            raise InputError(
                "\n".join(["The knowledge has a mistake that could change results.", *_first(stopping, _SHOWN)])
            )
        knowledge = knowledge_in(part)
        if scope == NETWORK:
            knowledge = with_code_tables(knowledge, graph)
        return knowledge, [mistake.problem() for mistake in mistakes]

    name = f"knowledge-{zlib.crc32(repr(scope).encode()):08x}"
    knowledge, problems = read() if wanted else compiled(graph, name, read, scope)
    _warn(problems, _SHOWN)
    return knowledge


@collector_paused()
def validated_part(reader: Reader, scope: Scope, wanted: Wanted | None = None) -> tuple[Part, list[Mistake]]:
    """`reader` may be a transaction that has written a load and not committed it."""

    def records() -> Mapping[str, "Record"]:
        from dxgraph.etl.loading import read_records

        return read_records(reader)

    part = read_part(reader, scope, wanted)
    return part, _mistakes(part, read_strays(reader, scope), Originals(records))


def mistakes_in(knowledge: Knowledge, scope: Scope) -> list[Problem]:
    """For knowledge that was assembled from tables, and is in no database."""
    numbers = count()
    nodes = {
        place: PartNode(place, [label], {**properties, "key": key, "name": name, "sources": [tier]})
        for place, (label, key, name, properties, tier) in enumerate(knowledge.concepts)
    }
    edges = [
        EdgeGroup(kind, edge.tier, dict(edge.properties), [next(numbers)], [edge.start], [edge.end])
        for kind, of_kind in knowledge.edges.items()
        for edge in of_kind
    ]
    curated = [alias for alias in knowledge.aliases if alias.tier == "curated"]
    aliases = AliasGroup("curated", [alias.text for alias in curated], [alias.concept for alias in curated])
    sources = [
        {"name": t, "tier": t, "bundled": True, "vocabulary": scope.vocabulary} for t in ("curated", "reference")
    ]
    part = Part(scope, Standing(sources, scope), nodes, edges, [aliases])
    return [mistake.problem() for mistake in _mistakes(part, Strays([], {}, [], frozenset()), Originals())]


def graph_mistakes(reader: Reader, scopes: Iterable[Scope] = _SCOPES) -> tuple[list[Part], list[Mistake]]:
    """A mistake in a finding that both vocabularies read is listed once."""
    parts, distinct = [], dict[str, Mistake]()
    for part, mistakes in (validated_part(reader, scope) for scope in scopes):
        parts.append(part)
        for mistake in mistakes:
            distinct.setdefault(mistake.mend, mistake)
    return parts, list(distinct.values())


def warn_after_load(reader: Reader, sources: Sequence[Source] = ()) -> list[Part]:
    """Returns the parts that it validated, which with no sources is all.

    A mistake that concerns a row of these sources names the row, and comes first.
    """
    scopes = [scope for scope in _SCOPES if not sources or any(s.vocabulary == scope.vocabulary for s in sources)]
    parts, mistakes = graph_mistakes(reader, scopes)
    rows = {(n.label, key_of(n.name)): n.origin for source in sources for n in reversed(source.nodes)}
    placed = [(m, rows.get((m.node.label, key_of(m.node.name)), "") if m.node else "") for m in mistakes]
    placed.sort(key=lambda at: (not at[0].stops, not at[1]))
    _warn([mistake.problem(row) for mistake, row in placed], _SHOWN_BY_LOAD)
    return parts


def _warn(problems: Sequence[Problem], shown: int) -> None:
    for line in _first(problems, shown):
        warnings.warn(line, KnowledgeWarning, stacklevel=4)


def _mistakes(part: Part, strays: Strays, originals: Originals) -> list[Mistake]:
    """Each step works on what the earlier ones left. What changes diagnoses comes before what only lacks a code."""
    mistakes = list(node_mistakes(part, originals))
    badly_coded = {mistake.node.id for mistake in mistakes if mistake.kind == "bad code" and mistake.node}
    mistakes += NameCheck(part, originals, strays.linked).mistakes()
    mistakes += nameless_aliases(part)
    mistakes += edge_mistakes(part, originals)
    mistakes += disagreements(part)
    mistakes += stray_mistakes(strays)
    mistakes += uncoded_diseases(part, badly_coded)
    return sorted(mistakes, key=lambda mistake: not mistake.stops)


def _first(problems: Sequence[Problem], shown: int) -> list[str]:
    more = [f"…and {len(problems) - shown:,} more, which `dxgraph check` lists."] if len(problems) > shown else []
    return [*map(str, problems[:shown]), *more]
