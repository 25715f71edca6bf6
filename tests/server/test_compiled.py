"""The compiled copy on disk never hides a change."""

import pickle
from dataclasses import replace

import pytest

import dxgraph
from dxgraph.errors import KnowledgeWarning
from dxgraph.graph.connection import Graph
from dxgraph.server.compiled import compiled

PROFILE = """
CREATE (:Finding {name: '测试征甲', kind: 'sign'})-[:INDICATES {grade: 'hallmark'}]->
       (:Disease {name: '测试病甲', icd10: 'K29.700'})
"""


@pytest.fixture
def builds(empty_graph):
    """A function that asks for the copy, and says how many times it has been built."""
    built = []

    def build():
        built.append(None)
        return len(built)

    return lambda given=None, graph=empty_graph: compiled(graph, "test", build, given)


def test_a_copy_lasts_until_anyone_writes(builds, empty_graph, server):
    empty_graph.write(PROFILE)
    assert [builds(), builds(), builds("other settings"), builds("other settings")] == [1, 1, 2, 2]
    with Graph(server.start()) as browser:
        browser.write("MATCH (d:Disease) SET d.urgency = 'urgent'")
    assert builds("other settings") == 3


def test_a_copy_ends_with_its_servers_run(builds, empty_graph, server, monkeypatch):
    """A restored database may reach the same transaction number by other writes."""
    empty_graph.write(PROFILE)
    builds()
    monkeypatch.setattr(type(server), "state", server.state._replace(mark="another start"))
    assert builds() == 2


def test_what_was_built_during_a_write_is_not_kept(empty_graph, server):
    compiled(empty_graph, "raced", lambda: empty_graph.write(PROFILE))
    assert not (server.folder / "compiled" / "raced").exists()


def test_a_file_that_is_damaged_or_not_ours_is_not_opened(builds, empty_graph, server):
    empty_graph.write(PROFILE)
    builds()
    file = server.folder / "compiled" / "test"
    for count, content in enumerate([b"", file.read_bytes()[:-1], file.read_bytes()[:32] + pickle.dumps(0)], 2):
        file.write_bytes(content)
        assert builds() == count


def test_the_users_own_server_is_always_read(builds, empty_graph):
    with Graph(replace(empty_graph.address, managed=False)) as own:
        assert [builds(graph=own), builds(graph=own)] == [1, 2]


def test_edits_and_warnings_show_in_every_command(empty_graph):
    def first():
        return dxgraph.diagnose("测试征甲", empty_graph, method="paper")[0]

    empty_graph.write(PROFILE)
    assert first() == first()
    empty_graph.write("MATCH (d:Disease)<-[r]-() SET d.urgncy = 'soon', r.grade = 'exam'")
    for _ in range(2):
        with pytest.warns(KnowledgeWarning, match="urgncy"):
            assert first().diagnoses[0].evidence[0].grade == "exam"
    empty_graph.write("MATCH (d:Disease) SET d.urgency = '急'")
    for _ in range(2):
        with pytest.raises(dxgraph.InputError, match="`urgency`"):
            first()
