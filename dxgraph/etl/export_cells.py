"""A property as a named cell of an export, and back, with nothing lost.

A column's name ends in its type, as `prevalence:float[]` does, unless it is text. A value that a spreadsheet or XML
would change goes into a `:json` column.
"""

import json
from collections.abc import Callable
from typing import Any

from dxgraph.graph.driver import import_driver

RESERVED = ("id", "labels", "start", "type", "end")
_NAMES = {str: "text", int: "int", float: "float", bool: "bool"}
_TIMES = ("Date", "DateTime", "Duration", "Time")
_NOT_IN_XML = {0xFFFE: r"\ufffe", 0xFFFF: r"\uffff"}
_FORMULA_STARTS = "=+-@＝＋－＠'"


def cell_of(name: str, value: Any) -> tuple[str, str]:
    """(column, text). Raises ValueError for what has no text, such as a point."""
    listed = type(value) is list
    items = value if listed else [value]
    kinds = {_NAMES.get(type(item)) for item in items}
    kind = kinds.pop() if len(kinds) == 1 else None
    if kind is None or (kind == "text" and not all(_is_plain(item, listed) for item in items)):
        plain = list(map(_as_json, items))
        text = json.dumps(plain if listed else plain[0], ensure_ascii=False)
        return f"{name}:json", text.translate(_NOT_IN_XML)
    if kind == "text" and not listed and has_plain_name(name):
        return name, value
    text = "|".join(map(str, items))
    return f"{name}:{kind}{'[]' * listed}", text.lower() if kind == "bool" else text


def property_of(column: str, text: str) -> tuple[str, Any]:
    """(name, value). Raises ValueError if the text is not of the column's type."""
    name, _, kind = column.rpartition(":")
    if not name or (parse := _PARSERS.get(kind.removesuffix("[]"))) is None:
        return column, text
    text = text.removeprefix("'")  # which keeps a spreadsheet from taking -3.0|3.0 for a formula
    try:
        return name, [parse(item.strip()) for item in text.split("|")] if kind.endswith("[]") else parse(text)
    except (ValueError, LookupError, TypeError) as error:
        raise ValueError(f"`{column}` is {text[:40]!r}, which is no {kind}") from error


def has_plain_name(name: str) -> bool:
    return ":" not in name and name.lower() not in RESERVED


def _is_plain(text: str, listed: bool) -> bool:
    tidy = text != "" and text == text.strip() and text.isprintable()
    return tidy and text[0] not in _FORMULA_STARTS and not (listed and "|" in text)


def _as_json(value: Any) -> Any:
    if type(value) in _NAMES:
        return value
    if (kind := type(value).__name__) not in _TIMES:
        raise ValueError(f"a {kind} cannot be exported")
    return {kind: value.iso_format()}


def _time_of(written: dict[str, str]) -> Any:
    ((kind, text),) = written.items()
    if kind not in _TIMES:
        raise ValueError(kind)
    return getattr(import_driver().time, kind).from_iso_format(text)


_PARSERS: dict[str, Callable[[str], Any]] = {
    "text": str,
    "int": int,
    "float": float,
    "bool": lambda text: {"true": True, "false": False}[text.lower()],
    "json": json.JSONDecoder(object_hook=_time_of).decode,
}
