"""The words that qualify or delimit findings, kept as data in `knowledge/`."""

import csv
from functools import cache
from importlib.resources import files

from dxgraph.domain.characters import fold


@cache
def word_lists(table: str) -> dict[str, tuple[str, ...]]:
    """Each kind in a two-column table, with its folded words."""
    _, *rows = csv.reader((files("dxgraph") / "knowledge" / table).read_text("utf-8-sig").splitlines())
    return {kind: tuple(fold(words).split("|")) for kind, words in rows}
