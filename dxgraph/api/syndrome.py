"""TCM syndrome differentiation: predicting, training KDSD, and comparing methods."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dxgraph.reports.syndromes  # noqa: F401  (it registers the result's table and terminal forms)
from dxgraph.api.predicting import Notes, predict
from dxgraph.api.session import using
from dxgraph.api.tcm_loading import anonymous_records, tcm_knowledge
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.syndromes import Syndromes
from dxgraph.domain.tcm import CURATED_TCM, TCM, TcmRecord
from dxgraph.errors import InputError, InputWarning
from dxgraph.etl.tcm_records import undivided
from dxgraph.files.columns import Columns
from dxgraph.graph.connection import Graph
from dxgraph.inference.models import Folder, Model, check_destination, models_by_task, open_model
from dxgraph.inference.neural import default_device, require_neural
from dxgraph.inference.syndrome.predictor import Differentiator, Method
from dxgraph.inference.syndrome.saved import SavedKdsd, saved_knowledge
from dxgraph.inference.syndrome.settings import TASK, TORCH_MODULES, SyndromeSettings
from dxgraph.text.syndrome_names import SyndromeNames

if TYPE_CHECKING:
    from dxgraph.evaluation.syndrome import SyndromeEvaluation

# A file, several files, a data frame or mappings. Here a str is a file's name.
Records = str | os.PathLike[str] | Iterable[Any]
_NAMES_SHOWN = 8


def differentiator(
    graph: Graph | None = None, *, models: Sequence[Folder] = (), method: Method | None = None, top: int = 5
) -> Differentiator:
    """A predictor for `predict`. With a model, the default is `blend`, and the model's own graph is the one used."""
    model = models_by_task(models, (TASK,)).get(TASK)
    if method not in (None, "blend", "kdsd", "graph") or top < 1:
        raise InputError(f"The method must be blend, kdsd or graph, and `top` 1 or more, not {method!r} and {top}.")
    if model is None:
        if method not in (None, "graph"):
            raise InputError(f"The method {method} needs a model: name the folder that `train syndrome` wrote.")
        with using(graph) as connected:
            return Differentiator(tcm_knowledge(connected, TCM), top=top)
    if method == "graph":
        return Differentiator(saved_knowledge(model), top=top)
    require_neural(*TORCH_MODULES)
    return Differentiator(saved_knowledge(model), SavedKdsd(model, default_device()), method == "kdsd", top)


def syndrome(
    notes: Notes,
    graph: Graph | None = None,
    *,
    models: Sequence[Folder] = (),
    method: Method | None = None,
    top: int = 5,
    **options: Any,
) -> list[Syndromes]:
    """Ranked locations, natures and syndromes for each note. `notes` and `options` are those of `predict`."""
    return list(predict(differentiator(graph, models=models, method=method, top=top), notes, **options))


def train_syndrome(
    data: Records,
    out: Folder,
    settings: SyndromeSettings | None = None,
    graph: Graph | None = None,
    *,
    id_column: str | None = None,
    text_columns: Sequence[str] = (),
    device: str | None = None,
    progress: Callable[[float, float], None] | None = None,
) -> Model:
    """Trains KDSD and saves it in the folder `out`. `progress` gets the share that is done, and the loss."""
    require_neural(*TORCH_MODULES, "pykeen")
    check_destination(out)
    records = _records(data, Columns(id_column, tuple(text_columns)))
    curated = _curated(graph)
    records = _with_elements(records, curated)
    from dxgraph.inference.syndrome.training import train

    train(records, curated, out, settings or SyndromeSettings(), device or default_device(), progress)
    return open_model(out)


def evaluate_syndrome(
    data: Records,
    test: Records | None = None,
    settings: SyndromeSettings | None = None,
    graph: Graph | None = None,
    *,
    folds: int = 3,
    sample: int = 3000,
    neural: bool = True,
    id_column: str | None = None,
    text_columns: Sequence[str] = (),
    device: str | None = None,
) -> "SyndromeEvaluation":
    """Compares methods over folds of `data`, or trained on `data` and scored on `test`.

    At most `sample` records of `data` are used. `neural=False` leaves out the methods that need torch.
    """
    if neural:
        require_neural(*TORCH_MODULES, "pykeen")
    if sample < 1:
        raise InputError(f"`sample` must be 1 or more, not {sample}.")
    columns = Columns(id_column, tuple(text_columns))
    records, scored = _records(data, columns), None if test is None else _records(test, columns)
    curated = _curated(graph)
    from dxgraph.evaluation.syndrome import compare

    return compare(
        _with_elements(records, curated),
        scored and _with_elements(scored, curated),
        curated,
        settings or SyndromeSettings(),
        folds=folds,
        sample=sample,
        device=(device or default_device()) if neural else None,
    )


def _records(data: Any, columns: Columns) -> list[TcmRecord]:
    if hasattr(data, "itertuples"):
        return anonymous_records([data], columns)
    items: list[Any] = [data] if isinstance(data, str | os.PathLike | Mapping) else list(data)
    files = all(isinstance(item, str | os.PathLike) for item in items)
    return anonymous_records(list(map(Path, items)) if files else [items], columns)


def _curated(graph: Graph | None) -> Knowledge:
    with using(graph) as connected:
        return tcm_knowledge(connected, CURATED_TCM)


def _with_elements(records: list[TcmRecord], curated: Knowledge) -> list[TcmRecord]:
    names = SyndromeNames(curated)
    if left_out := [record for record in records if not names.labels(record)]:
        written = (n for r in left_out for n in (*(label.name for label in r.labels), *r.locations, *r.natures))
        shown = "、".join(notice.subject for notice in undivided(written, names)[:_NAMES_SHOWN])
        message = f"{len(left_out):,} record(s) name no known element, and were left out: {shown}."
        if len(left_out) == len(records):
            raise InputError(message)
        warnings.warn(message, InputWarning, stacklevel=3)
    return [record for record in records if names.labels(record)]
