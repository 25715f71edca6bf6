"""Finding repeated ids without holding them all."""

import sqlite3
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Protocol, TypeVar

from dxgraph.errors import InputWarning

_SHOWN = 5


class _Identified(Protocol):
    @property
    def id(self) -> str: ...


Item = TypeVar("Item", bound=_Identified)


def reporting_repeats(items: Iterable[Item], source: str) -> Iterator[Item]:
    """Every item, and then one warning if ids were repeated."""
    count, shown = 0, list[str]()
    # A nameless database spills to a temporary file, so memory stays flat. It holds hashes, never ids.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE ids (hash INTEGER PRIMARY KEY)")
        for place, item in enumerate(items, 1):
            if not seen.execute("INSERT OR IGNORE INTO ids VALUES (?)", (hash(item.id),)).rowcount:
                count += 1
                if count <= _SHOWN:
                    shown.append(str(place))  # the id may be a name or an identity card's number
            yield item
    if count:
        message = f"{source}: {count} row(s) have a duplicate id, such as row {', '.join(shown)} of the results."
        warnings.warn(f"{message} Each has its own result.", InputWarning, stacklevel=2)
