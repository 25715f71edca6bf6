"""The library's queries, and the user's own."""

import math
import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from dxgraph.api.session import using
from dxgraph.domain.library import LibraryQuery, Parameter, library
from dxgraph.domain.table import Table
from dxgraph.errors import InputError
from dxgraph.graph.answers import answer
from dxgraph.graph.connection import Graph
from dxgraph.graph.names import find_concept


def queries() -> list[LibraryQuery]:
    """The library, by name."""
    return list(library().values())


def query(name: str, graph: Graph | None = None, /, **parameters: Any) -> Table:
    """Run a query of the library. A parameter that is left out takes its example, and a concept may go by an alias."""
    chosen = library_query(name)
    values = values_for(chosen, parameters)
    with using(graph) as connected:
        for parameter in chosen.parameters:
            if labels := parameter.labels:
                given = values[parameter.name]
                names = [find_concept(connected, text, labels)[1] for text in _as_list(given)]
                values[parameter.name] = names if isinstance(given, list) else names[0]
        return answer(connected, chosen.cypher, values)


def run_cypher(
    cypher: str, graph: Graph | None = None, *, parameters: Mapping[str, Any] | None = None, write: bool = False
) -> Table:
    """Run one Cypher statement. Unless `write` is on, the server refuses any change."""
    if not cypher.strip():
        raise InputError("The query is empty.")
    with using(graph) as connected:
        return answer(connected, cypher, dict(parameters or {}), write)


def library_query(name: str) -> LibraryQuery:
    if found := library().get(name.lower().replace("_", "-").removesuffix(".cypher")):
        return found
    near = "".join(f" Did you mean {other}?" for other in get_close_matches(name, library(), 1))
    raise InputError(f"There is no query {name!r}.{near} `dxgraph query` lists them.")


def values_for(chosen: LibraryQuery, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every parameter's value, of the same type as its example."""
    known = [parameter.name for parameter in chosen.parameters]
    if unknown := sorted(set(given) - set(known)):
        raise InputError(f"{chosen.name} has no parameter {', '.join(unknown)}. It takes {', '.join(known)}.")
    return {p.name: _like_example(p, given[p.name]) if p.name in given else p.example for p in chosen.parameters}


def _like_example(parameter: Parameter, value: Any) -> Any:
    if isinstance(parameter.example, str):
        return "" if value is None else str(value)
    if isinstance(parameter.example, list):
        texts = re.split(r"[|｜]" if "|" in value else r"[,，、;；｜]", value) if isinstance(value, str) else value
        if items := [str(text).strip() for text in texts if str(text).strip()]:
            return items
        raise InputError(f"`{parameter.name}` needs at least one name, as in {','.join(parameter.example)}.")
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"`{parameter.name}` must be a number ({parameter.meaning}), not {value!r}.")
    return number


def _as_list(value: str | list[str]) -> list[str]:
    return value if isinstance(value, list) else [value]
