"""`embed`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from dxgraph.cli.extractor import Device
from dxgraph.embeddings.geometry import Method
from dxgraph.embeddings.settings import EmbeddingSettings as Defaults

_SUGGESTIONS_SHOWN = 10


def embed(
    graph: Annotated[Literal["gastro", "tcm", "labs"], typer.Argument(help="The graph to embed.")],
    out: Annotated[Path, typer.Option(help="The folder for the vectors, the split and the missing edges.")],
    method: Annotated[Method, typer.Option(case_sensitive=False)] = "transe",
    compare: Annotated[bool, typer.Option("--compare", help="Measure all three methods in one table.")] = False,
    dimensions: Annotated[int, typer.Option(min=1, max=1024)] = Defaults.dimensions,
    epochs: Annotated[int, typer.Option(min=1, help="The most; training stops early.")] = Defaults.epochs,
    seed: Annotated[int, typer.Option(min=0)] = Defaults.seed,
    store: Annotated[bool, typer.Option(help="Write the vectors to Neo4j, under a vector index.")] = True,
    device: Device = None,
) -> None:
    """Train TransE, TransH or TransR vectors for a graph, and list its likely missing edges."""
    from dxgraph.api import embedding
    from dxgraph.reports.terminal import printable

    settings = Defaults(dimensions=dimensions, epochs=epochs, seed=seed)
    done = embedding.embed(graph, out, method=method, compare=compare, settings=settings, store=store, device=device)
    sizes = ", ".join(f"{len(rows):,} {part}" for part, rows in done.split._asdict().items())
    typer.echo(
        f"{len(done.embedding.entities):,} entities, {len(done.embedding.relations)} relations. Triples: {sizes}."
    )
    if done.ranks:
        typer.echo("method        MR     MRR  Hits@1  Hits@3 Hits@10")
    else:
        typer.echo("The graph is too sparse to hold triples out, so every triple trains and there are no ranks.")
    for name, ranks in done.ranks.items():
        typer.echo(f"{name:<8}{ranks.mr:>8.1f}" + "".join(f"{value:>8.3f}" for value in ranks[1:]))
    if done.suggestions:
        typer.echo(f"Likely missing edges, for review; none was added. All are in {out / 'missing_edges.csv'}.")
    for found in done.suggestions[:_SUGGESTIONS_SHOWN]:
        typer.echo(printable(f"  {found.head} -{found.relation}-> {found.tail}"))
    stored = f", and in Neo4j under the index {done.index_name}" if done.index_name else ""
    typer.echo(f"Saved the {method} vectors in {out}{stored}.", err=True)
