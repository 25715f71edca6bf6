"""Building many small objects quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_rarely() -> None:
    """For a process of our own. A caller's process keeps its settings, and gets `collector_paused` instead."""
    gc.set_threshold(100_000)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Knowledge is many tuples and no cycles. Python's collector would walk them again and again as they are made."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
