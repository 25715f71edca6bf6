"""A user's graph outlives the release that stored it. 0.1.0/write_graphs.py lists what she did."""

import shutil

import pytest

import dxgraph

RENAMED = {"蛲虫病": "本院蛲虫症"}
DELETED_ALIASES = {"GERD", "打饱嗝"}
DELETED_NODES = {("Finding", "闭孔内肌试验"), ("Disease", "肛裂"), *(("Alias", name) for name in DELETED_ALIASES)}
DELETED_FACTS = {("腰大肌试验", "INDICATES", "急性阑尾炎"), ("结肠充气试验", "INDICATES", "急性阑尾炎")}
REGRADED = ("嗳气", "INDICATES", "胃食管反流病")
HER_ALIASES = {"踏石征", "揣着炭炉", "岚山热", "云门一带", "靛色斑块", "耳畔铃响"}


def rows(graph, cypher):
    return [tuple(row.values()) for row in graph.read(cypher)]


@pytest.fixture(scope="class")
def read(stored):
    """A function from a text to the status of each concept in it."""
    extractor = dxgraph.extractor(stored)
    return lambda text: {m.concept: m.status for m in next(iter(dxgraph.predict(extractor, [text]))).mentions}


@pytest.fixture(scope="class")
def ranked(stored):
    """A function from a text to its diagnoses by name, best first."""
    diagnoser = dxgraph.diagnoser(stored, settings=dxgraph.Settings(top=1000))
    return lambda text: {d.name: d for d in next(iter(dxgraph.predict(diagnoser, [text]))).diagnoses}


def grades(diagnosis):
    return {evidence.finding: evidence.grade for evidence in diagnosis.evidence}


def bundled_facts(graph):
    """Each is (start, type, end, the start's label, the end's label, source, grade)."""
    ((found,),) = rows(
        graph,
        "MATCH (a)-[r]->(b) WHERE r.source STARTS WITH 'bundled-' "
        "RETURN collect([a.name, type(r), b.name, labels(a)[0], labels(b)[0], r.source, r.grade])",
    )
    return {(RENAMED.get(start, start), kind, RENAMED.get(end, end), *rest) for start, kind, end, *rest in found}


def is_deleted(fact):
    start, _, end, start_label, end_label, *_ = fact
    return fact[:3] in DELETED_FACTS or not DELETED_NODES.isdisjoint([(start_label, start), (end_label, end)])


def aliases(graph):
    return set(rows(graph, "MATCH (a:Alias) RETURN collect(a.name)")[0][0])


class HerKnowledge:
    """What every form holds."""

    def test_her_grade_and_her_fields_of_a_bundled_disease_stay(self, ranked):
        reflux = ranked("嗳气，烧心")["胃食管反流病"]
        assert (reflux.icd10, reflux.urgency, grades(reflux)["嗳气"]) == ("K21.902", "soon", "hallmark")

    def test_a_renamed_disease_keeps_her_name_and_gets_no_twin(self, stored, read):
        assert rows(stored, "MATCH (d:Disease) WHERE d.name IN ['蛲虫病', '本院蛲虫症'] RETURN d.name") == [
            ("本院蛲虫症",)
        ]
        assert "本院蛲虫症" in read("本院蛲虫症")

    def test_her_finding_is_read_by_her_alias_and_counts_by_her_edge(self, stored, ranked):
        assert grades(ranked("右下腹痛，踏石征")["急性阑尾炎"])["踮足落地征"] == "common"
        assert rows(stored, "MATCH (:Finding {name: '踮足落地征'})-[:IS_A]->(f) RETURN f.name") == [("反跳痛",)]

    def test_her_alias_names_a_bundled_finding(self, read):
        assert read("揣着炭炉")["烧心"] == "present"

    def test_her_findings_are_composed_of_her_terms_and_bundled_ones(self, read):
        assert read("脐周靛斑")["脐区靛征"] == "present"
        assert read("云门一带疼痛")["云门区痛"] == "present"
        assert read("云门一带可见靛色斑块")["云门区靛斑"] == "present"

    def test_her_tables_diagnose_her_disease(self, ranked, read):
        first = next(iter(ranked("云门区靛斑，耳畔铃响").values()))
        assert (first.name, first.icd10, first.urgency) == ("青岚热", "A99.x01", "urgent")
        assert {"云门区靛斑": "hallmark", "闻铃幻听": "common"}.items() <= grades(first).items()
        assert "青岚热" in read("岚山热")

    def test_her_finding_is_still_an_alarm(self, stored):
        (result,) = dxgraph.diagnose("云门区靛斑", stored)
        assert "云门区靛斑" in [alarm.finding for alarm in result.alarms]

    def test_her_table_adds_evidence_to_a_bundled_disease(self, ranked):
        assert grades(ranked("墨菲征阳性，云门区疼痛")["急性胆囊炎"])["云门区痛"] == "occasional"

    def test_her_pattern_holds_only_without_the_part_that_it_forbids(self, ranked):
        assert "无热铃斑征" in grades(ranked("云门区靛斑，闻铃幻听")["青岚热"])
        assert "无热铃斑征" not in grades(ranked("云门区靛斑，闻铃幻听，发热")["青岚热"])

    def test_her_disease_is_marked_down_without_what_it_requires(self, ranked):
        # 林间病 is its twin, but requires nothing.
        unmet, met = ranked("指尖金晕"), ranked("进山采菇，指尖金晕")
        assert "采菇病" not in unmet or unmet["采菇病"].score < unmet["林间病"].score
        assert met["采菇病"].score >= met["林间病"].score

    def test_her_table_still_follows_its_file_and_her_pinned_field_does_not(self, stored, release, tmp_path):
        ward = shutil.copytree(release / "tables" / "ward", tmp_path / "ward")
        for name, old, new in (("diseases", "5,,urgent,acute", "5,,soon,chronic"), ("evidence", "闻铃幻听|", "")):
            table = ward / f"{name}.csv"
            table.write_text(table.read_text("utf-8").replace(old, new), "utf-8")
        cypher = "MATCH (d:Disease {name: '青岚热'}) RETURN d.urgency, d.course, COUNT { (d)<-[:INDICATES]-() }"
        dxgraph.load(ward, stored)
        assert rows(stored, cypher) == [("urgent", "chronic", 3)]
        dxgraph.load(shutil.copytree(release / "tables" / "ward", ward, dirs_exist_ok=True), stored)
        assert rows(stored, cypher) == [("urgent", "acute", 4)]


class HerCases:
    def test_her_saved_cases_keep_their_text_findings_and_evidence(self, stored):
        cases = rows(
            stored,
            "MATCH (c:SavedCase)-[:SAVED_RESULT]->(first:SavedDiagnosis {rank: 1})-[:SAVED_AS]->(d:Disease) "
            "MATCH (c)-[:SAVED_FINDING {status: 'present'}]->(f:Finding)-[:SAVED_FOR]->(first) "
            "WHERE f.name IN ['踮足落地征', '闻铃幻听'] RETURN c.id, c.text, d.name, f.name ORDER BY c.id",
        )
        assert cases == [
            ("with-text", "男，25岁。转移性右下腹痛1天，麦氏点压痛，踏石征，无腹泻。", "急性阑尾炎", "踮足落地征"),
            ("without-text", None, "青岚热", "闻铃幻听"),
        ]
        assert any("闻铃幻听" in row.values() for row in dxgraph.query("case-evidence", stored, id="without-text").rows)


class TestBackup(HerKnowledge, HerCases):
    file = "backup.dump"


class TestExport(HerKnowledge):
    file = "export"

    def test_her_deletions_are_remembered_when_the_bundled_knowledge_returns(self, stored):
        dxgraph.load(graph=stored)
        facts = bundled_facts(stored)
        assert any(fact[:3] == ("麦氏点压痛", "INDICATES", "急性阑尾炎") for fact in facts)
        assert [fact for fact in facts if is_deleted(fact)] == []


class TestGraphml(HerKnowledge):
    file = "export.graphml"


@pytest.mark.usefixtures("whole_tables")
class TestWholeGraph(HerKnowledge, HerCases):
    """With the bundled knowledge as released, which connecting upgrades."""

    file = "graph.json.xz"

    def test_her_range_wins_over_the_bundled_one(self, read):
        assert read("血淀粉酶200U/L").get("血淀粉酶升高") != "present"
        assert read("血淀粉酶300U/L")["血淀粉酶升高"] == "present"

    def test_what_she_deleted_is_not_read_and_does_not_count(self, read, ranked):
        assert "胃食管反流病" not in read("GERD")
        assert "肛裂" not in ranked("排便时肛门疼痛，肛管裂口，前哨痔")
        evidence = grades(ranked("麦氏点压痛，腰大肌试验阳性，结肠充气试验阳性，闭孔内肌试验阳性")["急性阑尾炎"])
        assert evidence.keys() & {"麦氏点压痛", "腰大肌试验", "结肠充气试验", "闭孔内肌试验"} == {"麦氏点压痛"}

    def test_a_renamed_disease_keeps_its_bundled_evidence(self, ranked):
        assert "蛲虫卵阳性" in grades(ranked("肛门瘙痒，蛲虫卵阳性")["本院蛲虫症"])

    def test_the_bundled_aliases_and_facts_are_todays_apart_from_her_edits(self, stored, wipe):
        """The last test of the whole graph, since it replaces that with a new installation's."""
        upgraded_facts, upgraded_aliases = bundled_facts(stored), aliases(stored)
        wipe(stored)
        dxgraph.load(graph=stored)
        assert dxgraph.check(stored) == []
        expected = {fact for fact in bundled_facts(stored) if fact[:3] != REGRADED and not is_deleted(fact)}
        assert any(kind == "NAMES" for _, kind, *_ in expected)
        assert {fact for fact in upgraded_facts if fact[:3] != REGRADED} ^ expected == set()
        assert upgraded_aliases ^ ((aliases(stored) - DELETED_ALIASES) | HER_ALIASES) == set()
