"""Neo4j, GDS and Browser as pinned Maven artifacts, fetched once into the user's cache.

They are GPL-3, so they are never bundled and run only as a separate process.
"""

import hashlib
import shutil
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from dxgraph import settings
from dxgraph.errors import ServerError

PINS = Path(__file__).with_name("jars.txt")
_ATTEMPTS = 3


class Jar(NamedTuple):
    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @property
    def path(self) -> Path:
        """Its place in the distribution. GDS is found only in a folder of plugins."""
        name = "-".join(filter(None, self[1:]))
        return Path("plugins" if self.group == "org.neo4j.gds" else "lib", f"{name}.jar")


def pinned_jars() -> list[Jar]:
    rows = (line.split() for line in PINS.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
    return [Jar(sha256, *coordinates.split(":")) for coordinates, sha256 in rows]


def fetch(jars: Sequence[Jar]) -> Path:
    """The folder that holds these jars, after downloading any that are missing or damaged."""
    version = hashlib.sha256("".join(jar.sha256 for jar in jars).encode()).hexdigest()[:12]
    folder = settings.cache() / f"neo4j-{version}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if missing := [jar for jar in jars if not _is_whole(folder / jar.path, jar)]:
            _download_all(missing, folder)
        for jar in jars:
            if jar.artifact == "neo4j-browser" and not (folder / "web").exists():
                # Browser is served from a jar only if the jar's path is plain ASCII.
                with zipfile.ZipFile(folder / jar.path) as archive:
                    archive.extractall(folder / "web.part")
                (folder / "web.part").rename(folder / "web")
    return folder


def _is_whole(path: Path, jar: Jar) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == jar.sha256


def _download_all(jars: list[Jar], folder: Path) -> None:
    from rich.console import Console
    from rich.progress import track

    # jgo trusts whatever it finds here, even the half of a jar that an interrupted run left.
    shutil.rmtree(folder / "downloads", ignore_errors=True)
    pool = ThreadPoolExecutor(8)
    try:
        downloads = as_completed([pool.submit(_download, jar, folder) for jar in jars])
        for download in track(downloads, "Fetching Neo4j and GDS, once", len(jars), console=Console(stderr=True)):
            download.result()
    finally:
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(folder / "downloads", ignore_errors=True)


def _download(jar: Jar, folder: Path) -> None:
    from jgo.maven import MavenContext

    mirror = settings.maven_mirror()
    maven = MavenContext(
        repo_cache=folder / "downloads", local_repos=[], remote_repos={"mirror": mirror} if mirror else None, timeout=30
    )
    artifact = maven.project(jar.group, jar.artifact).at_version(jar.version).artifact(classifier=jar.classifier)
    for _ in range(_ATTEMPTS):
        try:
            path = artifact.resolve()
        except RuntimeError:
            cause = "the repository does not serve it"
        except OSError as error:
            cause = error.strerror or type(error).__name__
        else:
            if _is_whole(path, jar):
                (folder / jar.path).parent.mkdir(exist_ok=True)
                path.replace(folder / jar.path)
                return
            cause = "its SHA-256 is not the pinned one"
        if artifact.cached_path:
            artifact.cached_path.unlink(missing_ok=True)
    raise ServerError(
        f"Cannot fetch {jar.path.name} ({cause}). Check the network and run the command again, which resumes; "
        "or set DXGRAPH_MAVEN_MIRROR to a Maven repository that you can reach."
    )
