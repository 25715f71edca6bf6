"""What the sources said before the user's edit. Their records are large, so only a mistake has them read."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Properties
from dxgraph.graph.identity import NodeId
from dxgraph.graph.part import PartEdge, PartNode

if TYPE_CHECKING:
    from dxgraph.etl.records import Claim, Record


class Originals:
    def __init__(self, read_records: Callable[[], Mapping[str, "Record"]] = dict) -> None:
        self._read_records = read_records

    @cached_property
    def _records(self) -> Mapping[str, "Record"]:
        return self._read_records()

    def fields(self, node: PartNode) -> dict[str, Any]:
        """Empty for a node of the user's own."""
        return self.stored(node) if node.sources else {}

    def stored(self, node: PartNode) -> dict[str, Any]:
        """What a load would store for a node of this key, or else of this name."""
        from dxgraph.etl.merge_nodes import definition

        fields, _, sources = definition(identity := _identity(node), self._claims(node))
        return {**fields, "key": identity[1], "sources": sources} if sources else {}

    def former_name(self, node: PartNode) -> str | None:
        """The name that it had before the user, or a table of theirs, renamed it."""
        if node.key is None or key_of(node.name) == node.key.rstrip("'"):
            return None
        claims = self._claims(node)
        if any(record.bundled and key_of(claim.name) == key_of(node.name) for record, claim in claims):
            return None
        names = (claim.name for _, claim in sorted(claims, key=lambda by: not by[0].bundled))
        return next((name for name in names if key_of(name) != key_of(node.name)), node.key)

    def properties(self, edge: PartEdge, nodes: Mapping[int, PartNode]) -> Properties | None:
        if not edge.source or edge.source not in self._records:
            return None
        return self._records[edge.source].edges.get(
            (_identity(nodes[edge.start]), edge.type, _identity(nodes[edge.end]))
        )

    def _claims(self, node: PartNode) -> list[tuple["Record", "Claim"]]:
        identity = _identity(node)
        return [(record, record.nodes[identity]) for record in self._records.values() if identity in record.nodes]


def _identity(node: PartNode) -> NodeId:
    return node.label, node.key or key_of(node.name)
