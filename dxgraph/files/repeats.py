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
    count, shown = 0, dict[str, None]()
    # A nameless database spills to a temporary file, so memory stays flat. It holds hashes, never ids.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE ids (hash INTEGER PRIMARY KEY)")
        for item in items:
            if not seen.execute("INSERT OR IGNORE INTO ids VALUES (?)", (hash(item.id),)).rowcount:
                count += 1
                if len(shown) < _SHOWN:
                    shown[item.id] = None
            yield item
    if count:
        message = f"{source}: {count} row(s) have a duplicate id, such as {', '.join(shown)}. Each has its own result."
        warnings.warn(message, InputWarning, stacklevel=2)
