"""Whether a name in the user's tables may join a finding through an alias, and the account of what each name joins.

An alias means its finding, but may say more (脓痰 of 咳痰) or leave out the site (律不齐 of 心律不齐). Evidence that
was written for the alias would then count for every wording of the finding.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Ref, Source
from dxgraph.domain.namesakes import stands_for_a_disease
from dxgraph.etl.cells import listed_in
from dxgraph.etl.load_report import Join, Notice, NoticeNames
from dxgraph.etl.name_index import NameIndex
from dxgraph.graph.identity import NodeId
from dxgraph.graph.snapshot import Snapshot

# A snapshot must have these for the user's tables, whatever the tables define.
CONSULTED_LABELS = ("Disease", "Finding", "Term")
_REPORTED_LABELS = ("Disease", "Finding")
_NEAR_ENOUGH = 65


def is_users_network(source: Source) -> bool:
    return source.tier == "curated" and source.vocabulary == "network" and not source.bundled


class Joiner:
    """`parted` has each name that is kept from the finding of which it is an alias.

    Those that lack no site are `subtypes` of it, so that the name still counts for the diseases that had it.
    """

    def __init__(self, source: Source, snapshot: Snapshot, index: NameIndex, names: NoticeNames) -> None:
        self._source, self._nodes, self._index, self._names = source, snapshot.nodes, index, names
        self.parted: dict[NodeId, NodeId] = {}
        self.subtypes: dict[NodeId, NodeId] = {}
        self._careful = is_users_network(source)
        ends = (end for fact in source.facts for end in (fact.start, fact.end)) if self._careful else ()
        used = {key_of(str(end.name)) for end in ends if "Finding" in end.label}
        for named in (("Finding", key_of(node.name)) for node in source.nodes if node.label == "Finding" and used):
            concept, namesake = index.by_alias(named), index.by_name(named)
            is_its_own = namesake is None or (namesake in self._nodes and index.only_of(namesake, source.name))
            if not (concept and is_its_own and named[1] in used):
                continue
            if self._lacks_site(named[1], concept):
                self.parted[named] = concept
            elif key_of(names.name(concept)) in used:
                self.parted[named] = self.subtypes[named] = concept
        # The source's own aliases are added to the index as it is read.
        self._aliases = {named: set(concepts) for named, concepts in index.aliases.items()} if self._careful else {}
        self._known_names: dict[str, list[str]] = {}

    def check_site(self, name: str, concepts: Collection[NodeId]) -> None:
        """Raises a LookupError for a name that no row defines, and whose one meaning is of a site that it lacks."""
        for concept in concepts if self._careful and len(concepts) == 1 else ():
            if concept[0] == "Finding" and self._lacks_site(key_of(name), concept):
                meant = self._names.name(concept)
                raise LookupError(f"{name} is an alias of {meant} alone; write that, or define a finding of your own")

    def hint(self, ref: Ref, defined: Collection[NodeId]) -> str:
        """For a name that means nothing."""
        from rapidfuzz import fuzz, process

        if not self._careful:
            return ""
        if len(listed_in(name := str(ref.name))) > 1:
            return "; put | between several names"
        if ref.label not in self._known_names:
            nodes = (node for node in sorted({*self._index.nodes, *defined}) if node[0] in ref.label.split("|"))
            self._known_names[ref.label] = list(map(self._names.name, nodes))
        near = process.extract(
            name, self._known_names[ref.label], scorer=fuzz.ratio, limit=3, score_cutoff=_NEAR_ENOUGH
        )
        hint = f"; the nearest names are {', '.join(found for found, _, _ in near)}" if near else ""
        # Most wordings are composed from terms, and so are no name or alias: 消瘦 is read as 体重下降.
        return hint + "; `dxgraph extract --text` shows the finding that these words give" * ("Finding" in ref.label)

    def unseparated(self) -> Iterator[Notice]:
        """New aliases and examinations that look like several. No note would have such an alias."""
        for label, name, _, origin, _ in self._source.nodes if self._careful else ():
            is_new = self._index.exact((label, key_of(name))) is None
            if label in ("Alias", "Examination") and is_new and len(listed := listed_in(name)) > 1:
                message = f"It was read as one name. If it is {len(listed)}, write {'|'.join(listed)}."
                yield Notice("clash", f"{label} {name}", message, origin)

    def joins(self, defined: Mapping[NodeId, NodeId], found: Mapping[Ref, NodeId]) -> list[Join]:
        """One for each disease and finding that the source defines or names, in the order of its rows."""
        if self._source.bundled:
            return []
        nodes = self._source.nodes
        uses = [(node.name, defined[node.label, key_of(node.name)], node.origin) for node in nodes]
        uses += ((end.name, found[end], fact.origin) for fact in self._source.facts for end in (fact.start, fact.end))
        joins: dict[tuple[str, NodeId], Join] = {}
        for name, node, origin in uses:
            if node[0] in _REPORTED_LABELS and (name, node) not in joins:
                joins[name, node] = self._join(name, node)._replace(origin=origin)
        return [*joins.values(), *(self._namesakes(found) if self._careful else ())]

    def _join(self, name: str, node: NodeId) -> Join:
        label, key = named = (node[0], key_of(name))
        if named in self.parted:
            return Join(
                name, label, "subtype" if named in self.subtypes else "apart", self._names.name(self.parted[named])
            )
        concept = self._names.name(node)
        if key not in (node[1], key_of(concept)) and node in self._index.aliases.get(named, ()):
            return Join(name, label, "alias", concept)
        if node in self._nodes and not self._index.only_of(node, self._source.name):
            return Join(name, label, "name", concept)
        if self._careful and label == "Finding" and (sited := self._sited_findings.get(key)):
            return Join(name, label, "apart", sited)
        return Join(name, label, "new")

    @cached_property
    def _sited_findings(self) -> dict[str, str]:
        """The name of a finding, under what is left of it without its site: 腹部叩诊鼓音 under 叩诊鼓音."""
        findings = (node for node in sorted(self._nodes) if node[0] == "Finding")
        others = (node for node in findings if not self._index.only_of(node, self._source.name))
        names = (self._names.name(node) for node in others if node not in self._index.reference_nodes)
        return {key_of(name[at:]): name for name in names for at in range(1, len(name)) if self._is_site(name[:at])}

    def _namesakes(self, found: Mapping[Ref, NodeId]) -> Iterator[Join]:
        """As domain/namesakes.py will settle them."""
        for label, name, _, origin, _ in self._source.nodes:
            if label in _REPORTED_LABELS and (other := self._curated(_other(label), name)):
                yield Join(name, label, "namesake", self._names.name(other), origin)
            elif label == "Disease" and len(meanings := self._aliases.get(("Finding", key_of(name)), ())) == 1:
                yield Join(name, label, "subtype", self._names.name(min(meanings)), origin)
        for alias, kind, disease, _, origin in self._source.facts:
            finding = kind == "NAMES" and found[disease][0] == "Disease" and self._curated("Finding", alias.name)
            if finding and stands_for_a_disease(self._nodes[finding].fields):
                yield Join(disease.name, "Disease", "namesake", self._names.name(finding), origin)

    def _curated(self, label: str, name: str) -> NodeId | None:
        node = self._index.by_name((label, key_of(name)))
        return node if node in self._nodes and node not in self._index.reference_nodes else None

    def _lacks_site(self, key: str, finding: NodeId) -> bool:
        name = key_of(self._names.name(finding))
        return key in name and self._is_site(name.replace(key, ""))

    def _is_site(self, wording: str) -> bool:
        named = ("Term", key_of(wording))
        terms = (self._index.by_name(named), *self._index.aliases.get(named, ()))
        return any(self._nodes[term].fields.get("role") == "site" for term in terms if term and term in self._nodes)


def _other(label: str) -> str:
    return "Finding" if label == "Disease" else "Disease"
