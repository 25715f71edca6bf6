"""`forget` on the managed server leaves no byte of a case, and everything else whole."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

import dxgraph
from dxgraph.graph.connection import Graph
from dxgraph.server import backups, rewriting
from dxgraph.server.managed import ManagedServer

IN_TEXT, IN_ID = "司徒瑾瑜", "鄢淑珺"
NOTES = [{"id": IN_ID, "text": f"{IN_TEXT}诉腹痛。" * 30}, {"id": "留下", "text": "赵铁柱诉腹痛。" * 30}]
KNOWLEDGE = (
    "CREATE (:Finding {name: '腹痛', kind: 'symptom'})-[:INDICATES {grade: 'hallmark'}]->(:Disease {name: '甲'})"
)
HER_OWN = """
CREATE (a:`随访 表`:Ward {at: datetime('2024-03-31T02:30:00.123456789[Asia/Shanghai]'), day: date('2024-02-29'),
        hour: time('08:00+08:00'), local: localdatetime('2024-01-01T00:00'), stay: duration('P1M2DT3.5S'),
        place: point({latitude: 30.5, longitude: 114.3}), bed: point({x: 1, y: 2, z: 3}), raw: $raw, none: [],
        days: [date('2020-01-01')], limit: 1.0 / 0, whole: 1.0, big: 9223372036854775807, vector: [0.5, 0.25]}), (b)
CREATE (a)-[:`转 科` {n: 1}]->(b), (a)-[:`转 科` {n: 1}]->(b), (b)-[:SELF]->(b)
"""
HER_INDEXES = {
    "her_words": "CREATE FULLTEXT INDEX her_words FOR (n:SavedCase) ON EACH [n.text, n.id]",
    "her_ids": "CREATE INDEX her_ids FOR (n:SavedCase) ON n.id",
    "her_vectors": "CREATE VECTOR INDEX her_vectors FOR (n:Ward) ON n.vector "
    "OPTIONS {indexConfig: {`vector.dimensions`: 2, `vector.similarity_function`: 'cosine'}}",
}
# Dies between the two renames, when the home has no database in its place.
KILLED = """
import os, pathlib, dxgraph
from dxgraph.server import rewriting
rewriting._build = lambda server, second, read, write: second.data.mkdir(parents=True)
rename = pathlib.Path.rename
pathlib.Path.rename = lambda path, target: (rename(path, target), os._exit(9))
dxgraph.forget()
"""


def everything(graph, without=""):
    """All that is stored, less the case of this key, in no order of Neo4j's."""
    nodes = "MATCH (n WHERE NOT coalesce(n.key STARTS WITH $key, false))"
    rows = graph.read(
        f"{nodes} OPTIONAL MATCH (n)-[r]->(m WHERE NOT coalesce(m.key STARTS WITH $key, false)) "
        "RETURN labels(n), n {.*, revision: null}, type(r), properties(r), m.key, m.name",
        key=without or "no key",
    )
    rows += graph.read("SHOW INDEXES YIELD createStatement, state")
    for row in rows:
        row["labels(n)"] = sorted(row.get("labels(n)", ()))
    return sorted(json.dumps(row, sort_keys=True, default=repr) for row in rows)


def files_holding(name, folder):
    """Neo4j writes long strings in UTF-8, and packs short ones at any bit into longs, which it writes backwards."""
    packed = int.from_bytes(name.encode(), "little")
    shifted = [(packed << bit).to_bytes(len(name.encode()) + 1, "little")[1:-1] for bit in range(8)]
    forms = [*shifted, *(form[:-6:-1] for form in shifted), *map(name.encode, ("utf-16-le", "utf-16-be", "gbk"))]
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".jar")
    return {path.name for path in files for content in [path.read_bytes()] if any(form in content for form in forms)}


@pytest.fixture
def graph(empty_graph):
    empty_graph.write(KNOWLEDGE)
    dxgraph.diagnose(NOTES, empty_graph, save_text=True)
    empty_graph.write(HER_OWN, raw=b"\0\xff")
    for statement in HER_INDEXES.values():
        empty_graph.write(statement)
    empty_graph.read("CALL db.awaitIndexes()")
    yield empty_graph
    for name in HER_INDEXES:
        empty_graph.write(f"DROP INDEX {name}")


def test_a_killed_forget_loses_nothing_and_a_finished_one_leaves_no_trace(server, home, graph, tmp_path, monkeypatch):
    """One story, since each start of the server takes seconds. The connection stays open throughout."""
    saver = dxgraph.SavingDiagnoser(dxgraph.diagnoser(graph), graph)
    list(dxgraph.predict(saver, {"id": "之前", "text": "腹痛"}))
    key = graph.read("MATCH (c:SavedCase {id: $id}) RETURN c.key AS key", id=IN_ID)[0]["key"]
    before, wanted = everything(graph), everything(graph, without=key)

    assert subprocess.run([sys.executable, "-c", KILLED]).returncode == 9
    assert {"neostore.propertystore.db.strings", "neostore.transaction.db.0"} <= files_holding(IN_TEXT, home)
    assert "neostore.propertystore.db" in files_holding(IN_ID, home)
    server.start()
    assert everything(graph) == before != wanted

    graph.driver.execute_query("CREATE (n) DELETE n")
    (server.folder / "logs" / "debug.log.01").write_text(f"A query failed: {IN_TEXT}", "utf-8")
    assert dxgraph.forget(IN_ID, graph) == 1
    assert everything(graph) == wanted
    assert graph.driver.execute_query("MATCH (c:SavedCase) RETURN count(c)").records[0][0] == 2
    list(dxgraph.predict(saver, {"id": "之后", "text": "腹痛"}))
    assert [row["finding"] for row in dxgraph.query("case-evidence", graph, id="之后")] == ["腹痛"]

    with monkeypatch.context() as patch:
        patch.setattr(server, "start", lambda: None)  # It can stay down while the backup is unpacked.
        backups.backup(server, tmp_path / "graph.dump")
    server.staging.mkdir()
    backups._load_beside(server, tmp_path / "graph.dump", server.staging)
    assert files_holding("赵铁柱", server.staging)
    assert files_holding(IN_TEXT, home) | files_holding(IN_ID, home) == set()
    server.start()
    assert not server.staging.exists()


def test_a_second_server_that_a_kill_left_is_stopped_and_its_copy_removed(tmp_path):
    server = ManagedServer(tmp_path)
    second = ManagedServer(server.staging)
    second.data.mkdir(parents=True)
    command = [sys.executable, "-c", "input('.')", "-Ddxgraph.server=1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as left:
        left.stdout.read(1)  # Until it runs, its command line may be empty.
        (second.folder / "state.json").write_text(json.dumps({"mark": "-Ddxgraph.server=1", "pid": left.pid}))
        server.recover()
        assert left.poll() is not None
    assert not server.staging.exists()


def test_a_full_disk_changes_nothing(tmp_path, monkeypatch):
    def fill(server, second, read, write):
        second.data.mkdir(parents=True)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(rewriting, "_build", fill)
    server = ManagedServer(tmp_path)
    (server.data / "databases").mkdir(parents=True)
    with pytest.raises(dxgraph.ServerError, match=r"unchanged.*No space"):
        rewriting.rewrite(server, print, print)
    assert (server.data / "databases").exists() and not server.staging.exists()


def test_another_homes_server_is_not_rewritten(empty_graph, tmp_path, monkeypatch):
    monkeypatch.setenv("DXGRAPH_HOME", str(tmp_path))
    with pytest.raises(dxgraph.ServerError, match="not to the server under DXGRAPH_HOME"):
        dxgraph.forget(graph=empty_graph)


def test_on_her_own_server_it_says_what_remains(empty_graph):
    empty_graph.write(KNOWLEDGE)
    dxgraph.diagnose(NOTES, empty_graph, save_text=True)
    with (
        Graph(replace(empty_graph.address, managed=False)) as own,
        pytest.warns(dxgraph.TracesWarning, match="backups"),
    ):
        assert dxgraph.forget(IN_ID, own) == 1
    assert [row["id"] for row in dxgraph.query("saved-cases", empty_graph)] == ["留下"]
