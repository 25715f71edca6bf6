"""Each kind of edit shows in the next prediction, across a real change of the bundled tables and with other sources."""

import csv
import shutil

import dxgraph

# A disease that inherits nothing.
PROFILE = """
MATCH (f:Finding)-[r:INDICATES {when: 'present'}]->(d:Disease {urgency: 'urgent'})
WHERE f.kind IN ['symptom', 'sign'] AND r.grade IN ['occasional', 'common', 'hallmark']
  AND NOT (d)-[:IS_A]->()
WITH d, f ORDER BY f.name
RETURN d.name AS disease, collect(f.name) AS findings ORDER BY size(findings) DESC, disease LIMIT 1
"""
EDITS = """
MATCH (d:Disease {name: $disease}), (renamed:Finding {name: $renamed}), (deleted:Finding {name: $deleted}),
      (:Finding {name: $regraded})-[graded:INDICATES]->(d), (:Finding {name: $unlinked})-[link:INDICATES]->(d),
      (crawled:Disease {name: '胸膜瘤'})<-[wrong:INDICATES {source: 'medical'}]-(:Finding {name: '胸膜隆起'})
SET graded.grade = 'confirms', renamed.name = '改名征', d.icd10 = 'K35.999', crawled.icd10 = 'C45.000'
DELETE link, wrong
DETACH DELETE deleted
CREATE (:Alias {name: '新添别名'})-[:NAMES]->(:Finding {name: '新添征', kind: 'sign'})-[:INDICATES {grade: 'exam'}]->(d)
"""


def upgraded_tables(tables, folder, disease, findings):
    """A copy of the bundled tables in which the disease has a new code, and these findings another grade."""
    shutil.copytree(tables, folder)
    for table in (*folder.glob("gastro/*/*.csv"), *folder.glob("shared/*.csv")):
        with table.open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        for row in (row for row in rows if row.get("disease") == disease):
            if "icd10" in row:
                row["icd10"], row["urgency"] = "K35.111", "soon"
            elif row.get("grade") != "requires" and findings & set(row.get("findings", "").split("|")):
                row["grade"] = "exam"
        with table.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    return folder


def test_edits_show_and_last(bundled_graph, digestive_tables, written, tmp_path, monkeypatch, capsys):
    graph = bundled_graph
    disease, findings = graph.read(PROFILE)[0].values()
    medical = written("medical.json", '{"name": "胸膜瘤", "symptom": ["胸膜隆起", "胸壁发胀", "腹痛"]}')
    icd10 = written("icd10.txt", "D19.000 胸膜瘤")
    table = written("ward.csv", f"disease,aliases\n{disease},本院叫法\n")
    dxgraph.load([medical, icd10, table], graph)

    def found(diagnoser, text, disease=disease):
        (result,) = diagnoser.predict([dxgraph.Note(id="1", text=text)])
        return next((each for each in result.diagnoses if each.name == disease), None)

    def grades(diagnoser, text, disease=disease):
        diagnosis = found(diagnoser, text, disease)
        return {item.finding: item.grade for item in diagnosis.evidence if not item.through} if diagnosis else {}

    def current():
        return dxgraph.diagnoser(graph, settings=dxgraph.Settings(top=1000, implied=0, ranked=0))

    before = current()
    names = [name for name in findings if name in grades(before, name)]
    regraded, unlinked, renamed, deleted = names[:4]
    assert grades(before, "胸膜隆起", "胸膜瘤")
    graph.write(EDITS, disease=disease, regraded=regraded, unlinked=unlinked, renamed=renamed, deleted=deleted)

    def assert_edits_show():
        now = current()
        assert grades(now, regraded)[regraded] == "confirms"
        assert unlinked not in grades(now, unlinked)
        assert "改名征" in grades(now, "改名征")
        assert deleted not in grades(now, deleted)
        assert grades(now, "新添别名") == {"新添征": "exam"}
        assert found(now, "本院叫法").icd10 == "K35.999"
        assert not grades(now, "胸膜隆起", "胸膜瘤")
        assert found(now, "胸壁发胀", "胸膜瘤").icd10 == "C45.000"
        return now

    assert_edits_show()
    assert not any(report.changed for report in dxgraph.load([medical, icd10, table], graph))
    monkeypatch.setattr(
        "dxgraph.etl.bundled.KNOWLEDGE",
        upgraded_tables(digestive_tables, tmp_path / "next", disease, {regraded, unlinked}),
    )
    dxgraph.connect().close()
    listed = capsys.readouterr().err
    assert "Your `icd10` of 'K35.999' stays; bundled-gastro now has 'K35.111'" in listed
    assert "'confirms'" in listed
    assert "You deleted it; the source now has" in listed
    dxgraph.unload("icd10", graph)
    assert found(assert_edits_show(), "本院叫法").urgency == "soon"
