"""Mistakes in one node: its labels, a missing name or code, and its fields."""

import re
from collections.abc import Callable, Iterator, Mapping

from dxgraph.etl.mistakes import mends
from dxgraph.etl.mistakes.guessing import meant
from dxgraph.etl.mistakes.mends import BLANK, literal
from dxgraph.etl.mistakes.originals import Originals
from dxgraph.etl.mistakes.problem import Mistake, described, sentence
from dxgraph.etl.mistakes.schema import NODE_FIELDS, crossed_ages
from dxgraph.etl.mistakes.values import replacement, settle
from dxgraph.graph.part import Part, PartNode
from dxgraph.labs.indicators import indicator_of
from dxgraph.labs.ranges import range_of

# Columns of the tables that become relationships: their type, and the label at the other end if it is not the node's.
_LINKS = {"is_a": ("IS_A", ""), "complications": ("HAS_COMPLICATION", ""), "examination": ("RESULT_OF", "Examination")}
_COLUMNS = {
    "Disease": ("aliases", "is_a", "complications", "parts"),
    "Finding": ("aliases", "is_a", "examination", "parts", "measure"),
    "Term": ("aliases", "is_a"),
    "Syndrome": ("aliases", "is_a"),
}
_WHOLES: Mapping[str, Callable[[PartNode], object]] = {
    "Indicator": lambda node: indicator_of(node.name, node.properties),
    "Range": lambda node: range_of(node.properties),
}


def node_mistakes(part: Part, originals: Originals) -> Iterator[Mistake]:
    keyless = {number for number, node in part.nodes.items() if node.key is None}
    # A load gives a key to each node that it touches. `SET n = {...}` takes it away, with every other property.
    loaded = (ends for group in part.edges if keyless and group.source for ends in (group.starts, group.ends))
    wiped = {number for ends in loaded for number in keyless.intersection(ends)}
    for node in list(part.nodes.values()):
        if len(node.labels) > 1:
            yield _two_labels(node, originals)
        if not node.name:
            yield _nameless(part, node, originals, node.id in wiped)
        elif node.id in wiped and (stored := originals.stored(node)):
            yield _wiped(node, stored)
        if node.id in part.nodes and node.label in NODE_FIELDS:
            yield from _field_mistakes(part, node, originals)


def uncoded_diseases(part: Part, named: set[int]) -> Iterator[Mistake]:
    """`named` are those whose code is named as a mistake already."""
    coded = {kept for extra, kept in part.joined.items() if "icd10" in part.nodes[extra].properties}
    for node in part.nodes.values():
        if node.label != "Disease" or "icd10" in node.properties or node.id in coded or node.id in part.joined:
            continue
        if node.id not in named and part.standing.tier(node.sources) == "curated":
            text = (
                f"The disease {node.name} has no `icd10`, so its results have no code. "
                f"Fill in that column of its row, or put the code in place of the {BLANK}:"
            )
            yield Mistake("no code", text, _set(node, {"icd10": BLANK}), node)


def _set(node: PartNode, values: Mapping[str, object]) -> str:
    return f"{mends.match_node(node)} {mends.assign('n', values)}"


def _two_labels(node: PartNode, originals: Originals) -> Mistake:
    def fit(label: str) -> tuple[bool, int]:
        loaded = bool(originals.fields(PartNode(node.id, [label], node.properties)))
        return loaded, len(node.properties.keys() & NODE_FIELDS.get(label, {}))

    kept, *others = sorted(node.labels, key=fit, reverse=True)
    node.labels = [kept]
    text = f"{sentence(described(node))} is also labelled :{', :'.join(others)}, which was ignored. A concept has one:"
    return Mistake("two labels", text, mends.relabel(node, others), node)


def _wiped(node: PartNode, stored: Mapping[str, object]) -> Mistake:
    lost = {name: value for name, value in stored.items() if name not in node.properties}
    mend = _set(node, lost)
    node.properties |= lost
    text = (
        f"{sentence(described(node))} has lost {', '.join(f'`{name}`' for name in lost)}, as when `SET n = {{...}}` is "
        "written for `SET n += {...}`. Its source's values count. To put them back:"
    )
    return Mistake("wiped", text, mend, node)


def _nameless(part: Part, node: PartNode, originals: Originals, loaded: bool) -> Mistake:
    if node.key is not None:
        node.properties["name"] = name = originals.fields(node).get("name", node.key)
        text = f"{sentence(described(node))} has lost its name, and is read under that one. To put it back:"
        return Mistake("no name", text, _set(node, {"name": name}), node)
    del part.nodes[node.id]
    # Skipping a loaded node would drop a disease from every result.
    text = f"A :{node.label} node has no name" + (", though loaded facts use it." if loaded else ", and was skipped.")
    if wrong := next((name for name in node.properties if name != "name" and meant(name, ["name"])), None):
        text += f" It has `{wrong}` {literal(node.properties[wrong])} instead:"
        return Mistake(
            "no name", text, f"{mends.match_node(node)} {mends.rename_property('n', wrong, 'name')}", None, loaded
        )
    return Mistake("no name", f"{text} Put one in place of the {BLANK}:", _set(node, {"name": BLANK}), None, loaded)


def _field_mistakes(part: Part, node: PartNode, originals: Originals) -> Iterator[Mistake]:
    fields, properties = NODE_FIELDS[node.label], node.properties
    faults = settle(properties, fields, _COLUMNS.get(node.label, ("aliases",)))
    for name, value in faults.bad.items():
        field, original = fields[name], originals.fields(node).get(name)
        if original is not None:
            properties[name] = original
        outcome = "" if field.vital else " It was ignored." if original is None else f" {literal(original)} counts."
        better, advice = replacement(field, value, original)
        text = f"`{name}` of {described(node)} is {literal(value)}, but must be {field.wanted}.{outcome} {advice}"
        kind = "bad code" if name == "icd10" else "bad value"
        yield Mistake(kind, text, _set(node, {name: better}), node, field.vital)
    for wrong, right in faults.misspelt.items():
        text = f"{sentence(described(node))} has `{wrong}` {literal(properties[wrong])}, which nothing reads."
        if right in fields:
            mend = f"{mends.match_node(node)} {mends.rename_property('n', wrong, right)}"
            yield Mistake("unknown property", f"{text} If you meant `{right}`:", mend, node)
        else:
            advice, mend = _as_relationships(node, wrong, right)
            yield Mistake("unknown property", f"{text} {advice}", mend, node)
        del properties[wrong]
    if node.label in _WHOLES:
        yield from _faulty_whole(part, node, originals, named=bool(faults.bad))
    elif fault := crossed_ages(properties):
        source = originals.fields(node)
        ages = {name: source.get(name) for name in ("age_min", "age_max")}
        if crossed_ages(source) or not source:
            ages = {"age_min": properties["age_max"], "age_max": properties["age_min"]}
        yield Mistake("bad value", f"For {described(node)}, {fault}. Check these ages:", _set(node, ages), node, True)


def _as_relationships(node: PartNode, written: str, column: str) -> tuple[str, str]:
    """Advice and a mend, for a table's column that was set as a property."""
    value = node.properties[written]
    items = value if isinstance(value, list) else re.split("[|｜,，、;；]", str(value))
    names = literal([name for item in items if (name := str(item).strip())])
    match, removal = mends.match_node(node), mends.assign("n", {written: None})
    if column == "aliases":
        adding = f"FOREACH (text IN {names} | MERGE (alias:Alias {{name: text}}) MERGE (alias)-[:NAMES]->(n))"
        return "An alias is a node. To add these to the ones that it has:", f"{match} {adding} {removal}"
    if column in _LINKS:
        kind, label = _LINKS[column]
        adding = (
            f"UNWIND {names} AS text MATCH (other:{label or node.label} {{name: text}}) MERGE (n)-[:{kind}]->(other)"
        )
        return f"In the graph that is the relationship {kind}:", f"{match} {adding} {removal}"
    table = f"`{node.label.lower()},{column}`"
    return f"Load it as a row of a table with the columns {table}, and remove it here:", f"{match} {removal}"


def _faulty_whole(part: Part, node: PartNode, originals: Originals, named: bool) -> Iterator[Mistake]:
    """An indicator or a range whose fields do not fit together. If one is `named` already, that is the likely cause."""
    try:
        _WHOLES[node.label](node)
    except ValueError as fault:
        source = originals.fields(node)
        fields = [name for name in NODE_FIELDS[node.label] if node.properties.get(name) != source.get(name)]
        has = ", ".join(f"`{name}` {literal(node.properties.get(name))}" for name in fields) or "no fields"
        text = f"{sentence(described(node))} has {has}, but {fault}."
        if source:
            text += " Its source's values count. To put them back:"
            mend = _set(node, {name: source.get(name) for name in fields})
            node.properties = {name: value for name, value in node.properties.items() if name not in fields}
            node.properties |= {name: source[name] for name in fields if name in source}
        else:
            text += " It was skipped. Correct it, or delete it:"
            mend = f"{mends.match_node(node)} DETACH DELETE n"
            del part.nodes[node.id]
        if not named:
            yield Mistake("bad value", text, mend, node)
