"""Preparing for a machine with no internet."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from dxgraph.server import offline


def prepare_offline(
    folder: str | os.PathLike[str],
    platform: str,
    *,
    python: str | None = None,
    extras: Sequence[str] = (),
    encoder: str | None = None,
) -> None:
    """Fill a new folder with wheels for `platform` and `python` (by default this one's version), the jars of Neo4j and
    GDS, an installer and, if it is named, an encoder.
    """
    offline.prepare(Path(folder), platform, python or "{}.{}".format(*sys.version_info), extras, encoder)
