"""The options and the output that the commands which learn from words share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from dxgraph.files.label_columns import LabelOptions
from dxgraph.files.output import check_output

Out = Annotated[Path, typer.Option(help="The folder to write the model to.")]
WordLists = Annotated[
    list[Path] | None,
    typer.Option("--word-list", exists=True, dir_okay=False, help="Drug or ICD-10 names, one a line. Repeatable."),
]
Denials = Annotated[
    Literal["scope", "phrase", "keep"], typer.Option(help="Strike what a denial covers, its whole phrase, or nothing.")
]
AllWords = Annotated[bool, typer.Option("--all-words", help="Keep words of every part of speech.")]


def check_outputs(
    outputs: Sequence[tuple[Path | None, Sequence[str]]],
    inputs: Iterable[Path | None],
    labelling: LabelOptions,
    model: Path | None = None,
) -> None:
    """Each output with the endings that it may have. It is checked before any work is done."""
    read = [Path(path) for path in (*inputs, labelling.label_table, labelling.mapping) if path]
    named = [(path, suffixes) for path, suffixes in outputs if path]
    if len({path.resolve() for path, _ in named}) < len(named):
        raise typer.BadParameter("Each output needs a file of its own.")
    for path, suffixes in named:
        if path.suffix.lower() not in suffixes:
            raise typer.BadParameter(f"{path}: its name must end in {' or '.join(suffixes)}.")
        if model and path.resolve().is_relative_to(model.resolve()):
            raise typer.BadParameter(f"{path}: it must be outside the model's folder.")
        check_output(path, read)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich.cells import cell_len

    from dxgraph.reports.terminal import printable

    lines = [list(header), *([printable(_shown(cell)) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        typer.echo(
            "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)).rstrip()
        )


def _shown(cell: Any) -> str:
    return "-" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell)
