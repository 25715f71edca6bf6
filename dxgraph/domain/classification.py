"""The answers of the classifier and of the expert system."""

# ruff: noqa: RUF012  (msgspec copies an empty default for each struct)
from msgspec import Struct

from dxgraph.domain.results import Diagnoses, Result


class LabelScore(Struct, frozen=True, gc=False):
    """`score` is a margin, or ML-kNN's log-odds: above 0 speaks for the label. It is not a probability."""

    name: str
    score: float
    selected: bool


class Classification(Result, frozen=True, kw_only=True):
    labels: list[LabelScore] = []
    notice: str | None = None


class ScoredNode(Struct, frozen=True):
    """A finding, or a branch with `children`. `most` is the finding's score if present, or the branch's cap."""

    name: str
    score: float
    most: float | None
    children: "list[ScoredNode]" = []


class ScoredTree(Struct, frozen=True):
    """The root is named after the disease, which is selected if its score is above `threshold`."""

    root: ScoredNode
    threshold: float


class TreeDiagnoses(Diagnoses, frozen=True, kw_only=True):
    """`trees` has one entry for each of `diagnoses`."""

    trees: list[ScoredTree] = []
