"""`differential`, `train differential` and `evaluate differential`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from dxgraph.cli import learning
from dxgraph.cli import predicting as shared
from dxgraph.cli.diagnosis_learning import Folds, Seed
from dxgraph.cli.labelled import DataArgument, with_label_options
from dxgraph.files.label_columns import LabelOptions
from dxgraph.files.output import TABLE_SUFFIXES, write_table

Band = Annotated[str, typer.Option(help="The angles, in degrees, between which a topic earns a bonus.")]
Topics = Annotated[
    str | None, typer.Option(help="How many topics, or several to compare: 50,80,100.  [default: compare]")
]
Passes = Annotated[int | None, typer.Option(min=1, help="Over the records.  [default: 2 to 10, by their number]")]


def differential(
    notes: shared.NotesArgument = None,
    text: shared.Text = None,
    output: shared.Output = None,
    language: shared.Language = "zh",
    working: Annotated[
        str | None, typer.Option(help="The working diagnosis: find its rivals, and leave it out.")
    ] = None,
    method: Annotated[Literal["default", "angle", "cosine"], typer.Option(help="`angle` is the paper's.")] = "default",
    band: Band = "35,65",
    profiles: Annotated[
        Literal["all", "main"], typer.Option(help="`main`, the paper's, leaves out records that only list a disease.")
    ] = "all",
    top: Annotated[int, typer.Option(min=1, help="Differentials for each note.")] = 20,
    department: shared.Department = None,
    model: shared.Models = None,
    id_column: shared.IdColumn = None,
    keep: shared.Keep = None,
    text_column: shared.TextColumns = None,
    workers: shared.Workers = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Rank what else to rule out, and say what would tell each from the leading diagnosis."""
    source = shared.chosen_notes(notes, text)
    from dxgraph.api.differential import DifferentialSettings, differential_ranker

    settings = DifferentialSettings(method, top, _band(band), profiles)
    predictor = differential_ranker(working=working, department=department, settings=settings, models=model or ())
    shared.run_predictor(predictor, source, output, id_column, keep, text_column, workers, scheduler, None, language)


@with_label_options
def train(
    data: DataArgument,
    labelling: LabelOptions,
    out: learning.Out,
    topics: Topics = None,
    plot: Annotated[Path | None, typer.Option(help="Plot the comparison of topic numbers: .png, .svg or .pdf.")] = None,
    passes: Passes = None,
    word_list: learning.WordLists = None,
    denials: learning.Denials = "scope",
    all_words: learning.AllWords = False,
    seed: Seed = 0,
) -> None:
    """Learn LDA topics, a profile for each diagnosis, and the differentials that records list."""
    learning.check_outputs([(plot, (".png", ".svg", ".pdf"))], data, labelling, out)
    if plot and len(set(_counts(topics))) == 1:
        raise typer.BadParameter("--plot compares numbers of topics. Give several, or leave out --topics.")
    from dxgraph.api.differential import TopicSettings, train_differential
    from dxgraph.evaluation.differential_plots import plot_topic_counts
    from dxgraph.inference.words import Preparation

    done = train_differential(
        data,
        out,
        TopicSettings(_counts(topics), passes, Preparation(denials, not all_words), seed),
        labelling=labelling,
        word_lists=word_list or (),
        progress=lambda row: typer.echo(f"Measured {row.topics} topics.", err=True),
    )
    if done.compared:
        learning.print_table(done.compared[0]._fields, [(*row[:-1], "←" * row.chosen) for row in done.compared])
    if plot:
        plot_topic_counts(done.compared, plot)
    typer.echo(
        f"Wrote {done.topics} topics over {done.words:,} words, "
        f"and profiles of {done.diagnoses:,} diagnoses from {done.records:,} records, to {out}."
    )
    if done.unnamed:
        typer.echo(
            f"{done.unnamed:,} records gave no profile: their main diagnosis is rare, uncoded and in no word list."
        )


@with_label_options
def evaluate(
    data: DataArgument,
    labelling: LabelOptions,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also write .csv or .xlsx.")] = None,
    topics: Topics = None,
    also_train_on: Annotated[list[Path] | None, typer.Option(help="Records for training alone. Repeatable.")] = None,
    untrained: Annotated[bool, typer.Option("--untrained", help="Measure the graph alone.")] = False,
    band: Band = "35,65",
    passes: Passes = None,
    word_list: learning.WordLists = None,
    denials: learning.Denials = "scope",
    all_words: learning.AllWords = False,
    folds: Folds = 5,
    seed: Seed = 0,
) -> None:
    """Measure recall@5 and @10 of listed differentials, by method, number of topics, sex and age."""
    learning.check_outputs([(output, TABLE_SUFFIXES)], [*data, *(also_train_on or ()), *(word_list or ())], labelling)
    from dxgraph.api.differential import DifferentialSettings, TopicSettings, evaluate_differential
    from dxgraph.inference.words import Preparation

    found = evaluate_differential(
        data,
        DifferentialSettings(band=_band(band)),
        TopicSettings(_counts(topics), passes, Preparation(denials, not all_words), seed),
        labelling=labelling,
        word_lists=word_list or (),
        also_train_on=also_train_on or None,
        untrained=untrained,
        folds=folds,
    ).recalls
    if output:
        write_table(output, found[0]._fields, found)
    learning.print_table(
        ("method", "topics", "group", "records", "listed", "recall@5 [95%]", "recall@10 [95%]"),
        [
            (*row[:5], *("{:.3f} [{:.3f}, {:.3f}]".format(*figures) for figures in (row[5:8], row[8:])))
            for row in sorted(found, key=lambda row: (row.group != "all", row.group))
        ],
    )


def _band(band: str) -> tuple[float, float]:
    try:
        low, high = map(float, band.replace("，", ",").split(","))
    except ValueError as error:
        raise typer.BadParameter("--band takes two angles, such as 15,75.") from error
    return low, high


def _counts(topics: str | None) -> tuple[int, ...]:
    try:
        return tuple(map(int, topics.replace("，", ",").split(","))) if topics else ()
    except ValueError as error:
        raise typer.BadParameter("--topics takes whole numbers, such as 100 or 50,80,100.") from error
