"""Vectors in Neo4j, under an index. They are nodes of their own, so that no concept and no knowledge hash changes."""

from dxgraph.embeddings.vectors import Embedding
from dxgraph.graph.connection import Graph
from dxgraph.graph.queries import query
from dxgraph.graph.schema import ensure_schema
from dxgraph.graph.writer import BATCH


def store_vectors(graph: Graph, name: str, embedding: Embedding) -> str:
    """Replaces the vectors of the graph `name`, and gives the name of their index."""
    label, index = f"{name.capitalize()}Vector", f"dxgraph_{name}_vectors"
    ensure_schema(graph, [label])
    rows = [
        [entity, *entity.split(":", 1), vector]
        for entity, vector in zip(embedding.entities, embedding.vectors.tolist(), strict=True)
    ]
    with graph.transaction() as transaction:
        transaction.write(query("internal/remove_vectors", label=label))
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            transaction.write(query("internal/create_vectors", label=label), rows=batch, method=embedding.method)
    # An index keeps its number of dimensions, which may have changed.
    graph.write(query("internal/drop_index", name=index))
    graph.write(query("internal/create_vector_index", name=index, label=label), dimensions=embedding.vectors.shape[1])
    graph.read(query("internal/await_index"), name=index)
    return index
