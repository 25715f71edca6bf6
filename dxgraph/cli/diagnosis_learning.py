"""`labels`, `train diagnosis` and `evaluate diagnosis`."""

from dataclasses import replace
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Annotated, Literal

import typer

from dxgraph.cli import predicting as shared
from dxgraph.cli.labelled import DataArgument, with_label_options
from dxgraph.files.label_columns import LabelOptions
from dxgraph.files.output import TABLE_SUFFIXES, atomic, check_output, write_table

Level = Annotated[Literal["category", "disease"], typer.Option(help="Compare ICD-10 categories, or diseases.")]
Folds = Annotated[int, typer.Option(min=2, help="Folds of cross-validation. A patient stays in one.")]
Seed = Annotated[int, typer.Option(min=0, help="Settles the folds and the intervals.")]


class Method(StrEnum):
    default = "default"
    trained = "trained"
    paper = "paper"
    tfidf = "tfidf"
    textcnn = "textcnn"
    all = "all"


@with_label_options
def labels(
    data: DataArgument,
    labelling: LabelOptions,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write a table, to edit for --mapping.")] = None,
) -> None:
    """Show how recorded diagnoses link to the graph's diseases."""
    _check_outputs({output: TABLE_SUFFIXES}, data, labelling)
    from dxgraph.api.labelled import label_links
    from dxgraph.inference.linking import LabelLink
    from dxgraph.reports.terminal import printable

    links = label_links(data, labelling=labelling)
    if output:
        write_table(output, LabelLink._fields, links)
    else:
        for link in links:
            found = f"{link.disease}  ({link.how})" if link.disease else "unlinked"
            typer.echo(printable(f"{link.records:>6}  {link.label} → {found}"))
    typer.echo(f"{sum(bool(link.disease) for link in links):,} of {len(links):,} labels are linked.", err=True)


@with_label_options
def train(
    data: DataArgument,
    labelling: LabelOptions,
    out: Annotated[Path, typer.Option(help="The folder to write the model to.")],
    proposals: Annotated[Path | None, typer.Option(help="The table of proposals.  [default: beside --out]")] = None,
    level: Level = "category",
    folds: Folds = 5,
    seed: Seed = 0,
    model: shared.Models = None,
) -> None:
    """Refit the model's weights and each disease's prior to labelled records, and propose what the graph lacks."""
    if proposals and proposals.resolve().is_relative_to(out.resolve()):
        raise typer.BadParameter("The proposals quote your records, so they must be outside the model's folder.")
    _check_outputs({proposals: TABLE_SUFFIXES}, data, labelling)
    from dxgraph.api.diagnosis_training import train_diagnosis
    from dxgraph.inference.diagnosis.learning.proposals import Proposal

    done = train_diagnosis(data, out, labelling=labelling, level=level, folds=folds, seed=seed, models=model or ())
    found = done.validation
    typer.echo(f"{found.records:,} records of {found.patients:,} patients, cross-validated in {found.folds} folds.")
    typer.echo(
        f"Top-1 is {found.top1_before:.3f} with the graph's weights and {found.top1_after:.3f} with learned ones."
    )
    typer.echo(f"Change in top-1: {found.top1_change:+.3f}; {found.mended} mended, {found.spoiled} spoiled.")
    typer.echo(f"Change in micro-F1: {found.f1_change:+.3f}. Brackets hold 95% intervals.")
    if found.gained:
        typer.echo(f"Wrote {done.weights:,} learned weights to {out}.")
    else:
        typer.echo(f"That is no gain beyond chance, so {out} keeps the graph's own weights and changes no result.")
    if done.proposals or proposals:
        # An earlier table may hold someone's review.
        names = (Path(f"{out.resolve()}-proposals{f'-{number}' * (number > 1)}.csv") for number in count(1))
        table = proposals or next(name for name in names if not name.exists())
        write_table(table, Proposal._fields, done.proposals)
        typer.echo(f"Wrote {len(done.proposals):,} proposed aliases and edges to {table}, for review.")
    else:
        typer.echo("The records suggest no missing alias or edge.")


@with_label_options
def evaluate(
    data: DataArgument,
    labelling: LabelOptions,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The worklist, disagreements first.")] = None,
    errors: Annotated[Path | None, typer.Option(help="A table of the errors for each disease.")] = None,
    report: Annotated[Path | None, typer.Option(help="The figures, as .json.")] = None,
    method: Annotated[list[Method] | None, typer.Option(help="Repeatable.  [default: all but textcnn]")] = None,
    weight_groups: Annotated[bool, typer.Option("--weight-groups", help="Add the paper's five groups.")] = False,
    sources: Annotated[list[str] | None, typer.Option(help="Use only these sources' evidence. Repeatable.")] = None,
    test: Annotated[list[Path] | None, typer.Option(help="Test on this, and train on DATA. Repeatable.")] = None,
    split_column: Annotated[str | None, typer.Option(help="A column that says train or test.")] = None,
    folds: Folds = 5,
    level: Level = "category",
    unlinked: Annotated[
        Literal["main", "miss", "drop"],
        typer.Option(help="Which labels outside the graph are misses: main, all, none."),
    ] = "main",
    seed: Seed = 0,
    model: shared.Models = None,
    keep: shared.Keep = None,
) -> None:
    """Measure diagnosis on labelled records, beside the paper's method and the baselines."""
    named = [path.resolve() for path in (output, errors, report) if path]
    if len(set(named)) < len(named):
        raise typer.BadParameter("--output, --errors and --report must name different files.")
    _check_outputs({output: TABLE_SUFFIXES, errors: TABLE_SUFFIXES, report: (".json",)}, data + (test or []), labelling)
    import msgspec

    from dxgraph.api.diagnosis_evaluation import USUAL_METHODS, evaluate_diagnosis
    from dxgraph.evaluation.diagnosis_review import DiseaseErrors, Review
    from dxgraph.evaluation.diagnosis_text import evaluation_lines
    from dxgraph.reports.terminal import printable

    keep = list(dict.fromkeys(keep or ()))
    found = evaluate_diagnosis(
        data,
        labelling=replace(labelling, keep=keep),
        methods=[name.value for name in method] if method else USUAL_METHODS,
        weight_groups=weight_groups,
        sources=[name.strip() for names in sources or () for name in names.split(",")],
        models=model or (),
        test=test or None,
        split_column=split_column,
        folds=folds,
        level=level,
        unlinked=unlinked,
        seed=seed,
    )
    typer.echo("\n".join(map(printable, evaluation_lines(found))))
    if not method:
        typer.echo("\n`--method all` adds the paper's Text-CNN, which needs PyTorch and is slow on a CPU.", err=True)
    if output:
        header = [*Review._fields[:-1], *(f"kept_{name}" if name in Review._fields else name for name in keep)]
        write_table(output, header, ([*row[:-1], *map(row.kept.get, keep)] for row in found.worklist))
    if errors:
        write_table(errors, DiseaseErrors._fields, found.errors)
    if report:
        figures = {name: value for name, value in vars(found).items() if name not in ("errors", "worklist")}
        with atomic(report) as draft:
            draft.write_bytes(msgspec.json.format(msgspec.json.encode(figures)))


def _check_outputs(outputs: dict[Path | None, tuple[str, ...]], data: list[Path], labelling: LabelOptions) -> None:
    inputs = [*data, *(Path(table) for table in (labelling.label_table, labelling.mapping) if table)]
    for path, suffixes in outputs.items():
        if path:
            if path.suffix.lower() not in suffixes:
                raise typer.BadParameter(f"{path}: its name must end in {' or '.join(suffixes)}.")
            check_output(path, inputs)
