"""The graph's contents with changes laid over them, and what the sources say of each thing. Pure."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Fact, Ref
from dxgraph.etl.merge_nodes import definition
from dxgraph.etl.records import Record
from dxgraph.graph.contents import Contents, StoredEdge, StoredNode
from dxgraph.graph.differences import Differences
from dxgraph.graph.identity import NodeId
from dxgraph.graph.snapshot import EdgeId

Subject = tuple[str, ...]
"""As an `Amendment`'s. A node's value is [labels, properties], and an edge's lists the properties of its copies."""


def node_id(node: str) -> NodeId:
    label, _, key = node.partition(":")
    return label, key


def edge_id(subject: Subject) -> EdgeId:
    return node_id(subject[1]), subject[2], node_id(subject[3])


class Draft:
    def __init__(self, contents: Contents, records: Mapping[str, Record]) -> None:
        self._contents, self._records = contents, records
        self._nodes = dict(contents.nodes)
        self._edges: dict[Subject, list[dict[str, Any]] | None] = {}
        self._places: dict[Subject, list[int]] = defaultdict(list)
        self._touching: dict[str, set[Subject]] = defaultdict(set)
        for place, (start, kind, end, properties) in enumerate(contents.edges):
            self._places[subject := ("edge", start, kind, end, str(properties.get("source", "")))].append(place)
            self._touch(subject)
        self._named: dict[NodeId, str] = {}

    def get(self, subject: Subject) -> Any:
        if subject[0] == "edge":
            return self._edges[subject] if subject in self._edges else self._stored(subject)
        if (node := self._nodes.get(subject[1])) is None:
            return None
        return node.properties.get(subject[2]) if subject[0] == "field" else [list(node.labels), node.properties]

    def set(self, subject: Subject, value: Any) -> None:
        """Does nothing if a node that it needs is gone."""
        kind, node, *rest = subject
        if kind == "node" and value is None:
            del self._nodes[node]
        elif kind == "node":
            self._nodes[node] = StoredNode(tuple(value[0]), value[1])
        elif kind == "field" and (stored := self._nodes.get(node)):
            fields = {**stored.properties, rest[0]: value}
            self._nodes[node] = stored._replace(properties={name: v for name, v in fields.items() if v is not None})
        elif kind == "edge" and node in self._nodes and rest[1] in self._nodes:
            self._edges[subject] = value
            self._touch(subject)

    def supplied(self, subject: Subject) -> Any:
        """Its value if nobody had edited it. For a node, the claim of each source."""
        if subject[0] == "edge":
            stated = record.edges.get(edge_id(subject)) if (record := self._records.get(subject[4])) else None
            return None if stated is None else [{**stated, "source": subject[4]}]
        node = node_id(subject[1])
        claims = [(record, record.nodes[node]) for record in self._records.values() if node in record.nodes]
        if subject[0] == "field":
            return definition(node, claims).fields.get(subject[2])
        return {record.name: claim for record, claim in claims}

    def index_names(self) -> None:
        """`find` goes by the names that the nodes have now, whatever they are called later, or else by their keys."""
        self._named = {node_id(node): node for node in self._nodes}
        self._named |= {(node_id(node)[0], key_of(self.name(node))): node for node in self._nodes}

    def find(self, ref: Ref) -> list[str]:
        found = (self._named.get((label, key_of(ref.name))) for label in ref.label.split("|"))
        return [node for node in found if node]

    def name(self, node: str) -> str:
        stored = self._nodes.get(node) or self._contents.nodes.get(node)
        return str(stored.properties.get("name", "") if stored else "") or node_id(node)[1]

    def edges_of(self, node: str) -> list[Subject]:
        return sorted(subject for subject in self._touching[node] if self.get(subject))

    def copies_of(self, fact: Fact) -> Iterator[Subject]:
        """One for each curated source of the network that has it, and one for the user's."""
        for start, end in product(self.find(fact.start), self.find(fact.end)):
            for subject in sorted(self._touching[start] & self._touching[end]):
                record = self._records.get(subject[4], Record(""))
                counts = (record.tier, record.vocabulary) == ("curated", "network")
                if subject[1:4] == (start, fact.type, end) and counts and self.get(subject):
                    yield subject

    def differences(self) -> Differences:
        stored, nodes = self._contents.nodes, self._nodes
        changed = [subject for subject, copies in self._edges.items() if copies != self._stored(subject)]
        return Differences(
            {name: node for name, node in nodes.items() if name not in stored},
            {
                name: dict.fromkeys(stored[name].properties) | dict(node.properties)
                for name, node in nodes.items()
                if stored.get(name, node) != node
            },
            [name for name in stored if name not in nodes],
            [StoredEdge(s[1], s[2], s[3], copy) for s in changed for copy in self._edges[s] or ()],
            {place: self._contents.edges[place] for subject in changed for place in self._places.get(subject, ())},
        )

    def _stored(self, subject: Subject) -> list[Any] | None:
        return [self._contents.edges[place].properties for place in self._places.get(subject, ())] or None

    def _touch(self, subject: Subject) -> None:
        self._touching[subject[1]].add(subject)
        self._touching[subject[3]].add(subject)
