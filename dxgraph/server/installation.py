"""A Neo4j home folder made ready to run: plugins, configuration, password and the command lines that use them."""

import os
import secrets
import shutil
import subprocess
import zipfile
from pathlib import Path

from dxgraph import settings
from dxgraph.errors import ServerError
from dxgraph.server import distribution, guide, java

_OPENED = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]
# On a few cores the optimising compiler and the concurrent collector cost more than our short queries gain from them.
_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseParallelGC", *_OPENED)
# On Windows, Java passes its arguments through the ANSI code page, which may lack the characters of a user's name.
# So no argument holds an absolute path: Java runs in the home folder, where this jar points to the cache.
_CLASS_PATH = "conf/class-path.jar"


class Installation:
    """Java and the pinned jars, for the home `folder`. Fetches the jars if need be."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._java = java.find_java()
        self._jars = distribution.fetch(distribution.pinned_jars())

    def configure(self, bolt_port: int, http_port: int) -> None:
        for name in ("conf", "import", "logs"):
            (self.folder / name).mkdir(exist_ok=True)
        template = Path(__file__).with_name("neo4j.conf").read_text(encoding="utf-8")
        browser = {"style": guide.style_line(), "guide": guide.install_guide(self._jars / "web")}
        configuration = template.format(bolt_port=bolt_port, http_port=http_port, **browser)
        (self.folder / "conf" / "neo4j.conf").write_text(configuration, encoding="utf-8")
        write_class_path(self.folder / _CLASS_PATH, [self._jars / "web", *sorted((self._jars / "lib").glob("*.jar"))])

    def install_plugins(self) -> None:
        for outdated in (self.folder / "plugins").glob("org.neo4j.gds-*.jar"):
            outdated.unlink()
        shutil.copytree(self._jars / "plugins", self.folder / "plugins", dirs_exist_ok=True)

    def set_new_password(self, file: Path) -> None:
        """Generate the password. Accounts live in the system database, apart from the graph, so it is made anew."""
        for name in ("dbms", "databases/system", "transactions/system"):
            shutil.rmtree(self.folder / "data" / name, ignore_errors=True)
        password = secrets.token_hex(16)
        # Java reads arguments from an @file, which keeps the password out of the process list.
        arguments = self.folder / "arguments"
        write_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
        try:
            self._run_tool("set the password", ["@arguments"])
        finally:
            arguments.unlink()
        write_private(file, password)

    def administer(self, purpose: str, *arguments: str) -> None:
        """Run neo4j-admin. `purpose` completes "Neo4j could not ..." if it fails."""
        self._run_tool(purpose, ["org.neo4j.cli.AdminTool", *arguments])

    def launch(self, mark: str) -> int:
        """Start the server with `mark` in its command line, and return its process id."""
        class_path = os.pathsep.join([_CLASS_PATH, str(Path("plugins", "*"))])
        command = [self._java, mark, f"-Xmx{settings.heap()}", "-Dfile.encoding=UTF-8", *_JVM, "-cp", class_path]
        # An empty path is the working folder too, and Neo4j refuses ".".
        command += ["org.neo4j.server.CommunityEntryPoint", "--home-dir=", "--config-dir=conf"]
        with (self.folder / "logs" / "console.log").open("wb") as log:
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=java.environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **java.detached(),
            )
        process.returncode = 0  # It is meant to outlive us, so Popen need not warn that it still runs.
        return process.pid

    def _run_tool(self, purpose: str, arguments: list[str]) -> None:
        result = subprocess.run(
            [self._java, *_JVM, "-cp", _CLASS_PATH, *arguments],
            cwd=self.folder,
            env=java.environment() | {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(self.folder / "conf")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if result.returncode:
            log = self.folder / "logs" / "admin.log"
            log.write_bytes(result.stdout + result.stderr)
            raise ServerError(f"Neo4j could not {purpose}. The cause is in {log}.")


def write_class_path(jar: Path, entries: list[Path]) -> None:
    """A jar that holds nothing but the addresses of these jars and folders, as URLs, which are ASCII."""
    line = "Class-Path: " + " ".join(entry.as_uri() + "/" * entry.is_dir() for entry in entries)
    # A manifest's lines have 72 bytes at most, and go on after a space.
    folded = "\n ".join(line[start : start + 70] for start in range(0, len(line), 70))
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\n{folded}\n")


def write_private(path: Path, text: str) -> None:
    """Write a file whole or not at all, readable by its owner alone."""
    part = path.with_name(f"{path.name}.part")
    part.unlink(missing_ok=True)
    part.touch(mode=0o600)
    part.write_text(text, encoding="utf-8")
    part.replace(path)
