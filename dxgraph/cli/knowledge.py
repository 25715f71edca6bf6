"""`load`, `unload`, `check` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from dxgraph.etl.load_report import LoadReport

_NOTICES_SHOWN = 20
Review = Annotated[Path | None, typer.Option(help="Write every conflict and clash to this .csv or .xlsx.")]


def load(
    files: Annotated[list[Path] | None, typer.Argument(exists=True, help="None: the bundled knowledge.")] = None,
    source: Annotated[
        str | None, typer.Option(help="The name to load under, or to replace.  [default: the first file's]")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, but change nothing.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Forget your edits to this source's facts.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before --reset.")] = False,
    review: Review = None,
    department: Annotated[list[str] | None, typer.Option(help="Only a crawl's diseases of it. Repeatable.")] = None,
    relation: Annotated[list[str] | None, typer.Option(help="Map a triple's, as 表现=has_symptom. Repeatable.")] = None,
    order: Annotated[Literal["hrt", "htr"] | None, typer.Option(help="Of a triple file's columns.")] = None,
    tier: Annotated[
        Literal["curated", "reference"] | None, typer.Option(help="Of triples.  [default: reference]")
    ] = None,
) -> None:
    """Merge knowledge into the graph, keeping your edits.

    FILES are knowledge tables, medical.json, disease.csv, an ICD-10 table, triples, TCM records, or an export.
    """
    from dxgraph.api import knowledge

    if reset and not (dry_run or yes):
        typer.confirm("Forget your edits to this knowledge?", abort=True)
    if not all("=" in pair for pair in relation or ()):
        raise typer.BadParameter("--relation takes RELATION=MEANING, as in 表现=has_symptom.")
    relations = {name: meaning.lower() for name, _, meaning in (pair.rpartition("=") for pair in relation or ())}
    reports = knowledge.load(
        files or (),
        source=source,
        dry_run=dry_run,
        reset=reset,
        departments=department or (),
        relations=relations,
        order=order,
        tier=tier,
        review=review,
    )
    for report in reports:
        _show(report, review)


def unload(
    source: Annotated[str, typer.Argument(help="A source that `dxgraph status` lists.")], review: Review = None
) -> None:
    """Remove a source's facts, except those that you edited."""
    from dxgraph.api import knowledge

    _show(knowledge.unload(source, review=review), review)


def check() -> None:
    """Name each mistake in the knowledge, with the Cypher that mends it, and each weakness."""
    from dxgraph.api import knowledge

    problems = knowledge.check()
    for problem in problems:
        typer.echo(f"{problem.kind}: {problem.message}")
    typer.echo(f"{len(problems)} problems.")
    if problems:
        raise typer.Exit(1)


def export(
    output: Annotated[Path, typer.Argument(help="A .graphml file, or a folder for tables.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier export.")] = False,
) -> None:
    """Write all knowledge, with your edits, as GraphML or tables. `load` restores either."""
    from dxgraph.api import exporting

    nodes, relationships = exporting.export(output, overwrite=overwrite)
    typer.echo(f"Wrote {nodes:,} nodes and {relationships:,} relationships to {output}.")


def _show(report: "LoadReport", review: Path | None) -> None:
    nodes = f"nodes +{report.nodes_added:,} ~{report.nodes_changed:,} -{report.nodes_removed:,}"
    edges = f"relationships +{report.edges_added:,} ~{report.edges_changed:,} -{report.edges_removed:,}"
    summary = f"{nodes}, {edges}" if report.changed else "nothing changed"
    typer.echo(f"{report.source}: {summary}{' (dry run)' if report.dry_run else ''}")
    for notice in report.notices[:_NOTICES_SHOWN]:
        typer.echo(f"  {notice.kind}: {notice.subject}: {notice.message}")
    if len(report.notices) > _NOTICES_SHOWN:
        where = f"All are in {review}." if review else "--review FILE writes them all to a table."
        typer.echo(f"  …and {len(report.notices) - _NOTICES_SHOWN:,} more. {where}")
