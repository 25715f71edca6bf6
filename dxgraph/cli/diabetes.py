"""`diabetes`, `train diabetes` and `evaluate diabetes`."""

from contextlib import nullcontext
from dataclasses import asdict
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from dxgraph.cli import predicting as shared

if TYPE_CHECKING:
    from dxgraph.inference.diabetes.settings import DiabetesSettings
    from dxgraph.labs.checkups import CheckupTable, TableOptions

_CARD = (
    "The bundled model learned from US adults. It screens for present diabetes, and is no diagnosis or forecast.\n"
    "`train diabetes --recalibrate` fits its risks and thresholds to your own people."
)

Data = Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, help="Labelled check-up tables.")]
Label = Annotated[str, typer.Option(help="The column of 1 and 0 to learn, or a rule such as '血糖>=7'.")]
ModelFolder = Annotated[Path | None, typer.Option(help="A trained model's folder, in place of the bundled one.")]
Columns = Annotated[list[str] | None, typer.Option("--column", help="HEADER=INDICATOR, for a header not understood.")]
Units = Annotated[list[str] | None, typer.Option("--unit", help="HEADER=UNIT, which is then believed.")]
Ignore = Annotated[list[str] | None, typer.Option(help="A column not to read. Repeatable.")]
IdColumn = Annotated[str | None, typer.Option(help="The column that identifies a person.")]
Method = Annotated[Literal["default", "paper"], typer.Option(help="`paper` has the published layers and sizes.")]
Smote = Annotated[bool, typer.Option("--smote", help="Even out the classes of the training part.")]
AgeAndSex = Annotated[bool, typer.Option(help="Give age and sex to the model.")]
Changes = Annotated[list[str] | None, typer.Option("--set", help="Any other setting, as epochs=10 or vectors=transe.")]


def diabetes(
    table: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="CSV or xlsx, with a row for a person.")],
    output: shared.Output = None,
    language: shared.Language = "zh",
    sensitivity: Annotated[float, typer.Option(min=0.5, max=0.99, help="The share of cases to refer, by age.")] = 0.8,
    model: ModelFolder = None,
    ranges: Annotated[Literal["model", "graph"], typer.Option(help="Whose ranges grade the values.")] = "model",
    column: Columns = None,
    unit: Units = None,
    ignore: Ignore = None,
    id_column: IdColumn = None,
    keep: Annotated[list[str] | None, typer.Option(help="A column to copy through. Repeatable.")] = None,
    workers: shared.Workers = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Screen each person in a check-up table for diabetes."""
    from dxgraph.api.diabetes import screener
    from dxgraph.api.session import connect

    reading = _reading(column, unit, ignore)
    with connect() if ranges == "graph" else nullcontext() as graph:
        predictor: Any = screener(model, reading=reading, sensitivity=sensitivity, graph=graph, on_table=_show_columns)
    if model is None:
        typer.echo(_CARD, err=True)
    shared.run_predictor(predictor, table, output, id_column, keep, None, workers, scheduler, None, language)


def train(
    data: Data,
    out: Annotated[Path, typer.Option(help="The folder to save the model in.")],
    label: Label = "diabetes",
    recalibrate: Annotated[bool, typer.Option("--recalibrate", help="Only refit a model's risks.")] = False,
    model: ModelFolder = None,
    method: Method = "default",
    smote: Smote = False,
    age_and_sex: AgeAndSex = True,
    setting: Changes = None,
    column: Columns = None,
    unit: Units = None,
    ignore: Ignore = None,
    id_column: IdColumn = None,
) -> None:
    """Train TH-SAC on labelled check-ups, or recalibrate a model on them."""
    from dxgraph.api.diabetes import recalibrate_diabetes, train_diabetes

    settings = _settings(method, smote, age_and_sex, setting)
    options = _labelled(label, _reading(column, unit, ignore), id_column)
    if recalibrate:
        if settings != type(settings)():
            raise typer.BadParameter("--recalibrate leaves the network as it is, and takes no training settings.")
        saved = recalibrate_diabetes(data, out, model, **options)
    elif model:
        raise typer.BadParameter("--model names the model for --recalibrate.")
    else:
        saved = train_diabetes(data, out, settings, **options)
    for name, figure in saved.manifest.scores.items():
        typer.echo(f"{name.replace('_', ' '):<26}{figure:,}")
    typer.echo(f"These are the scores on the calibration rows. Saved the model in {out}.", err=True)


def evaluate(
    data: Data,
    label: Label = "diabetes",
    model: Annotated[str | None, typer.Option(help="Score this folder, or `bundled`, and train nothing.")] = None,
    compare: Annotated[str, typer.Option(help="Of these.")] = "th-sac,vectors,size,layers,smote,baselines",
    test: Annotated[Path | None, typer.Option(exists=True, help="Score on this, not on a fifth of DATA.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Train on only this many people.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Every figure, as .csv or .xlsx.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Plots, as .png, .svg or .pdf.")] = None,
    method: Method = "default",
    smote: Smote = False,
    age_and_sex: AgeAndSex = True,
    setting: Changes = None,
    column: Columns = None,
    unit: Units = None,
    ignore: Ignore = None,
    id_column: IdColumn = None,
) -> None:
    """Compare TH-SAC with its variants and with baselines, or score a saved model."""
    from dxgraph.api.diabetes import evaluate_diabetes, score_diabetes
    from dxgraph.evaluation.diabetes_report import check_outputs, score_lines, write_scores

    check_outputs(output, plot, [*data, *filter(None, [test])])
    options = _labelled(label, _reading(column, unit, ignore), id_column)
    if model and test:
        raise typer.BadParameter("A saved model is scored on DATA, so it takes no --test.")
    if model:
        running: Any = [score_diabetes(data, None if model == "bundled" else model, **options)]
    else:
        settings, comparisons = _settings(method, smote, age_and_sex, setting), compare.replace(" ", "").split(",")
        running = evaluate_diabetes(data, settings, comparisons=comparisons, test=test, sample=sample, **options)
    printed, outcomes = tee(running)
    for line in score_lines(printed):
        typer.echo(line)
    write_scores(list(outcomes), output, plot)


def _pairs(written: list[str] | None, option: str) -> dict[str, str]:
    pairs = [pair.replace("＝", "=").rpartition("=") for pair in written or ()]
    if not all(name and value for name, _, value in pairs):
        raise typer.BadParameter(f"{option} takes NAME=VALUE.")
    return {name.strip(): value.strip() for name, _, value in pairs}


def _reading(columns: list[str] | None, units: list[str] | None, ignore: list[str] | None) -> "TableOptions":
    from dxgraph.labs.checkups import TableOptions

    return TableOptions(_pairs(columns, "--column"), _pairs(units, "--unit"), ignore or ())


def _labelled(label: str, reading: "TableOptions", id_column: str | None) -> dict[str, Any]:
    return {"label": label, "reading": reading, "id_column": id_column, "on_table": _show_columns}


def _settings(method: str, smote: bool, age_and_sex: bool, written: list[str] | None) -> "DiabetesSettings":
    import msgspec

    from dxgraph.inference.diabetes.settings import DiabetesSettings

    base = DiabetesSettings(smote=smote, age_and_sex=age_and_sex)
    fields = asdict(base.published() if method == "paper" else base)
    for name, value in _pairs(written, "--set").items():
        if name not in fields:
            raise typer.BadParameter(f"--set takes {', '.join(fields)}, not {name}.")
        fields[name] = value.split(",") if isinstance(fields[name], tuple) else value
    try:
        return msgspec.convert(fields, DiabetesSettings, strict=False)
    except msgspec.ValidationError as error:
        raise typer.BadParameter(f"--set: {error}") from error


def _show_columns(table: "CheckupTable") -> None:
    from dxgraph.reports.screening import column_lines

    typer.echo("\n".join(column_lines(table)), err=True)
