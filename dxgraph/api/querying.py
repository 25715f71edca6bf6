"""The library's queries and edits, and the user's own Cypher."""

import math
import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from dxgraph.api.session import using
from dxgraph.domain.library import REFUSAL, LibraryQuery, Parameter, edits, library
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
    chosen = library_query(name, library())
    return _run(chosen, values_for(chosen, parameters), graph, write=False)


def edit(name: str, graph: Graph | None = None, /, **parameters: Any) -> str:
    """Make one of the usual edits, and say what now holds. Only a parameter whose example is empty may be left out."""
    chosen = library_query(name, edits())
    values = values_for(chosen, parameters)
    if missing := [p.name for p in chosen.parameters if p.example != "" and p.name not in parameters]:
        raise InputError(f"{chosen.name} needs {', '.join(missing)}, so nothing was changed.")
    return str(_run(chosen, values, graph, write=True).rows[0]["result"])


def _run(chosen: LibraryQuery, values: dict[str, Any], graph: Graph | None, write: bool) -> Table:
    with using(graph) as connected:
        # The query looks its names up too, but cannot suggest the nearest ones.
        for parameter in chosen.parameters:
            if labels := parameter.labels:
                given = values[parameter.name]
                names = [find_concept(connected, text, labels)[1] for text in _as_list(given)]
                values[parameter.name] = names if isinstance(given, list) else names[0]
        table = answer(connected, chosen.cypher, values, write)
    if len(table) == 1 and (first := str(table.rows[0][table.columns[0]])).startswith(REFUSAL):
        raise InputError(first.removeprefix(REFUSAL))
    return table


def run_cypher(
    cypher: str, graph: Graph | None = None, *, parameters: Mapping[str, Any] | None = None, write: bool = False
) -> Table:
    """Run one Cypher statement. Unless `write` is on, the server refuses any change."""
    if not cypher.strip():
        raise InputError("The query is empty.")
    with using(graph) as connected:
        return answer(connected, cypher, dict(parameters or {}), write)


def library_query(name: str, among: Mapping[str, LibraryQuery] | None = None) -> LibraryQuery:
    """A query or an edit, unless `among` has only those of one kind."""
    everything, wanted = library() | edits(), name.lower().replace("_", "-").removesuffix(".cypher")
    if found := (among or everything).get(wanted):
        return found
    if wanted in everything:
        raise InputError(f"Run it as `dxgraph {'edit' if wanted in edits() else 'query'} {wanted}`.")
    near = "".join(f" Did you mean {other}?" for other in get_close_matches(name, everything, 1))
    raise InputError(f"There is no query {name!r}.{near} `dxgraph query` and `dxgraph edit` list them.")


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
