"""`browser`, `query`, `edit`, `analyze` and `forget`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from dxgraph.domain.library import LibraryQuery, edits, library
from dxgraph.domain.table import AnalysisKind, Table

Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write .jsonl, .csv, .tsv or .xlsx.")]
Parameters = Annotated[list[str] | None, typer.Option("--param", "-p", help="As NAME=VALUE. Repeatable.")]
Show = Annotated[bool, typer.Option("--show", help="Print the Cypher, and run nothing.")]


def browser(
    name: Annotated[str | None, typer.Argument(help="A query or an edit, to put in the editor.")] = None,
    launch: Annotated[bool, typer.Option("--open/--no-open", help="Open the page, or only print its address.")] = True,
) -> None:
    """Open Neo4j Browser on the graph, with a style sheet and a guide."""
    from dxgraph.api import browsing
    from dxgraph.api.querying import library_query
    from dxgraph.api.session import connect
    from dxgraph.server.guide import STYLE
    from dxgraph.server.managed import ManagedServer

    cypher = library_query(name).text if name else None
    with connect() as graph:
        typer.echo(f"Browser   {browsing.browser(graph, cypher=cypher, launch=False)}")
        if graph.address.managed:
            typer.echo(f"Password  in {ManagedServer().password_file}")
        else:
            typer.echo(f"Style     type :style and a space in the editor, then paste {STYLE}")
        # Only now, since a browser that runs in the terminal would hide those lines.
        browsing.browser(graph, cypher=cypher, launch=launch)


def query(
    name: Annotated[str | None, typer.Argument(help="A query of the library. None: list them.")] = None,
    param: Parameters = None,
    show: Show = False,
    cypher: Annotated[str | None, typer.Option(help="Your own statement, in place of NAME.")] = None,
    write: Annotated[bool, typer.Option("--write", help="Allow --cypher to change the database.")] = False,
    output: Output = None,
) -> None:
    """Run a query of the library, or your own Cypher."""
    if name and cypher is not None:
        raise typer.BadParameter("Give either NAME or --cypher.")
    if (write and cypher is None) or (show and not name) or (param and not name and cypher is None):
        raise typer.BadParameter("--write goes with --cypher, --show with NAME, and --param with either.")
    given = _given(param)
    from dxgraph.api import querying

    _check(output)
    if cypher is not None:
        parameters = {key: _json_or_text(value) for key, value in given.items()}
        _give(querying.run_cypher(cypher, parameters=parameters, write=write), output)
    elif not name:
        _give(_listing(querying.queries(), "query", "answer"), output)
    elif show:
        typer.echo(querying.library_query(name).text, nl=False)
    else:
        values = querying.values_for(querying.library_query(name, library()), given)
        if examples := [f"{key}={value}" for key, value in values.items() if key not in given and value != ""]:
            typer.echo(f"Not given, so as in the example: {', '.join(examples)}", err=True)
        _give(querying.query(name, **values), output)


def edit(
    name: Annotated[str | None, typer.Argument(help="An edit. None: list them.")] = None,
    param: Parameters = None,
    show: Show = False,
) -> None:
    """Change the knowledge: evidence, names, urgency, ranges. Running an edit again is safe."""
    if (show or param) and not name:
        raise typer.BadParameter("--show and --param go with NAME.")
    given = _given(param)
    from dxgraph.api import querying

    if not name:
        _give(_listing(edits().values(), "edit", "effect"), None)
    elif show:
        typer.echo(querying.library_query(name).text, nl=False)
    else:
        typer.echo(querying.edit(name, **given))


def analyze(
    kind: Annotated[AnalysisKind, typer.Argument(help="The analysis.")],
    names: Annotated[list[str] | None, typer.Argument(help="Two entities for paths; a disease for similar.")] = None,
    top: Annotated[int, typer.Option(min=1, help="The most rows.")] = 20,
    references: Annotated[bool, typer.Option("--references", help="Include crawled sources.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Also store the rows in the graph.")] = False,
    output: Output = None,
) -> None:
    """Find central findings, similar or confusable diseases, communities, paths or each source's coverage."""
    from dxgraph.api import analysis

    _check(output)
    _give(analysis.analyze(kind, names or (), top=top, references=references, write=write), output)
    if write:
        typer.echo(f"Stored. `dxgraph query saved-analysis -p analysis={kind}` shows it.", err=True)


def forget(
    ids: Annotated[list[str] | None, typer.Argument(help="Ids or keys of cases. None: every case.")] = None,
    analyses: Annotated[bool, typer.Option("--analyses", help="Remove stored analyses, and no case.")] = False,
    traces: Annotated[bool, typer.Option("--traces", help="Remove no case, only what was deleted earlier.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before removing every case.")] = False,
) -> None:
    """Remove the cases that `diagnose --save` stored, from the database's files too. The server pauses meanwhile."""
    from dxgraph.api import analysis, cases

    if bool(ids) + analyses + traces > 1:
        raise typer.BadParameter("Give only one of ids, --analyses and --traces.")
    if analyses:
        typer.echo(f"Analyses removed: {analysis.forget_analyses():,}.")
        return
    if not (ids or traces or yes):
        typer.confirm("Remove every saved case?", abort=True)
    typer.echo(f"Cases removed: {cases.forget([] if traces else ids or None):,}.")
    typer.echo("Earlier backups, and files of notes and results, keep their own copies.", err=True)


def _given(param: list[str] | None) -> dict[str, str]:
    if not all("=" in pair for pair in param or ()):
        raise typer.BadParameter("--param takes NAME=VALUE, as in disease=胃癌.")
    return {key.strip(): value for key, _, value in (pair.partition("=") for pair in param or ())}


def _listing(entries: Iterable[LibraryQuery], name: str, summary: str) -> Table:
    rows = [
        {name: entry.name, "parameters": " ".join(p.name for p in entry.parameters), summary: entry.summary}
        for entry in entries
    ]
    return Table(list(rows[0]), rows)


def _json_or_text(value: str) -> Any:
    try:
        parsed = json.loads(value)
    except ValueError:
        return value
    # Neo4j's integers have 64 bits, and a longer run of digits is an id.
    return value if isinstance(parsed, int) and abs(parsed) >= 2**63 else parsed


def _check(output: Path | None) -> None:
    from dxgraph.reports.answers import check_table_output

    if output:
        check_table_output(output)


def _give(table: Table, output: Path | None) -> None:
    from dxgraph.reports.answers import table_lines, write_answer

    if output:
        write_answer(table, output)
        typer.echo(f"Wrote {len(table):,} rows to {output}.", err=True)
    elif table.rows:
        typer.echo("\n".join(table_lines(table)))
    elif not table.changes:
        typer.echo("No rows.", err=True)
    for change, count in table.changes.items():
        typer.echo(f"{change.replace('_', ' ').capitalize()}: {count:,}", err=True)
