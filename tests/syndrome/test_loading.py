"""TCM records, triples and tables in Neo4j, and what they must leave alone."""

import json
import subprocess
import sys

import pytest

import dxgraph
from dxgraph.api.tcm_loading import anonymous_records
from dxgraph.domain.network import NETWORK
from dxgraph.domain.tcm import TCM
from dxgraph.errors import InputError
from dxgraph.etl.bundled import load_bundled
from dxgraph.etl.tcm_records import records_source
from dxgraph.files.triples import read_triples
from dxgraph.graph.knowledge import read_knowledge

TRIPLES = [
    ("耳内如塞", "证候", "肝胆湿热"),
    ("腹痛", "证候", "胞脉寒滞证"),
    ("粘液便", "证候", "大肠湿热证"),
    ("柴胡", "主治 (常用)", "胁痛"),
    ("黄芩", "主治 (常用)", "口苦"),
]
NOTE = "转移性右下腹痛1天，黏液便，足心如焚，耳内如塞，舌红苔黄腻，发热"


def written(path, lines, encoding="utf-8"):
    path.write_text("\n".join(lines), encoding)
    return path


def names(graph, label):
    return {row["name"] for row in graph.read(f"MATCH (n:{label}) RETURN n.name AS name")}


def test_records_become_counted_links(tcm_graph, records_file):
    (report,) = dxgraph.load(records_file, tcm_graph)
    assert "60 read" in report.of("counted")[0].message
    findings = names(tcm_graph, "Finding")
    assert "足心如焚" in findings
    assert not [name for name in findings if "赶考" in name or "欧阳" in name]
    assert "胃中湿热证" in names(tcm_graph, "Syndrome")
    rows = [json.loads(line) for line in records_file.read_text("utf-8").splitlines()]
    kidney = [row for row in rows if row["norm_syndrome"] == "肾阴虚证"]
    link = "MATCH (:Finding {name: '耳鸣'})-[s:SUGGESTS {source: 'records'}]->(e) RETURN e.name, s.count, s.complaints"
    counts = (len(kidney), sum("耳鸣" in row["chief_complaint"] for row in kidney))
    assert {tuple(row.values()) for row in tcm_graph.read(link)} == {("肾", *counts), ("阴虚", *counts)}
    assert dxgraph.syndrome("足心如焚", tcm_graph)[0].locations[0].name == "肾"
    assert not dxgraph.load(records_file, tcm_graph)[0].changed


def test_wording_that_is_no_finding_never_becomes_one(tcm):
    rows = [
        {"id": n, "text": f"已婚，病情反复，二便调，足心如焚，{'咳嗽，' * n}盗汗", "证型": "肾阴虚"} for n in range(5)
    ]
    source, _ = records_source(anonymous_records([rows]), tcm, "records")
    assert {node.name for node in source.nodes} == {"足心如焚", "咳嗽", "盗汗"}


def test_counts_add_to_the_bundled_weights_and_unloading_restores_them(tcm_graph, tmp_path):
    before = read_knowledge(tcm_graph, TCM).hash
    table = written(
        tmp_path / "医案.csv", ["主诉;四诊;证型;病位;病性", "咳嗽;脉细;肺热;肾;", "头晕;脉细;恢复期;;"], "gbk"
    )
    (report,) = dxgraph.load(table, tcm_graph)
    assert [notice.subject for notice in report.of("undivided")] == ["恢复期"]
    linked = "MATCH (:Finding {name: '咳嗽'})-[:SUGGESTS {source: '医案'}]->(e) RETURN collect(e.name) AS names"
    assert set(tcm_graph.read(linked)[0]["names"]) == {"肾", "热"}
    assert dxgraph.syndrome("咳嗽", tcm_graph)[0].locations[0].name == "肺"
    dxgraph.unload("医案", tcm_graph)
    assert read_knowledge(tcm_graph, TCM).hash == before


def test_triples_reach_syndrome_only_through_a_mapping(tcm_graph, tmp_path):
    path, before = written(tmp_path / "triples.tsv", map("\t".join, TRIPLES)), read_knowledge(tcm_graph, TCM).hash
    (report,) = dxgraph.load(path, tcm_graph)
    assert [(n.subject, n.message[0]) for n in report.of("counted")] == [("证候", "3"), ("主治 (常用)", "2")]
    assert read_knowledge(tcm_graph, TCM).hash == before
    assert dxgraph.syndrome("耳内如塞", tcm_graph)[0].findings == []
    dxgraph.load(path, tcm_graph, relations={"证候": "seen_in"})
    best = dxgraph.syndrome("耳内如塞，口苦，苔黄腻", tcm_graph)[0].syndromes[0]
    assert (best.name, best.findings[0]) == ("肝胆湿热证", "耳内如塞")
    assert names(tcm_graph, "TcmEntity") == {"柴胡", "胁痛", "黄芩", "口苦"}
    with pytest.raises(InputError, match="No triple has the relation 症状"):
        dxgraph.load(path, tcm_graph, relations={"症状": "seen_in"})


@pytest.mark.parametrize(
    ("name", "lines", "encoding"),
    [
        ("hrt.txt", ["\t".join(triple) for triple in TRIPLES], "utf-8"),
        ("quoted.tsv", ["\t".join(f'"{cell}"' for cell in triple) for triple in TRIPLES], "utf-8"),
        ("htr.csv", ["三元组", "", *(f"{h},{t},{r}" for h, r, t in TRIPLES)], "gbk"),
        ("headed.csv", ["Tail;HEAD;relation", *(f"{t};{h};{r}" for h, r, t in TRIPLES)], "utf-16"),
    ],
)
def test_triple_layouts(tmp_path, name, lines, encoding):
    assert [row[:3] for row in read_triples(written(tmp_path / name, lines, encoding))] == TRIPLES


def test_openke_folders(tmp_path):
    written(tmp_path / "entity2id.txt", ["3", "口苦\t0", "肝 胆\t1", "热\t2"])
    written(tmp_path / "relation2id.txt", ["1", "提示\t0"])
    written(tmp_path / "train2id.txt", ["2", "0 1 0", "0 2 0"])
    assert [row[:3] for row in read_triples(tmp_path)] == [("口苦", "提示", "肝 胆"), ("口苦", "提示", "热")]
    written(tmp_path / "test2id.txt", ["1", "0 9 0"])
    with pytest.raises(InputError, match=r"test2id\.txt, row 2: no entity or relation has the number '9'"):
        read_triples(tmp_path)


def test_unclear_and_broken_triples_are_refused(tmp_path):
    unclear = written(tmp_path / "two.tsv", ["甲\t乙\t丙", "丁\t戊\t己"])
    with pytest.raises(InputError, match="--order"):
        read_triples(unclear)
    assert read_triples(unclear, "htr")[0][:3] == ("甲", "丙", "乙")
    with pytest.raises(InputError, match="row 3: a triple has three cells"):
        read_triples(written(tmp_path / "broken.tsv", ["甲\t乙\t丙", "丁\t乙\t己", "庚\t乙"]))


def test_tcm_and_network_tables_are_separate_sources(tcm_graph, tmp_path):
    tables = [written(tmp_path / "a.csv", ["tcm_finding", "口涩"]), written(tmp_path / "b.csv", ["finding", "口麻"])]
    with pytest.raises(InputError, match="Load them apart"):
        dxgraph.load(tables, tcm_graph)


def test_the_network_resolves_its_names_as_if_tcm_were_not_there(tcm_graph, tmp_path):
    """TCM has findings named 便秘 and 口苦; here one is a disease and the other an alias."""
    first = [
        written(tmp_path / "d.csv", ["disease", "便秘", "痔"]),
        written(tmp_path / "f.csv", ["finding,aliases", "苦味,口苦"]),
    ]
    second = [
        written(tmp_path / "g.csv", ["finding", "口苦"]),
        written(tmp_path / "e.csv", ["disease,grade,findings", "痔,common,便秘|口苦"]),
    ]
    dxgraph.load(first, tcm_graph)
    dxgraph.load(second, tcm_graph)
    knowledge = read_knowledge(tcm_graph, NETWORK)
    starts = {knowledge.concepts[edge.start][:2] for edge in knowledge.of("INDICATES")}
    assert starts == {("Disease", "便秘"), ("Finding", "苦味")}
    tcm_graph.write("MATCH (f:Finding {name: '脉弦'}), (d:Disease {name: '痔'}) CREATE (f)-[:INDICATES]->(d)")
    assert {found.name for found in read_knowledge(tcm_graph, NETWORK).labelled("Finding").values()} == {"苦味", "脉弦"}


def test_no_tcm_source_changes_diagnose(bundled_graph, records_file, tmp_path):
    def seen():
        return (
            read_knowledge(bundled_graph, NETWORK),
            dxgraph.diagnose(NOTE, bundled_graph),
            dxgraph.extract(NOTE, bundled_graph),
        )

    with_bundled = seen()
    (shared,) = bundled_graph.read("MATCH (f:Finding {name: '腹痛'}) RETURN f.sources AS sources")
    assert {"bundled-gastro", "bundled-tcm"} <= set(shared["sources"])
    dxgraph.load(records_file, bundled_graph)
    dxgraph.load(written(tmp_path / "t.tsv", map("\t".join, TRIPLES)), bundled_graph, relations={"证候": "seen_in"})
    table = [
        "tcm_finding,kind,aliases,suggests",
        "腹痛,sign,耳内如塞,肝:9",
        "麦氏点压痛,tongue,,大肠",
        "murphy征阳性,,,胆",
    ]
    dxgraph.load(written(tmp_path / "own.csv", table), bundled_graph)
    assert seen() == with_bundled
    for source in ("own", "t", "records", "bundled-tcm"):
        dxgraph.unload(source, bundled_graph)
    assert not names(bundled_graph, "Element")
    assert seen() == with_bundled
    load_bundled(bundled_graph)


def test_the_command_needs_no_torch_and_writes_every_format(bundled_graph, records_file, tmp_path):
    script = (
        "import sys; sys.modules['torch'] = None; from dxgraph.cli import app\n"
        "for output in sys.argv[2:]: app(['syndrome', sys.argv[1], '-o', output], standalone_mode=False)"
    )
    outputs = [tmp_path / f"out.{suffix}" for suffix in ("jsonl", "csv", "html")]
    subprocess.run([sys.executable, "-c", script, records_file, *outputs], check=True)
    rows = [json.loads(line) for line in outputs[0].read_text("utf-8").splitlines()]
    assert len(rows) == 60 and {"name", "score"} <= rows[0]["locations"][0].keys() & rows[0]["natures"][0].keys()
    table = outputs[1].read_text("utf-8-sig")
    assert "肾阴虚证" in table and "欧阳锋" not in table
    assert "病位" in outputs[2].read_text("utf-8")
