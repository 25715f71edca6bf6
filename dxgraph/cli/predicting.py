"""The arguments and the output that every predictor's command shares."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from dxgraph.domain.results import Predictor

SOME_ROWS_FAILED = 3

NotesArgument = Annotated[
    Path | None,
    typer.Argument(exists=True, help="JSONL, JSON, CSV, TSV, Excel, or a .txt or .docx note or a folder of them."),
]
Text = Annotated[str | None, typer.Option(help="One note, in place of NOTES.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write .jsonl, .csv, .xlsx or .html.")]
IdColumn = Annotated[str | None, typer.Option(help="The column that identifies a note.")]
Department = Annotated[
    str | None,
    typer.Option(help="Where the patients are treated, such as 心内科. Other departments' diseases weigh less."),
]
Keep = Annotated[list[str] | None, typer.Option(help="A column to copy through; `text` is the note. Repeatable.")]
TextColumns = Annotated[list[str] | None, typer.Option("--text-column", help="A column to read. Repeatable.")]
Models = Annotated[list[Path] | None, typer.Option("--model", help="A trained model's folder. Repeatable.")]
Workers = Annotated[int | None, typer.Option(min=1, help="Cores to use.  [default: all]")]
Language = Annotated[Literal["zh", "en"], typer.Option("--lang", help="The labels of an .html report.")]
Scheduler = Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")]


def chosen_notes(notes: Path | None, text: str | None) -> Path | str:
    if notes is not None and text is None:
        return notes
    if notes is None and text is not None:
        return text
    raise typer.BadParameter("Give either NOTES or --text.")


def run_predictor(
    predictor: "Predictor",
    notes: Path | str,
    output: Path | None,
    id_column: str | None,
    keep: Sequence[str] | None,
    text_columns: Sequence[str] | None,
    workers: int | None,
    scheduler: str | None,
    sort_key: Callable[[Any], Any] | None = None,
    language: str = "zh",
) -> None:
    """Prints the results, or writes them to `output`."""
    from dxgraph.api.predicting import predict, predict_to_file
    from dxgraph.reports.terminal import render

    options: dict[str, Any] = {
        "id_column": id_column,
        "keep": keep or (),
        "text_columns": text_columns or (),
        "workers": workers,
        "scheduler": scheduler,
    }
    if output is None:
        results = predict(predictor, notes, **options)
        failed = 0
        for result in sorted(results, key=sort_key) if sort_key else results:
            typer.echo(render(result))
            failed += result.error is not None
    else:
        rows, failed, _ = predict_to_file(
            predictor, notes, output, sort_key=sort_key, language=language, show_progress=True, **options
        )
        typer.echo(f"Wrote {rows:,} rows to {output}.", err=True)
    if failed:
        typer.echo(f"{failed:,} rows failed. Each has its `error` in its place.", err=True)
        raise typer.Exit(SOME_ROWS_FAILED)
