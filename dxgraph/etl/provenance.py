"""Whether a load is a source's own file again. A name that was merely taken from a file must not replace another's."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from dxgraph.domain.facts import Source
from dxgraph.errors import InputError
from dxgraph.etl.records import Record
from dxgraph.graph.identity import NodeId

_SUBJECTS = ("Disease", "Syndrome")


def read_from(source: Source, paths: Sequence[Path], named_by_user: bool) -> Source:
    # Neo4j stores no name that is not valid Unicode.
    files = sorted({str(path.resolve()).encode(errors="backslashreplace").decode() for path in paths})
    return replace(source, files=files, named_by_user=named_by_user)


def check_replacement(source: Source, earlier: Record, merged: Record) -> None:
    """Refuses `source` if it would replace other files than its own. `merged` is what `earlier` would become."""
    if source.named_by_user or not (source.files and earlier.loaded):
        return
    left_out = [file for file in earlier.files if not any(Path(file).is_relative_to(given) for given in source.files)]
    if earlier.files and not left_out:
        return
    # A file that is gone may have moved, and 0.1.0 recorded none. Only the content can then tell.
    if not any(map(os.path.exists, left_out)) and _is_a_revision(earlier, merged):
        return
    origin = f"from {left_out[0]}" if left_out else "from a file with other content"
    other_name = f"{Path(source.files[0]).parent.name}-{source.name}"
    raise InputError(
        f"The source {source.name} was loaded {origin}, and this would remove its facts, so nothing was loaded. "
        f"Give --source {other_name}, or another new name, to have both; or --source {source.name} to replace it."
    )


def _is_a_revision(earlier: Record, merged: Record) -> bool:
    """It keeps most of the rows, and does not trade diseases for others, as a file from the same template would."""
    if earlier.version == merged.version:
        return True
    before, after = _rows(earlier), {*_rows(merged), *merged.deleted_edges, *merged.deleted_nodes}
    was_about, is_about = _subjects(earlier), _subjects(merged)
    trades = was_about - is_about - merged.deleted_nodes.keys() and is_about - was_about
    return 2 * len(after.intersection(before)) > len(before) and not trades


def _rows(record: Record) -> Collection[object]:
    return record.offers or record.edges or [node for node, claim in record.nodes.items() if not claim.leftover]


def _subjects(record: Record) -> set[NodeId]:
    return {end for edge in (*record.edges, *record.deleted_edges) for end in edge[::2] if end[0] in _SUBJECTS}
