"""`load`, `unload`, `check`, `export` and `template`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from dxgraph.cli.labelled import with_label_options
from dxgraph.files.label_columns import LabelOptions

if TYPE_CHECKING:
    from dxgraph.etl.load_report import LoadReport

Review = Annotated[Path | None, typer.Option(help="Write every conflict and clash to this .csv or .xlsx.")]
Language = Annotated[Literal["zh", "en"], typer.Option("--lang", help="Of a workbook's headers and values.")]


@with_label_options
def load(
    labelling: LabelOptions,
    files: Annotated[list[Path] | None, typer.Argument(exists=True, help="None: the bundled knowledge.")] = None,
    source: Annotated[
        str | None, typer.Option(help="The name to load under, or to replace.  [default: the first file's]")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, but change nothing.")] = False,
    cases: Annotated[
        str | None, typer.Option(help="Labelled records that a dry run diagnoses, or `none`.  [default: casebook]")
    ] = None,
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

    FILES are workbooks, tables, medical.json, disease.csv, an ICD-10 table, triples, TCM records, or an export.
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
        cases=None if cases == "none" else cases or ("casebook" if dry_run else None),
        labelling=labelling,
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
    output: Annotated[Path, typer.Argument(help="A .graphml file, a folder for tables, or a specialty's .xlsx.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier export.")] = False,
    specialty: Annotated[
        str | None, typer.Option(help="A bundled one, as liver or gastro.  [default: the name of the .xlsx]")
    ] = None,
    language: Language = "zh",
) -> None:
    """Write all knowledge, with your edits, as GraphML or tables; or one specialty as a workbook to review."""
    from dxgraph.api import exporting, specialties

    if specialty or output.suffix.lower() == ".xlsx":
        rows = specialties.export_specialty(specialty or output.stem, output, language=language, overwrite=overwrite)
        typer.echo(f"Wrote {output}. Rows: {', '.join(f'{name} {count:,}' for name, count in rows.items())}.")
        return
    nodes, relationships = exporting.export(output, overwrite=overwrite)
    typer.echo(f"Wrote {nodes:,} nodes and {relationships:,} relationships to {output}.")


def template(
    output: Annotated[Path, typer.Argument(help="An .xlsx file.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file of that name.")] = False,
    language: Language = "zh",
) -> None:
    """Write an empty workbook in which to add a specialty."""
    from dxgraph.api import specialties

    specialties.template(output, language=language, overwrite=overwrite)
    typer.echo(f"Wrote {output}. Its first sheet says how to fill it in.")


def _show(report: "LoadReport", review: Path | None) -> None:
    from dxgraph.reports.loads import render_load

    typer.echo(render_load(report, review))
