"""Relationships that are sound by themselves, and cannot all be true."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from dxgraph.domain.network import CONTRADICTIONS, GRADES
from dxgraph.etl.mistakes import mends
from dxgraph.etl.mistakes.edges import drawn
from dxgraph.etl.mistakes.mends import literal
from dxgraph.etl.mistakes.problem import Mistake
from dxgraph.etl.mistakes.schema import EDGE_FIELDS
from dxgraph.graph.part import BUNDLED_RANK, NO_ID, REFERENCE_RANK, EdgeGroup, Part, PartEdge

_WEAKEST_FIRST = {grade: place for place, grade in enumerate((*GRADES, *CONTRADICTIONS))}
_EVIDENCE = ("INDICATES", "CONTRADICTS")


def disagreements(part: Part) -> Iterator[Mistake]:
    yield from _cycles(part)
    users: dict[tuple[str, tuple[int, int]], list[PartEdge]] = defaultdict(list)
    for group in part.edges:
        if part.standing.rank(group.source) < BUNDLED_RANK and group.type in EDGE_FIELDS:
            for edge in _counting(part, group) if "count" not in group.properties else ():
                users[edge.type, part.ends_of(edge)].append(edge)
    for parallels in users.values():
        parallels.sort(key=lambda edge: _precedence(part, edge))
        yield from _parallels(part, *parallels)
    yield from _for_and_against(part, {at: edges[0] for at, edges in users.items() if at[0] in _EVIDENCE})


def _counting(part: Part, group: EdgeGroup) -> Iterator[PartEdge]:
    """The stored edges that no mistake has set aside."""
    nodes, skipped = part.nodes, part.skipped_edges
    return (e for e in group if e.id != NO_ID and e.id not in skipped and e.start in nodes and e.end in nodes)


def _precedence(part: Part, edge: PartEdge) -> tuple[int, str, int, str]:
    grade = _WEAKEST_FIRST.get(str(edge.properties.get("grade")), 0)
    return part.standing.rank(edge.source), edge.source, grade, _stated(edge)


def _values(edge: PartEdge) -> dict[str, Any]:
    usual = {"when": "present"}
    return {field: edge.properties.get(field, usual.get(field)) for field in EDGE_FIELDS[edge.type]}


def _stated(edge: PartEdge) -> str:
    values = ", ".join(f"{field}: {literal(value)}" for field, value in _values(edge).items() if value is not None)
    return f"{{{values}}}" + (f" from {edge.source}" if edge.source else "")


def _parallels(part: Part, kept: PartEdge, *others: PartEdge) -> Iterator[Mistake]:
    """An edge drawn in Browser overrides a table's on purpose. Two of equal standing are a mistake."""
    for edge in others:
        if part.standing.rank(edge.source) != part.standing.rank(kept.source) or _values(edge) == _values(kept):
            continue
        part.skipped_edges.add(edge.id)
        text = f"{drawn(kept, part.nodes)} is stated twice: {_stated(kept)}, which counts, and {_stated(edge)}."
        values = {field: value for field, value in _values(kept).items() if value != _values(edge)[field]}
        match = mends.match_edge(edge, part.nodes)
        if edge.source != kept.source:
            text += " Make their rows agree, or:"
            mend = f"{match} {mends.assign('r', values)}"
        else:
            text += " To keep one, with the values that you mean:"
            mend = f"{match} MATCH ()-[kept WHERE id(kept) = {kept.id}]->() DELETE r {mends.assign('kept', values)}"
        yield Mistake("edges disagree", text, mend)


def _for_and_against(part: Part, users: dict[tuple[str, tuple[int, int]], PartEdge]) -> Iterator[Mistake]:
    """`users` has the user's evidence that counts."""
    pairs = {ends for _, ends in users}
    counting = dict(users)
    for group in part.edges if users else ():
        if group.type in _EVIDENCE and part.standing.rank(group.source) == BUNDLED_RANK:
            for edge in _counting(part, group):
                if (ends := part.ends_of(edge)) in pairs:
                    counting.setdefault((edge.type, ends), edge)
    for ends in sorted(pairs):
        both = [counting[kind, ends] for kind in _EVIDENCE if (kind, ends) in counting]
        if len(both) == 2 and _values(both[0])["when"] == _values(both[1])["when"]:
            kept, edge = sorted(both, key=lambda edge: part.standing.rank(edge.source))
            part.skipped_edges.add(edge.id)
            text = (
                f"{drawn(kept, part.nodes)} {_stated(kept)}, which counts, is the opposite of its "
                f"{edge.type} {_stated(edge)}. Delete one of them, as this does the second:"
            )
            mend = f"{mends.match_edge(edge, part.nodes)} DELETE r"
            yield Mistake("edges disagree", text, mend)


def _cycles(part: Part) -> Iterator[Mistake]:
    """The edge that closes a cycle is the one of least standing."""
    groups = [g for g in part.edges if g.type == "IS_A" and part.standing.rank(g.source) != REFERENCE_RANK]
    parents: dict[int, list[int]] = defaultdict(list)
    for group in sorted(groups, key=lambda group: (-part.standing.rank(group.source), group.source)):
        for edge in sorted(_counting(part, group)):
            start, end = part.ends_of(edge)
            above, waiting = {end}, [end]
            while waiting:
                fresh = [parent for parent in parents.get(waiting.pop(), ()) if parent not in above]
                above.update(fresh)
                waiting += fresh
            if start not in above:
                parents[start].append(end)
                continue
            part.skipped_edges.add(edge.id)
            text = f"{drawn(edge, part.nodes)} leads back to where it starts, and was skipped. To delete it:"
            yield Mistake("cycle", text, f"{mends.match_edge(edge, part.nodes)} DELETE r")
