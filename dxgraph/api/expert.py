"""The expert system, on the bundled trees or on the user's own."""

import os
import warnings
from pathlib import Path

import dxgraph.reports.classification  # noqa: F401  (registers the result's terminal form)
from dxgraph.errors import InputError, KnowledgeWarning
from dxgraph.etl.load_report import refuse
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.expert.predictor import ExpertSystem
from dxgraph.inference.expert.trees import BUNDLED_TREES, read_trees


def expert_system(
    diagnoser: Diagnoser, trees: str | os.PathLike[str] | None = None, threshold: float | None = None
) -> ExpertSystem:
    """A predictor that scores diagnosis trees on what `diagnoser` reads. `threshold` replaces every tree's own."""
    path = Path(trees or BUNDLED_TREES)
    found, lacking = read_trees(path, diagnoser.reader.knowledge)
    if trees:
        refuse(lacking)
    elif lacking:
        # The user may have renamed or deleted a finding, which must not stop the other trees.
        warnings.warn(f"Skipped {len(lacking)} name(s) in the bundled trees. {lacking[0]}", KnowledgeWarning, 2)
    if not found:
        raise InputError(f"{path}: it has no tree for a disease in the graph.")
    if threshold is not None:
        for tree in found.values():
            tree.threshold = threshold
    return ExpertSystem(diagnoser, found)
