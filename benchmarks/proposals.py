"""With a tenth of the bundled `INDICATES` edges hidden, the share of them among each disease's first ten proposals.

    python benchmarks/proposals.py [--seeds 1 2 3] [--epochs 60]

Every method sees the same remaining graph and obeys the same rules. Seed 0 chose the method and its constants, so
report others. It needs no Neo4j.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from itertools import islice

import numpy as np
import torch

from dxgraph.domain.knowledge import Knowledge
from dxgraph.embeddings.graphs import GRAPHS, triples_of
from dxgraph.embeddings.profiles import Profiles
from dxgraph.embeddings.proposals import Proposer
from dxgraph.embeddings.rules import Rules, shape_of
from dxgraph.embeddings.settings import EmbeddingSettings
from dxgraph.embeddings.training import embed
from dxgraph.embeddings.triples import Triples
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.bundled import bundled_folders, bundled_sources

HIDDEN, FIRST = 0.1, 10
EMBEDDING_WEIGHT = 0.5


def shares_found(knowledge: Knowledge, settings: EmbeddingSettings) -> dict[str, float]:
    edges = knowledge.of("INDICATES")
    order = np.random.default_rng(settings.seed).permutation(len(edges))
    hidden, kept = ([edges[place] for place in part] for part in np.split(order, [int(HIDDEN * len(edges))]))
    visible = replace(knowledge, edges={**knowledge.edges, "INDICATES": kept})
    triples = Triples.of(triples_of(visible))
    wanted = set(triples_of(replace(knowledge, edges={"INDICATES": hidden})))
    embedding = embed(triples_of(visible), settings=settings)
    proposer, profiles = Proposer(triples, Rules(visible)), Profiles(triples, "INDICATES", shape_of("INDICATES"))
    findings, diseases = (np.array(triples.entities)[side].tolist() for side in (profiles.entries, profiles.subjects))
    found: dict[str, int] = defaultdict(int)
    vectors, indicates = embedding.vectors, embedding.relation(triples.relations.index("INDICATES"))
    for votes in profiles.votes():
        embedded = np.exp(indicates.head_scores(vectors[profiles.subjects[votes.rows]], vectors[profiles.entries]))
        default = profiles.scores(votes)
        answers = np.zeros_like(default)
        rows, columns = {diseases[row]: n for n, row in enumerate(votes.rows)}, {f: n for n, f in enumerate(findings)}
        for finding, relation, disease in wanted:
            if relation == "INDICATES" and disease in rows and finding in columns:
                answers[rows[disease], columns[finding]] = 1
        methods = {
            "commonest findings": np.broadcast_to(profiles.has.sum(0), answers.shape),
            "embedding": embedded,
            "neighbours' findings": votes.shares,
            "default": default,
            "default blended with the embedding": default * embedded**EMBEDDING_WEIGHT,
            "the most that any could find": answers,
        }
        for method, scores in methods.items():
            for row, own_scores, own_answers in zip(votes.rows, scores, answers, strict=True):
                found[method] += own_answers[list(islice(proposer.allowed(profiles, row, own_scores), FIRST))].sum()
    return {method: count / len(hidden) for method, count in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--epochs", type=int, default=60)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    knowledge = knowledge_of(list(bundled_sources(bundled_folders())), GRAPHS["network"])
    edges = len(knowledge.of("INDICATES"))
    print(f"{len(knowledge.labelled('Disease')):,} diseases, {edges:,} INDICATES edges, {int(HIDDEN * edges):,} hidden")
    runs = [shares_found(knowledge, EmbeddingSettings(epochs=arguments.epochs, seed=seed)) for seed in arguments.seeds]
    print(f"{'method':<36}{'mean':>6}  seeds {arguments.seeds}")
    for method in runs[0]:
        shares = [run[method] for run in runs]
        print(f"{method:<36}{np.mean(shares):>6.3f}  " + " ".join(f"{share:.3f}" for share in shares))


if __name__ == "__main__":
    main()
