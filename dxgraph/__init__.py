"""Chinese clinical notes in, ranked and explained diagnoses out. docs/python.md describes the API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dxgraph.api.public import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `dxgraph --help` and each worker start fast.
    if not name.startswith("_"):
        from importlib.util import find_spec

        if find_spec(f"{__name__}.{name}") is None:
            return getattr(import_module("dxgraph.api.public"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
