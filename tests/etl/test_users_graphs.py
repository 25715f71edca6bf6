"""Crawls, ICD-10 tables and triples, through `load`."""

import csv

import pytest

import dxgraph
from dxgraph.errors import InputError
from dxgraph.etl.crawls import crawl_source
from dxgraph.etl.formats import kind_of
from dxgraph.etl.icd_codes import codes_source
from dxgraph.etl.restoring import contents_of
from dxgraph.files.output import write_table
from dxgraph.graph.sources import list_sources

DISEASE_CSV = (
    "name,alias,part,department,checklist,symptom,complication,money,,\n"
    '哮喘,"气喘病，bronchial asthma,肺炎",肺,呼吸内科 急诊科,肺功能 [详细],哮鸣音 胸闷、气短 [详细],暂无相关资料,,,\n'
    " 肺炎,,,内科  呼吸内科,胸片,咳嗽 两肺可闻及细湿...,哮喘,,,\n"
    " 原发性纤毛运...,,,内科,,咳嗽,,,,\n"
    "2-10天,,,内科,,咳嗽,,,,错位的病名\n"
)


def ranked(graph, text):
    return [found.name for found in dxgraph.diagnose(text, graph)[0].diagnoses]


def codes(graph):
    rows = graph.read("MATCH (d:Disease) WHERE d.icd10 IS NOT NULL RETURN d.name AS name, d.icd10 AS code")
    return {row["name"]: row["code"] for row in rows}


def knowledge(graph):
    contents = contents_of(graph)
    return contents.nodes, contents.edges


def test_a_crawl_joins_our_names_and_unloading_restores_the_predictions(curated, medical, icd10):
    notes = [{"text": text} for text in ("女，30岁，腹痛，消瘦，咳嗽", "咳嗽，铁锈色痰", "嗳气")]
    before, stored = dxgraph.diagnose(notes, curated), knowledge(curated)
    assert [report.source for report in dxgraph.load([icd10, medical], curated)] == ["medical", "icd10"]
    assert not contents_of(curated).nodes.keys() & {"Disease:胃恶性肿瘤", "Finding:肚子疼", "Disease:别的病"}
    both, crawled, _ = dxgraph.diagnose(notes, curated)
    assert both.diagnoses[0] == before[0].diagnoses[0]
    assert "痛经" in [found.name for found in both.diagnoses]
    assert [(found.name, found.icd10) for found in crawled.diagnoses] == [("肺炎", "J18.900"), ("哮喘", None)]
    assert not any(report.changed for report in dxgraph.load([medical, icd10], curated))
    dxgraph.unload("medical", curated)
    dxgraph.unload("icd10", curated)
    assert dxgraph.diagnose(notes, curated) == before
    assert knowledge(curated) == stored


def test_the_csv_crawl_is_read_as_published(written):
    source, notices = crawl_source([written("disease.csv", DISEASE_CSV, "gb18030")], "crawl")
    assert {(fact.start.name, fact.end.name) for fact in source.facts} == {
        *((name, "哮喘") for name in ("哮鸣音", "胸闷、气短", "气喘病", "bronchial asthma", "肺炎")),
        *(("哮喘", "肺功能"), ("咳嗽", "肺炎"), ("肺炎", "胸片")),
    }
    assert [notice.origin[-5:] for notice in notices if notice.kind == "unread"] == ["row 4", "row 5"]
    assert notices[0].message == "2 of 4 read."


def test_clashes_go_to_the_review_table(curated, written, icd10, tmp_path):
    files = [written("disease.csv", DISEASE_CSV, "gb18030"), icd10]
    for review, cause in ((tmp_path / "review.txt", "must end in"), (files[0], "is an input")):
        with pytest.raises(InputError, match=cause):
            dxgraph.load(files, curated, review=review)
    dxgraph.load(files, curated, review=tmp_path / "review.csv")
    with (tmp_path / "review.csv").open(encoding="utf-8-sig") as file:
        clashes = [row for row in csv.DictReader(file) if row["kind"] == "clash"]
    assert [(row["source"], row["subject"], row["origin"][-5:]) for row in clashes] == [
        ("disease", "Alias 肺炎", "row 2"),
        ("icd10", "Disease 胃癌", "row 3"),
    ]
    assert {"Disease:肺炎", "Disease:哮喘"} <= contents_of(curated).nodes.keys()


def test_a_department_keeps_its_diseases_and_the_complications_among_them(medical):
    source, _ = crawl_source([medical], "crawl", ["呼吸内科", "妇科"])
    assert [node.name for node in source.nodes if node.label == "Disease"] == ["肺炎", "哮喘", "痛经"]
    assert [fact.end.name for fact in source.facts if fact.type == "HAS_COMPLICATION"] == ["哮喘"]
    with pytest.raises(InputError, match=r"department 呼吸科\. The departments are: .*呼吸内科"):
        crawl_source([medical], "crawl", ["呼吸科"])


def test_a_cut_off_crawl_is_refused(curated, medical):
    medical.write_text(medical.read_text("utf-8")[:-20], "utf-8")
    with pytest.raises(InputError, match=r"medical\.json, row 4: it is not valid JSON"):
        dxgraph.load(medical, curated)


def test_codes_come_in_either_order_and_overwrite_none(curated, medical, icd10):
    results = []
    for files in ((medical, icd10), (icd10, medical)):
        for file in files:
            dxgraph.load(file, curated)
        assert codes(curated) == {"胃癌": "C16.900", "胃炎": "K29.700", "肺炎": "J18.900"}
        results.append(knowledge(curated))
        for file in files:
            dxgraph.unload(file.stem, curated)
        assert codes(curated) == {"胃癌": "C16.900"}
        assert "Disease:肺炎" not in contents_of(curated).nodes
    assert results[0] == results[1]


def test_edits_outlast_the_table_of_codes(curated, medical, icd10):
    curated.write("CREATE (:Disease {name: '支气管哮喘'})")
    dxgraph.load([medical, icd10], curated)
    assert codes(curated)["支气管哮喘"] == "J45.900"
    curated.write("MATCH (a {key: '肺炎'}), (b {key: '胃炎'}) SET a.icd10 = 'J15.900' REMOVE b.icd10")
    for name in ("medical", "icd10"):
        dxgraph.unload(name, curated)
    assert codes(curated) == {"胃癌": "C16.900", "肺炎": "J15.900"}
    dxgraph.load([medical, icd10], curated)
    assert codes(curated) == {"胃癌": "C16.900", "肺炎": "J15.900", "支气管哮喘": "J45.900"}


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.txt", "ICD-10 编码表\n\nj18.900\t肺炎\r\nA09.X01  肠炎，未特指\r\n", "gbk"),
        ("b.csv", '"J18.900","肺炎"\nA09.x01,肠炎，未特指,\n', "utf-8-sig"),
        ("c.csv", "肺炎;J18.900\n肠炎，未特指;A09.x01\n", "utf-16"),
        (
            "d.csv",
            "编码表\n序号,主要编码,附加编码,疾病名称\n1,J18.900,,肺炎\n2,A09.x01,,肠炎，未特指\n3,,B95.0*,某菌\n",
            "gbk",
        ),
        ("e.xlsx", "", ""),
    ],
)
def test_layouts_of_a_table_of_codes(written, tmp_path, name, text, encoding):
    path = written(name, text, encoding) if text else tmp_path / name
    if not text:
        write_table(path, ["Name", "Code"], [["肺炎", "J18.900"], ["肠炎，未特指", "A09.x01"]])
    assert kind_of(path) == "codes"
    read = [(node.name, node.properties["icd10"]) for node in codes_source([path], "codes")[0].nodes]
    assert read == [("肺炎", "J18.900"), ("肠炎，未特指", "A09.x01")]


def test_our_own_table_of_two_columns_is_no_table_of_codes(written):
    assert kind_of(written("t.csv", "Disease,ICD10\n肺炎,J18.900\n哮喘,J45.900\n")) == "tables"


def test_triples_are_read_by_their_usual_names_or_a_mapping(curated, written):
    rows = ["肺炎\t症状\t咳嗽", "哮喘\t症状\t咳嗽", "哮喘\t可见\t哮鸣音", "胃炎\t症状\t反酸", "肺炎\t用药\t青霉素"]
    path = written("facts.tsv", "\n".join(rows))
    (report,) = dxgraph.load(path, curated, order="hrt")
    assert report.notices[0].message == "3 triples, read as has_symptom."
    assert (sorted(ranked(curated, "咳嗽")), ranked(curated, "哮鸣音，反酸")) == (["哮喘", "肺炎"], [])
    related = "MATCH (:Disease {name: '肺炎'})-[r:RELATED]->(e:Entity) RETURN r.relations + e.name AS found"
    assert curated.read(related) == [{"found": ["用药", "青霉素"]}]
    dxgraph.load(path, curated, relations={"可见": "has_symptom"}, tier="curated")
    assert sorted(ranked(curated, "哮鸣音，反酸")) == ["哮喘", "胃炎"]
    with pytest.raises(InputError, match="needs --tier curated"):
        dxgraph.load(path, curated, relations={"可见": "subtype_of"})


def test_a_bad_table_leaves_nothing_of_the_crawl_loaded_with_it(curated, medical, written):
    stored = contents_of(curated)
    with pytest.raises(InputError, match="named 无此症"):
        dxgraph.load([medical, written("t.csv", "disease,grade,findings\n肺炎,common,无此症\n")], curated)
    assert contents_of(curated) == stored


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"departments": "内科"}, "is for a crawl"), ({"tier": "curated"}, "is for triples"), ({}, "no rows to load")],
)
def test_what_would_be_ignored_or_would_empty_a_source_is_refused(curated, written, options, cause):
    with pytest.raises(InputError, match=cause):
        dxgraph.load(written("ward.csv", "disease,icd10\n"), curated, **options)


def test_a_dry_run_and_an_unload_upgrade_nothing(empty_graph, written, medical, monkeypatch):
    monkeypatch.setattr("dxgraph.etl.bundled.KNOWLEDGE", written("gastro/t.csv", "disease\n胃癌\n").parents[1])
    table = written("more.csv", "disease,rival\n胃癌,肺炎\n")
    rehearsed = dxgraph.load([medical, table], dry_run=True)
    assert empty_graph.read("MATCH (n) RETURN n") == []
    assert [report.edges_added for report in dxgraph.load([medical, table])] == [r.edges_added for r in rehearsed]

    written("gastro/t.csv", "disease\n胃癌\n胃炎\n")
    versions = [source.version for source in list_sources(empty_graph)]
    dxgraph.load(medical, dry_run=True)
    dxgraph.unload("more")
    assert [source.version for source in list_sources(empty_graph)] == versions
