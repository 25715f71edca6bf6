"""The local Neo4j that dxgraph runs for its user."""

import json
import secrets
import shutil
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import psutil

from dxgraph import settings
from dxgraph.errors import ServerError
from dxgraph.server import java

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from dxgraph.server.installation import Installation

_START_SECONDS = 300


class State(NamedTuple):
    """Our record of the last start. `mark` is in the server's command line, since process ids are reused."""

    bolt_port: int = 0
    http_port: int = 0
    mark: str = ""
    pid: int = 0
    ready: bool = False


class ManagedServer:
    """The server whose data is under `home`, DXGRAPH_HOME by default. It outlives the command that starts it."""

    def __init__(self, home: Path | None = None, *, quiet: bool = False) -> None:
        self.folder = (home or settings.home()).resolve() / "neo4j"
        self.password_file = self.folder / "password"
        self.data = self.folder / "data"
        self.data_before_restore = self.folder / "data.before-restore"
        # Where a backup, a restore or a rewrite works. It is also the home of a rewrite's second server.
        self.staging = self.folder / "staging"
        self._quiet = quiet

    @property
    def state(self) -> State:
        try:
            return State(**json.loads((self.folder / "state.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return State()

    @property
    def browser_url(self) -> str:
        return f"http://127.0.0.1:{self.state.http_port}/browser/"

    @property
    def address(self) -> settings.Address:
        password = self.password_file.read_text(encoding="utf-8").strip()
        return settings.Address(f"bolt://127.0.0.1:{self.state.bolt_port}", "neo4j", password, "neo4j", managed=True)

    def process(self) -> psutil.Process | None:
        """The server's process, if there is one, even if it is still starting."""
        state = self.state
        if state.mark:
            # A command killed just as it launched Java had no time to note the process id.
            for pid in [state.pid] if state.pid else psutil.pids():
                with suppress(psutil.Error):
                    if state.mark in (process := psutil.Process(pid)).cmdline():
                        return process
        return None

    def is_ready(self) -> bool:
        # Nobody may use the database of an unfinished restore: the next start puts the old one back.
        settled = self.password_file.exists() and not self.data_before_restore.exists()
        return settled and self.state.ready and self.process() is not None

    def start(self) -> settings.Address:
        """Start the server unless it runs, and return its address once GDS answers."""
        if not self.is_ready():
            with self.locked():
                self.recover()
                self.start_locked()
        return self.address

    def recover(self) -> None:
        """Put back a database that was set aside, and remove the staging folder. The caller holds the lock."""
        if self.data_before_restore.exists():
            self.stop()
            if self.data.exists():
                shutil.rmtree(self.data)
            self.data_before_restore.rename(self.data)
        if self.staging.exists():
            ManagedServer(self.staging).stop()
            shutil.rmtree(self.staging)

    def start_locked(self) -> None:
        """`start`, for a caller that holds the lock."""
        if self.is_ready():
            return
        if not self.password_file.exists():
            self.stop()
        if self.process() is None:
            self._launch()
        self._wait_until_ready()
        self._save(self.state._replace(ready=True))

    def stop(self) -> bool:
        """Stop the server, and say whether it was running."""
        if not self.folder.exists():
            return False
        with self.locked():
            ManagedServer(self.staging).stop()  # one that a killed rewrite left running
            if (process := self.process()) is None:
                return False
            self._save(self.state._replace(ready=False))
            java.stop(process)
            return True

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other commands from starting or stopping this server."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._lock:
                yield
        except OSError as error:
            raise ServerError(
                f"Cannot use {error.filename or self.folder}: {error.strerror}. "
                "DXGRAPH_HOME and DXGRAPH_CACHE must be folders that you can write to."
            ) from error

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.folder / "lock")

    def install(self) -> "Installation":
        """Make the stopped server's folder ready to run, on free ports."""
        from dxgraph.server.installation import Installation

        installation = Installation(self.folder)
        state = State(*_free_ports(self.state.bolt_port, self.state.http_port))
        installation.configure(state.bolt_port, state.http_port)
        installation.install_plugins()
        if not self.password_file.exists():
            installation.set_new_password(self.password_file)
        self._save(state)
        return installation

    def _launch(self) -> None:
        installation = self.install()
        if not self._quiet:
            print("Starting Neo4j...", file=sys.stderr)
        # Neo4j refuses to start if any process has the id that a killed server left here.
        (self.folder / "run" / "neo4j.pid").unlink(missing_ok=True)
        state = self.state._replace(mark=f"-Ddxgraph.server={secrets.token_hex(8)}")
        self._save(state)
        self._save(state._replace(pid=installation.launch(state.mark)))

    def _wait_until_ready(self) -> None:
        from dxgraph.server.health import gds_answers

        deadline = time.monotonic() + _START_SECONDS
        logs = self.folder / "logs"
        while time.monotonic() < deadline:
            time.sleep(0.2)
            if self.process() is None:
                raise ServerError(f"Neo4j stopped while starting. The cause is in console.log or neo4j.log in {logs}.")
            if gds_answers(self.state.http_port, self.address, self.folder):
                return
        raise ServerError(f"Neo4j did not answer within {_START_SECONDS} s. See {logs}, then run `dxgraph down`.")

    def _save(self, state: State) -> None:
        from dxgraph.server.installation import write_private

        write_private(self.folder / "state.json", json.dumps(state._asdict()))


def _free_ports(*preferred: int) -> tuple[int, int]:
    """The last ports where they are still free, so that bookmarks and scripts keep working."""
    ports = []
    with ExitStack() as held:
        for port in preferred:
            try:
                listener = socket.create_server(("127.0.0.1", port))
            except OSError:
                listener = socket.create_server(("127.0.0.1", 0))
            ports.append(held.enter_context(listener).getsockname()[1])
    return ports[0], ports[1]
