"""The knowledge that comes with dxgraph. Every command asks whether it has changed, so asking imports little."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from dxgraph.domain.facts import Source
from dxgraph.graph.connection import Graph
from dxgraph.graph.sources import BUNDLED_PREFIX, list_sources

if TYPE_CHECKING:
    from dxgraph.etl.load_report import LoadReport

KNOWLEDGE = Path(__file__).parents[1] / "knowledge"
# In the order of loading: each may name what the earlier ones define.
PARTS = ("labs", "gastro", "tcm")


def bundled_folders() -> dict[str, Path]:
    """By the name of their source."""
    return {f"{BUNDLED_PREFIX}{part}": KNOWLEDGE / part for part in PARTS if (KNOWLEDGE / part).is_dir()}


def version_of(folder: Path) -> str:
    """A hash of the tables and of the adapters, since a new adapter makes other facts of the same tables."""
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("[!~.]*.*sv")) + sorted(Path(__file__).parent.glob("*tables.py")):
        digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def outdated_folders(graph: Graph) -> dict[str, Path]:
    """Those that are new to the graph or have changed, except any that the user unloaded."""
    known = {source.name: source for source in list_sources(graph)}
    return {
        name: folder
        for name, folder in bundled_folders().items()
        if name not in known or (known[name].loaded and known[name].version != version_of(folder))
    }


def bundled_sources(folders: dict[str, Path]) -> Iterator[Source]:
    from dxgraph.etl.tables import read_source

    return (read_source([folder], name, bundled=True) for name, folder in folders.items())


def load_bundled(
    graph: Graph, dry_run: bool = False, reset: bool = False, folders: dict[str, Path] | None = None
) -> "list[LoadReport]":
    """Load all of the bundled knowledge, or these of its folders."""
    from dxgraph.etl.loading import load, rehearse

    folders = bundled_folders() if folders is None else folders
    versions = {name: version_of(folder) for name, folder in folders.items()}
    sources = bundled_sources(folders)
    if dry_run:
        return rehearse(graph, list(sources), reset)
    return [load(graph, source, reset=reset, version=versions[source.name]) for source in sources]
