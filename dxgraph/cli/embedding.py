"""`embed` and `propose`."""

from collections.abc import Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from dxgraph.cli.extractor import Device
from dxgraph.embeddings.geometry import Method
from dxgraph.embeddings.settings import EmbeddingSettings as Defaults

if TYPE_CHECKING:
    from dxgraph.embeddings.proposals import Proposal

GraphName = Literal["network", "gastro", "tcm", "labs"]
_SHOWN_FOR_EACH_RELATION = 3


def embed(
    graph: Annotated[GraphName, typer.Argument(help="The graph to embed. gastro is the digestive part of network.")],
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

    settings = Defaults(dimensions=dimensions, epochs=epochs, seed=seed)
    done = embedding.embed(graph, out, method=method, compare=compare, settings=settings, store=store, device=device)
    sizes = ", ".join(f"{len(rows):,} {part}" for part, rows in done.split._asdict().items())
    typer.echo(
        f"{len(done.embedding.entities):,} entities, {len(done.embedding.relations)} relations. Triples: {sizes}."
    )
    if done.ranks:
        _show_counts(done.counts)
        typer.echo("method        MR     MRR  Hits@1  Hits@3 Hits@10")
    else:
        typer.echo("The graph is too sparse to hold triples out, so every triple trains and there are no ranks.")
    for name, ranks in done.ranks.items():
        typer.echo(f"{name:<8}{ranks.mr:>8.1f}" + "".join(f"{value:>8.3f}" for value in ranks[1:]))
    if done.suggestions:
        typer.echo(f"Likely missing edges, for review; none was added. All are in {out / 'missing_edges.csv'}.")
    _show_proposals(done.suggestions, _SHOWN_FOR_EACH_RELATION)
    stored = f", and in Neo4j under the index {done.index_name}" if done.index_name else ""
    typer.echo(f"Saved the {method} vectors in {out}{stored}.", err=True)


def propose(
    graph: Annotated[GraphName, typer.Argument(help="The graph whose edges suggest others.")] = "network",
    disease: Annotated[str | None, typer.Option(help="Only for this disease; in tcm, this syndrome.")] = None,
    source: Annotated[str | None, typer.Option(help="Only for what this source describes.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many of each relation, for each of those.")] = 10,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A .csv, .tsv or .xlsx file.")] = None,
) -> None:
    """List edges that a graph may be missing, each with the neighbours that suggest it. None is added."""
    from dxgraph.api import embedding

    proposals = embedding.propose(graph, disease=disease, source=source, top=top)
    if output is None:
        _show_proposals(proposals, None)
    else:
        embedding.write_proposals(output, proposals)
        typer.echo(f"Wrote {len(proposals):,} proposals to {output}.", err=True)


def _show_counts(counts: dict[str, dict[str, int]]) -> None:
    from dxgraph.reports.terminal import printable

    typer.echo("  training validation       test  relation")
    for relation, parts in counts.items():
        typer.echo(" ".join(f"{count:>10,}" for count in parts.values()) + f"  {printable(relation)}")
    if not all(parts["test"] for parts in counts.values()):
        typer.echo("Relations with no test triple have none to spare: each entity and relation must keep one to train.")


def _show_proposals(proposals: "Sequence[Proposal]", for_each_relation: int | None) -> None:
    from dxgraph.reports.terminal import printable

    if not proposals:
        typer.echo("No edge is proposed: none that the graph allows has a neighbour to suggest it.")
    for _, of_relation in groupby(proposals, key=lambda found: found.relation):
        for found in islice(of_relation, for_each_relation):
            neighbours = "、".join(entity.partition(":")[2] for entity in found.neighbours)
            typer.echo(printable(f"  {found.head} -{found.relation}-> {found.tail}  (like {neighbours})"))
