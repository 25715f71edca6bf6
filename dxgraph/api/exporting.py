"""The graph for other tools, and for loading elsewhere."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dxgraph.api.session import using
from dxgraph.errors import InputError
from dxgraph.etl import export_files
from dxgraph.etl.restoring import contents_of
from dxgraph.graph.bulk import collector_paused
from dxgraph.graph.connection import Graph

if TYPE_CHECKING:
    import networkx


class Exported(NamedTuple):
    nodes: int
    relationships: int


def export(path: str | os.PathLike[str], graph: Graph | None = None, *, overwrite: bool = False) -> Exported:
    """Write all knowledge, with your edits, to a .graphml file or a folder of tables. `load` restores either."""
    path = Path(path)
    graphml = export_files.is_graphml(path)
    if not graphml and (path.is_file() or (path.suffix.isascii() and path.suffix[1:].isalpha() and not path.is_dir())):
        raise InputError(f"{path}: name a .graphml file, or a folder for the tables.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist.")
    for file in [path] if graphml else [path / name for name in export_files.FILES]:
        if file.exists() and not overwrite:
            raise InputError(f"{file} exists. Name another output, or give --overwrite.")
    with using(graph) as connected:
        contents = contents_of(connected)
    with collector_paused():
        (export_files.write_graphml if graphml else export_files.write_tables)(contents, path)
    return Exported(len(contents.nodes), len(contents.edges))


def to_networkx(graph: Graph | None = None) -> "networkx.MultiDiGraph[str]":
    """All knowledge. A node such as "Disease:胃癌" has its properties and `labels`; an edge, its own and `type`."""
    with using(graph) as connected:
        return export_files.as_networkx(contents_of(connected))
