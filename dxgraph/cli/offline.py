"""`offline`."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def offline(
    folder: Annotated[Path, typer.Argument(help="A new folder, to be copied to the other machine.")],
    platform: Annotated[Literal["windows", "linux", "linux-arm", "macos"], typer.Option(help="The other machine's.")],
    python: Annotated[str | None, typer.Option(help="Its Python version, such as 3.12.  [default: this one]")] = None,
    extra: Annotated[list[str] | None, typer.Option(help="An extra to include, such as neural. Repeatable.")] = None,
    encoder: Annotated[str | None, typer.Option(help="An encoder, such as google-bert/bert-base-chinese.")] = None,
) -> None:
    """Prepare a folder that installs dxgraph on a machine with no internet."""
    from dxgraph.api.offline import prepare_offline

    typer.echo("Collecting wheels and jars...", err=True)
    prepare_offline(folder, platform, python=python, extras=extra or (), encoder=encoder)
    typer.echo(f"Copy {folder} to a machine with Python and Java 17 or later, and run `python install.py` in it.")
