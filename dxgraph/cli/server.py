"""The commands that run the managed server."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dxgraph.errors import InputError

if TYPE_CHECKING:
    from dxgraph.graph.connection import Graph
    from dxgraph.server.managed import ManagedServer
    from dxgraph.settings import Address


def up() -> None:
    """Start the database and load any bundled knowledge that is new to it."""
    from dxgraph import settings
    from dxgraph.api.session import connect
    from dxgraph.server.managed import ManagedServer

    starting = settings.own_server() is None and not ManagedServer().is_ready()
    with connect() as graph:
        if starting:
            from dxgraph.api.diagnosis import network_knowledge, network_of
            from dxgraph.inference.noderank.settings import Settings

            # A new server takes seconds to plan queries and compile the knowledge. The first note should not wait.
            with suppress(InputError):
                network_of(graph, network_knowledge(graph), Settings())
        _describe(graph)


def down() -> None:
    """Stop the managed database. Its data stays."""
    from dxgraph.server.managed import ManagedServer

    typer.echo("Stopped the managed server." if ManagedServer().stop() else "The managed server is not running.")


def status() -> None:
    """Show where the database is and what it holds. Starts nothing; exits with 1 if it is not running."""
    from dxgraph import settings
    from dxgraph.api.session import connect
    from dxgraph.server.managed import ManagedServer

    if settings.own_server() is None and not (server := ManagedServer()).is_ready():
        state = "is starting or stopping" if server.process() else "is not running"
        typer.echo(f"The managed server in {server.folder} {state}. `dxgraph up` starts it.")
        raise typer.Exit(1)
    with connect(upgrade=False) as graph:
        _describe(graph)


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write, such as graph.dump.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Save the whole managed database to one file. The server pauses meanwhile."""
    from dxgraph.errors import InputError
    from dxgraph.server import backups

    server = _managed_only()
    if file.is_file() and not overwrite:
        raise InputError(f"{file} exists. Name another file, or give --overwrite.")
    backups.backup(server, file)
    typer.echo(f"Saved the database to {file}.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `dxgraph backup` wrote.", exists=True, dir_okay=False)],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Replace the whole managed database with a backup. If that fails, the database stays as it was."""
    from dxgraph.server import backups

    server = _managed_only()
    if server.data.exists() and not yes:
        typer.confirm(f"Replace everything in the database in {server.folder} with {file}?", abort=True)
    backups.restore(server, file, _verify)
    typer.echo(f"Restored the database from {file}.")


def _verify(address: "Address") -> None:
    from dxgraph.graph.connection import Graph
    from dxgraph.graph.schema import check_schema

    with Graph(address) as graph:
        check_schema(graph)


def _managed_only() -> "ManagedServer":
    from dxgraph import settings
    from dxgraph.errors import InputError
    from dxgraph.server.managed import ManagedServer

    if settings.own_server():
        raise InputError("NEO4J_URI names your own server. Use neo4j-admin there, or unset it for the managed one.")
    return ManagedServer()


def _describe(graph: "Graph") -> None:
    from dxgraph.graph.sources import list_sources
    from dxgraph.server.managed import ManagedServer

    typer.echo(f"Neo4j     {graph.address.uri}, user {graph.address.username}")
    if graph.address.managed:
        server = ManagedServer()
        typer.echo(f"Browser   {server.browser_url}\nPassword  in {server.password_file}")
    sources = [source for source in list_sources(graph) if source.loaded]
    for source in sources:
        typer.echo(f"Source    {source.name}: {source.tier}, {source.nodes:,} nodes, {source.edges:,} facts")
    if not sources:
        typer.echo("No knowledge is loaded. `dxgraph load` loads the bundled knowledge.")
