"""Real Neo4j with GDS for every test that needs a graph.

Each process has a server in a temporary home. For quick reruns, give `-n 0` and set DXGRAPH_TEST_HOME to a scratch
folder: the server in its subfolder `master` is reused and left running, and its graph is wiped at will.
"""

import os
from pathlib import Path

import pytest

from dxgraph.graph.connection import Graph
from dxgraph.graph.saved import delete_cases
from dxgraph.server.managed import ManagedServer

# Two test processes and their servers fill the cores, and numeric libraries' threads would spin while they wait.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Everything stored, with the edges summed up so that it is quick to fetch.
CONTENT = """
CALL () { MATCH (n) WHERE NOT n:DxGraph
          RETURN collect([id(n), labels(n), n {.*, rows: null, baseline: null}]) AS nodes }
CALL () { MATCH (a)-[r]->(b) WITH type(r) AS type, properties(r) AS fields, count(r) AS count,
          sum((id(a) + 1) * (id(b) + 7) % 1000003) AS ends RETURN collect([type, fields, count, ends]) AS edges }
RETURN nodes, edges
"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests of the bundled graph run together, in a process and on a server of their own, so that it is loaded once."""
    items.sort(key=lambda item: "bundled_graph" in item.fixturenames)
    for item in items:
        item.add_marker(pytest.mark.xdist_group("bundled" if "bundled_graph" in item.fixturenames else "others"))


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory, worker_id):
    """DXGRAPH_HOME for the whole run, subprocesses included, so that no test can reach the user's own graph."""
    kept = os.environ.get("DXGRAPH_TEST_HOME")
    folder = Path(kept, worker_id) if kept else tmp_path_factory.mktemp("知识库")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DXGRAPH_HOME", str(folder))
        for variable in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"):
            patch.delenv(variable, raising=False)
        yield folder
    if not kept:
        ManagedServer(folder).stop()


@pytest.fixture(scope="session")
def server(home):
    server = ManagedServer(home)
    server.start()
    return server


@pytest.fixture(scope="session")
def wipe():
    """A function that deletes every node, the marker too. Constraints stay."""
    return lambda graph: graph.write("MATCH (n) DETACH DELETE n")


@pytest.fixture
def empty_graph(server, wipe):
    with Graph(server.start()) as graph:
        wipe(graph)
        yield graph


@pytest.fixture
def quick_forget(monkeypatch):
    """`forget` deletes in place. tests/server tests the rewrite, which restarts the server."""

    def delete(keys, address):
        with Graph(address) as graph:
            delete_cases(graph, keys)

    monkeypatch.setattr("dxgraph.api.cases._rewrite_without", delete)


@pytest.fixture(scope="session")
def _as_bundled():
    """The graph's content just after the bundled knowledge was loaded."""
    return []


@pytest.fixture
def bundled_graph(server, wipe, _as_bundled):
    """The bundled knowledge and nothing else. A test may change it; the next one then pays for a reload."""
    from dxgraph.etl.bundled import load_bundled

    with Graph(server.start()) as graph:
        if not _as_bundled or graph.read(CONTENT) != _as_bundled:
            wipe(graph)
            load_bundled(graph)
            _as_bundled[:] = graph.read(CONTENT)
        yield graph


@pytest.fixture(scope="session")
def bundled_knowledge():
    """The bundled diagnostic network, straight from its tables, for code that knows no Neo4j."""
    from dxgraph.domain.network import NETWORK
    from dxgraph.etl.assemble import knowledge_of
    from dxgraph.etl.bundled import bundled_folders, bundled_sources

    return knowledge_of(list(bundled_sources(bundled_folders())), NETWORK)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a small Chinese BERT with random weights, so that no test downloads one."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    characters = map(chr, [*range(0x21, 0x41), *range(0x61, 0x7B), *range(0x3001, 0x3003), *range(0x4E00, 0x9FA6)])
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    torch.manual_seed(0)
    torch.set_num_threads(1)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    model = BertModel(BertConfig(vocab_size=len(tokens), **shape))
    # Characters must stand out from their positions, as they do after pretraining.
    torch.nn.init.normal_(model.get_input_embeddings().weight)
    model.save_pretrained(folder)
    BertTokenizer(vocab={token: number for number, token in enumerate(tokens)}).save_pretrained(folder)
    return folder
