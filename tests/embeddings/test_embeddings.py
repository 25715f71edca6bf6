"""The three models against their papers' formulas, and the ranks against PyKEEN's evaluator."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from pykeen.evaluation import RankBasedEvaluator

from dxgraph.embeddings.geometry import METHODS
from dxgraph.embeddings.models import TranslationModel
from dxgraph.embeddings.ranking import KnownTriples, rank
from dxgraph.embeddings.settings import EmbeddingSettings
from dxgraph.embeddings.training import embed, train
from dxgraph.embeddings.triples import Triples, split
from dxgraph.errors import InputError

SMALL = EmbeddingSettings(dimensions=16, epochs=80)
# Six groups, in which each finding points to all of its group's diseases and examinations.
GROUPS = [
    (f"finding{group}.{n}", relation, f"{tail}{group}.{m}")
    for group in range(6)
    for n in range(8)
    for relation, tail in (("indicates", "disease"), ("result_of", "test"))
    for m in range(4)
]
TRIPLES = Triples.of(GROUPS)


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    torch.set_num_threads(1)


def published(method, embedding, head, relation, tail):
    h, t, r = embedding.vectors[head], embedding.vectors[tail], embedding.translations[relation]
    if method == "transh":
        w = embedding.normals[relation]
        h, t = h - (w @ h) * w, t - (w @ t) * w
    if method == "transr":
        h, t = (
            moved / max(1, np.linalg.norm(moved)) for moved in (e @ embedding.projections[relation] for e in (h, t))
        )
    return -(np.linalg.norm(h + r - t) ** 2)


def scrambled(method):
    model = TranslationModel(method, TRIPLES, 8, seed=1)
    with torch.no_grad():
        for weights in model.parameters():
            weights.normal_()
    model.post_parameter_update()
    return model


@pytest.mark.parametrize("method", METHODS)
def test_scores_follow_the_published_formula(method):
    model, rows = scrambled(method), TRIPLES.rows[::17]
    embedding = model.embedding()
    wanted = [published(method, embedding, *row) for row in rows]
    assert model.score_hrt(torch.as_tensor(rows)).flatten().tolist() == pytest.approx(wanted, rel=1e-4)
    vectors = embedding.vectors
    as_tails = [embedding.relation(r).tail_scores(vectors[[h]], vectors)[0, t] for h, r, t in rows]
    as_heads = [embedding.relation(r).head_scores(vectors[[t]], vectors)[0, h] for h, r, t in rows]
    assert as_tails == pytest.approx(wanted, rel=1e-4)
    assert as_heads == pytest.approx(wanted, rel=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_filtered_ranks_agree_with_pykeen(method):
    model, test = scrambled(method), split(TRIPLES).test
    theirs = RankBasedEvaluator().evaluate(
        model, torch.as_tensor(test), 64, use_tqdm=False, additional_filter_triples=[torch.as_tensor(TRIPLES.rows)]
    )
    names = ("mean_rank", "mean_reciprocal_rank", "hits_at_1", "hits_at_3", "hits_at_10")
    ours = rank(model.embedding(), test, KnownTriples(TRIPLES.rows, len(TRIPLES.entities)))
    assert ours == pytest.approx([theirs.get_metric(f"both.realistic.{name}") for name in names], rel=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_training_learns_held_out_triples_and_stops_early(method):
    trained = train(TRIPLES, split(TRIPLES), method, EmbeddingSettings(dimensions=16))
    assert trained.ranks.mrr > 0.8
    assert trained.epochs < EmbeddingSettings.epochs
    assert np.linalg.norm(trained.embedding.vectors, axis=1).max() < 1.0001


def test_transh_normals_are_unit_vectors_after_training():
    embedding = embed(GROUPS, "transh", SMALL)
    assert np.linalg.norm(embedding.normals, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.linalg.norm(embedding.translations, axis=1) != pytest.approx(1, abs=1e-3)


def test_a_seed_fixes_the_vectors_whatever_the_order_of_the_triples():
    first = embed(GROUPS, settings=SMALL).vectors
    assert np.array_equal(first, embed(GROUPS[::-1], settings=SMALL).vectors)
    assert not np.array_equal(first, embed(GROUPS, settings=EmbeddingSettings(16, 80, seed=1)).vectors)


def test_a_sparse_graph_trains_without_ranks_and_an_unknown_entity_has_no_vector():
    star = Triples.of([("血糖", "NORMAL", f"值{n}") for n in range(300)])
    trained = train(star, split(star), settings=EmbeddingSettings(epochs=2))
    assert trained.ranks is None
    assert trained.embedding.vectors_of(["血糖", "未知"]).any(axis=1).tolist() == [True, False]
    with pytest.raises(InputError, match="no relationships"):
        embed([])


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 1000), st.integers(2, 300), st.integers(1, 900))
def test_a_split_is_a_partition_whose_training_part_has_every_entity(seed, entities, size):
    drawn = np.random.default_rng(seed).integers([entities, 4, entities], size=(size, 3))
    triples = Triples.of(tuple(map(str, row)) for row in drawn)
    parts = split(triples, seed=seed)
    assert sorted(np.concatenate(parts).tolist()) == sorted(triples.rows.tolist())
    assert set(parts.training[:, [0, 2]].flat) == set(range(len(triples.entities)))
    assert set(parts.training[:, 1]) == set(range(len(triples.relations)))


@pytest.mark.parametrize("seed", range(10))
def test_every_relation_that_can_spare_a_triple_is_tested(seed):
    rare = [(f"disease{group}.{n}", f"rare{group}", f"test{group}.0") for group in range(6) for n in range(2)]
    untestable = [("disease0.0", "once", "test0.0"), *(("test0.0", "grade", f"value{n}") for n in range(9))]
    triples = Triples.of([*GROUPS, *rare, *untestable])
    parts = split(triples, seed=seed)
    assert {relation for _, relation, _ in triples.named(parts.test)} == {*triples.relations} - {"once", "grade"}
    assert sorted(np.concatenate(parts).tolist()) == triples.rows.tolist()
    assert set(parts.training[:, 1]) == set(range(len(triples.relations)))
