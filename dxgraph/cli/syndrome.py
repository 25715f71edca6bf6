"""`syndrome`, `train syndrome` and `evaluate syndrome`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from dxgraph.cli import predicting as shared
from dxgraph.cli.extractor import Device, progress_lines
from dxgraph.inference.syndrome.settings import SyndromeSettings as Defaults

Data = Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, help="Records with a syndrome or elements.")]
Encoder = Annotated[str, typer.Option(help="A Chinese BERT: a Hugging Face name, or a folder.")]
Layers = Annotated[int, typer.Option(min=1, help="The most of its layers to keep.")]
Seed = Annotated[int, typer.Option(min=0)]


def syndrome(
    notes: shared.NotesArgument = None,
    text: shared.Text = None,
    output: shared.Output = None,
    model: shared.Models = None,
    method: Annotated[
        Literal["blend", "kdsd", "graph"] | None, typer.Option(help="[default: blend with a model, or else graph]")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Locations, and natures, for each note.")] = 5,
    id_column: shared.IdColumn = None,
    keep: shared.Keep = None,
    text_column: shared.TextColumns = None,
    workers: shared.Workers = None,
    scheduler: shared.Scheduler = None,
    language: shared.Language = "zh",
) -> None:
    """Rank TCM disease locations and natures, and name the syndromes that fit."""
    source = shared.chosen_notes(notes, text)
    from dxgraph.api.syndrome import differentiator

    predictor = differentiator(models=model or (), method=method, top=top)
    if model and method != "graph":
        workers = workers or 1  # torch uses every core by itself
    shared.run_predictor(predictor, source, output, id_column, keep, text_column, workers, scheduler, language=language)


def train(
    data: Data,
    out: Annotated[Path, typer.Option(help="The folder to save the model in.")],
    encoder: Encoder = Defaults.encoder,
    layers: Layers = Defaults.layers,
    embedding: Annotated[
        Literal["transe", "transh", "transr", "none"], typer.Option(help="`none` is BERT alone.")
    ] = "transe",
    epochs: Annotated[int, typer.Option(min=1)] = Defaults.epochs,
    learning_rate: Annotated[float, typer.Option(help="The encoder's, at its peak.")] = Defaults.learning_rate,
    validation: Annotated[float, typer.Option(min=0, max=0.5, help="The share to score on.")] = Defaults.validation,
    seed: Seed = Defaults.seed,
    textbook: Annotated[bool, typer.Option(help="Also learn from the graph's own syndromes.")] = Defaults.textbook,
    id_column: shared.IdColumn = None,
    text_column: shared.TextColumns = None,
    device: Device = None,
) -> None:
    """Train KDSD: BERT with the TCM graph's entity vectors."""
    from dxgraph.api.syndrome import train_syndrome

    method = None if embedding == "none" else embedding
    settings = Defaults(encoder, layers, method, epochs, learning_rate, validation, seed, textbook)
    scores = train_syndrome(
        data,
        out,
        settings,
        id_column=id_column,
        text_columns=text_column or (),
        device=device,
        progress=progress_lines(),
    ).manifest.scores
    typer.echo(f"Trained on {scores['training_records']:,} records, and scored on {scores['validation_records']:,}.")
    for name, figures in scores.get("p@1", {}).items():
        typer.echo(f"{name:<6} " + "  ".join(f"{kind} P@1 {value:.3f}" for kind, value in figures.items()))
    typer.echo(f"Saved the model in {out}.", err=True)


def evaluate(
    data: Data,
    test: Annotated[Path | None, typer.Option(exists=True, help="Score these records, in place of folds.")] = None,
    folds: Annotated[int, typer.Option(min=2)] = 3,
    sample: Annotated[int, typer.Option(min=1, help="The most records of DATA to use.")] = 3000,
    neural: Annotated[bool, typer.Option(help="Include the methods that need torch.")] = True,
    encoder: Encoder = Defaults.encoder,
    layers: Layers = Defaults.layers,
    epochs: Annotated[int, typer.Option(min=1, help="Of each head on the frozen encoder.")] = Defaults.frozen_epochs,
    seed: Seed = Defaults.seed,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also write .csv or .xlsx.")] = None,
    id_column: shared.IdColumn = None,
    text_column: shared.TextColumns = None,
    device: Device = None,
) -> None:
    """Compare the graph, link prediction, TF-IDF, BERT and KDSD."""
    from dxgraph.api.syndrome import evaluate_syndrome
    from dxgraph.files.output import TABLE_SUFFIXES, check_output, write_table

    if output:
        if output.suffix.lower() not in TABLE_SUFFIXES:
            raise typer.BadParameter("--output takes .csv, .tsv or .xlsx.")
        check_output(output, [*data, *filter(None, [test])])
    evaluation = evaluate_syndrome(
        data,
        test,
        Defaults(encoder, layers, seed=seed, frozen_epochs=epochs),
        folds=folds,
        sample=sample,
        neural=neural,
        id_column=id_column,
        text_columns=text_column or (),
        device=device,
    )
    typer.echo(str(evaluation))
    if output:
        write_table(output, evaluation.rows[0]._fields, evaluation.rows)
