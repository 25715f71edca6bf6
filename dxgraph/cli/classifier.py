"""`classify`, `train classifier` and `evaluate classifier`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from dxgraph.cli import learning
from dxgraph.cli import predicting as shared
from dxgraph.cli.diagnosis_learning import Folds, Seed
from dxgraph.cli.labelled import DataArgument, with_label_options
from dxgraph.files.label_columns import LabelOptions
from dxgraph.files.output import TABLE_SUFFIXES, write_table

_PAIRS_SHOWN = 5

Level = Annotated[Literal["label", "category", "chapter"], typer.Option(help="Labels as written, or rolled-up codes.")]
Words = Annotated[int, typer.Option("--words", "-n", min=1, help="Words to select for each label.")]
Neighbours = Annotated[int, typer.Option("--neighbours", "-k", min=1, help="ML-kNN's.")]
AllowNone = Annotated[bool, typer.Option("--allow-none", help="Never select a label that scores below 0.")]


def classify(
    model: Annotated[Path, typer.Option(help="The folder that `train classifier` wrote.")],
    notes: shared.NotesArgument = None,
    text: shared.Text = None,
    output: shared.Output = None,
    language: shared.Language = "zh",
    top: Annotated[int, typer.Option(min=1, help="Labels for each note; selected ones are never cut.")] = 10,
    id_column: shared.IdColumn = None,
    keep: shared.Keep = None,
    text_column: shared.TextColumns = None,
    workers: shared.Workers = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Label each note with a trained text classifier."""
    source = shared.chosen_notes(notes, text)
    from dxgraph.api.classifier import classifier

    predictor = classifier(model, top=top)
    shared.run_predictor(predictor, source, output, id_column, keep, text_column, workers, scheduler, None, language)


@with_label_options
def train(
    data: DataArgument,
    labelling: LabelOptions,
    out: learning.Out,
    level: Level = "label",
    selection: Annotated[Literal["none", "degree", "chi2"], typer.Option(help="`degree` is the paper's.")] = "none",
    learner: Annotated[Literal["linear", "rbf", "mlknn"], typer.Option(help="An SVM's kernel, or ML-kNN.")] = "linear",
    sampling: Annotated[
        Literal["weights", "over", "under", "none"], typer.Option(help="How an SVM is balanced.")
    ] = "weights",
    words: Words = 50,
    neighbours: Neighbours = 20,
    allow_none: AllowNone = False,
    export_words: Annotated[
        Path | None, typer.Option(help="A table of each label's words, as candidate findings.")
    ] = None,
    co_occurrence: Annotated[Path | None, typer.Option(help="A table of the labels that occur together.")] = None,
    word_list: learning.WordLists = None,
    denials: learning.Denials = "scope",
    all_words: learning.AllWords = False,
    seed: Seed = 0,
) -> None:
    """Learn your own labels, or ICD-10 categories or chapters, from the words of notes."""
    tables = [(export_words, TABLE_SUFFIXES), (co_occurrence, TABLE_SUFFIXES)]
    learning.check_outputs(tables, [*data, *(word_list or ())], labelling, out)
    from dxgraph.api.classifier import ClassifierSettings, LabelPair, train_classifier
    from dxgraph.inference.classifier.training import SelectedWord
    from dxgraph.inference.privacy import SEVERAL_PATIENTS
    from dxgraph.inference.words import Preparation

    preparation = Preparation(denials, not all_words)
    settings = ClassifierSettings(
        level, selection, learner, sampling, words, neighbours, not allow_none, preparation, seed
    )
    done = train_classifier(data, out, settings, labelling=labelling, word_lists=word_list or ())
    typer.echo(f"Wrote a classifier of {len(done.labels):,} labels, from {done.records:,} records, to {out}.")
    if done.left_out:
        typer.echo(f"{done.left_out:,} labels of fewer than {SEVERAL_PATIENTS} patients were left out.")
    if done.uncoded:
        typer.echo(f"{done.uncoded:,} labels have no ICD-10 code to roll up, and were left out.")
    if done.pairs:
        learning.print_table(("label", "occurs with", "records", "frequency"), done.pairs[:_PAIRS_SHOWN])
    if co_occurrence:
        write_table(co_occurrence, LabelPair._fields, done.pairs)
    if export_words:
        write_table(export_words, SelectedWord._fields, done.words)


@with_label_options
def evaluate(
    data: DataArgument,
    labelling: LabelOptions,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Each method's figures for each label.")] = None,
    level: Level = "label",
    sweeps: Annotated[bool, typer.Option("--sweeps", help="Add the paper's ranges of n and k.")] = False,
    words: Words = 50,
    neighbours: Neighbours = 20,
    allow_none: AllowNone = False,
    trees: Annotated[Path | None, typer.Option(help="Your own diagnosis trees, for the expert system.")] = None,
    word_list: learning.WordLists = None,
    denials: learning.Denials = "scope",
    all_words: learning.AllWords = False,
    folds: Folds = 5,
    seed: Seed = 0,
) -> None:
    """Compare selections and learners with a baseline and the expert system, by cross-validation."""
    learning.check_outputs([(output, TABLE_SUFFIXES)], [*data, trees, *(word_list or ())], labelling)
    from dxgraph.api.classifier import ClassifierSettings, evaluate_classifier
    from dxgraph.inference.words import Preparation

    preparation = Preparation(denials, not all_words)
    settings = ClassifierSettings(
        level, words=words, neighbours=neighbours, at_least_one=not allow_none, preparation=preparation, seed=seed
    )
    methods, labels, _ = evaluate_classifier(
        data, settings, labelling=labelling, word_lists=word_list or (), trees=trees, sweeps=sweeps, folds=folds
    )
    if output:
        write_table(output, labels[0]._fields, labels)
    learning.print_table(methods[0]._fields, methods)
    typer.echo()
    learning.print_table(labels[0]._fields, [row for row in labels if row.method == methods[0].method])
    if not output:
        typer.echo("With -o, a table has these figures for every method.", err=True)
