"""Diagnosis trees, read from a table that names the graph's findings."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

from dxgraph.domain.characters import key_of
from dxgraph.domain.knowledge import Knowledge
from dxgraph.errors import InputError
from dxgraph.etl import cells
from dxgraph.etl.bundled import KNOWLEDGE
from dxgraph.files.rows import Row, read_rows
from dxgraph.text.lexicon import NAMED_LABELS, wordings

BUNDLED_TREES = KNOWLEDGE / "expert_trees.csv"
THRESHOLD = 80.0
_COLUMNS = ("disease", "branch", "cap", "findings", "threshold")
_DEEPEST = 8
_LEAF = re.compile(r"(.+?)\s*[=＝]\s*(\d{1,6}(?:\.\d+)?)")


@dataclass
class Branch:
    """`leaves` maps a finding's place in the knowledge to its score."""

    cap: float = math.inf
    leaves: dict[int, float] = field(default_factory=dict)
    branches: dict[str, "Branch"] = field(default_factory=dict)


@dataclass
class Tree:
    root: Branch = field(default_factory=Branch)
    threshold: float = THRESHOLD


def read_trees(path: Path, knowledge: Knowledge) -> tuple[dict[int, Tree], list[str]]:
    """Each disease's tree, by its place; and a message for each name that the graph lacks, which is left out."""
    places: dict[str, int] = {}
    for wording, place, _ in sorted(wordings(knowledge), key=lambda found: found[2] != "curated"):
        if knowledge.concepts[place].label in NAMED_LABELS:
            places.setdefault(key_of(wording), place)
    diseases = knowledge.labelled("Disease")
    trees: dict[int, Tree] = {}
    lacking = []
    for row in read_rows(path, _COLUMNS):
        name = cells.required(row, "disease")
        if (disease := places.get(key_of(name), -1)) not in diseases:
            lacking.append(f"{row.origin}: the graph has no disease named {name}.")
            continue
        tree = trees.setdefault(disease, Tree())
        branch = _branch_of(row, tree)
        (tree.threshold,) = cells.numbers(row, "threshold") or [tree.threshold]
        (branch.cap,) = cells.numbers(row, "cap") or [branch.cap]
        for item in cells.items(row, "findings"):
            if not (leaf := _LEAF.fullmatch(item)):
                raise InputError(f"{row.origin}: `findings` holds {item!r}, but each is a name and a score: 发热=10.")
            if (finding := places.get(key_of(leaf[1]))) is None:
                lacking.append(f"{row.origin}: the graph has no finding named {leaf[1]}.")
            else:
                branch.leaves[finding] = max(float(leaf[2]), branch.leaves.get(finding, 0))
    return trees, lacking


def _branch_of(row: Row, tree: Tree) -> Branch:
    """症状/疼痛 is a branch of a branch, and an empty cell is the root."""
    branch = tree.root
    names = [name.strip() for name in row.cells.get("branch", "").split("/") if name.strip()]
    if len(names) > _DEEPEST:
        raise InputError(f"{row.origin}: a branch is at most {_DEEPEST} levels deep.")
    for name in names:
        branch = branch.branches.setdefault(name, Branch())
    return branch
