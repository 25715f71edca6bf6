"""One wording that means two concepts. The concept that had it first keeps it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from dxgraph.domain.namesakes import stands_for_a_disease
from dxgraph.etl.mistakes import mends
from dxgraph.etl.mistakes.mends import BLANK, literal
from dxgraph.etl.mistakes.originals import Originals
from dxgraph.etl.mistakes.problem import Mistake, described, sentence
from dxgraph.etl.mistakes.schema import NODE_FIELDS
from dxgraph.graph.part import BROWSER_RANK, NO_ID, Part, PartEdge, PartNode
from dxgraph.graph.schema import NODE_BOOKKEEPING
from dxgraph.text.clean import standard_characters
from dxgraph.text.lexicon import NAMED_LABELS

# A wording may belong to several terms, and to several indicators, which differ in their specimen.
_SHARE_ALIASES = ("Term", "Indicator")


class _Claim(NamedTuple):
    """A node's name, or else an alias with the source that gives it."""

    node: PartNode
    text: str
    source: str | None = None


class NameCheck:
    """`elsewhere` are the ids of nodes that the user has linked outside this part."""

    def __init__(self, part: Part, originals: Originals, elsewhere: set[int]) -> None:
        self._part, self._originals, self._elsewhere = part, originals, elsewhere

    def mistakes(self) -> Iterator[Mistake]:
        contested = self._contested()
        renames = [problem for claims in contested for problem in self._undo_renames(claims)]
        yield from renames
        # A name that was put back may be contested in its turn.
        for claims in self._contested() if renames else contested:
            yield from self._second_nodes(claims)
            yield from self._second_meanings(claims)
        joined = self._part.joined
        for extra in joined:
            while joined[extra] in joined:
                joined[extra] = joined[joined[extra]]

    def _contested(self) -> list[list[_Claim]]:
        """For each wording that several nodes claim, the claims, longest standing first."""
        nodes, standing = self._part.nodes, self._part.standing
        claims: list[tuple[PartNode, str, str | None]] = [(node, node.name, None) for node in nodes.values()]
        for source, texts, numbers in self._part.aliases:
            if source not in standing.references:
                named = zip(map(nodes.get, numbers), texts, strict=True)
                claims += [(n, text, source) for n, text in named if n and n.labels[0] != "Term" and type(text) is str]
        # Spelt as the reader spells them, all in one call.
        spelt = standard_characters("\n".join(text.replace("\n", "") for _, text, _ in claims).replace("\r", ""))
        by_wording = defaultdict(list)
        for wording, claim in zip(spelt.replace(" ", "").split("\n"), claims, strict=False):
            by_wording[wording].append(claim)
        rivals: dict[tuple[str, str], list[_Claim]] = defaultdict(list)
        for wording, found in by_wording.items():
            for node, text, by in found if wording and len(found) > 1 else ():
                # Findings and diseases share their wordings, but a crawl has pages on symptoms and may repeat them.
                shares = node.label in NAMED_LABELS and standing.tier(node.sources) == "curated"
                rivals[wording, "" if shares else node.label].append(_Claim(node, text, by))
        for (wording, label), among in rivals.items():
            if label in NAMED_LABELS:
                among += (c for c in rivals.get((wording, ""), ()) if c.node.label == label and c.source is None)
        contested = (among for _, among in sorted(rivals.items()) if len({claim.node.id for claim in among}) > 1)
        # Diseases' names first: a disease that counts as a finding may share that one's aliases too.
        return sorted(
            (sorted(among, key=self._seniority) for among in contested),
            key=lambda among: not any(claim.source is None and claim.node.label == "Disease" for claim in among),
        )

    def _seniority(self, claim: _Claim) -> tuple[bool, int, bool, int]:
        """Loaded before drawn, bundled before the user's files, and a name before an alias."""
        standing, node = self._part.standing, claim.node
        sources = node.sources if claim.source is None else [claim.source]
        rank = max((standing.rank(s) for s in sources if s not in standing.references), default=BROWSER_RANK)
        return node.key is None, -rank, claim.source is not None, node.id

    def _undo_renames(self, claims: list[_Claim]) -> Iterator[Mistake]:
        for node, text, source in reversed(claims):
            # An alias that was drawn in Browser is the likelier mistake.
            holders = [c for c in claims if c.node is not node and c.node.key is not None and c.source != ""]
            holder = next((c for c in holders if c.source or c.node.name == c.text), None)
            if source is None and holder and (former := self._originals.former_name(node)):
                whose = f"{'an alias' if holder.source else 'the name'} of {described(holder.node)}"
                message = (
                    f"The {node.label.lower()} {former} was renamed {text}, which is {whose}. "
                    "It is read under its old name. Choose another, or put that back:"
                )
                mend = f"{mends.match_node(node)} {mends.assign('n', {'name': former})}"
                yield Mistake("name taken", message, mend, replace(node, properties={**node.properties}))
                node.properties["name"] = former

    def _second_nodes(self, claims: list[_Claim]) -> Iterator[Mistake]:
        joined = self._part.joined
        for place, claim in enumerate(claims):
            node = claim.node
            if claim.source is not None or node.id in joined:
                continue
            # As in a table, a new node joins the concept that an alias of that wording names.
            rivals = claims[:place] + [c for c in claims[place:] if c.source is not None and node.key is None]
            first = next((c for c in rivals if c.node is not node and self._joins(node, c)), None)
            if first is None:
                continue
            joined[node.id] = first.node.id
            if node.id not in self._elsewhere or node.id in self._linked or first.source is None:
                yield self._duplicate(node, first)

    def _joins(self, node: PartNode, first: _Claim) -> bool:
        if first.node.id in self._part.joined:
            return False
        if node.label == first.node.label:
            return first.source is None or node.key is None
        # A disease with evidence of its own is meant to be one, and is not a finding under the wrong label.
        return node.key is None and not (node.label == "Disease" and node.id in self._indicated)

    @cached_property
    def _indicated(self) -> set[int]:
        return {end for group in self._part.edges if group.type == "INDICATES" for end in group.ends}

    @cached_property
    def _linked(self) -> set[int]:
        return {end for group in self._part.edges for end in (*group.starts, *group.ends)}

    def _duplicate(self, extra: PartNode, first: _Claim) -> Mistake:
        kept = first.node
        if extra.label != kept.label:
            extra.properties = {"name": extra.properties["name"]}
        own = {name: value for name, value in extra.properties.items() if name not in ("name", *NODE_BOOKKEEPING)}
        fields = NODE_FIELDS.get(kept.label, {})
        disputed = [name for name in fields if name in own and own[name] != kept.properties.get(name, own[name])]
        gaps = {name: value for name, value in own.items() if name not in kept.properties}
        if first.source is not None:
            text = f"{sentence(described(extra))} is a node of its own, but that is an alias of {described(kept)}."
        elif extra.label != kept.label:
            text = f"{sentence(described(extra))} was made beside {described(kept)}."
        else:
            text = f"There is a second :{extra.label} named {extra.name}."
        values = [f"`{name}` is {literal(kept.properties[name])} and not {literal(own[name])}" for name in disputed]
        values += [f"`{name}` is {literal(value)}" for name, value in gaps.items() if name in fields]
        text += f" They count as one{', whose ' * bool(values)}{', '.join(values)}."
        if first.source is not None:
            text += " To keep them apart, delete that alias."
        # Between two nodes made in Browser, nothing says which is right.
        stops = kept.key is None and bool(disputed)
        return Mistake("duplicate", f"{text} To merge them:", mends.merge_nodes(extra, kept, gaps), extra, stops)

    def _second_meanings(self, claims: list[_Claim]) -> Iterator[Mistake]:
        joined = self._part.joined
        claims = [c for c in claims if c.source is not None or c.node.id not in joined]
        # The reader takes a name before an alias, and a disease's name before a finding's.
        claims.sort(key=lambda claim: 2 if claim.source is not None else claim.node.label != "Disease")
        for claim in claims[1:]:
            owner, node = claims[0], claim.node
            is_same = joined.get(node.id, node.id) == joined.get(owner.node.id, owner.node.id)
            # A subtype may take over one of its parent's aliases.
            if is_same or node.label in _SHARE_ALIASES or (owner.source is None and self._is_a(owner.node, node)):
                continue
            pair = sorted((owner.node, node), key=lambda each: each.label)
            if owner.source is not None and pair[0].label != pair[1].label and self._is_a(*pair):
                continue
            if (owner.node.label, owner.source, node.label) == ("Disease", None, "Finding") and claim.source != "":
                mistake = self._disease_as_finding(owner.node, node)
                # Between tables it is a namesake, which their load has reported as a join.
                if not (owner.node.sources and node.sources):
                    yield mistake
            elif claim.source is not None and not _is_namesake(claim, owner, claims):
                yield self._clashing_alias(claim, owner)

    def _clashing_alias(self, alias: _Claim, owner: _Claim) -> Mistake:
        node, text, _ = alias
        whose = f"the name of {described(owner.node)}"
        if owner.source is not None:
            whose = f"an alias of {described(owner.node)}, which keeps it"
            self._part.skipped_aliases.add((text, node.id))
        message = (
            f"The alias {text} of {described(node)} is also {whose}. To take it from the `aliases` of {node.name}:"
        )
        mend = f"MATCH (:Alias {{name: {literal(text)}}})-[r:NAMES]->{mends.node_pattern('n', node)} DELETE r"
        return Mistake("clashing alias", message, mend, max(owner, alias, key=self._seniority).node)

    def _is_a(self, narrower: PartNode, wider: PartNode) -> bool:
        return (narrower.id, wider.id) in self._subtypes

    @cached_property
    def _subtypes(self) -> set[tuple[int, int]]:
        return {(edge.start, edge.end) for group in self._part.edges if group.type == "IS_A" for edge in group}

    def _disease_as_finding(self, disease: PartNode, finding: PartNode) -> Mistake:
        """The disease takes the wording, so without an IS_A the finding's evidence would be lost."""
        self._subtypes.add((disease.id, finding.id))
        self._part.add_edge(PartEdge(NO_ID, disease.id, "IS_A", finding.id, "", {}))
        text = (
            f"{disease.name} names both a disease and {described(finding)}. It is read as the disease, "
            "which counts as that finding too. Rename one of them, or confirm this:"
        )
        ends = f"{mends.node_pattern('d', disease)}, {mends.node_pattern('f', finding)}"
        return Mistake("finding and disease", text, f"MATCH {ends} MERGE (d)-[:IS_A]->(f)", disease)


def _is_namesake(alias: _Claim, owner: _Claim, claims: list[_Claim]) -> bool:
    """A table gives one disease the name of a finding that stood for it, and the two are read as one."""
    is_finding = (owner.node.label, owner.source) == ("Finding", None) and stands_for_a_disease(owner.node.properties)
    diseases = {claim.node.id for claim in claims if claim.node.label == "Disease"}
    return bool(alias.source) and is_finding and diseases == {alias.node.id}


def nameless_aliases(part: Part) -> Iterator[Mistake]:
    for group in part.aliases:
        for text, number in zip(group.texts, group.nodes, strict=True):
            if (type(text) is not str or not text.strip()) and (node := part.nodes.get(number)):
                match = f"MATCH (alias:Alias)-[:NAMES]->{mends.node_pattern('n', node)}"
                mend = f"{match} WHERE coalesce(alias.name, '') = {literal(text)} SET alias.name = {literal(BLANK)}"
                message = (
                    f"An alias of {described(node)} has the name {literal(text)}, and was skipped. "
                    f"Put one wording in place of the {BLANK}:"
                )
                yield Mistake("no name", message, mend, node)
