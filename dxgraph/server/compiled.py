"""Copies of what commands build from the managed graph, each good until the database is next written or started."""

import hashlib
import hmac
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol, TypeVar

from dxgraph.server.managed import ManagedServer
from dxgraph.settings import Address

T = TypeVar("T")
_SEAL_BYTES = hashlib.sha256().digest_size


class Database(Protocol):
    address: Address

    def last_transaction(self) -> str: ...


def compiled(database: Database, name: str, build: Callable[[], T], given: object = None) -> T:
    """What `build` returns, which may depend on nothing but the graph, dxgraph's own files and `given`.

    A copy is sealed with the server's password and all that it depends on. So one that is stale, damaged or written by
    someone else is never unpickled. Nothing tells us when a user's own server was restored, so that gets no copy.
    """
    server = ManagedServer()
    if (state := _state(database, server)) is None:
        return build()
    key = repr((database.address.password, state, name, given, _code_version())).encode()
    file = server.folder / "compiled" / name
    with suppress(OSError):
        stored = memoryview(file.read_bytes())
        if hmac.compare_digest(stored[:_SEAL_BYTES], _seal(key, stored[_SEAL_BYTES:])):
            copy: T = pickle.loads(stored[_SEAL_BYTES:])
            return copy
    built = build()
    if _state(database, server) == state:
        # A full disk, or a property of a type that cannot be pickled, only costs the next command some time.
        with suppress(OSError, pickle.PicklingError, TypeError):
            content = pickle.dumps(built, pickle.HIGHEST_PROTOCOL)
            _replace(file, _seal(key, content) + content)
    return built


def _state(database: Database, server: ManagedServer) -> tuple[str, str] | None:
    """A restored database counts its transactions anew, but it is always started anew too, under another mark."""
    with suppress(OSError):
        if database.address.managed and database.address == server.address:
            transaction = database.last_transaction()
            return (transaction, server.state.mark) if transaction else None
    return None


def _seal(key: bytes, content: bytes | memoryview) -> bytes:
    return hmac.digest(key, content, "sha256")


@cache
def _code_version() -> str:
    package = Path(__file__).parents[1]
    patterns = ("**/*.py", "cypher/internal/*", "knowledge/*.csv", "knowledge/language/*")
    files = sorted(str(file) for pattern in patterns for file in package.glob(pattern))
    changes = [(file, stat.st_mtime_ns, stat.st_size) for file, stat in zip(files, map(os.stat, files), strict=True)]
    return repr((sys.version, sys.prefix, changes))


def _replace(file: Path, content: bytes) -> None:
    file.parent.mkdir(mode=0o700, exist_ok=True)
    with TemporaryDirectory(dir=file.parent) as draft:
        Path(draft, file.name).write_bytes(content)
        Path(draft, file.name).replace(file)
