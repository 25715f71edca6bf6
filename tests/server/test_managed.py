"""The real server's life. These tests restart the one that all tests share, which is quicker than making another."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest

from dxgraph import settings
from dxgraph.errors import InputError, ServerError
from dxgraph.graph.connection import Graph, QueryError
from dxgraph.server import backups, java
from dxgraph.server.distribution import fetch, pinned_jars
from dxgraph.server.installation import write_class_path
from dxgraph.server.managed import ManagedServer

START = "from dxgraph.server.managed import ManagedServer as M; M().start(); print(M().process().pid)"


def names(server):
    with Graph(server.start()) as graph:
        return [row["name"] for row in graph.read("MATCH (n:Finding) RETURN n.name AS name ORDER BY name")]


def add(server, name):
    with Graph(server.start()) as graph:
        graph.write("CREATE (:Finding {name: $name})", name=name)


def test_it_listens_on_loopback_alone_and_keeps_its_password_private(server, empty_graph):
    process = server.process()
    listening = [each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
    assert {ip.removeprefix("::ffff:") for ip in listening} == {"127.0.0.1"}
    assert server.address.password not in " ".join(process.cmdline()) + repr(server.address)
    assert os.name == "nt" or (server.password_file.stat().st_mode | server.folder.stat().st_mode) & 0o077 == 0
    with pytest.raises(QueryError):
        empty_graph.read("LOAD CSV FROM 'file:///password' AS row RETURN row")


def test_java_gets_no_path_that_an_ansi_code_page_could_spoil(server, tmp_path):
    arguments = " ".join(server.process().cmdline()[1:])
    assert arguments.isascii() and str(settings.cache()) not in arguments and str(server.folder) not in arguments

    (cache := tmp_path / "张三 的 100% 缓存").mkdir()
    (jar,) = [jar for jar in pinned_jars() if jar.artifact == "picocli"]
    write_class_path(tmp_path / "path.jar", [cache, Path(shutil.copy(fetch(pinned_jars()) / jar.path, cache))])
    command = [java.find_java(), "-cp", "path.jar", "picocli.AutoComplete", "--help"]
    assert subprocess.run(command, cwd=tmp_path, env=java.environment(), capture_output=True).returncode == 0


def test_browser_is_served_without_telemetry(server, empty_graph):
    with closing(HTTPConnection("127.0.0.1", server.state.http_port)) as connection:
        connection.request("GET", "/browser/")
        response = connection.getresponse()
        assert b"Neo4j Browser" in response.read()
        assert response.headers["Content-Security-Policy"].startswith("default-src 'self'")
    cypher = "SHOW SETTINGS 'dbms.usage_report.enabled', 'client.allow_telemetry' YIELD value"
    assert empty_graph.read(cypher) == [{"value": "false"}] * 2


def test_finding_a_running_server_imports_nothing_heavy(server):
    script = f"{START}; import sys; assert not {{'jgo', 'neo4j', 'rich', 'filelock'}} & set(sys.modules)"
    assert int(subprocess.check_output([sys.executable, "-c", script])) == server.process().pid


def test_after_a_kill_two_commands_at_once_start_one_server_with_the_data(server, empty_graph):
    add(server, "腹痛")
    killed = server.process()
    killed.kill()
    while server.process():
        time.sleep(0.02)
    environment = os.environ | {"LC_ALL": "C"}
    commands = [subprocess.Popen([sys.executable, "-c", START], stdout=subprocess.PIPE, env=environment) for _ in "ab"]
    assert {int(command.communicate()[0]) for command in commands} == {server.process().pid} != {killed.pid}
    assert names(server) == ["腹痛"]


def test_a_reused_process_id_is_not_taken_for_the_server(tmp_path):
    server = ManagedServer(tmp_path)
    server.folder.mkdir()
    (server.folder / "state.json").write_text(f'{{"mark": "-Ddxgraph.server=1", "pid": {os.getpid()}, "ready": true}}')
    assert server.process() is None


def test_stopping_or_backing_up_nothing_creates_nothing(tmp_path):
    assert not ManagedServer(tmp_path).stop()
    with pytest.raises(InputError, match="no database"):
        backups.backup(ManagedServer(tmp_path), tmp_path / "graph.dump")
    assert not list(tmp_path.iterdir())


def test_a_restore_brings_back_the_backup_and_a_failed_or_killed_one_loses_nothing(server, empty_graph, tmp_path):
    """One story, since each start of the server takes seconds."""
    file, cut = tmp_path / "备份 1.dump", tmp_path / "cut.dump"
    add(server, "备份前")
    backups.backup(server, file)
    assert server.is_ready()
    add(server, "备份后")
    server.data_before_restore.mkdir()
    assert not server.is_ready()
    server.data_before_restore.rmdir()
    server.stop()

    cut.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.raises(ServerError, match="the database is unchanged"):
        backups.restore(server, cut)

    def refuse(address):
        with Graph(address) as graph:
            assert graph.read("MATCH (n:Finding) RETURN n.name AS name") == [{"name": "备份前"}]
        raise ServerError("too new")

    with pytest.raises(ServerError, match="too new"):
        backups.restore(server, file, refuse)
    assert not server.data_before_restore.exists()

    # What a killed restore leaves, with the password lost as well.
    server.data.rename(server.data_before_restore)
    server.data.mkdir()
    server.password_file.unlink()
    assert names(server) == ["备份前", "备份后"]

    backups.restore(server, file)
    assert names(server) == ["备份前"]
    assert not server.data_before_restore.exists()
