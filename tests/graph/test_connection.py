import socket
import subprocess
import sys
from dataclasses import replace

import pytest

from dxgraph.errors import InputError, ServerError
from dxgraph.graph.connection import Graph, QueryError
from dxgraph.graph.queries import query


def test_reading_cannot_write(empty_graph):
    with pytest.raises(QueryError) as error:
        empty_graph.read("CREATE (:Finding)")
    assert error.value.code.endswith("AccessMode")


def test_a_transaction_is_whole_or_nothing(empty_graph):
    with pytest.raises(QueryError, match="by zero"), empty_graph.transaction() as transaction:
        transaction.write("CREATE (:Finding {name: $name})", name="腹痛")
        transaction.write("RETURN 1 / 0")
    assert empty_graph.read("MATCH (n) RETURN n") == []


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        ({"password": "not-the-password"}, "NEO4J_PASSWORD"),
        ({"password": ""}, "NEO4J_PASSWORD"),
        ({"database": "missing"}, "NEO4J_DATABASE"),
        ({"uri": "not an address"}, "bolt://"),
    ],
)
def test_a_wrong_setting_gets_one_line_with_the_fix(server, change, fix):
    with (
        pytest.raises(ServerError, match=fix) as error,
        Graph(replace(server.start(), managed=False, **change)) as graph,
    ):
        graph.read("RETURN 1")
    assert "\n" not in str(error.value)
    assert "not-the-password" not in str(error.value)


def test_a_dead_server_gets_one_line_with_the_fix(server):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = replace(server.start(), uri=f"bolt://127.0.0.1:{silent.getsockname()[1]}", managed=False)
        with pytest.raises(ServerError, match=r"does not answer .* NEO4J_URI"):
            Graph(address)


def test_the_browser_port_in_place_of_bolt_gets_one_line(server):
    address = replace(server.start(), uri=f"bolt://127.0.0.1:{server.state.http_port}", managed=False)
    with pytest.raises(ServerError, match="NEO4J_URI"):
        Graph(address)


def test_an_unknown_gds_function_means_no_plugin(empty_graph, monkeypatch):
    monkeypatch.setattr("dxgraph.graph.connection.query", lambda name: "RETURN absent.version()")
    with pytest.raises(ServerError, match="no Graph Data Science plugin"):
        empty_graph.require_gds()


@pytest.mark.parametrize("label", ["a b", "a`b", "a\\u0060", "", "1a", "a\n"])
def test_only_plain_identifiers_enter_a_query(label):
    with pytest.raises(InputError):
        query("internal/create_nodes", label=label)


def test_hiding_data_frames_lasts_only_for_the_import(tmp_path):
    (tmp_path / "pandas.py").write_text("imported = True")
    script = (
        "import sys; from dxgraph.graph import driver; driver.hide_data_frames(); driver.import_driver(); "
        "assert 'pandas' not in sys.modules; import pandas; assert pandas.imported"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=False).returncode == 0
