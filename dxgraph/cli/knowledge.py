"""`load`, `unload` and `check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from dxgraph.etl.load_report import LoadReport

_NOTICES_SHOWN = 20


def load(
    files: Annotated[list[Path] | None, typer.Argument(exists=True, help="None: the bundled knowledge.")] = None,
    source: Annotated[str | None, typer.Option(help="The name to load under.  [default: the first file's]")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, but change nothing.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Forget your edits to this source's facts.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before --reset.")] = False,
    relation: Annotated[list[str] | None, typer.Option(help="Map a TCM triple's, as 证候=seen_in. Repeatable.")] = None,
    order: Annotated[Literal["hrt", "htr"] | None, typer.Option(help="Of a triple file's columns.")] = None,
) -> None:
    """Merge knowledge into the graph, keeping your edits."""
    from dxgraph.api import knowledge

    if reset and not (dry_run or yes):
        typer.confirm("Forget your edits to this knowledge?", abort=True)
    if not all("=" in pair for pair in relation or ()):
        raise typer.BadParameter("--relation takes RELATION=MEANING, as in 证候=seen_in.")
    relations = {name: meaning.lower() for name, _, meaning in (pair.rpartition("=") for pair in relation or ())}
    for report in knowledge.load(
        files or (), source=source, dry_run=dry_run, reset=reset, relations=relations, order=order
    ):
        _show(report)


def unload(source: Annotated[str, typer.Argument(help="A source that `dxgraph status` lists.")]) -> None:
    """Remove a source's facts, except those that you edited."""
    from dxgraph.api import knowledge

    _show(knowledge.unload(source))


def check() -> None:
    """Find clashing aliases, orphans, cycles and diseases that no finding tells apart."""
    from dxgraph.api import knowledge

    problems = knowledge.check()
    for problem in problems:
        typer.echo(f"{problem.kind}: {problem.message}")
    typer.echo(f"{len(problems)} problems.")
    if problems:
        raise typer.Exit(1)


def _show(report: "LoadReport") -> None:
    nodes = f"nodes +{report.nodes_added:,} ~{report.nodes_changed:,} -{report.nodes_removed:,}"
    edges = f"relationships +{report.edges_added:,} ~{report.edges_changed:,} -{report.edges_removed:,}"
    summary = f"{nodes}, {edges}" if report.changed else "nothing changed"
    typer.echo(f"{report.source}: {summary}{' (dry run)' if report.dry_run else ''}")
    for notice in report.notices[:_NOTICES_SHOWN]:
        typer.echo(f"  {notice.kind}: {notice.subject}: {notice.message}")
    if len(report.notices) > _NOTICES_SHOWN:
        typer.echo(f"  …and {len(report.notices) - _NOTICES_SHOWN:,} more.")
