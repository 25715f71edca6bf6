from functools import partial

import pytest

from dxgraph.domain.network import NETWORK
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.tables import read_source
from dxgraph.graph.connection import Graph
from dxgraph.graph.projections import page_rank
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.extraction import BatchReader
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.settings import Settings
from dxgraph.text.reader import Reader


@pytest.fixture(scope="session")
def diagnoser_of(server, tmp_path_factory):
    """A function from tables, as CSV text by name, to a diagnoser whose walk ran on GDS."""

    def build(tables, settings=None, edit=lambda knowledge: knowledge):
        folder = tmp_path_factory.mktemp("tables")
        for name, text in tables.items():
            (folder / f"{name}.csv").write_text(text, "utf-8")
        knowledge = edit(knowledge_of([read_source([folder], "test")], NETWORK))
        with Graph(server.start()) as graph:
            network = Network(knowledge, settings or Settings(), partial(page_rank, graph))
        return Diagnoser(BatchReader(Reader(knowledge)), network)

    return build
