"""Writing the managed database anew.

Neo4j overwrites nothing that it deletes: it stays in the store, the indexes and the transaction log, and so in every
dump. Community Edition has no tool that compacts a store. Only a new one is sure to hold none of it.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from dxgraph.errors import ServerError
from dxgraph.server.managed import ManagedServer
from dxgraph.settings import Address

Step = Callable[[Address, IO[bytes]], object]


def rewrite(server: ManagedServer, read: Step, write: Step) -> None:
    """`read` gets a copy of the database and a spool, and `write` an empty database and that spool.

    What `write` made then takes the place of the database, which until that moment is untouched. Both work on a second
    server with ports of its own, so that no other client can read half a graph or write what would be lost.
    """
    with server.locked():
        server.stop()
        server.recover()
        second, logs = ManagedServer(server.staging, quiet=True), server.folder / "logs"
        try:
            _build(server, second, read, write)
            _replace_data(server, second)
        except (OSError, ServerError) as error:
            with suppress(OSError):
                shutil.copytree(second.folder / "logs", logs, dirs_exist_ok=True)
            cause = str(error).replace(str(second.folder), str(server.folder))[:300]
            raise ServerError(
                f"The database is unchanged, since it could not be written anew (that needs disk space for two more "
                f"copies of it). {cause}"
            ) from error
        finally:
            server.recover()
        server.start()


def _build(server: ManagedServer, second: ManagedServer, read: Step, write: Step) -> None:
    shutil.copytree(server.data, second.data)
    shutil.copy(server.password_file, second.password_file)
    with TemporaryFile(dir=server.staging) as spool:
        read(second.start(), spool)
        second.stop()
        for part in ("databases", "transactions"):
            shutil.rmtree(second.data / part / "neo4j")
        write(second.start(), spool)
        second.stop()


def _replace_data(server: ManagedServer, second: ManagedServer) -> None:
    # A failed query is logged with its values, and a crash of Java with pieces of its memory.
    for log in [*(server.folder / "logs").glob("*.log*"), *server.folder.glob("hs_err_pid*.log")]:
        log.unlink()
    server.data.rename(server.data_before_restore)
    second.data.rename(server.data)
    server.data_before_restore.rename(server.staging / "replaced")
