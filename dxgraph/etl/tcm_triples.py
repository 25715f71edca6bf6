"""Triples become a TCM source. Only a relation that the user maps reaches `syndrome`; the rest are kept beside it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Fact, Node, Ref, Source
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.tcm import USUAL_WEIGHT
from dxgraph.errors import InputError
from dxgraph.etl.load_report import Notice
from dxgraph.etl.tcm_records import undivided
from dxgraph.files.triple_records import TripleRow
from dxgraph.text.syndrome_names import SyndromeNames, bare_name

# What a relation may be mapped to, as the labels of its head and its tail.
MEANINGS = {
    "suggests": ("Finding", "Element"),
    "suggested_by": ("Element", "Finding"),
    "seen_in": ("Finding", "Syndrome"),
    "has_finding": ("Syndrome", "Finding"),
    "has_element": ("Syndrome", "Element"),
    "element_of": ("Element", "Syndrome"),
}


def triples_source(
    triples: Sequence[TripleRow], mapping: Mapping[str, str], curated: Knowledge, name: str
) -> tuple[Source, list[Notice]]:
    """A source of the reference tier, and a count of each relation. `mapping` takes a relation to its meaning."""
    counts = Counter(triple.relation for triple in triples)
    for relation, meaning in mapping.items():
        if meaning not in MEANINGS:
            raise InputError(f"{relation} cannot mean {meaning!r}. Map it to one of: {', '.join(MEANINGS)}.")
        if relation not in counts:
            raise InputError(f"No triple has the relation {relation}. They have: {', '.join(list(counts)[:30])}.")
    mapped = _Mapped(curated)
    facts: list[Fact] = []
    unmapped: dict[tuple[str, str], list[TripleRow]] = defaultdict(list)
    for triple in triples:
        if triple.relation in mapping:
            ends = dict(zip(MEANINGS[mapping[triple.relation]], (triple.head, triple.tail), strict=True))
            facts += mapped.facts(ends, triple.origin)
        else:
            unmapped[key_of(triple.head), key_of(triple.tail)].append(triple)
    for parallel in unmapped.values():
        head, _, tail, origin, *_ = parallel[0]
        relations = sorted({triple.relation for triple in parallel})
        facts.append(Fact(Ref("TcmEntity", head), "RELATED", Ref("TcmEntity", tail), {"relations": relations}, origin))
    origins = {end: fact.origin for fact in reversed(facts) for end in (fact.start, fact.end) if end.label != "Element"}
    nodes = [Node(*end, origin=origin) for end, origin in sorted(origins.items())]
    notices = [
        Notice("counted", relation, f"{count:,} triples, {_fate(mapping.get(relation))}.")
        for relation, count in counts.most_common()
    ]
    return Source(name, "reference", nodes, facts, vocabulary="tcm"), notices + undivided(mapped.written, mapped.names)


def _fate(meaning: str | None) -> str:
    return f"read as {meaning}" if meaning else "kept as RELATED; `syndrome` reads them only through --relation"


class _Mapped:
    def __init__(self, curated: Knowledge) -> None:
        self._concepts, self.names = curated.concepts, SyndromeNames(curated)
        self.written: list[str] = []

    def facts(self, ends: dict[str, str], origin: str) -> Iterator[Fact]:
        """`ends` has the triple's two names, by label. A name such as 湿热 stands for each of its elements."""
        self.written.append(written := ends.get("Element") or ends["Syndrome"])
        elements = [Ref("Element", self._concepts[place].name) for place in self.names.decompose(written).elements]
        if "Syndrome" not in ends:
            finding = Ref("Finding", ends["Finding"])
            yield from (Fact(finding, "SUGGESTS", element, {"weight": USUAL_WEIGHT}, origin) for element in elements)
            return
        known = self.names.decompose(ends["Syndrome"]).syndrome
        syndrome = Ref("Syndrome", f"{bare_name(ends['Syndrome'])}证" if known is None else self._concepts[known].name)
        if "Finding" in ends:
            yield Fact(Ref("Finding", ends["Finding"]), "SEEN_IN", syndrome, {}, origin)
        if "Element" in ends or known is None:
            yield from (Fact(syndrome, "HAS_ELEMENT", element, {}, origin) for element in elements)
