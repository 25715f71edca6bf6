"""What the environment decides: where dxgraph keeps things, and which Neo4j it talks to."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Address:
    """A Neo4j database and the account to use there. `managed` means that dxgraph runs the server itself."""

    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None
    managed: bool = False


def home() -> Path:
    """The folder that holds the managed server's data."""
    return _folder("DXGRAPH_HOME", platformdirs.user_data_path("dxgraph", appauthor=False) / "home")


def cache() -> Path:
    """The folder for downloads, which all homes share."""
    return _folder("DXGRAPH_CACHE", platformdirs.user_cache_path("dxgraph", appauthor=False))


def knowledge() -> Path:
    """The folder whose tables and casebook count as the bundled ones."""
    return _folder("DXGRAPH_KNOWLEDGE", Path(__file__).parent / "knowledge")


def maven_mirror() -> str | None:
    return os.environ.get("DXGRAPH_MAVEN_MIRROR", "").rstrip("/") or None


def heap() -> str:
    """The most memory that the managed server's heap may take, as Java writes it."""
    return os.environ.get("DXGRAPH_HEAP") or "2g"


def own_browser() -> str | None:
    """Where the user's own server serves Neo4j Browser, if not at the usual place."""
    return os.environ.get("DXGRAPH_BROWSER_URL") or None


def own_server() -> Address | None:
    """The user's own server, if NEO4J_URI names one."""
    if not (uri := os.environ.get("NEO4J_URI")):
        return None
    return Address(
        uri,
        os.environ.get("NEO4J_USERNAME") or "neo4j",
        os.environ.get("NEO4J_PASSWORD", ""),
        os.environ.get("NEO4J_DATABASE") or None,
    )


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()
