"""`diagnose` and `extract`."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from dxgraph.cli import predicting as shared

_UNREAD_SHOWN = 100


class Method(StrEnum):
    default = "default"
    paper = "paper"
    expert = "expert"


class Order(StrEnum):
    input = "input"
    urgent = "urgent"


def diagnose(
    notes: shared.NotesArgument = None,
    text: shared.Text = None,
    output: shared.Output = None,
    language: shared.Language = "zh",
    method: Annotated[
        Method, typer.Option(help="`paper` is NodeRank as published; `expert` scores trees.")
    ] = Method.default,
    trees: Annotated[Path | None, typer.Option(help="Your own diagnosis trees, for `--method expert`.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Diagnoses for each note.")] = 10,
    department: shared.Department = None,
    weights: Annotated[str, typer.Option(help="Of an occasional finding, a common one and a result.")] = "1,3,7",
    threshold: Annotated[
        float | None, typer.Option(min=0, help="The least score that selects, or for `expert` the least points.")
    ] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", help="Any other setting or weight, as NAME=NUMBER.")
    ] = None,
    sort: Annotated[Order, typer.Option(help="`urgent` puts emergencies, then alarms, first.")] = Order.input,
    save: Annotated[bool, typer.Option("--save", help="Store ids, findings and results in the graph.")] = False,
    save_text: Annotated[bool, typer.Option("--save-text", help="As --save, with each note's text.")] = False,
    model: shared.Models = None,
    id_column: shared.IdColumn = None,
    keep: shared.Keep = None,
    text_column: shared.TextColumns = None,
    workers: shared.Workers = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Rank and explain diagnoses for each note."""
    source = shared.chosen_notes(notes, text)
    from dxgraph.api.cases import saving
    from dxgraph.api.diagnosis import diagnoser
    from dxgraph.api.expert import expert_system
    from dxgraph.domain.results import Predictor, urgency_order
    from dxgraph.inference.noderank.settings import Settings

    try:
        chosen: dict[str, Any] = {name: float(value) for name, value in (pair.split("=") for pair in setting or ())}
        chosen |= {"weights": tuple(map(float, weights.replace("/", ",").replace("，", ",").split(","))), "top": top}
        chosen["department"] = department
        settings = Settings.of(chosen if threshold is None else chosen | {"threshold": threshold})
    except (ValueError, TypeError) as error:
        raise typer.BadParameter(f"--weights takes 1,3,7 and --set takes NAME=NUMBER: {error}") from error
    predictor: Predictor
    if method is Method.expert:
        predictor = expert_system(diagnoser(settings=Settings(top=top), models=model or ()), trees, threshold)
    elif trees:
        raise typer.BadParameter("--trees goes with --method expert.")
    else:
        predictor = diagnoser(
            method="paper" if method is Method.paper else "default", settings=settings, models=model or ()
        )
    sort_key = urgency_order if sort is Order.urgent else None
    with saving(predictor, None, save, save_text) as predictor:
        shared.run_predictor(
            predictor, source, output, id_column, keep, text_column, workers, scheduler, sort_key, language
        )


def extract(
    notes: shared.NotesArgument = None,
    text: shared.Text = None,
    output: shared.Output = None,
    language: shared.Language = "zh",
    unread: Annotated[bool, typer.Option("--unread", help="List the phrases that gave no finding.")] = False,
    model: shared.Models = None,
    tagger_only: Annotated[bool, typer.Option("--tagger-only", help="The model's spans alone.")] = False,
    id_column: shared.IdColumn = None,
    keep: shared.Keep = None,
    text_column: shared.TextColumns = None,
    workers: shared.Workers = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Show the findings and measurements that each note mentions."""
    source = shared.chosen_notes(notes, text)
    from dxgraph.api.diagnosis import extractor
    from dxgraph.api.predicting import predict
    from dxgraph.reports.terminal import printable

    predictor = extractor(models=model or (), tagger_only=tagger_only, unread=unread)
    if not unread or output is not None:
        shared.run_predictor(
            predictor, source, output, id_column, keep, text_column, workers, scheduler, None, language
        )
        return
    counts: Counter[str] = Counter()
    failed = False
    for result in predict(predictor, source, id_column=id_column, text_columns=text_column or (), workers=workers):
        counts.update(dict.fromkeys(result.unread, 1))
        if result.error:
            typer.echo(printable(f"Error: {result.error}"), err=True)
            failed = True
    typer.echo("notes  phrase")
    for phrase, count in counts.most_common(_UNREAD_SHOWN):
        typer.echo(f"{count:>5}  {printable(phrase)}")
    if len(counts) > _UNREAD_SHOWN:
        typer.echo(f"…and {len(counts) - _UNREAD_SHOWN:,} rarer ones. With -o, each note's row lists them all.")
    if failed:
        raise typer.Exit(shared.SOME_ROWS_FAILED)
