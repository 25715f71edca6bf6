"""Plain triples become a source of the diagnostic network. Relations without a meaning are kept beside it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Fact, Node, Ref, Source, Tier, Vocabulary
from dxgraph.domain.relations import label_of, usual_meaning
from dxgraph.errors import InputError
from dxgraph.etl import tcm_triples
from dxgraph.etl.crawls import UNRATED
from dxgraph.etl.load_report import Notice
from dxgraph.files.triple_records import TripleRow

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
    misfits: Counter[str] = Counter()
    for triple in triples:
        if triple.relation in meanings and (fact := _fact(triple, meanings[triple.relation])):
            facts.append(fact)
        else:
            misfits[triple.relation] += triple.relation in meanings
            unmapped[key_of(triple.head), key_of(triple.tail)].append(triple)
    # Where a name is both, it means the disease.
    ends = sorted({end for fact in facts for end in (fact.start, fact.end) if end.label != "Alias"}, reverse=True)
    concepts = {key_of(end.name): end for end in ends}
    for parallel in unmapped.values():
        first, relations = parallel[0], sorted({triple.relation for triple in parallel})
        start, end = _related(first.head, first.head_type, concepts), _related(first.tail, first.tail_type, concepts)
        facts.append(Fact(start, "RELATED", end, {"relations": relations}, first.origin))
    origins = {end: fact.origin for fact in reversed(facts) for end in (fact.start, fact.end)}
    nodes = [Node(*end, origin=origin) for end, origin in sorted(origins.items())]
    notices = [
        Notice("counted", relation, f"{count:,} triples, {_fate(meanings.get(relation), misfits[relation])}.")
        for relation, count in counts.most_common()
    ]
    return Source(name, tier, nodes, facts), notices


def _fact(triple: TripleRow, meaning: str) -> Fact | None:
    """None if the file's types say that its ends are other things, as a drug with its 相关症状 is."""
    head, kind, tail, backwards = MEANINGS[meaning]
    names, labels = (triple.head, triple.tail), (label_of(triple.head_type), label_of(triple.tail_type))
    if head != tail and labels == (tail, head):
        names = names[1], names[0]
    elif labels[0] not in (None, head) or (tail != "Alias" and labels[1] not in (None, tail)):
        return None
    start, end = (Ref(head, names[0]), Ref(tail, names[1]))[:: -1 if backwards else 1]
    return Fact(start, kind, end, UNRATED if kind == "INDICATES" else {}, triple.origin)


def _related(name: str, entity_type: str, concepts: Mapping[str, Ref]) -> Ref:
    concept = concepts.get(key_of(name))
    return concept if concept and label_of(entity_type) in (None, concept.label) else Ref("Entity", name)


def _meanings(relations: Mapping[str, int], mapping: Mapping[str, str], tier: Tier) -> dict[str, str]:
    for relation, meaning in mapping.items():
        if meaning not in (*MEANINGS, "related"):
            offered = f"{', '.join(MEANINGS)} or related; or for TCM, {', '.join(tcm_triples.MEANINGS)}"
            raise InputError(f"{relation} cannot mean {meaning!r}. Map it to one of: {offered}.")
        if relation not in relations:
            raise InputError(f"No triple has the relation {relation}. They have: {', '.join(list(relations)[:30])}.")
        if meaning in _CURATED_ONLY and tier != "curated":
            raise InputError(f"{meaning} would change curated diseases, so it needs --tier curated.")
    meant = {relation: mapping.get(relation) or usual_meaning(relation) or "" for relation in relations}
    allowed = MEANINGS.keys() - (() if tier == "curated" else _CURATED_ONLY)
    return {relation: meaning for relation, meaning in meant.items() if meaning in allowed}


def _fate(meaning: str | None, misfits: int) -> str:
    if not meaning:
        return "kept as RELATED, which no prediction reads; see --relation"
    return f"read as {meaning}" + f"; but {misfits:,} are between other types, and were kept as RELATED" * bool(misfits)
