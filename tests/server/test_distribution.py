"""Fetching, against a Maven repository in a local folder."""

import hashlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from dxgraph.errors import ServerError
from dxgraph.server.distribution import Jar, fetch, pinned_jars
from dxgraph.server.java import find_java

CONTENT = b"a jar" * 100
JAR = Jar(hashlib.sha256(CONTENT).hexdigest(), "org.example", "thing", "1.0")
IN_REPOSITORY = "org/example/thing/1.0/thing-1.0.jar"


@pytest.fixture
def published(tmp_path, monkeypatch):
    file = tmp_path / "repository" / IN_REPOSITORY
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "repository")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as mirror:
        Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("DXGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{mirror.server_port}/")
        monkeypatch.setenv("DXGRAPH_CACHE", str(tmp_path / "缓存"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield file
        mirror.shutdown()


def test_a_jar_is_fetched_once(published):
    fetch([JAR])
    published.unlink()
    assert (fetch([JAR]) / JAR.path).read_bytes() == CONTENT


def test_an_interrupted_download_and_a_damaged_jar_are_fetched_again(published):
    folder = fetch([JAR])
    for half in (folder / JAR.path, folder / "downloads" / IN_REPOSITORY):
        half.parent.mkdir(parents=True, exist_ok=True)
        half.write_bytes(CONTENT[:50])
    assert (fetch([JAR]) / JAR.path).read_bytes() == CONTENT


def test_other_content_is_refused_and_not_kept(published, tmp_path):
    published.write_bytes(b"something else")
    with pytest.raises(ServerError, match="SHA-256"):
        fetch([JAR])
    assert not list((tmp_path / "缓存").rglob("*.jar"))


def test_a_missing_jar_names_the_mirror_setting(published):
    published.unlink()
    with pytest.raises(ServerError, match="DXGRAPH_MAVEN_MIRROR"):
        fetch([JAR])


def test_every_pinned_jar_has_a_hash_and_a_file_of_its_own():
    jars = pinned_jars()
    assert {len(jar.sha256) for jar in jars} == {64}
    assert len({jar.path for jar in jars}) == len(jars)


def test_missing_java_gets_one_line_with_the_fix(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(
        ServerError, match=r"^Neo4j needs Java 17 or later, and none was found. Install it .*JAVA_HOME.$"
    ):
        find_java()
