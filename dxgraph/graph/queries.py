"""The Cypher files in dxgraph/cypher."""

import re
from collections.abc import Iterable
from functools import cache

from dxgraph.domain.library import FOLDER
from dxgraph.errors import InputError

# No backquote, and no backslash, which Cypher would read as the start of an escaped one.
_IDENTIFIER = re.compile(r"[^\W\d]\w{0,99}")


def is_identifier(name: str) -> bool:
    """Whether `name` may be a label or a relationship type: letters of any script, digits and underscores."""
    return _IDENTIFIER.fullmatch(name) is not None


def query(name: str, /, **identifiers: str | Iterable[str]) -> str:
    """The text of `name`.cypher.

    Labels and types cannot be parameters where an index matters, so each `<<slot>>` takes one, or a choice of several.
    """
    text = _read(name)
    for slot, value in identifiers.items():
        text = text.replace(f"<<{slot}>>", "|".join(map(_quoted, [value] if isinstance(value, str) else value)))
    return text


@cache
def _read(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def _quoted(name: str) -> str:
    if not is_identifier(name):
        raise InputError(f"{name!r} cannot be a label or a relationship type. Use letters, digits and underscores.")
    return f"`{name}`"
