"""Real Neo4j with GDS for every test that needs a graph.

Each process has a server in a temporary home. For quick reruns, give `-n 0` and set DXGRAPH_TEST_HOME to a scratch
folder: the server in its subfolder `master` is reused and left running, and its graph is wiped at will.

The bundled knowledge is its digestive part, in subprocesses too, unless a test asks for `whole_tables`.
"""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from digestive_tables import write_digestive_tables

from dxgraph.etl.bundled import KNOWLEDGE, bundled_folders, bundled_sources, load_bundled
from dxgraph.graph.bulk import collect_rarely
from dxgraph.graph.connection import Graph
from dxgraph.graph.saved import delete_cases
from dxgraph.server.managed import ManagedServer

# Two test processes and their servers fill the cores, and numeric libraries' threads would spin while they wait.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
collect_rarely()

# Everything stored, with the edges summed up so that it is quick to fetch.
CONTENT = """
CALL () { MATCH (n) WHERE NOT n:DxGraph
          RETURN collect([id(n), labels(n), n {.*, rows: null, baseline: null}]) AS nodes }
CALL () { MATCH (a)-[r]->(b) WITH type(r) AS type, properties(r) AS fields, count(r) AS count,
          sum((id(a) + 1) * (id(b) + 7) % 1000003) AS ends RETURN collect([type, fields, count, ends]) AS edges }
RETURN nodes, edges
"""
_GROUPS = ("bundled_graph", "server")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests of the bundled graph run together, on a server of their own, so that it is loaded once.

    The other process takes the rest of those that need a server. Each other file goes to whichever is free.
    """

    def group(item):
        return next((name for name in _GROUPS if name in item.fixturenames), item.nodeid.partition("::")[0])

    items.sort(key=lambda item: _GROUPS.index(group(item)) if group(item) in _GROUPS else len(_GROUPS))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))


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


@contextmanager
def _bundling(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DXGRAPH_KNOWLEDGE", str(folder))
        patch.setattr("dxgraph.etl.bundled.KNOWLEDGE", folder)
        yield folder


@pytest.fixture(scope="session", autouse=True)
def digestive_tables(tmp_path_factory):
    with _bundling(write_digestive_tables(KNOWLEDGE, tmp_path_factory.mktemp("tables"))) as folder:
        yield folder


@pytest.fixture(scope="class")
def whole_tables(digestive_tables):
    """Every department's tables and cases, for one test or one class."""
    with _bundling(KNOWLEDGE) as folder:
        yield folder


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
    """The graph's `content` just after the bundled knowledge was loaded, and `when` it was last seen to have it."""
    return {}


@pytest.fixture
def bundled_graph(server, wipe, _as_bundled):
    """The digestive knowledge and nothing else. A test may change it; the next one then pays for a reload."""
    with Graph(server.start()) as graph:
        is_untouched = _as_bundled.get("when") == (server.state.mark, graph.last_transaction())
        if not is_untouched and graph.read(CONTENT) != _as_bundled.get("content"):
            wipe(graph)
            load_bundled(graph)
            _as_bundled["content"] = graph.read(CONTENT)
        _as_bundled["when"] = server.state.mark, graph.last_transaction()
        yield graph


@pytest.fixture(scope="session")
def whole_sources():
    with _bundling(KNOWLEDGE):
        return list(bundled_sources(bundled_folders()))


@pytest.fixture(scope="session")
def bundled_knowledge(whole_sources):
    """The whole diagnostic network, straight from its tables, for code that knows no Neo4j."""
    from dxgraph.domain.network import NETWORK
    from dxgraph.etl.assemble import knowledge_of

    return knowledge_of(whole_sources, NETWORK)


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
