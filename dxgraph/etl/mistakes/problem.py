"""A mistake or a weakness in the knowledge, as the user is told of it."""

from typing import NamedTuple

from dxgraph.graph.part import PartNode

_BEFORE_MEND = "\n    "


class Problem(NamedTuple):
    kind: str
    message: str

    @property
    def mend(self) -> str:
        """The Cypher statement that ends the message, on a line of its own, if there is one."""
        return self.message.rpartition(_BEFORE_MEND)[2] if _BEFORE_MEND in self.message else ""

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


class Mistake(NamedTuple):
    """`node` is the one whose row of a table would mend it too.

    A mistake `stops` predictors if going on could hide an alert, or rule a disease out for the wrong patients.
    """

    kind: str
    text: str
    mend: str
    node: PartNode | None = None
    stops: bool = False

    def problem(self, row: str = "") -> Problem:
        return Problem(self.kind, f"{row}{': ' * bool(row)}{self.text}{_BEFORE_MEND}{self.mend}")


def described(node: PartNode) -> str:
    name = node.name or node.key or "that has no name"
    return f"the {node.label.lower() if node.labels else 'node'} {name}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
