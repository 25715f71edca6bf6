"""The one way in which training and evaluation read labelled records."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dxgraph.api.diagnosis import network_knowledge
from dxgraph.api.session import using
from dxgraph.domain.records import Record
from dxgraph.errors import InputError, InputWarning
from dxgraph.etl import bundled
from dxgraph.files.label_columns import LabelOptions
from dxgraph.files.labelled import read_labelled
from dxgraph.graph.connection import Graph
from dxgraph.inference.linking import LabelLink, Linker, links_of_labels, unlinked
from dxgraph.text.reader import Reader

# A file, several files, a data frame, mappings, or records already read. Here a str is a file's name.
Data = str | os.PathLike[str] | Iterable[Any]

CASEBOOK = "casebook"


def labelled_records(data: Data, options: LabelOptions | None = None, reader: Reader | None = None) -> list[Record]:
    """Notes with their labels. With a `reader`, labels are linked to its graph's diseases; a warning lists the rest.

    `"casebook"` names the bundled, model-written cases, and `"casebook:liver"` one group of them.
    """
    options = options or LabelOptions()
    if hasattr(data, "itertuples"):
        records = read_labelled([data], options)  # type: ignore[list-item]
    elif not (items := [data] if isinstance(data, str | os.PathLike | Mapping) else list(data)):
        raise InputError("There are no records.")
    elif isinstance(items[0], Record):
        records = items  # type: ignore[assignment]
    elif isinstance(items[0], str | os.PathLike):
        records = read_labelled([path for item in items for path in _files(item)], options)
    else:
        records = read_labelled([items], options)
    return records if reader is None else link_records(records, reader, options)


def link_records(records: list[Record], reader: Reader, options: LabelOptions | None = None) -> list[Record]:
    """The second half of `labelled_records`, for a caller that reads its files before it opens the graph."""
    records = linker_of(reader, options).link_records(records)
    if names := unlinked(records):
        message = f"{len(names):,} label(s) name no disease in the graph. `dxgraph labels` lists them."
        warnings.warn(message, InputWarning, stacklevel=2)
    return records


def label_links(data: Data, graph: Graph | None = None, *, labelling: LabelOptions | None = None) -> list[LabelLink]:
    """Each distinct label with the diseases that it is linked to: the unlinked first, then the least certain."""
    records = labelled_records(data, labelling)
    with using(graph) as connected:
        reader = Reader(network_knowledge(connected))
    return links_of_labels(linker_of(reader, labelling).link_records(records))


def linker_of(reader: Reader, options: LabelOptions | None) -> Linker:
    return Linker(reader, Path(options.mapping) if options and options.mapping else None)


def _files(item: Any) -> list[Path]:
    name, _, group = str(item).partition(":")
    if name != CASEBOOK or Path(name).exists():
        return [Path(item)]
    groups = {path.stem: path for path in sorted((bundled.KNOWLEDGE / CASEBOOK).glob("*.jsonl"))}
    if group and group not in groups:
        raise InputError(f"The casebook has no group `{group}`. Its groups are: {', '.join(groups)}.")
    return [groups[group]] if group else list(groups.values())
