"""Workbooks for people who write or review a specialty."""

import os
from pathlib import Path

from dxgraph.api.session import using
from dxgraph.errors import InputError
from dxgraph.etl.loading import read_records
from dxgraph.etl.specialties import CURATED, baseline_of, find_specialty
from dxgraph.etl.workbook import Language, write_workbook
from dxgraph.files.output import check_output
from dxgraph.graph.connection import Graph
from dxgraph.graph.knowledge import read_knowledge


def template(path: str | os.PathLike[str], *, language: Language = "zh", overwrite: bool = False) -> None:
    """Write an empty workbook that explains its columns. Filled in, it is a file for `load`."""
    write_workbook(_new_workbook(Path(path), overwrite), language)


def export_specialty(
    specialty: str,
    path: str | os.PathLike[str],
    graph: Graph | None = None,
    *,
    language: Language = "zh",
    overwrite: bool = False,
) -> dict[str, int]:
    """Write a bundled specialty, with your edits, as a workbook to review. Returns each sheet's number of rows.

    `load` then applies what was changed, added and deleted in it, as a source that `unload` takes back.
    """
    path, folder = _new_workbook(Path(path), overwrite), find_specialty(specialty)
    with using(graph) as connected:
        baseline = baseline_of(folder, read_knowledge(connected, CURATED), read_records(connected))
    write_workbook(path, language, baseline)
    return {name: len(rows) for name, rows in baseline.tables.items()}


def _new_workbook(path: Path, overwrite: bool) -> Path:
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path}: a workbook's name must end in .xlsx.")
    check_output(path)
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Name another output, or give --overwrite.")
    return path
