"""The command line: arguments and exit status only. Commands import what they need when they run."""

import io
import sys
import warnings
from typing import Any

import typer

from dxgraph.cli import (
    classifier,
    diabetes,
    diagnosis,
    diagnosis_learning,
    differential,
    embedding,
    exploring,
    extractor,
    knowledge,
    offline,
    server,
    syndrome,
)
from dxgraph.errors import DxGraphError
from dxgraph.graph.bulk import collect_rarely
from dxgraph.graph.driver import hide_data_frames


def _group(summary: str) -> typer.Typer:
    # A pretty traceback would print local variables, and with them a patient's note.
    return typer.Typer(
        help=summary, no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )


app = _group("Chinese clinical notes in, ranked and explained diagnoses out. For research; not a medical device.")
train = _group("Train a model on your own labelled data.")
evaluate = _group("Measure a method on labelled data, beside its baselines.")

app.command()(diagnosis.diagnose)
app.command()(diagnosis.extract)
app.command()(diabetes.diabetes)

app.command()(knowledge.load)
app.command()(knowledge.unload)
app.command()(knowledge.check)
app.command()(knowledge.export)
app.command()(knowledge.template)

app.command()(exploring.browser)
app.command()(exploring.query)
app.command()(exploring.edit)
app.command()(exploring.analyze)
app.command()(exploring.forget)

app.command()(server.up)
app.command()(server.down)
app.command()(server.status)
app.command()(server.backup)
app.command()(server.restore)
app.command()(offline.offline)

train.command("extractor")(extractor.train)
evaluate.command("extractor")(extractor.evaluate)
train.command("diabetes")(diabetes.train)
evaluate.command("diabetes")(diabetes.evaluate)

app.command()(diagnosis_learning.labels)
train.command("diagnosis")(diagnosis_learning.train)
evaluate.command("diagnosis")(diagnosis_learning.evaluate)

app.command()(syndrome.syndrome)
train.command("syndrome")(syndrome.train)
evaluate.command("syndrome")(syndrome.evaluate)
app.command()(embedding.embed)
app.command()(embedding.propose)

app.command()(differential.differential)
train.command("differential")(differential.train)
evaluate.command("differential")(differential.evaluate)

app.command()(classifier.classify)
train.command("classifier")(classifier.train)
evaluate.command("classifier")(classifier.evaluate)

app.add_typer(train, name="train")
app.add_typer(evaluate, name="evaluate")


def main() -> None:
    hide_data_frames()
    collect_rarely()
    warnings.showwarning = _show_warning
    for stream in (sys.stdout, sys.stderr):
        # Redirected on Windows, a stream takes the ANSI code page, which may have no Chinese.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except (DxGraphError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    typer.echo(f"Warning: {message}", err=True)
