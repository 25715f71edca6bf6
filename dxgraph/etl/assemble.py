"""Sources become Knowledge without a database: to check tables before loading, and for folds that store nothing."""

import hashlib
from collections.abc import Sequence

import msgspec

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Fact, Node, Ref, Source
from dxgraph.domain.knowledge import Alias, Concept, Edge, Knowledge, Scope
from dxgraph.domain.namesakes import with_namesakes_settled
from dxgraph.domain.network import NETWORK
from dxgraph.domain.vocabularies import properties_in
from dxgraph.etl.load_report import refuse


def knowledge_of(sources: Sequence[Source], scope: Scope, problems: list[str] | None = None) -> Knowledge:
    """Earlier sources win. A name that nothing defines is added to `problems`, or raised if there is no such list."""
    sources = [s for s in sources if s.vocabulary == scope.vocabulary and (scope.references or s.tier == "curated")]
    defined: dict[tuple[str, str], Concept] = {}
    for source in reversed(sources):
        for node in source.nodes:
            identity = (node.label, key_of(node.name))
            earlier = defined[identity].properties if identity in defined else {}
            properties = {**earlier, **properties_in(scope.vocabulary, node.properties, shared=False)}
            defined[identity] = Concept(*identity, node.name, properties, source.tier)
    concepts = [defined[identity] for identity in sorted(defined) if identity[0] in scope.labels]
    places = {(concept.label, concept.key): place for place, concept in enumerate(concepts)}
    unknown: list[str] = [] if problems is None else problems

    def place_of(ref: Ref, origin: str) -> int | None:
        identities = [(label, key_of(ref.name)) for label in ref.label.split("|")]
        if not any(identity in defined for identity in identities):
            unknown.append(f"{origin}: no {ref.label.replace('|', ' or ')} is named {ref.name}.")
        found = [places[identity] for identity in identities if identity in places]
        # A crawl may have a symptom of the same name as a curated disease.
        return min(found, key=lambda place: concepts[place].tier != "curated", default=None)

    edges: dict[str, dict[tuple[str, int, int], Edge]] = {relationship_type: {} for relationship_type in scope.types}
    aliases: dict[tuple[str, int], Alias] = {}
    for source in sources:
        for fact in source.facts:
            if fact.type == "NAMES" and (end := place_of(fact.end, fact.origin)) is not None:
                aliases.setdefault((fact.start.name, end), Alias(fact.start.name, end, source.tier))
            elif fact.type in edges:
                start, end = place_of(fact.start, fact.origin), place_of(fact.end, fact.origin)
                if start is not None and end is not None:
                    apart = source.name if fact.type in scope.counted and "count" in fact.properties else ""
                    edges[fact.type].setdefault(
                        (apart, start, end), Edge(start, end, fact.properties, source.name, source.tier)
                    )
    if problems is None:
        refuse(unknown)
    ordered = {name: [found[pair] for pair in sorted(found)] for name, found in edges.items()}
    named = [aliases[pair] for pair in sorted(aliases)]
    content = msgspec.json.encode([concepts, ordered, named], order="sorted")
    knowledge = Knowledge(concepts, ordered, named, hashlib.sha256(content).hexdigest()[:12])
    return with_namesakes_settled(knowledge) if scope == NETWORK else knowledge


def extended(knowledge: Knowledge, source: Source, scope: Scope) -> Knowledge:
    """What `knowledge` would be with one more source, which yields to it. Nothing is stored."""
    refs = [Ref(concept.label, concept.name) for concept in knowledge.concepts]
    nodes = [Node(*ref, concept.properties) for ref, concept in zip(refs, knowledge.concepts, strict=True)]
    facts = [Fact(Ref("Alias", alias.text), "NAMES", refs[alias.concept]) for alias in knowledge.aliases]
    for kind, edges in knowledge.edges.items():
        facts += (Fact(refs[edge.start], kind, refs[edge.end], edge.properties) for edge in edges)
    return knowledge_of([Source("", "curated", nodes, facts, vocabulary=scope.vocabulary), source], scope)
