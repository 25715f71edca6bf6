"""Screening a check-up table, and training, recalibrating and evaluating the screen."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from dxgraph.api.predicting import predict
from dxgraph.api.session import using
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.screening import Screening
from dxgraph.errors import InputError, InputWarning
from dxgraph.etl.mistakes.validating import valid_knowledge
from dxgraph.evaluation.diabetes import Outcome, compare, judge
from dxgraph.evaluation.diabetes_methods import COMPARISONS, methods, needs_network
from dxgraph.graph.connection import Graph
from dxgraph.inference.diabetes.calibration import USUAL_SENSITIVITY
from dxgraph.inference.diabetes.cohort import Cohort, Label, cohort_of
from dxgraph.inference.diabetes.ranges import LABS, checkup_part, indicators_by_name
from dxgraph.inference.diabetes.screener import Screener
from dxgraph.inference.diabetes.settings import DiabetesSettings
from dxgraph.inference.diabetes.stored import StoredModel, recalibrate
from dxgraph.inference.models import Folder, Model, check_destination, fingerprint_of
from dxgraph.inference.neural import require_neural
from dxgraph.inference.neural.exported import EXPORT_MODULES
from dxgraph.labs.checkups import CheckupTable, TableOptions
from dxgraph.reports import screening  # noqa: F401  (registers the result's table and terminal forms)

# A file, a data frame or mappings. Training and evaluation also take several files.
Tables = str | os.PathLike[str] | Iterable[Any]
OnTable = Callable[[CheckupTable], object] | None

_TEST_SHARE = 0.2


def screener(
    model: Folder | None = None,
    *,
    reading: TableOptions | None = None,
    sensitivity: float = USUAL_SENSITIVITY,
    graph: Graph | None = None,
    on_table: OnTable = None,
) -> Screener:
    """A predictor for `predict`, from a trained model or the bundled one. It needs no server.

    Values are graded by the ranges that the model carries, or with a `graph` by those in it.
    """
    ranges = None if graph is None else checkup_part(valid_knowledge(graph, LABS))
    return Screener(StoredModel(model), reading, sensitivity, ranges, on_table)


def diabetes(
    table: Tables,
    model: Folder | None = None,
    *,
    reading: TableOptions | None = None,
    sensitivity: float = USUAL_SENSITIVITY,
    graph: Graph | None = None,
    **options: Any,
) -> list[Screening]:
    """Each person's risk, grades and reasons. `options` are those of `predict`."""
    predictor: Any = screener(model, reading=reading, sensitivity=sensitivity, graph=graph)
    return list(predict(predictor, Path(table) if isinstance(table, str) else table, **options))


def train_diabetes(
    data: Tables,
    out: Folder,
    settings: DiabetesSettings | None = None,
    *,
    label: str = "diabetes",
    reading: TableOptions | None = None,
    id_column: str | None = None,
    graph: Graph | None = None,
    on_table: OnTable = None,
) -> Model:
    """Trains TH-SAC on the graph's ranges, and saves it in `out`. `label` is a column, or a rule such as 血糖>=7."""
    require_neural("torch", "pykeen", *EXPORT_MODULES)
    check_destination(out)
    knowledge = _labs(graph)
    cohort = _cohort(data, knowledge, label, reading, id_column, on_table)
    from dxgraph.inference.diabetes.training import train

    return train(knowledge, cohort, settings or DiabetesSettings(), label, out)


def recalibrate_diabetes(
    data: Tables,
    out: Folder,
    model: Folder | None = None,
    *,
    label: str = "diabetes",
    reading: TableOptions | None = None,
    id_column: str | None = None,
    on_table: OnTable = None,
) -> Model:
    """Saves a copy of `model`, or of the bundled one, whose risks and thresholds fit these people."""
    check_destination(out)
    base = StoredModel(model)
    return recalibrate(base, _cohort(data, base.ranges, label, reading, id_column, on_table), label, out)


def score_diabetes(
    data: Tables,
    model: Folder | None = None,
    *,
    label: str = "diabetes",
    reading: TableOptions | None = None,
    id_column: str | None = None,
    on_table: OnTable = None,
) -> Outcome:
    """How a saved model, or the bundled one, does on labelled people."""
    stored = StoredModel(model)
    cohort = _cohort(data, stored.ranges, label, reading, id_column, on_table)
    cohort.require(1, "Scoring")
    if fingerprint_of([cohort.people, cohort.labels]) == stored.model.manifest.data:
        _warn("These are the people whom the model was fitted to, so its scores are too good.")
    return judge("saved model" if model else "bundled model", stored.scores, stored.calibration, cohort)


def evaluate_diabetes(
    data: Tables,
    settings: DiabetesSettings | None = None,
    *,
    comparisons: Sequence[str] = COMPARISONS,
    test: Tables | None = None,
    sample: int | None = None,
    label: str = "diabetes",
    reading: TableOptions | None = None,
    id_column: str | None = None,
    graph: Graph | None = None,
    on_table: OnTable = None,
) -> Iterator[Outcome]:
    """Trains and scores each method in turn, on `test` or else on a fifth of `data`. `sample` limits the rest."""
    settings = settings or DiabetesSettings()
    if needs_network(comparisons):
        require_neural("torch", "pykeen")
    knowledge = _labs(graph)
    chosen = methods(comparisons, knowledge, settings)
    cohort = _cohort(data, knowledge, label, reading, id_column, on_table)
    if test is None:
        cohort, tested = cohort.split(_TEST_SHARE, settings.seed)
    else:
        tested = _cohort(test, knowledge, label, reading, id_column, on_table)
        tested.require(1, "Scoring")
        held_out = set(map(bytes, np.nan_to_num(tested.people)))
        repeated = np.array([bytes(person) in held_out for person in np.nan_to_num(cohort.people)], bool)
        if repeated.any():
            _warn(f"{repeated.sum():,} training row(s) equal a test row, and are only tested.")
        cohort = cohort.take(~repeated)
    return compare(chosen, cohort.sample(sample, settings.seed), tested, settings)


def _labs(graph: Graph | None) -> Knowledge:
    with using(graph) as connected:
        return valid_knowledge(connected, LABS)


def _cohort(
    data: Tables, ranges: Knowledge, label: str, reading: TableOptions | None, id_column: str | None, on_table: OnTable
) -> Cohort:
    rule, reading = Label.of(label), reading or TableOptions()
    # The label is never an input, even where it is one of the indicators.
    reading = replace(reading, ignore=[*reading.ignore, rule.column])
    tables = [CheckupTable(one, indicators_by_name(ranges), reading, id_column, [rule.column]) for one in _each(data)]
    if on_table:
        for table in tables:
            on_table(table)
    return cohort_of([(table.source, table) for table in tables], rule)


def _each(data: Tables) -> list[Any]:
    if hasattr(data, "itertuples") or isinstance(data, Mapping):
        return [data]
    if not (items := [data] if isinstance(data, str | os.PathLike) else list(data)):
        raise InputError("There are no people.")
    return list(map(Path, items)) if isinstance(items[0], str | os.PathLike) else [items]


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)
