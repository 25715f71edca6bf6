"""Importing the Neo4j driver, which is slow where pandas and pyarrow are installed because it imports them."""

import importlib
import sys
from types import ModuleType

_hidden: list[str] = []


def hide_data_frames() -> None:
    """Save over a second of start-up. The driver then takes no pandas or pyarrow value as a query parameter.

    That affects the whole process, so it is for the command line and not for the library. Both still import as usual.
    """
    _hidden[:] = ["pandas", "pyarrow"]


def import_driver() -> ModuleType:
    hidden = [] if "neo4j" in sys.modules else [name for name in _hidden if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]  # None makes an import fail.
    try:
        return importlib.import_module("neo4j")
    finally:
        for name in hidden:
            del sys.modules[name]
