"""The options of every command that reads labelled records."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from dxgraph.cli.predicting import IdColumn, TextColumns
from dxgraph.files.label_columns import LabelOptions

DataArgument = Annotated[list[Path], typer.Argument(help="Labelled records; `casebook` names the bundled cases.")]

# By the fields of LabelOptions.
_OPTIONS: dict[str, Any] = {
    "label_columns": Annotated[
        list[str] | None, typer.Option("--label-column", help="A column of labels, main one first. Repeatable.")
    ],
    "label_table": Annotated[Path | None, typer.Option("--labels", help="A table of labels (病案首页), joined by id.")],
    "mapping": Annotated[Path | None, typer.Option(help="A table of `label` and `disease`, for unlinked labels.")],
    "differential_column": Annotated[str | None, typer.Option(help="The column of recorded differentials.")],
    "patient_column": Annotated[str | None, typer.Option(help="The column that identifies a patient.")],
    "merge": Annotated[bool, typer.Option("--merge", help="Join the rows of one id into one record.")],
    "document_types": Annotated[
        list[str] | None, typer.Option("--document-type", help="Read only such rows, as 入院记录. Repeatable.")
    ],
    "type_column": Annotated[str | None, typer.Option(help="The column of document types.")],
    "id_column": IdColumn,
    "text_columns": TextColumns,
}


def with_label_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces a command's `labelling: LabelOptions` parameter with one option for each field."""

    @wraps(command)
    def gathering(**arguments: Any) -> None:
        chosen = {name: value for name in _OPTIONS if (value := arguments.pop(name))}
        command(**arguments, labelling=LabelOptions(**chosen))

    keyword = inspect.Parameter.KEYWORD_ONLY
    own = [p.replace(kind=keyword) for p in inspect.signature(command).parameters.values() if p.name != "labelling"]
    added = [
        inspect.Parameter(name, keyword, default=False if name == "merge" else None, annotation=annotation)
        for name, annotation in _OPTIONS.items()
    ]
    gathering.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
    return gathering
