"""Embedding one of the graphs, and proposing edges that it may be missing."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from dxgraph.api.session import using
from dxgraph.domain.knowledge import Knowledge
from dxgraph.embeddings.geometry import METHODS, Method
from dxgraph.embeddings.graphs import GRAPHS, entity_of, triples_of, without_diseases
from dxgraph.embeddings.rules import Rules, subject_of
from dxgraph.embeddings.settings import EmbeddingSettings
from dxgraph.embeddings.storing import store_vectors
from dxgraph.embeddings.triples import Split, Triples, split
from dxgraph.embeddings.vectors import Embedding
from dxgraph.errors import InputError
from dxgraph.etl.mistakes.validating import valid_knowledge
from dxgraph.files.output import write_table
from dxgraph.graph.connection import Graph
from dxgraph.graph.names import find_concept
from dxgraph.inference.models import Folder, check_destination, open_model, saving
from dxgraph.inference.neural import default_device, require_neural

if TYPE_CHECKING:
    from dxgraph.embeddings.proposals import Proposal
    from dxgraph.embeddings.ranking import Ranks
    from dxgraph.etl.records import Record

TASK = "embedding"
_NAMES = "names.json"
_TRIPLE = ("head", "relation", "tail")


class Embedded(NamedTuple):
    """`ranks` is by method, and is empty for a graph too sparse to hold triples out.

    `index_name` is None if the vectors were not stored.
    """

    embedding: Embedding
    ranks: "dict[Method, Ranks]"
    split: Split
    suggestions: "list[Proposal]"
    index_name: str | None

    @property
    def counts(self) -> dict[str, dict[str, int]]:
        """For each relation, its number of triples in each part of the split."""
        return {
            relation: {part: int((rows[:, 1] == place).sum()) for part, rows in self.split._asdict().items()}
            for place, relation in enumerate(self.embedding.relations)
        }


class _Read(NamedTuple):
    """A graph's triples and their hash. `whole` has the departments that it leaves out, which may deny an edge too."""

    triples: Triples
    hash: str
    whole: Knowledge
    records: "Mapping[str, Record]"

    def rules(self) -> Rules:
        loaded = (edge for record in self.records.values() for edge in (*record.edges, *record.deleted_edges))
        return Rules(self.whole, loaded)


def embed(
    name: str,
    out: Folder,
    graph: Graph | None = None,
    *,
    method: Method = "transe",
    compare: bool = False,
    settings: EmbeddingSettings | None = None,
    store: bool = True,
    device: str | None = None,
) -> Embedded:
    """Trains vectors for the graph `name` (network, gastro, tcm or labs). Saves them in `out` and, if `store`, Neo4j.

    `compare` also measures the other two methods, on the same split. No proposed edge is ever added.
    Unless `device` or `DXGRAPH_DEVICE` says otherwise, it trains on a GPU if there is one.
    """
    if name not in GRAPHS or method not in METHODS:
        raise InputError(f"Embed {', '.join(GRAPHS)} by {', '.join(METHODS)}, not {name!r} by {method!r}.")
    require_neural("torch", "pykeen")
    check_destination(out)
    settings = settings or EmbeddingSettings()
    with using(graph) as connected:
        read = _read(connected, name)
        from dxgraph.embeddings.proposals import Proposer
        from dxgraph.embeddings.training import train, train_on_all
        from dxgraph.inference.neural.devices import choose_device

        where = choose_device(device or default_device())
        triples = read.triples
        parts = split(triples, seed=settings.seed)
        chosen = train_on_all(triples, parts, method, settings, where)
        ranks = {
            other: measured
            for other in (METHODS if compare and chosen.ranks else [method])
            if (measured := (chosen if other == method else train(triples, parts, other, settings, device=where)).ranks)
        }
        proposals = Proposer(triples, read.rules()).overall()
        embedded = Embedded(chosen.embedding, ranks, parts, proposals, None)
        _save(out, embedded, triples, {"graph": name, "method": method, **vars(settings)}, read.hash)
        return embedded._replace(index_name=store_vectors(connected, name, chosen.embedding)) if store else embedded


def propose(
    name: str = "network",
    graph: Graph | None = None,
    *,
    disease: str | None = None,
    source: str | None = None,
    top: int = 10,
) -> "list[Proposal]":
    """Edges that the graph `name` may be missing, for review. None is ever added.

    For a `disease` (in tcm, a syndrome), or for each concept that a `source` describes, it gives the `top` of each
    relation. For neither, it gives the best overall.
    """
    from dxgraph.embeddings.proposals import Proposer

    if name not in GRAPHS:
        raise InputError(f"Propose edges for {', '.join(GRAPHS)}, not {name!r}.")
    if disease is not None and source is not None:
        raise InputError("Give a disease or a source, not both.")
    if top < 1:
        raise InputError(f"`top` must be at least 1, not {top}.")
    with using(graph) as connected:
        read = _read(connected, name)
        subjects = None if source is None else _described_by(source, name, read)
        if disease is not None:
            subjects = {":".join(find_concept(connected, disease, ["Syndrome" if name == "tcm" else "Disease"]))}
    if subjects is not None and subjects.isdisjoint(read.triples.entities):
        raise InputError(f"{disease or source} has no relationship in the {name} graph, so it has no neighbours there.")
    proposer = Proposer(read.triples, read.rules())
    return proposer.overall() if subjects is None else proposer.of(subjects, top)


def write_proposals(path: Path, proposals: "Iterable[Proposal]") -> None:
    header = (*_TRIPLE, "score", "percentile", "neighbours")
    write_table(path, header, ((*found[:5], "|".join(found.neighbours)) for found in proposals))


def open_embedding(folder: Folder) -> Embedding:
    """The vectors that `embed` saved. Entities are named by label and name, as in `Finding:腹痛`."""
    model = open_model(folder, TASK)
    method, entities, relations = model.document(_NAMES, tuple[Method, list[str], list[str]])
    return Embedding(method, entities, relations, **model.arrays())


def _read(graph: Graph, name: str) -> _Read:
    from dxgraph.etl.loading import read_records
    from dxgraph.etl.specialties import diseases_outside

    whole, records = valid_knowledge(graph, GRAPHS[name]), read_records(graph)
    knowledge = without_diseases(whole, diseases_outside(name, records)) if name == "gastro" else whole
    if not any(knowledge.edges.values()):
        raise InputError(f"The {name} graph has no relationships. `dxgraph load` loads the bundled ones.")
    return _Read(Triples.of(triples_of(knowledge)), knowledge.hash, whole, records)


def _described_by(source: str, name: str, read: _Read) -> set[str]:
    """The concepts that it defines, or to whose profile it adds."""
    vocabulary = GRAPHS[name].vocabulary
    loaded = {own.name: own for own in read.records.values() if own.loaded and own.vocabulary == vocabulary}
    if source not in loaded:
        raise InputError(f"The {name} graph has no source named {source!r}. It has: {', '.join(loaded) or 'none'}.")
    described = {*loaded[source].nodes, *map(subject_of, loaded[source].edges)}
    return {entity_of(concept) for concept in read.whole.concepts if (concept.label, concept.key) in described}


def _save(out: Folder, embedded: Embedded, triples: Triples, settings: object, data: str) -> None:
    embedding = embedded.embedding
    scores = {method: ranks._asdict() for method, ranks in embedded.ranks.items()}
    with saving(out, TASK, settings=settings, data=data, scores=scores) as draft:
        np.savez_compressed(draft / "arrays.npz", allow_pickle=False, **embedding.arrays())
        (draft / _NAMES).write_bytes(msgspec.json.encode([embedding.method, embedding.entities, embedding.relations]))
        parts = embedded.split._asdict().items()
        rows = ((*triple, part) for part, own in parts for triple in triples.named(own))
        write_table(draft / "split.tsv", (*_TRIPLE, "part"), rows)
        write_proposals(draft / "missing_edges.csv", embedded.suggestions)
