import pytest

from dxgraph.api.session import connect
from dxgraph.domain.facts import Node, Source
from dxgraph.errors import ServerError
from dxgraph.etl.bundled import load_bundled
from dxgraph.etl.loading import load, unload
from dxgraph.graph.sources import list_sources


@pytest.fixture
def tables(tmp_path, monkeypatch):
    """A small stand-in for the bundled knowledge."""
    monkeypatch.setattr("dxgraph.etl.bundled.KNOWLEDGE", tmp_path)

    def write(part, text):
        (tmp_path / part).mkdir(exist_ok=True)
        (tmp_path / part / "table.csv").write_text(text, encoding="utf-8")

    write("labs", "finding,kind\n贫血,lab\n")
    write("gastro", "finding,is_a\n重度贫血,贫血\n")
    return write


@pytest.fixture
def own_server(empty_graph, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", empty_graph.address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", empty_graph.address.password)
    return empty_graph


def kinds():
    with connect() as graph:
        return {
            row["name"]: row["kind"] for row in graph.read("MATCH (f:Finding) RETURN f.name AS name, f.kind AS kind")
        }


def test_bundled_knowledge_is_merged_only_when_it_is_new(empty_graph, tables, capsys):
    assert kinds() == {"贫血": "lab", "重度贫血": None}
    capsys.readouterr()
    kinds()
    assert capsys.readouterr().err == ""

    empty_graph.write("MATCH (f {key: '贫血'}) SET f.kind = 'sign'")
    tables("labs", "finding,kind\n贫血,symptom\n低钾,lab\n")
    assert kinds() == {"贫血": "sign", "重度贫血": None, "低钾": "lab"}
    assert "Your `kind` of 'sign' stays" in capsys.readouterr().err


def test_an_unloaded_part_returns_only_when_asked_for(empty_graph, tables, capsys):
    kinds()
    unload(empty_graph, "bundled-gastro")
    unload(empty_graph, "bundled-labs")
    tables("gastro", "finding\n腹痛\n")
    tables("tcm", "finding,is_a\n血虚,贫血\n")
    assert kinds() == {}
    assert "bundled-tcm was left as it is" in capsys.readouterr().err
    assert [report.nodes_added for report in load_bundled(empty_graph, dry_run=True)] == [1, 1, 1]
    assert kinds() == {}
    load_bundled(empty_graph)
    assert kinds().keys() == {"贫血", "腹痛", "血虚"}


def test_nothing_is_written_to_the_users_server_unasked(own_server, tables):
    assert kinds() == {}
    assert own_server.read("MATCH (n) RETURN n") == []


def test_a_database_that_uses_our_labels_is_refused(own_server):
    own_server.write("CREATE (:Disease {name: '胃炎'})")
    with pytest.raises(ServerError, match=":Disease nodes that are not dxgraph's"):
        connect()


def test_the_users_other_data_is_never_joined_or_removed(own_server):
    own_server.write("CREATE (:Doctor {name: '甲'})")
    with connect() as graph:
        load(graph, Source("ward", nodes=[Node("Finding", "甲")]))
        with pytest.raises(ServerError, match=":Doctor nodes"):
            load(graph, Source("staff", nodes=[Node("Doctor", "甲", {"ward": 3})]))
        unload(graph, "ward")
        assert [source.name for source in list_sources(graph)] == ["ward"]
    assert own_server.read("MATCH (d:Doctor) RETURN properties(d) AS d") == [{"d": {"name": "甲"}}]


def test_a_newer_schema_is_refused(empty_graph):
    empty_graph.write("CREATE (:DxGraph {schema_version: 99})")
    with pytest.raises(ServerError, match="Upgrade dxgraph"):
        connect()
    with pytest.raises(ServerError, match="Upgrade dxgraph"):
        load(empty_graph, Source("ward"))
