"""The whole managed database as one file, in the format of `neo4j-admin database dump`."""

import shutil
from collections.abc import Callable
from pathlib import Path

from dxgraph.errors import InputError
from dxgraph.server.managed import ManagedServer
from dxgraph.settings import Address

_DUMP = "neo4j.dump"


def backup(server: ManagedServer, file: Path) -> None:
    """Write `file`, whole or not at all. Community Edition dumps only a stopped database, so the server pauses."""
    if not (server.data.exists() or server.data_before_restore.exists()):
        raise InputError(f"There is no database in {server.folder} to back up. Check DXGRAPH_HOME.")
    if file.is_dir() or not file.parent.is_dir():
        raise InputError(f"{file}: name a file in a folder that exists.")
    with server.locked():
        was_running = server.process() is not None
        server.start()  # A killed server's database can be dumped only after it has recovered.
        server.stop()
        staging = _empty_staging(server)
        try:
            server.install().administer("dump the database", "database", "dump", "neo4j", f"--to-path={staging.name}")
            _publish(staging / _DUMP, file)
        finally:
            shutil.rmtree(staging)
            if was_running:
                server.start()


def restore(server: ManagedServer, file: Path, verify: Callable[[Address], object] = lambda address: None) -> None:
    """Replace the database and leave the server running. The old one is kept until `verify` accepts the new."""
    if not file.is_file():
        raise InputError(f"{file}: no such file.")
    with server.locked():
        was_running = server.process() is not None
        server.stop()
        staging = _empty_staging(server)
        try:
            _load_beside(server, file, staging)
            server.data.rename(server.data_before_restore)
            (staging / "data").rename(server.data)
            server.start_locked()
            verify(server.address)
            server.data_before_restore.rename(staging / "replaced")
        finally:
            server.recover()
            if was_running:
                server.start()


def _load_beside(server: ManagedServer, file: Path, staging: Path) -> None:
    """Make `staging`/data: the present accounts with the backup's graph."""
    installation = server.install()
    server.data.mkdir(exist_ok=True)
    shutil.copytree(server.data, staging / "data", ignore=shutil.ignore_patterns("neo4j"))
    shutil.copyfile(file, staging / _DUMP)
    (staging / "load.conf").write_text(f"server.directories.data={staging.name}/data\n", encoding="utf-8")
    installation.administer(
        f"read {file} as a backup, and the database is unchanged",
        *("database", "load", "neo4j", f"--from-path={staging.name}", f"--additional-config={staging.name}/load.conf"),
    )


def _empty_staging(server: ManagedServer) -> Path:
    server.recover()
    server.staging.mkdir()
    return server.staging


def _publish(dump: Path, file: Path) -> None:
    part = file.with_name(f"{file.name}.part")
    try:
        part.unlink(missing_ok=True)
        part.touch(mode=0o600)  # Saved cases are patients' data.
        shutil.copyfile(dump, part)
        part.replace(file)
    except OSError as error:
        part.unlink(missing_ok=True)
        raise InputError(f"Cannot write {file}: {error.strerror}.") from error
