"""An export on disk: a folder of tables, or one GraphML file."""

import base64
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import ParseError

from dxgraph.domain.facts import Properties
from dxgraph.errors import InputError
from dxgraph.etl.export_cells import RESERVED, cell_of, has_plain_name, property_of
from dxgraph.etl.load_report import refuse
from dxgraph.files.output import atomic, publish, write_table, writing
from dxgraph.files.rows import read_rows
from dxgraph.files.scratch import scratch_folder
from dxgraph.graph.contents import Contents, StoredEdge, StoredNode
from dxgraph.graph.schema import SCHEMA_VERSION

if TYPE_CHECKING:
    import networkx

NODES, EDGES, SOURCES = FILES = ("nodes.csv", "relationships.csv", "sources.json")
# (origin, cells by column)
Entry = tuple[str, Mapping[str, Any]]


def is_export(path: Path) -> bool:
    return (path / SOURCES).is_file() if path.is_dir() else is_graphml(path)


def is_graphml(path: Path) -> bool:
    return path.suffix.lower() == ".graphml"


def as_networkx(contents: Contents) -> "networkx.MultiDiGraph[str]":
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    graph.add_nodes_from((name, {**node.properties, "labels": node.labels}) for name, node in contents.nodes.items())
    graph.add_edges_from((start, end, {**properties, "type": kind}) for start, kind, end, properties in contents.edges)
    return graph


def write_tables(contents: Contents, folder: Path) -> None:
    nodes = [{"id": name, **_node_cells(name, node)} for name, node in contents.nodes.items()]
    edges = [
        {"start": edge.start, "type": edge.type, "end": edge.end, **_cells(edge.type, edge.properties)}
        for edge in contents.edges
    ]
    with writing(folder):
        folder.mkdir(exist_ok=True)
        with scratch_folder(folder / NODES) as drafts:
            _write_table(Path(drafts, NODES), ["id", "labels", "name"], nodes)
            _write_table(Path(drafts, EDGES), ["start", "type", "end"], edges)
            Path(drafts, SOURCES).write_text(_sources_text(contents), encoding="utf-8")
            for name in FILES:
                publish(Path(drafts, name), folder / name)


def write_graphml(contents: Contents, path: Path) -> None:
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph(dxgraph_sources=_sources_text(contents))
    graph.add_nodes_from((name, _node_cells(name, node, native=True)) for name, node in contents.nodes.items())
    graph.add_edges_from(
        (start, end, f"e{number}", {"type": kind, **_cells(kind, properties, native=True)})
        for number, (start, kind, end, properties) in enumerate(contents.edges)
    )
    with atomic(path) as draft:
        networkx.write_graphml_xml(graph, draft, prettyprint=False)


def read_export(path: Path) -> Contents:
    """The contents, or an error that lists the bad rows."""
    nodes, edges, sources = _read_graphml(path) if path.is_file() else _read_tables(path)
    contents, problems = Contents(sources=_sources_of(sources, path)), []
    for origin, cells in nodes:
        try:
            name, labels = _required(cells, "id"), _required(cells, "labels").split("|")
            if name in contents.nodes:
                raise ValueError(f"an earlier node has the id {name}")
            contents.nodes[name] = StoredNode(tuple(labels), _properties(cells))
        except ValueError as error:
            problems.append(f"{origin}: {error}.")
    refuse(problems)
    for origin, cells in edges:
        try:
            start, kind, end = (_required(cells, column) for column in ("start", "type", "end"))
            if missing := [name for name in (start, end) if name not in contents.nodes]:
                raise ValueError(f"no node has the id {missing[0]}")
            contents.edges.append(StoredEdge(start, kind, end, _properties(cells)))
        except ValueError as error:
            problems.append(f"{origin}: {error}.")
    refuse(problems)
    return contents


def _node_cells(name: str, node: StoredNode, native: bool = False) -> dict[str, Any]:
    return {"labels": "|".join(node.labels), **_cells(name, node.properties, native)}


def _cells(subject: str, properties: Properties, native: bool = False) -> dict[str, Any]:
    """GraphML has numbers and truth values of its own, which `native` leaves as they are."""
    try:
        return dict(
            (name, value)
            if native and isinstance(value, int | float) and has_plain_name(name)
            else cell_of(name, value)
            for name, value in sorted(properties.items())
        )
    except ValueError as error:
        raise InputError(f"{subject}: {error}. Remove that property, or use `dxgraph backup`.") from error


def _write_table(path: Path, first: list[str], rows: Sequence[Mapping[str, str]]) -> None:
    header = first + sorted({column for row in rows for column in row}.difference(first))
    write_table(path, header, (list(map(row.get, header)) for row in rows))


def _sources_text(contents: Contents) -> str:
    sources = [source | {"rows": base64.b64encode(source["rows"]).decode()} for source in contents.sources]
    return json.dumps({"schema_version": SCHEMA_VERSION, "sources": sources}, indent=1, sort_keys=True)


def _sources_of(text: str | bytes, path: Path) -> list[dict[str, Any]]:
    try:
        stored = json.loads(text)
        if stored["schema_version"] > SCHEMA_VERSION:
            raise InputError(f"{path}: a newer dxgraph wrote this export. Upgrade dxgraph.")
        return [source | {"rows": base64.b64decode(source["rows"])} for source in stored["sources"]]
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path}: `dxgraph export` did not write this, or its list of sources is damaged.") from error


def _read_tables(folder: Path) -> tuple[Iterable[Entry], Iterable[Entry], bytes]:
    def entries(name: str) -> Iterable[Entry]:
        for row in read_rows(folder / name, RESERVED):
            filled = ((key if key in RESERVED else row.headers[key], cell) for key, cell in row.cells.items() if cell)
            yield row.origin, dict(filled)

    return entries(NODES), entries(EDGES), (folder / SOURCES).read_bytes()


def _read_graphml(path: Path) -> tuple[Iterable[Entry], Iterable[Entry], str]:
    import networkx

    try:
        graph = networkx.read_graphml(path, force_multigraph=True)
    except (ParseError, networkx.NetworkXError, ValueError, KeyError) as error:
        raise InputError(f"{path}: this is not GraphML that can be read ({error}).") from error
    nodes = ((f"{path}, node {name}", {**cells, "id": name}) for name, cells in graph.nodes(data=True))
    edges = (
        (f"{path}, edge {number}", {**cells, "start": start, "end": end})
        for start, end, number, cells in graph.edges(keys=True, data=True)
    )
    return nodes, edges, graph.graph.get("dxgraph_sources", "")


def _required(cells: Mapping[str, Any], column: str) -> str:
    if not cells.get(column):
        raise ValueError(f"`{column}` is empty")
    return str(cells[column])


def _properties(cells: Mapping[str, Any]) -> dict[str, Any]:
    if "" in cells:
        raise ValueError("a filled column has no name")
    return dict(
        property_of(column, cell) if isinstance(cell, str) else (column, cell)
        for column, cell in cells.items()
        if column not in RESERVED
    )
