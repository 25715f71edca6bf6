"""The names under which the graph's nodes can be found when one source is merged."""

from collections import defaultdict
from collections.abc import Mapping

from dxgraph.domain.characters import key_of
from dxgraph.etl.records import Record
from dxgraph.graph.identity import NodeId
from dxgraph.graph.snapshot import Snapshot


class NameIndex:
    """Looks up (label, normalised name). Deleted nodes are found too, so that they can stay deleted."""

    def __init__(self, snapshot: Snapshot, records: Mapping[str, Record], source: str) -> None:
        names = {node: name for record in records.values() for node, name in record.deleted_nodes.items()}
        names |= {node: str(live.fields.get("name", node[1])) for node, live in snapshot.nodes.items()}
        self.nodes = set(names)
        self._by_name: dict[NodeId, NodeId] = {}
        for node, name in sorted(names.items()):
            if (named := (node[0], key_of(name))) == node or named not in self._by_name:
                self._by_name[named] = node

        references = {record.name for record in records.values() if record.tier == "reference"}
        self.reference_nodes = {
            node for node, live in snapshot.nodes.items() if live.sources and references.issuperset(live.sources)
        }
        # The source's own earlier aliases are left out: it may now define one of them as a concept.
        self.aliases: dict[NodeId, set[NodeId]] = defaultdict(set)
        for text, concept, by in snapshot.namings:
            if by != source and by not in references:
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

    def remembered(self, named: NodeId, keys: Mapping[NodeId, str]) -> NodeId | None:
        return self.by_key((named[0], keys[named])) if named in keys else None
