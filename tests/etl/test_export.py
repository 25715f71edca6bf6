"""An export, loaded, is the same graph."""

import csv

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dxgraph
from dxgraph.errors import InputError
from dxgraph.etl.export_files import read_export, write_graphml, write_tables
from dxgraph.etl.restoring import contents_of
from dxgraph.graph.contents import Contents, StoredEdge, StoredNode, canonical

EDITS = """
MATCH (cancer {key: '胃癌'})<-[r:INDICATES]-({key: '消瘦'}), (gone {key: '嗳气'})
SET r.grade = 'exam', r.type = '=1+1', cancer.name = '胃腺癌', cancer:Reviewed, cancer.on = date('2024-02-29')
DETACH DELETE gone
CREATE (:Finding {name: '早饱', limits: [-3.0, 3.5]})-[:INDICATES {grade: 'common'}]->(cancer)
"""


@pytest.fixture
def edited(curated, medical, icd10):
    dxgraph.load([medical, icd10], curated)
    curated.write(EDITS)
    return curated


@pytest.mark.parametrize("name", ["tables", "graph.graphml"])
def test_loading_an_export_restores_the_graph_and_its_memory(edited, wipe, tmp_path, name):
    stored, results = contents_of(edited), dxgraph.diagnose("早饱，消瘦，咳嗽", edited)
    assert dxgraph.export(tmp_path / name, edited) == (len(stored.nodes), len(stored.edges))
    assert not dxgraph.load(tmp_path / name, edited)[0].changed
    wipe(edited)
    dxgraph.load(tmp_path / name, edited)
    assert contents_of(edited) == stored
    assert dxgraph.diagnose("早饱，消瘦，咳嗽", edited) == results
    assert not dxgraph.load(tmp_path / "ward", edited)[0].changed
    with pytest.raises(InputError, match="--overwrite"):
        dxgraph.export(tmp_path / name, edited)


@pytest.mark.parametrize(
    "later",
    [
        "MATCH (d {key: '胃炎'}) SET d.urgency = 'soon'",
        "MATCH (d {key: '胃炎'}) DETACH DELETE d",
        "MATCH ({key: '腹痛'})-[r]->({key: '胃炎'}) DELETE r",
        "MATCH ({key: '腹痛'})-[r]->({key: '胃炎'}) SET r.grade = 'exam'",
        "CREATE (:Finding {name: '反酸'})<-[:HAS]-(:Case)",
    ],
)
def test_an_export_undoes_no_later_edit_unasked(curated, tmp_path, later):
    stored = contents_of(curated)
    dxgraph.export(tmp_path / "out", curated)
    curated.write(later)
    changed = contents_of(curated)
    with pytest.raises(InputError, match="--reset"):
        dxgraph.load(tmp_path / "out", curated)
    assert dxgraph.load(tmp_path / "out", curated, dry_run=True)[0].of("undone")
    assert contents_of(curated) == changed
    dxgraph.load(tmp_path / "out", curated, reset=True)
    assert contents_of(curated) == stored


def test_unedited_bundled_knowledge_gives_way(empty_graph, written, wipe, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "dxgraph.etl.bundled.KNOWLEDGE", written("gastro/t.csv", "disease,aliases\n胃癌,胃Ca\n").parents[1]
    )
    dxgraph.load(graph=empty_graph)
    empty_graph.write("MATCH (a:Alias), (d:Disease) DETACH DELETE a SET d.icd10 = 'C16'")
    stored = contents_of(empty_graph)
    dxgraph.export(tmp_path / "out", empty_graph)
    wipe(empty_graph)
    dxgraph.load(graph=empty_graph)
    dxgraph.load(tmp_path / "out", empty_graph)
    assert contents_of(empty_graph) == stored
    assert not dxgraph.load(graph=empty_graph)[0].changed


def test_cases_stay_out_of_an_export_and_keep_their_links(curated, tmp_path):
    curated.write("MATCH (d {key: '胃癌'}) CREATE (:Case {text: '张三的病历'})-[:RANKED]->(d)")
    dxgraph.export(tmp_path / "out", curated)
    assert not any("张三" in file.read_text("utf-8") for file in (tmp_path / "out").iterdir())
    dxgraph.load(tmp_path / "out", curated)
    assert curated.read("MATCH (:Case)-->(d) RETURN d.name AS name") == [{"name": "胃癌"}]


def test_a_row_added_in_a_spreadsheet_is_loaded_and_a_bad_one_is_named(curated, tmp_path):
    dxgraph.export(tmp_path / "out", curated)
    table = tmp_path / "out" / "relationships.csv"
    with table.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))

    def load_with(start):
        with table.open("w", encoding="gbk", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=";")
            writer.writeheader()
            writer.writerows([*rows, {"start": start, "type": "INDICATES", "end": "Disease:胃癌", "grade": "exam"}])
        dxgraph.load(tmp_path / "out", curated)

    with pytest.raises(InputError, match=rf"row {len(rows) + 2}: no node has the id Finding:打嗝"):
        load_with("Finding:打嗝")
    load_with("Finding:嗳气")
    assert dxgraph.diagnose("嗳气", curated)[0].diagnoses[0].name == "胃癌"


def test_what_an_export_would_undo_is_listed_by_name(curated, tmp_path):
    dxgraph.export(tmp_path / "out", curated)
    curated.write("MATCH (f:Finding {name: '腹痛'}) CREATE (f)-[:INDICATES]->(:Disease {name: '克罗恩病'})")
    undone = dxgraph.load(tmp_path / "out", curated, dry_run=True)[0].of("undone")
    assert [notice.subject for notice in undone] == ["Disease:克罗恩病", "Finding:腹痛 -INDICATES-> Disease:克罗恩病"]


def test_networkx_has_the_graph_and_reads_the_graphml(edited, tmp_path):
    graph = dxgraph.to_networkx(edited)
    assert graph.nodes["Disease:胃癌"]["labels"] == ("Disease", "Reviewed")
    assert sorted(edge["source"] for edge in graph["Finding:腹痛"]["Disease:胃癌"].values()) == ["medical", "ward"]
    dxgraph.export(tmp_path / "g.graphml", edited)
    assert sorted(networkx.read_graphml(tmp_path / "g.graphml").edges()) == sorted(graph.edges())


TEXT = st.text(" |'\"=-,;\n\r\t\x00\x85\ufeff\uffff<&病a0:", max_size=5)
SCALARS = (TEXT, st.booleans(), st.integers(-(2**63), 2**63 - 1), st.floats())
PROPERTIES = st.dictionaries(
    st.sampled_from(["name", "Name", "id", "type", "End", "key", "a:int", "剂量"]),
    st.one_of(*SCALARS, *(st.lists(scalar, max_size=3) for scalar in SCALARS)),
    max_size=4,
)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(PROPERTIES, PROPERTIES)
def test_any_property_survives_both_formats(tmp_path_factory, one, other):
    nodes = {"Finding:a": StoredNode(("Finding",), one), "Finding:b": StoredNode(("Finding", "X"), other)}
    contents = Contents(nodes, [StoredEdge("Finding:a", "IS_A", "Finding:b", fields) for fields in (one, other)])
    folder = tmp_path_factory.mktemp("export")
    for write, path in ((write_tables, folder), (write_graphml, folder / "g.graphml")):
        write(contents, path)
        assert canonical(vars(read_export(path))) == canonical(vars(contents))
