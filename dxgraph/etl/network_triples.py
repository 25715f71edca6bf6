"""Plain triples become a source of the diagnostic network. Relations without a meaning are kept beside it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Fact, Node, Ref, Source, Tier, Vocabulary
from dxgraph.errors import InputError
from dxgraph.etl import tcm_triples
from dxgraph.etl.crawls import UNRATED
from dxgraph.etl.load_report import Notice
from dxgraph.files.triples import TripleRow

# What a relation may mean: the label of its head, the type, the label of its tail, and whether the edge runs backwards.
MEANINGS = {
    "has_symptom": ("Disease", "INDICATES", "Finding", True),
    "indicates": ("Finding", "INDICATES", "Disease", False),
    "has_complication": ("Disease", "HAS_COMPLICATION", "Disease", False),
    "needs_check": ("Disease", "NEEDS_CHECK", "Examination", False),
    "has_alias": ("Disease", "NAMES", "Alias", True),
    "has_differential": ("Disease", "HAS_DIFFERENTIAL", "Disease", False),
    "subtype_of": ("Disease", "IS_A", "Disease", False),
}
_USUAL = {
    **{meaning: meaning for meaning in MEANINGS},
    **dict.fromkeys(("symptom", "症状", "临床表现", "临床症状", "相关症状", "体征"), "has_symptom"),
    **dict.fromkeys(("acompany_with", "acompany", "complication", "并发症", "并发疾病"), "has_complication"),
    **dict.fromkeys(("need_check", "check", "检查", "辅助检查", "诊断检查"), "needs_check"),
    **dict.fromkeys(("alias", "alias_is", "别名", "同义词"), "has_alias"),
    "鉴别诊断": "has_differential",
}
# These would reshape curated diseases, which a reference source must not.
_CURATED_ONLY = ("has_differential", "subtype_of")
_TCM_RELATION = re.compile(r"证|方剂|中药|药性|治法|主治|归经|病性|病位|舌|脉象|syndrome|herb|(match|cure)_symptom")


def vocabulary_of(triples: Sequence[TripleRow], mapping: Mapping[str, str]) -> Vocabulary:
    """TCM if the user maps a relation to one of its meanings, or else if the relations' names are TCM's."""
    if mapping:
        return "network" if tcm_triples.MEANINGS.keys().isdisjoint(mapping.values()) else "tcm"
    relations = {key_of(triple.relation).replace("禁忌证", "").replace("适应证", "") for triple in triples}
    return "tcm" if any(map(_TCM_RELATION.search, relations)) else "network"


def triples_source(
    triples: Sequence[TripleRow], mapping: Mapping[str, str], name: str, tier: Tier = "reference"
) -> tuple[Source, list[Notice]]:
    """The source, and a count of each relation. `mapping` takes a relation to its meaning, or to `related`."""
    counts = Counter(triple.relation for triple in triples)
    meanings = _meanings(counts, mapping, tier)
    facts: list[Fact] = []
    unmapped: dict[tuple[str, str], list[TripleRow]] = defaultdict(list)
    for triple in triples:
        if triple.relation not in meanings:
            unmapped[key_of(triple.head), key_of(triple.tail)].append(triple)
            continue
        head, kind, tail, backwards = MEANINGS[meanings[triple.relation]]
        start, end = (Ref(head, triple.head), Ref(tail, triple.tail))[:: -1 if backwards else 1]
        facts.append(Fact(start, kind, end, UNRATED if kind == "INDICATES" else {}, triple.origin))
    # Where a name is both, it means the disease.
    ends = sorted({end for fact in facts for end in (fact.start, fact.end) if end.label != "Alias"}, reverse=True)
    concepts = {key_of(end.name): end for end in ends}
    for (head, tail), parallel in unmapped.items():
        first, relations = parallel[0], sorted({triple.relation for triple in parallel})
        start, end = concepts.get(head, Ref("Entity", first.head)), concepts.get(tail, Ref("Entity", first.tail))
        facts.append(Fact(start, "RELATED", end, {"relations": relations}, first.origin))
    origins = {end: fact.origin for fact in reversed(facts) for end in (fact.start, fact.end)}
    nodes = [Node(*end, origin=origin) for end, origin in sorted(origins.items())]
    notices = [
        Notice("counted", relation, f"{count:,} triples, {_fate(meanings.get(relation))}.")
        for relation, count in counts.most_common()
    ]
    return Source(name, tier, nodes, facts), notices


def _meanings(relations: Mapping[str, int], mapping: Mapping[str, str], tier: Tier) -> dict[str, str]:
    for relation, meaning in mapping.items():
        if meaning not in (*MEANINGS, "related"):
            offered = f"{', '.join(MEANINGS)} or related; or for TCM, {', '.join(tcm_triples.MEANINGS)}"
            raise InputError(f"{relation} cannot mean {meaning!r}. Map it to one of: {offered}.")
        if relation not in relations:
            raise InputError(f"No triple has the relation {relation}. They have: {', '.join(list(relations)[:30])}.")
        if meaning in _CURATED_ONLY and tier != "curated":
            raise InputError(f"{meaning} would change curated diseases, so it needs --tier curated.")
    meant = {relation: mapping.get(relation) or _USUAL.get(key_of(relation), "") for relation in relations}
    allowed = MEANINGS.keys() - (() if tier == "curated" else _CURATED_ONLY)
    return {relation: meaning for relation, meaning in meant.items() if meaning in allowed}


def _fate(meaning: str | None) -> str:
    return f"read as {meaning}" if meaning else "kept as RELATED, which no prediction reads; see --relation"
