"""The knowledge that comes with dxgraph. Every command asks whether it has changed, so asking imports little."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from dxgraph import settings
from dxgraph.domain.facts import Source
from dxgraph.graph.connection import Graph
from dxgraph.graph.sources import BUNDLED_PREFIX, list_sources

if TYPE_CHECKING:
    from dxgraph.etl.load_report import LoadReport

KNOWLEDGE = settings.knowledge()
# Each source's folders, in the order of loading: a source may name what the earlier ones define.
# A user's deletions are remembered by source, so a fact must stay in the source that first shipped it.
# The specialties name each other's diseases, so they are one source, under the name that it was released with.
_SPECIALTIES = sorted({table.relative_to(KNOWLEDGE).parts[0] for table in KNOWLEDGE.rglob("diseases.csv")})
PARTS = {"labs": ("labs",), "gastro": ("shared", *_SPECIALTIES), "tcm": ("tcm",)}
Folders = dict[str, list[Path]]


def bundled_folders() -> Folders:
    """By the name of their source."""
    found = {part: [KNOWLEDGE / name for name in names if (KNOWLEDGE / name).is_dir()] for part, names in PARTS.items()}
    return {f"{BUNDLED_PREFIX}{part}": folders for part, folders in found.items() if folders}


def version_of(folders: list[Path]) -> str:
    """A hash of the tables and of the adapters, since a new adapter makes other facts of the same tables."""
    digest = hashlib.sha256()
    tables = [table for folder in folders for table in sorted(folder.rglob("[!~.]*.*sv"))]
    for file in tables + sorted(Path(__file__).parent.glob("*tables.py")):
        digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def outdated_folders(graph: Graph) -> Folders:
    """Those that are new to the graph or have changed, except any that the user unloaded."""
    known = {source.name: source for source in list_sources(graph)}
    return {
        name: folders
        for name, folders in bundled_folders().items()
        if name not in known or (known[name].loaded and known[name].version != version_of(folders))
    }


def bundled_sources(folders: Folders) -> Iterator[Source]:
    from dxgraph.etl.tables import read_source

    return (read_source(paths, name, bundled=True) for name, paths in folders.items())


def load_bundled(
    graph: Graph, dry_run: bool = False, reset: bool = False, folders: Folders | None = None
) -> "list[LoadReport]":
    """Load all of the bundled knowledge, or these of its folders."""
    from dxgraph.etl.loading import load, rehearse

    folders = bundled_folders() if folders is None else folders
    versions = {name: version_of(paths) for name, paths in folders.items()}
    sources = bundled_sources(folders)
    if dry_run:
        return rehearse(graph, list(sources), reset)
    return [load(graph, source, reset=reset, version=versions[source.name]) for source in sources]
