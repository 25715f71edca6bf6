"""The review table: every notice of a load, for a person to work through."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from dxgraph.errors import InputError
from dxgraph.etl.load_report import LoadReport, Notice
from dxgraph.files.output import TABLE_SUFFIXES, check_output, write_table


def check_review(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuses before anything is loaded. Inside a folder of tables, the next load would take it for one of them."""
    inputs = list(inputs)
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{path}: the review table's name must end in {', '.join(TABLE_SUFFIXES)}.")
    check_output(path, inputs)
    if any(folder.resolve() in path.resolve().parents for folder in inputs):
        raise InputError(f"{path}: this is inside a folder that is being loaded. Write the review table elsewhere.")


def write_review(path: Path, reports: Iterable[LoadReport]) -> None:
    write_table(
        path, ["source", *Notice._fields], ([report.source, *row] for report in reports for row in _rows(report))
    )


def _rows(report: LoadReport) -> Iterator[Sequence[str]]:
    """A dry run lists every name. A load lists those that do not mean just what they say."""
    yield from report.notices
    for join in report.joins:
        if report.dry_run or join.how not in ("new", "name"):
            yield "new" if join.how == "new" else "joined", f"{join.label} {join.name}", join.message, join.origin
    yield from ((case.effect, case.id, case.message, "") for case in report.changed_cases)
