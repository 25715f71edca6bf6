"""One node's or edge's properties against its fields."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from dxgraph.etl.mistakes.guessing import meant
from dxgraph.etl.mistakes.mends import BLANK
from dxgraph.etl.mistakes.schema import Field
from dxgraph.graph.schema import EDGE_BOOKKEEPING, NODE_BOOKKEEPING

_NO_FIELDS = frozenset({"name", "description", "departments", "standard", *NODE_BOOKKEEPING, *EDGE_BOOKKEEPING})


class Faults(NamedTuple):
    """The values that mean nothing, by field; and the field that each misspelt property was meant to be."""

    bad: dict[str, Any]
    misspelt: dict[str, str]


def settle(properties: dict[str, Any], fields: Mapping[str, Field], others: Collection[str] = ()) -> Faults:
    """Respells each value in place, and takes out the faulty. A property that resembles no field is the user's own.

    `others` are names that are no fields, but which the user may take for some.
    """
    faults = Faults({}, {})
    for name, value in list(properties.items()):
        if field := fields.get(name):
            try:
                properties[name] = field.read(value)
            except ValueError:
                faults.bad[name], properties[name] = value, None
            if properties[name] is None:
                del properties[name]
        elif name not in _NO_FIELDS and (intended := meant(name, (*fields, *others))):
            faults.misspelt[name] = intended
    return faults


def replacement(field: Field, value: Any, original: Any) -> tuple[Any, str]:
    """The value that a mend should set, and the words that lead up to that mend."""
    if isinstance(value, str) and (word := meant(value, field.words, by_spelling_alone=True)):
        return word, f"If you meant {word}:"
    if original is not None:
        return original, "To put back what its source has:"
    return BLANK, f"Put the value in place of the {BLANK}:"
