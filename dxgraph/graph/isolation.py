"""Keeping readers from seeing half of a load.

Neo4j applies a commit piece by piece, and even one query can see part of it. So a writer first raises `loading` on the
marker node, holds that node's lock while it writes, and advances `revision` with its changes. A reading is whole if the
flag was down and the revision the same before and after it. Readers take no lock, and so never wait for each other.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from dxgraph.errors import ServerError
from dxgraph.graph.connection import Graph, QueryError, Transaction
from dxgraph.graph.queries import query
from dxgraph.graph.schema import read_marker

T = TypeVar("T")
_ATTEMPTS = 100


@contextmanager
def exclusive(graph: Graph) -> Iterator[Transaction]:
    """The transaction in which to change knowledge. The schema must exist."""
    for _ in range(_ATTEMPTS):
        graph.write(query("internal/raise_loading"))
        try:
            with graph.transaction() as transaction:
                # Another command may have lowered the flag before we got the lock.
                if any(row["loading"] for row in transaction.write(query("internal/lock_marker"))):
                    yield transaction
                    return
        finally:
            with suppress(ServerError):
                graph.write(query("internal/lower_loading"))
    raise ServerError("The graph's marker node cannot be locked. Run the command again.")


def read_whole(graph: Graph | Transaction, read: Callable[[], T]) -> T:
    """The result of `read` at a time when no load was being committed."""
    earlier: list[object] = []
    for _ in range(_ATTEMPTS):
        before = read_marker(graph)
        if before.get("loading") and _wait_for_load(graph):
            continue
        try:
            result = read()
        except QueryError as error:
            if error.code != "Neo.ClientError.Statement.EntityNotFound":
                raise
            continue
        if read_marker(graph) != before:
            continue
        # A read-only account can neither wait for the lock nor lower a killed loader's flag: two readings must agree.
        if not before.get("loading") or earlier == [before, result]:
            return result
        earlier = [before, result]
        time.sleep(0.2)
    raise ServerError("The graph keeps changing while it is read. Run the command again when the loads have ended.")


def _wait_for_load(graph: Graph | Transaction) -> bool:
    """Lowering the flag needs the lock, so it waits for a running load. False if this account may not write."""
    try:
        graph.write(query("internal/lower_loading"))
    except QueryError:
        return False
    return True
