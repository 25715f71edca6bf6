"""Finding Java, and starting and stopping a Java process on each platform."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from dxgraph.errors import ServerError

OLDEST = 17
_INSTALL = {"win32": "winget install Microsoft.OpenJDK.21", "darwin": "brew install --cask temurin@21"}
# Windows has no SIGTERM. Java shuts down cleanly on Ctrl-C, which only a process attached to its console can send.
_SEND_CTRL_C = (
    "import ctypes, sys; k = ctypes.windll.kernel32; k.FreeConsole(); "
    "k.AttachConsole(int(sys.argv[1])) and k.SetConsoleCtrlHandler(None, True) and k.GenerateConsoleCtrlEvent(0, 0)"
)


def find_java() -> str:
    """The first Java that is new enough, under JAVA_HOME or on the PATH."""
    java_home = os.environ.get("JAVA_HOME")
    candidates = [java_home and shutil.which("java", path=Path(java_home, "bin")), shutil.which("java")]
    found = "none was found"
    for java in filter(None, candidates):
        banner = subprocess.run([java, "-version"], capture_output=True, check=False).stderr
        if version := re.search(rb'version "(?:1\.)?(\d+)', banner):
            if int(version[1]) >= OLDEST:
                return str(Path(java).absolute())
            found = f"{java} is Java {int(version[1])}"
    install = _INSTALL.get(sys.platform, "sudo apt install openjdk-17-jre-headless")
    raise ServerError(f"Neo4j needs Java {OLDEST} or later, and {found}. Install it (`{install}`) or set JAVA_HOME.")


def environment() -> dict[str, str]:
    """Ours, without the settings of any other Neo4j, and with a locale in which Java can read Chinese paths."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    return variables | {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}


def detached() -> dict[str, Any]:
    """Arguments of Popen for a process that outlives the command and its terminal."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        # A killed process shows as a zombie while its other threads still hold the store's lock.
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    return False


def stop(process: psutil.Process, patience: float = 90) -> None:
    """Ask the process to stop, and kill it if it does not. Neo4j recovers from its log in that case."""
    with suppress(psutil.NoSuchProcess):
        if sys.platform == "win32":
            subprocess.run([sys.executable, "-c", _SEND_CTRL_C, str(process.pid)], check=False, **detached())
        else:
            process.terminate()
        if not _ends_within(process, patience):
            process.kill()
            _ends_within(process, patience)


def _ends_within(process: psutil.Process, seconds: float) -> bool:
    # One long wait would never see the end of an orphan that nothing reaps, as in a container.
    for _ in range(int(seconds * 10)):
        if not is_alive(process):
            return True
        with suppress(psutil.TimeoutExpired):
            process.wait(0.1)
    return False
