"""`train extractor` and `evaluate extractor`."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dxgraph.inference.extractor.settings import ExtractorSettings as Defaults

if TYPE_CHECKING:
    from dxgraph.inference.extractor.scores import SpanScores

_SECONDS_BETWEEN_LINES = 30

Data = Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, help="Span JSONL or BIO files.")]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or cuda:1.  [default: a GPU if there is one]")]


def train(
    data: Data,
    out: Annotated[Path, typer.Option(help="The folder to save the model in.")],
    encoder: Annotated[str, typer.Option(help="A Chinese BERT: a Hugging Face name, or a folder.")] = Defaults.encoder,
    layers: Annotated[int, typer.Option(min=1, help="The most of its layers to keep.")] = Defaults.layers,
    tuned_layers: Annotated[int, typer.Option(min=1, help="How many of the last are trained.")] = Defaults.tuned_layers,
    epochs: Annotated[int | None, typer.Option(min=1, help="[default: 3, or up to 30 for a small corpus]")] = None,
    learning_rate: Annotated[float, typer.Option(help="The encoder's, at its peak.")] = Defaults.learning_rate,
    validation: Annotated[float, typer.Option(min=0, max=0.5, help="The share to score on.")] = Defaults.validation,
    seed: Annotated[int, typer.Option(min=0)] = Defaults.seed,
    device: Device = None,
) -> None:
    """Train a BERT-BiLSTM-CRF tagger on labelled spans."""
    from dxgraph.api.extractor import ExtractorSettings, train_extractor

    settings = ExtractorSettings(encoder, layers, tuned_layers, epochs, learning_rate, validation, seed)
    trained = train_extractor(data, out, settings, device=device, progress=progress_lines())
    if trained.validation:
        _print(trained.validation)
    else:
        typer.echo("No labelled passage was kept for validation, so the model has no scores.")
    typer.echo(f"Saved the model in {out}.", err=True)


def evaluate(
    data: Data,
    model: Annotated[Path, typer.Option(help="The folder that `train extractor` wrote.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also write .csv or .xlsx.")] = None,
    device: Device = None,
) -> None:
    """Score a trained tagger's spans: precision, recall and F1 by label."""
    from msgspec.structs import astuple

    from dxgraph.api.extractor import evaluate_extractor
    from dxgraph.files.output import check_output, write_table

    if output:
        check_output(output, data)
    scores = evaluate_extractor(data, model, device=device)
    _print(scores)
    if output:
        rows = [(label, *astuple(score)) for label, score in [*scores.by_label.items(), ("all", scores.overall)]]
        write_table(output, ("label", *scores.overall.__struct_fields__), rows)


def _print(scores: "SpanScores") -> None:
    from dxgraph.reports.terminal import printable

    typer.echo("precision  recall     F1  labelled  label")
    for label, score in [*scores.by_label.items(), ("all", scores.overall)]:
        figures = f"{score.precision:>9.3f}{score.recall:>8.3f}{score.f1:>7.3f}{score.labelled:>10,}"
        typer.echo(f"{figures}  {printable(label)}")
    low, high = scores.f1_interval
    typer.echo(f"{scores.passages:,} passages scored. The 95% interval of F1 is {low:.3f} to {high:.3f}.")


def progress_lines() -> Callable[[float, float], None]:
    losses: list[float] = []
    started = shown = 0.0

    def report(done: float, loss: float) -> None:
        nonlocal started, shown
        now = time.monotonic()
        if not started:  # fetching the encoder is no guide to the time that is left
            started = shown = now
        losses.append(loss)
        if now - shown >= _SECONDS_BETWEEN_LINES:
            minutes = (now - started) * (1 - done) / done / 60
            typer.echo(f"{done:.0%} done, loss {sum(losses) / len(losses):.3f}, {minutes:.0f} min left", err=True)
            shown = now
            losses.clear()

    return report
