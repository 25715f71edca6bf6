"""A different file never replaces a source unasked."""

import shutil

import pytest

import dxgraph

SURGERY = {"甲": "腹痛|发热|呕吐", "乙": "腹痛|黄疸|腹胀", "丙": "腹泻|发热"}
MEDICINE = {"丁": "腹痛|腹泻"}
FORGET_FILES = "MATCH (s:Source) REMOVE s.files"


@pytest.fixture
def graph(empty_graph):
    nodes = [["Disease", name] for name in "甲乙丙丁"]
    nodes += [["Finding", name] for name in ("腹痛", "发热", "呕吐", "黄疸", "腹胀", "腹泻")]
    empty_graph.write("UNWIND $nodes AS node CREATE (:$(node[0]) {name: node[1]})", nodes=nodes)
    return empty_graph


@pytest.fixture
def table(tmp_path):
    def write(folder, evidence, name="evidence.csv"):
        (tmp_path / folder).mkdir(exist_ok=True)
        rows = "".join(f"{disease},common,{findings}\n" for disease, findings in evidence.items())
        (tmp_path / folder / name).write_text(f"disease,grade,findings\n{rows}", "utf-8")
        return tmp_path / folder / name

    return write


def facts(graph):
    rows = graph.read("MATCH ()-[r:INDICATES]->() RETURN r.source AS source, count(r) AS facts")
    return {row["source"]: row["facts"] for row in rows}


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_namesake_is_refused_until_it_is_named(graph, table, dry_run):
    dxgraph.load(table("外科", SURGERY), graph)
    with pytest.raises(dxgraph.InputError, match=r"from .*外科.*--source 内科-evidence.*--source evidence"):
        dxgraph.load(table("内科", MEDICINE), graph, dry_run=dry_run)
    dxgraph.load(table("内科", MEDICINE), graph, source="内科-evidence")
    assert facts(graph) == {"evidence": 8, "内科-evidence": 2}
    dxgraph.load(table("儿科", MEDICINE), graph, source="evidence")
    assert facts(graph) == {"evidence": 2, "内科-evidence": 2}


def test_its_own_file_may_change_wholly_and_be_reached_by_any_path(graph, table, monkeypatch):
    dxgraph.load(table("外科", SURGERY), graph)
    monkeypatch.chdir(table("外科", MEDICINE).parent)
    dxgraph.load("../外科/evidence.csv", graph)
    assert facts(graph) == {"evidence": 2}


def test_a_file_may_be_added_but_not_left_out(graph, table):
    first, second = table("外科", SURGERY), table("外科", MEDICINE, "more.csv")
    dxgraph.load(first, graph)
    dxgraph.load([first, second], graph)
    with pytest.raises(dxgraph.InputError, match=r"more\.csv"):
        dxgraph.load(first, graph)
    assert facts(graph) == {"evidence": 10}


def test_an_unloaded_sources_name_is_free(graph, table):
    dxgraph.load(table("外科", SURGERY), graph)
    dxgraph.unload("evidence", graph)
    dxgraph.load(table("内科", MEDICINE), graph)
    assert facts(graph) == {"evidence": 2}


@pytest.mark.parametrize("origin", ["moved", "not recorded"])
@pytest.mark.parametrize(
    ("evidence", "count"),
    [
        (SURGERY, 8),
        (SURGERY | {"甲": "腹痛|发热"} | MEDICINE, 9),
        ({"甲": SURGERY["甲"], "乙": SURGERY["乙"]}, 6),
        (MEDICINE, None),
        ({"甲": SURGERY["甲"], "乙": SURGERY["乙"]} | MEDICINE, None),
    ],
)
def test_without_the_earlier_file_the_content_decides(graph, table, origin, evidence, count):
    dxgraph.load(earlier := table("外科", SURGERY), graph)
    shutil.rmtree(earlier.parent) if origin == "moved" else graph.write(FORGET_FILES)
    if count:
        dxgraph.load(table("新", evidence), graph)
    else:
        with pytest.raises(dxgraph.InputError, match="nothing was loaded"):
            dxgraph.load(table("新", evidence), graph)
    assert facts(graph) == {"evidence": count or 8}


def test_tcm_triples_are_guarded_too(graph, tmp_path):
    graph.write("CREATE (:Element {name: '脾', kind: 'location'}), (:Element {name: '肾', kind: 'location'})")
    for folder, row in (("一", "脾虚证,has_symptom,便溏"), ("二", "肾虚证,has_symptom,腰酸")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "t.csv").write_text(f"head,relation,tail\n{row}\n甘草,归经,脾\n", "utf-8")
    dxgraph.load(tmp_path / "一" / "t.csv", graph)
    with pytest.raises(dxgraph.InputError, match="--source 二-t"):
        dxgraph.load(tmp_path / "二" / "t.csv", graph)
