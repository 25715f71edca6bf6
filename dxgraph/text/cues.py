"""The words that qualify or delimit findings, kept as data in `knowledge/language/`."""

import csv
import re
from functools import cache
from importlib.resources import files
from itertools import product

from dxgraph.domain.characters import fold


@cache
def word_lists(table: str) -> dict[str, tuple[str, ...]]:
    """Each kind in a two-column table, with its folded words. Rows of one kind add up.

    `未/没+见+/到` is 未见, 未见到, 没见 and 没见到: `+` joins places, and `/` offers alternatives for one.
    """
    _, *rows = csv.reader((files("dxgraph") / "knowledge" / "language" / table).read_text("utf-8-sig").splitlines())
    lists: dict[str, tuple[str, ...]] = {}
    for kind, cell in rows:
        lists[kind] = (*lists.get(kind, ()), *(word for entry in fold(cell).split("|") for word in _spelt_out(entry)))
    return lists


def any_of(table: str, *kinds: str) -> str:
    """A regular expression for the words of these kinds, longest first."""
    words = {word for kind in kinds for word in word_lists(table)[kind]}
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))})"


def _spelt_out(entry: str) -> list[str]:
    if "+" not in entry:
        return [entry]
    return ["".join(choice) for choice in product(*(place.split("/") for place in entry.split("+")))]
