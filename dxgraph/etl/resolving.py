"""Which node each name in a source means. Pure."""

from collections.abc import Callable, Mapping
from typing import Any

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Fact, Node, Properties, Ref, Source
from dxgraph.etl.joining import Joiner
from dxgraph.etl.load_report import DESCRIPTIVE, Join, Notice, NoticeNames, brief, refuse
from dxgraph.etl.name_index import NameIndex
from dxgraph.etl.records import Claim, Record, offered
from dxgraph.graph.identity import NodeId, unused_id
from dxgraph.graph.snapshot import EdgeId, Snapshot

# One wording may belong to several of these, so that is no clash.
_LABELS_THAT_SHARE_WORDINGS = ("Term",)


class Resolved:
    """A source in terms of the graph's identities. Raises an error that lists the rows whose names mean nothing."""

    def __init__(self, source: Source, snapshot: Snapshot, records: Mapping[str, Record]) -> None:
        self.nodes: dict[NodeId, Claim] = {}
        self.edges: dict[EdgeId, Properties] = {}
        self.origins: dict[NodeId | EdgeId, str] = {}
        self.renamed: dict[NodeId, str] = {}
        self.joined: dict[NodeId, str] = {}
        self.offers: dict[NodeId, Properties] = {}
        self.clashes: list[Notice] = []
        self.joins: list[Join] = []
        self.names = NoticeNames(snapshot, self.nodes, records.values())
        if source.annotates:
            self._annotate(source, snapshot)
            return
        self._source, self._earlier = source, records[source.name]
        self._index = NameIndex(snapshot, records, source)
        self._defined: dict[NodeId, NodeId] = {}
        self._found: dict[Ref, NodeId] = {}
        self._joiner = Joiner(source, snapshot, self._index, self.names)
        self.clashes += self._joiner.unseparated()
        self._define_nodes()
        # What this source alone defined, and defines no more, would not be there on a first load either.
        self._dropped = {
            node
            for node, claim in self._earlier.nodes.items()
            if node not in self.nodes and not claim.leftover and self._index.only_of(node, source.name)
        }
        self._link_facts()
        self.joins = self._joiner.joins(self._defined, self._found)

    def _annotate(self, source: Source, snapshot: Snapshot) -> None:
        rows = {(row.label, key_of(row.name)): row for row in source.nodes}
        self.offers = {named: row.properties for named, row in rows.items()}
        for node, live in snapshot.nodes.items():
            if claim := offered(self.offers, node, live.fields.get("name")):
                self.nodes[node], self.origins[node] = claim, rows[node[0], claim.name].origin

    def _define_nodes(self) -> None:
        waiting: dict[NodeId, Node] = {}
        for node in self._source.nodes:
            if (first := waiting.setdefault(named := (node.label, key_of(node.name)), node)) is not node:
                properties = self._combined(
                    first.properties, node.properties, f"{node.label} {first.name}", node.origin
                )
                waiting[named] = first._replace(properties=properties, was=first.was or node.was)
        old_names = {(node.label, key_of(node.was)): named for named, node in waiting.items() if node.was}
        index, earlier = self._index, self._earlier
        # The surest way first, for all names, so that a weaker match cannot take a node from a stronger one.
        self._join(waiting, lambda named: self._renamed_node(named, waiting[named].was), renames=True)
        self._join(waiting, self._own_node)
        self._join(waiting, index.by_name)
        self._join(waiting, index.by_key)
        parted = self._joiner.parted
        self._join(waiting, lambda named: None if named in parted else index.remembered(named, earlier.joined))
        self._join(waiting, lambda named: None if named in parted else index.by_alias(named))
        self._join(waiting, index.shared)
        taken = index.nodes | self.nodes.keys()
        for named, node in waiting.items():
            meanings = {*index.aliases.get(named, ()), *filter(None, [index.by_name(named)])}
            if meanings and named not in parted:
                message = f"It is also a name of {self.names.nodes(meanings)}, but became a node of its own."
                self.clashes.append(Notice("clash", f"{node.label} {node.name}", message, node.origin))
            taken.add(new := unused_id(*named, taken))
            self._define(named, node, new, renames=False)
        for old, named in old_names.items():
            self._defined.setdefault(old, self._defined[named])

    def _own_node(self, named: NodeId) -> NodeId | None:
        name = claim.name if (claim := self._earlier.nodes.get(named)) else self._earlier.deleted_nodes.get(named, "")
        return named if key_of(name) == named[1] else None

    def _renamed_node(self, named: NodeId, was: str) -> NodeId | None:
        renamed = self._earlier.renamed
        if named in renamed:
            return named[0], renamed[named]
        if not was or self._own_node(named):
            return None
        old = (named[0], key_of(was))
        node = (old[0], renamed[old]) if old in renamed else self._own_node(old) or self._index.exact(old)
        if node and (other := self._index.by_name(named)) not in (None, node):
            self.clashes.append(
                Notice("clash", self.names.node(node), f"Its new name is that of {self.names.node(other or node)}.")
            )
        return node

    def _join(
        self, waiting: dict[NodeId, Node], find: Callable[[NodeId], NodeId | None], renames: bool = False
    ) -> None:
        for named in list(waiting):
            # A curated source that defines two names means two concepts. A crawl often lists one twice.
            if (node := find(named)) and (node not in self.nodes or self._source.tier == "reference"):
                self._define(named, waiting.pop(named), node, renames)

    def _define(self, named: NodeId, row: Node, node: NodeId, renames: bool) -> None:
        self._defined[named] = node
        if named != node:
            (self.renamed if renames else self.joined)[named] = node[1]
        if first := self.nodes.get(node):
            message = f"{row.name} and {first.name} are both names of it, so their facts add up."
            self.clashes.append(Notice("clash", self.names.node(node), message, row.origin))
            properties = self._combined(first.properties, row.properties, self.names.node(node), row.origin)
            self.nodes[node] = first._replace(properties=properties)
        else:
            self.nodes[node], self.origins[node] = Claim(row.name, row.properties, renames), row.origin

    def _link_facts(self) -> None:
        problems: dict[str, None] = {}
        found = self._found

        def find(ref: Ref, origin: str) -> NodeId | None:
            try:
                return found.get(ref) or found.setdefault(ref, self._find(ref))
            except LookupError as error:
                problems[f"{origin or self._source.name}: {error}."] = None
                return None

        # Aliases first, since the other facts may use them.
        for fact in sorted(self._source.facts, key=lambda fact: fact.type != "NAMES"):
            start, end = find(fact.start, fact.origin), find(fact.end, fact.origin)
            if start and end:
                self._link(fact, (start, fact.type, end))
        refuse(list(problems))
        for named, general in self._joiner.subtypes.items():
            if self._defined[named] != general:
                self.edges.setdefault((self._defined[named], "IS_A", general), {})

    def _link(self, fact: Fact, edge: EdgeId) -> None:
        if edge[0] == edge[2] and key_of(fact.start.name) != key_of(fact.end.name):
            message = f"Left out, since {fact.start.name} and {fact.end.name} are one concept."
            self.clashes.append(Notice("clash", self.names.edge(edge), message, fact.origin))
        elif edge in self.edges:
            self.edges[edge] = self._combined(self.edges[edge], fact.properties, self.names.edge(edge), fact.origin)
        else:
            self.edges[edge], self.origins[edge] = fact.properties, fact.origin
            if fact.type == "NAMES":
                self._note_alias(fact, edge[2])

    def _note_alias(self, fact: Fact, concept: NodeId) -> None:
        named = (concept[0], key_of(fact.start.name))
        meanings = {*self._index.aliases.get(named, ()), self._defined.get(named) or self._index.by_name(named)}
        others = {node for node in meanings if node and node != concept} - self._dropped
        if general := self._joiner.subtypes.get((concept[0], key_of(fact.end.name))):
            others.discard(general)
        if others and concept[0] not in _LABELS_THAT_SHARE_WORDINGS:
            own, rivals = self.names.name(concept), self.names.nodes(others)
            message = f"This alias of {own} is also a name of {rivals}. They stay separate."
            self.clashes.append(Notice("clash", f"Alias {fact.start.name}", message, fact.origin))
        if self._source.tier == "curated":
            self._index.aliases[named].add(concept)

    def _find(self, ref: Ref) -> NodeId:
        key, index = key_of(str(ref.name)), self._index
        choices = [(label, key) for label in ref.label.split("|")]
        for named in choices:
            if named in self._defined:
                return self._defined[named]
        exact = [node for node in map(index.exact, choices) if node]
        aliased = {node for named in choices for node in index.aliases.get(named, ())} - self._dropped
        if not exact and not any(named in self._earlier.joined for named in choices):
            self._joiner.check_site(ref.name, aliased)
        candidates = [
            *(node for node in exact if node not in index.reference_nodes),
            *(aliased if len(aliased) == 1 else ()),
            *exact,
            *(index.remembered(named, self._earlier.joined) for named in choices),
        ]
        for node in candidates:
            if node and node not in self._dropped:
                if node[1] != key:
                    self.joined[node[0], key] = node[1]
                return node
        if aliased:
            raise LookupError(f"{ref.name} is an alias of {self.names.nodes(aliased)}; name one of them")
        hint = self._joiner.hint(ref, self._defined)
        raise LookupError(f"no {ref.label.replace('|', ' or ')} is named {ref.name}{hint}")

    def _combined(self, first: Properties, second: Properties, subject: str, origin: str) -> dict[str, Any]:
        for name, value in second.items():
            if first.get(name, value) != value and name not in DESCRIPTIVE:
                message = f"`{name}` is {brief(value)} here and {brief(first[name])} in an earlier row, which counts."
                self.clashes.append(Notice("clash", subject, message, origin))
        return {**second, **first}
