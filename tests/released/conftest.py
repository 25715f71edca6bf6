"""Puts what a release stored on a server of its own, since restoring restarts it and replaces its constraints."""

import base64
import json
import lzma
from collections import defaultdict
from pathlib import Path

import pytest
from neo4j.time import DateTime
from typer.testing import CliRunner

import dxgraph
from dxgraph.cli import app

RELEASE = Path(__file__).parent / "0.1.0"


def run(*arguments):
    done = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output


def untagged(value):
    if "$bytes" in value:
        return base64.b64decode(value["$bytes"])
    return DateTime.from_iso_format(value["$datetime"]) if "$datetime" in value else value


def write_dump(graph, file):
    """Plain Cypher, so that none of today's code has a hand in what is stored."""
    dump = json.loads(lzma.decompress(file.read_bytes()), object_hook=untagged)
    for kind, condition in (("CONSTRAINT", "true"), ("INDEX", "type <> 'LOOKUP'")):
        for row in graph.read(f"SHOW {kind} WHERE {condition}"):
            graph.write(f"DROP {kind} `{row['name']}`")
    for statement in dump["schema"]:
        graph.write(statement)
    nodes, relationships, ids = defaultdict(list), defaultdict(list), {}
    for place, (labels, fields) in enumerate(dump["nodes"]):
        nodes[":".join(labels)].append([place, fields])
    for labels, rows in nodes.items():
        cypher = f"UNWIND $rows AS row CREATE (n:{labels}) SET n = row[1] RETURN collect([row[0], id(n)]) AS ids"
        ids.update(graph.write(cypher, rows=rows)[0]["ids"])
    for start, kind, end, fields in dump["relationships"]:
        relationships[kind].append([ids[start], ids[end], fields])
    for kind, rows in relationships.items():
        graph.write(
            "UNWIND $rows AS row MATCH (a) WHERE id(a) = row[0] MATCH (b) WHERE id(b) = row[1] "
            f"CREATE (a)-[r:{kind}]->(b) SET r = row[2]",
            rows=rows,
        )


@pytest.fixture(scope="session")
def release():
    return RELEASE


@pytest.fixture(scope="module")
def own_home(home, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DXGRAPH_HOME", str(tmp_path_factory.mktemp("released")))
        yield
        run("down")


@pytest.fixture(scope="class")
def stored(request, own_home, wipe):
    """A connection, made as a command makes it, to the graph in the test class's `file`."""
    file = RELEASE / request.cls.file
    if file.suffix == ".dump":
        run("restore", file, "--yes")
    else:
        with dxgraph.connect(upgrade=False) as graph:
            wipe(graph)
            if file.suffix == ".xz":
                write_dump(graph, file)
            else:
                run("load", file)
    with dxgraph.connect() as graph:
        yield graph
