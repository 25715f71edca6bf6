"""What a load did, and what in it needs a person's eye."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from dxgraph.errors import InputError
from dxgraph.graph.identity import NodeId
from dxgraph.graph.snapshot import EdgeId

_PROBLEMS_SHOWN = 20


class Notice(NamedTuple):
    """One row of the review table.

    kept        the user's edit or deletion stays, and the source has not changed there
    conflict    it stays although the source now says something else
    skipped     a row was not loaded, because the user deleted a node that it needs
    clash       names or values of the source disagree with each other or with another source
    overridden  the user deleted it, and another source supplies it
    counted     what was made of records or triples
    undivided   a syndrome's name, or part of it, names no element
    """

    kind: Literal["kept", "conflict", "skipped", "clash", "overridden", "counted", "undivided"]
    subject: str
    message: str
    origin: str = ""


@dataclass(frozen=True)
class LoadReport:
    source: str
    nodes_added: int = 0
    nodes_changed: int = 0
    nodes_removed: int = 0
    edges_added: int = 0
    edges_changed: int = 0
    edges_removed: int = 0
    notices: Sequence[Notice] = ()
    dry_run: bool = False

    @property
    def changed(self) -> bool:
        nodes = self.nodes_added + self.nodes_changed + self.nodes_removed
        return nodes + self.edges_added + self.edges_changed + self.edges_removed > 0

    def of(self, *kinds: str) -> list[Notice]:
        return [notice for notice in self.notices if notice.kind in kinds]


def node_text(node: NodeId) -> str:
    return f"{node[0]} {node[1]}"


def edge_text(edge: EdgeId) -> str:
    return f"{edge[0][1]} -{edge[1]}-> {edge[2][1]}"


def refuse(problems: Sequence[str]) -> None:
    """Raise one error that lists the first of these problems, if there are any."""
    if problems:
        more = [f"…and {len(problems) - _PROBLEMS_SHOWN} more."] if len(problems) > _PROBLEMS_SHOWN else []
        raise InputError("\n".join([*problems[:_PROBLEMS_SHOWN], *more]))
