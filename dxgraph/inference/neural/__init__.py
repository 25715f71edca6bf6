"""What the models built on a pretrained encoder share. Importing the package itself needs no torch."""

import os
from importlib.util import find_spec

from dxgraph.errors import DxGraphError


def require_neural(*modules: str) -> None:
    """Call it before importing `modules`, so that a missing extra is one line and not a traceback."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise DxGraphError(f'This needs the neural extra ({missing[0]} is missing): pip install "dxgraph[neural]"')


def default_device() -> str:
    return os.environ.get("DXGRAPH_DEVICE") or "auto"
