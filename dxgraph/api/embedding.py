"""Embedding one of the graphs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from dxgraph.api.session import using
from dxgraph.embeddings.geometry import METHODS, Method
from dxgraph.embeddings.graphs import GRAPHS, triples_of
from dxgraph.embeddings.settings import EmbeddingSettings
from dxgraph.embeddings.storing import store_vectors
from dxgraph.embeddings.triples import Split, Triples, split
from dxgraph.embeddings.vectors import Embedding
from dxgraph.errors import InputError
from dxgraph.files.output import write_table
from dxgraph.graph.connection import Graph
from dxgraph.graph.knowledge import read_knowledge
from dxgraph.inference.models import Folder, check_destination, open_model, saving
from dxgraph.inference.neural import default_device, require_neural

if TYPE_CHECKING:
    from dxgraph.embeddings.ranking import Ranks, Suggestion

TASK = "embedding"
_NAMES = "names.json"


class Embedded(NamedTuple):
    """`ranks` is by method, and is empty for a graph too sparse to hold triples out.

    `index_name` is None if the vectors were not stored.
    """

    embedding: Embedding
    ranks: "dict[Method, Ranks]"
    split: Split
    suggestions: "list[Suggestion]"
    index_name: str | None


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
    """Trains vectors for the graph `name` (gastro, tcm or labs), and saves them in `out` and, if `store`, in Neo4j.

    `compare` also measures the other two methods, on the same split. No suggested edge is ever added.
    Unless `device` or `DXGRAPH_DEVICE` says otherwise, it trains on a GPU if there is one.
    """
    if name not in GRAPHS or method not in METHODS:
        raise InputError(f"Embed {', '.join(GRAPHS)} by {', '.join(METHODS)}, not {name!r} by {method!r}.")
    require_neural("torch", "pykeen")
    check_destination(out)
    settings = settings or EmbeddingSettings()
    with using(graph) as connected:
        knowledge = read_knowledge(connected, GRAPHS[name])
        if not any(knowledge.edges.values()):
            raise InputError(f"The {name} graph has no relationships. `dxgraph load` loads the bundled ones.")
        from dxgraph.embeddings.ranking import KnownTriples, missing_edges
        from dxgraph.embeddings.training import train, train_on_all
        from dxgraph.inference.neural.devices import choose_device

        where = choose_device(device or default_device())
        triples = Triples.of(triples_of(knowledge))
        parts = split(triples, seed=settings.seed)
        chosen = train_on_all(triples, parts, method, settings, where)
        ranks = {
            other: measured
            for other in (METHODS if compare and chosen.ranks else [method])
            if (measured := (chosen if other == method else train(triples, parts, other, settings, device=where)).ranks)
        }
        suggestions = missing_edges(chosen.embedding, KnownTriples(triples.rows, len(triples.entities)))
        embedded = Embedded(chosen.embedding, ranks, parts, suggestions, None)
        _save(out, embedded, triples, {"graph": name, "method": method, **vars(settings)}, knowledge.hash)
        return embedded._replace(index_name=store_vectors(connected, name, chosen.embedding)) if store else embedded


def open_embedding(folder: Folder) -> Embedding:
    """The vectors that `embed` saved. Entities are named by label and name, as in `Finding:腹痛`."""
    model = open_model(folder, TASK)
    method, entities, relations = model.document(_NAMES, tuple[Method, list[str], list[str]])
    return Embedding(method, entities, relations, **model.arrays())


def _save(out: Folder, embedded: Embedded, triples: Triples, settings: object, data: str) -> None:
    embedding = embedded.embedding
    scores = {method: ranks._asdict() for method, ranks in embedded.ranks.items()}
    with saving(out, TASK, settings=settings, data=data, scores=scores) as draft:
        np.savez_compressed(draft / "arrays.npz", allow_pickle=False, **embedding.arrays())
        (draft / _NAMES).write_bytes(msgspec.json.encode([embedding.method, embedding.entities, embedding.relations]))
        header: Sequence[str] = ("head", "relation", "tail")
        parts = embedded.split._asdict().items()
        rows = ((*triple, part) for part, own in parts for triple in triples.named(own))
        write_table(draft / "split.tsv", (*header, "part"), rows)
        write_table(draft / "missing_edges.csv", (*header, "score", "percentile"), embedded.suggestions)
