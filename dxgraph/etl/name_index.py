"""The names under which the graph's nodes can be found when one source is merged."""

from collections import defaultdict
from collections.abc import Mapping

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Source
from dxgraph.etl.records import Record
from dxgraph.graph.identity import NodeId
from dxgraph.graph.snapshot import Snapshot


class NameIndex:
    """Looks up (label, normalised name). Deleted nodes are found too, so that they can stay deleted.

    What only the other vocabulary knows is found by `shared` alone, so that it changes the meaning of no name here.
    """

    def __init__(self, snapshot: Snapshot, records: Mapping[str, Record], source: Source) -> None:
        foreign = {name for name, record in records.items() if record.vocabulary != source.vocabulary} - {source.name}
        self._snapshot = snapshot
        self._not_defining = foreign | {name for name, record in records.items() if record.offers}
        own = [record for record in records.values() if record.name not in foreign]
        names = {node: name for record in own for node, name in record.deleted_nodes.items()}
        self._foreign_nodes: set[NodeId] = set()
        for node, live in snapshot.nodes.items():
            if live.sources and foreign.issuperset(live.sources):
                self._foreign_nodes.add(node)
            else:
                names[node] = str(live.fields.get("name", node[1]))
        self.nodes = set(names)
        self._by_name: dict[NodeId, NodeId] = {}
        for node, name in sorted(names.items()):
            if (named := (node[0], key_of(name))) == node or named not in self._by_name:
                self._by_name[named] = node

        outside = foreign | {record.name for record in own if record.tier == "reference"}
        self.reference_nodes = {
            node for node, live in snapshot.nodes.items() if live.sources and outside.issuperset(live.sources)
        }
        # The source's own earlier aliases are left out: it may now define one of them as a concept.
        self.aliases: dict[NodeId, set[NodeId]] = defaultdict(set)
        for text, concept, by in snapshot.namings:
            if by != source.name and by not in outside:
                self.aliases[concept[0], key_of(text)].add(concept)

    def by_name(self, named: NodeId) -> NodeId | None:
        return self._by_name.get(named)

    def by_key(self, named: NodeId) -> NodeId | None:
        return named if named in self.nodes else None

    def exact(self, named: NodeId) -> NodeId | None:
        return self.by_name(named) or self.by_key(named)

    def by_alias(self, named: NodeId) -> NodeId | None:
        concepts = self.aliases.get(named, ())
        return next(iter(concepts)) if len(concepts) == 1 else None

    def only_of(self, node: NodeId, source: str) -> bool:
        """Whether no other source of this vocabulary, and no user, defines the node."""
        return set(self._snapshot.nodes[node].sources) - self._not_defining == {source}

    def shared(self, named: NodeId) -> NodeId | None:
        return named if named in self._foreign_nodes else None

    def remembered(self, named: NodeId, keys: Mapping[NodeId, str]) -> NodeId | None:
        return self.by_key((named[0], keys[named])) if named in keys else None
