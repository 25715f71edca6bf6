"""Mistakes in one relationship: its ends, its direction and its fields."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from dxgraph.domain.network import CONTRADICTIONS, GRADES
from dxgraph.domain.spellings import word_among
from dxgraph.etl.mistakes import mends
from dxgraph.etl.mistakes.guessing import meant
from dxgraph.etl.mistakes.mends import BLANK, literal
from dxgraph.etl.mistakes.originals import Originals
from dxgraph.etl.mistakes.problem import Mistake, described, sentence
from dxgraph.etl.mistakes.schema import EDGE_FIELDS, ENDS, NEEDED_FIELDS
from dxgraph.etl.mistakes.values import Faults, replacement, settle
from dxgraph.graph.part import REFERENCE_RANK, Part, PartEdge, PartNode
from dxgraph.labs.measures import measures_of

_OPPOSITES = {"INDICATES": ("CONTRADICTS", CONTRADICTIONS), "CONTRADICTS": ("INDICATES", GRADES)}
# Types that say the same in another vocabulary, or of other ends.
_CONFUSED = {"SUGGESTS": "INDICATES", "SEEN_IN": "INDICATES", "INDICATES": "SUGGESTS", "NEEDS_CHECK": "RESULT_OF"}


def drawn(edge: PartEdge, nodes: Mapping[int, PartNode]) -> str:
    start, end = (nodes[number].name or "()" for number in (edge.start, edge.end))
    return f"{start} -{edge.type}-> {end}"


def misplaced(edge: PartEdge, nodes: Mapping[int, PartNode], labels: tuple[str, str]) -> Mistake:
    """For an edge of a known type between `labels`, which that type does not join."""
    start, end = nodes[edge.start], nodes[edge.end]
    if labels[::-1] in ENDS[edge.type]:
        text = f"{drawn(edge, nodes)} points the wrong way, and was skipped. To turn it round:"
        return Mistake("reversed", text, mends.redraw(edge, nodes, edge.type, reverse=True))
    text = sentence(f"{edge.type} cannot lead from {described(start)} to {described(end)}, and was skipped.")
    if (other := _CONFUSED.get(edge.type)) and labels in ENDS[other]:
        return Mistake("wrong ends", f"{text} If you meant {other}:", mends.redraw(edge, nodes, other))
    return Mistake("wrong ends", f"{text} To delete it:", f"{mends.match_edge(edge, nodes)} DELETE r")


def edge_mistakes(part: Part, originals: Originals) -> Iterator[Mistake]:
    labels = {number: part.nodes[part.joined.get(number, number)].label for number in part.nodes}
    groups = list(part.edges)

    @cache
    def graded() -> set[tuple[int, int]]:
        """The pairs whose grade an edge without one must not hide."""
        return {part.ends_of(edge) for g in groups if g.type == "INDICATES" and "grade" in g.properties for edge in g}

    for group in groups:
        if group.type not in ENDS:
            continue
        faults = settle(group.properties, EDGE_FIELDS.get(group.type, {}))
        for wrong_name, field in list(faults.misspelt.items()):
            # Beside a grade, a `weight` is the user's own note, and no reason to skip the edge.
            if field in group.properties and not meant(wrong_name, [field], by_spelling_alone=True):
                del faults.misspelt[wrong_name]
        gap = _gap(group.type, group.properties)
        # Nearly every group is sound, and is passed over without a look at its edges.
        pairs = set(zip(map(labels.get, group.starts), map(labels.get, group.ends), strict=True))
        is_curated = part.standing.rank(group.source) != REFERENCE_RANK
        wrong = {pair for pair in pairs - ENDS[group.type] if is_curated and None not in pair}
        for edge in group if wrong or gap or any(faults) else ():
            if edge.start not in labels or edge.end not in labels:
                continue
            if (pair := (labels[edge.start], labels[edge.end])) in wrong:
                part.skipped_edges.add(edge.id)
                yield misplaced(edge, part.nodes, pair)
            elif gap or any(faults):
                original = originals.properties(edge, part.nodes)
                yield from _field_mistakes(part, edge, faults, gap, original, part.ends_of(edge) in graded())


def _gap(kind: str, properties: Mapping[str, Any]) -> str | None:
    """What an edge lacks, though each field that it has is sound."""
    if (needed := NEEDED_FIELDS.get(kind)) and needed not in properties:
        return f"it needs `{needed}`: {EDGE_FIELDS[kind][needed].wanted}"
    if kind == "MEASURED_BY":
        try:
            measures_of(0, properties)
        except ValueError as fault:
            return str(fault)
    return None


def _field_mistakes(
    part: Part, edge: PartEdge, faults: Faults, gap: str | None, original: Mapping[str, Any] | None, is_repeated: bool
) -> Iterator[Mistake]:
    fields = EDGE_FIELDS[edge.type]
    name, match = drawn(edge, part.nodes), mends.match_edge(edge, part.nodes)
    part.skipped_edges.add(edge.id)
    outcome = "It was skipped."
    if original is not None:
        part.add_edge(edge._replace(properties=dict(original)))
        outcome = f"It counts as {edge.source} has it."
    elif edge.type == "INDICATES" and not any(faults) and not is_repeated:
        part.add_edge(edge._replace(properties={**edge.properties, "grade": "unrated"}))
        outcome = "It counts as unrated."
    for field, value in faults.bad.items():
        text = f"`{field}` of {name} is {literal(value)}, but must be {fields[field].wanted}. {outcome}"
        opposite, grades = _OPPOSITES.get(edge.type, ("", ()))
        if field == "grade" and word_among(grades, str(value)):
            mend = mends.redraw(edge, part.nodes, opposite)
            yield Mistake("bad value", f"{text} That grade belongs to {opposite}:", mend)
        else:
            better, advice = replacement(fields[field], value, (original or {}).get(field))
            yield Mistake("bad value", f"{text} {advice}", f"{match} {mends.assign('r', {field: better})}")
    for wrong, right in faults.misspelt.items():
        text = f"{name} has `{wrong}` {literal(edge.properties[wrong])}, which nothing reads. {outcome}"
        mend = f"{match} {mends.rename_property('r', wrong, right)}"
        yield Mistake("unknown property", f"{text} If you meant `{right}`:", mend)
    if not any(faults):
        values = {field: original.get(field) for field in fields} if original else {NEEDED_FIELDS[edge.type]: BLANK}
        advice = "To put that back:" if original else f"Put the value in place of the {BLANK}:"
        text = f"{name} is incomplete, for {gap}. {outcome} {advice}"
        yield Mistake("missing value", text, f"{match} {mends.assign('r', values)}")
