"""`embed` on real Neo4j."""

import csv
import re

import numpy as np
import pytest
from typer.testing import CliRunner

import dxgraph
from dxgraph.cli import app
from dxgraph.domain.network import NETWORK
from dxgraph.domain.tcm import TCM
from dxgraph.graph.knowledge import read_knowledge

SIMILAR = """
MATCH (own:TcmVector {label: 'Finding', name: $name})
CALL db.index.vector.queryNodes('dxgraph_tcm_vectors', 15, own.vector) YIELD node, score
WHERE node.label = 'Finding' AND node <> own
RETURN node.name AS name
"""


def test_vectors_are_saved_and_indexed_and_no_knowledge_changes(bundled_graph, tmp_path):
    before = [read_knowledge(bundled_graph, scope).hash for scope in (NETWORK, TCM)]
    dxgraph.embed("tcm", tmp_path / "first", bundled_graph, settings=dxgraph.EmbeddingSettings(8, epochs=1))
    out = tmp_path / "vectors"
    done = CliRunner().invoke(app, ["embed", "tcm", "--out", str(out), "--compare", "--epochs", "15"])
    assert done.exit_code == 0, done.output
    assert all(word in done.stdout for word in ("MRR", "Hits@10", "transe", "transh", "transr", "none was added"))
    assert re.search(r"[1-9]\d*  SEEN_IN\n", done.stdout)
    similar = {row["name"] for row in bundled_graph.read(SIMILAR, name="盗汗")}
    assert similar & {"潮热", "五心烦热", "颧红", "苔少"}
    saved = dxgraph.open_embedding(out)
    stored = bundled_graph.read("MATCH (n:TcmVector {key: 'Finding:盗汗'}) RETURN n.vector AS vector")
    assert np.allclose([row["vector"] for row in stored], saved.vectors_of(["Finding:盗汗"]))
    with (out / "split.tsv").open(encoding="utf-8-sig") as file:
        assert {row["part"] for row in csv.DictReader(file, delimiter="\t")} == {"training", "validation", "test"}
    assert [read_knowledge(bundled_graph, scope).hash for scope in (NETWORK, TCM)] == before
    bundled_graph.write("MATCH (n:TcmVector) DELETE n")


@pytest.mark.parametrize(("name", "entity"), [("gastro", "Disease:急性阑尾炎"), ("labs", "Indicator:血糖")])
def test_the_other_graphs_embed(bundled_graph, tmp_path, name, entity):
    settings = dxgraph.EmbeddingSettings(8, epochs=1)
    done = dxgraph.embed(name, tmp_path / name, bundled_graph, method="transr", settings=settings, store=False)
    assert entity in done.embedding.entities
    assert not any(other.startswith(("Syndrome:", "Finding:舌红")) for other in done.embedding.entities)
    assert done.index_name is None
    assert bool(done.suggestions) == (name != "labs")


def test_an_empty_graph_is_refused(empty_graph, tmp_path):
    with pytest.raises(dxgraph.InputError, match="no relationships"):
        dxgraph.embed("tcm", tmp_path / "vectors", empty_graph)
    assert not (tmp_path / "vectors").exists()


def test_a_device_that_is_not_there_is_refused(bundled_graph, tmp_path, monkeypatch):
    monkeypatch.setenv("DXGRAPH_DEVICE", "cuda:99")
    with pytest.raises(dxgraph.InputError, match="cuda:99"):
        dxgraph.embed("labs", tmp_path / "vectors", bundled_graph)
