"""Opening the graph: on the user's own server if NEO4J_URI names one, or else on the managed one."""

import sys
from contextlib import AbstractContextManager, nullcontext

from dxgraph import settings
from dxgraph.errors import InputError
from dxgraph.etl.bundled import load_bundled, outdated_folders
from dxgraph.graph.connection import Graph
from dxgraph.graph.schema import check_schema
from dxgraph.server.managed import ManagedServer


def connect(upgrade: bool = True) -> Graph:
    """An open connection, to be closed or used in a `with` block.

    The managed server is started if need be, and unless `upgrade` is off it gets any bundled knowledge that is new to
    it. Nothing is written to the user's own server.
    """
    graph = Graph(settings.own_server() or ManagedServer().start())
    try:
        check_schema(graph)
        if not graph.address.managed:
            graph.require_gds()
        elif upgrade:
            _upgrade(graph)
    except BaseException:
        graph.close()
        raise
    return graph


def using(graph: Graph | None, upgrade: bool = True) -> AbstractContextManager[Graph]:
    """The caller's connection, which stays open, or else a new one for the `with` block."""
    return connect(upgrade) if graph is None else nullcontext(graph)


def _upgrade(graph: Graph) -> None:
    for name, folders in outdated_folders(graph).items():
        print(f"Loading {name}...", file=sys.stderr)
        try:
            (report,) = load_bundled(graph, folders={name: folders})
        except InputError as error:
            # As when the user has unloaded a source that this one builds on. The other commands must keep working.
            cause = str(error).partition("\n")[0]
            print(f"{name} was left as it is: {cause} `dxgraph load` shows more.", file=sys.stderr)
            continue
        for notice in report.of("conflict", "skipped"):
            print(f"  {notice.subject}: {notice.message}", file=sys.stderr)
