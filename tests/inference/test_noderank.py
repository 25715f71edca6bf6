"""NodeRank on real GDS, against NetworkX and the paper's closed form, and the rules that follow the walk."""

import random
from dataclasses import replace
from functools import partial

import networkx
import pytest

from dxgraph.domain.network import NETWORK
from dxgraph.domain.notes import Note
from dxgraph.errors import KnowledgeWarning
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.tables import read_source
from dxgraph.graph.connection import Graph
from dxgraph.graph.projections import page_rank
from dxgraph.inference.extraction import BatchReader
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.diagnosis.predictor import NO_FINDINGS, POORLY_EXPLAINED, Diagnoser
from dxgraph.inference.noderank.settings import Settings
from dxgraph.text.reader import Reader

# Nothing but the walk: equal sources, and no derived links.
WALK = Settings(
    contrast=1, breadth=0, implied=0, inherited=0, lasting=0, overlap=1, prior=0, coverage=0, complication=0.3, top=99
)
DEFAULTS = Settings()
WEIGHTS = {"occasional": 1, "common": 3, "exam": 7}
TABLES = {
    "diseases": """disease,icd10,sex,age_max,urgency,course,is_a,complications,prevalence
阑尾炎,K35.800,,,urgent,acute,,,100
溃疡病,K27.900,,,routine,chronic,,穿孔,100
胃溃疡,K25.900,,,routine,chronic,溃疡病,,100
穿孔,K27.500,,,urgent,acute,,,100
宫外孕,O00.900,female,,urgent,acute,,,100
肠套叠,K56.100,,14,urgent,acute,,,100
""",
    "findings": """finding,kind,aliases,is_a,alarm,examination
腹痛,symptom,,,,
右下腹痛,symptom,,腹痛,,
上腹痛,symptom,,腹痛,,
饥饿痛,symptom,,,,
餐后痛,symptom,,,,
发热,symptom,,,,
停经,symptom,,,,
果酱便,symptom,,,,
板状腹,sign,,,yes,
阑尾增粗,imaging,,,,超声
阑尾切除,history,,,,
咳嗽,other,,,,
""",
    "terms": "term,role\nCT,exam\n",
    "evidence": """disease,grade,when,findings
阑尾炎,hallmark,,右下腹痛
阑尾炎,common,,腹痛|发热
阑尾炎,exam,,阑尾增粗
阑尾炎,excludes,history,阑尾切除
溃疡病,hallmark,,饥饿痛
溃疡病,common,,上腹痛
胃溃疡,hallmark,,餐后痛
穿孔,hallmark,,板状腹
穿孔,common,,上腹痛
穿孔,common,history,溃疡病
宫外孕,hallmark,,停经
宫外孕,common,,右下腹痛
肠套叠,hallmark,,果酱便
""",
}


@pytest.fixture(scope="module")
def build(server, tmp_path_factory):
    def diagnoser(tables=TABLES, settings=DEFAULTS, edit=lambda knowledge: knowledge):
        folder = tmp_path_factory.mktemp("tables")
        for name, text in tables.items():
            (folder / f"{name}.csv").write_text(text, "utf-8")
        knowledge = edit(knowledge_of([read_source([folder], "test")], NETWORK))
        with Graph(server.start()) as graph:
            return Diagnoser(BatchReader(Reader(knowledge)), Network(knowledge, settings, partial(page_rank, graph)))

    return diagnoser


@pytest.fixture(scope="module")
def diagnose(build):
    diagnoser = build()
    return lambda text, **patient: diagnoser.predict([Note("1", text, **patient)])[0]


def scores(result):
    return {diagnosis.name: diagnosis.score for diagnosis in result.diagnoses}


def selected(result):
    return [diagnosis.name for diagnosis in result.diagnoses if diagnosis.selected]


def random_network(seed):
    chance = random.Random(seed)
    findings, diseases = [f"征{chr(0x4E01 + i)}象" for i in range(20)], [f"疾{chr(0x5E01 + i)}" for i in range(8)]
    parents = {findings[i]: findings[chance.randrange(i)] for i in range(10, 20)}
    edges = {(f, d): chance.choice(list(WEIGHTS)) for f in findings for d in chance.sample(diseases, 3)}
    complications = {d: [other for other in chance.sample(diseases, 2) if other != d] for d in diseases[:6]}
    tables = {
        "diseases": "disease,complications\n"
        + "".join(f"{d},{'|'.join(complications.get(d, ()))}\n" for d in diseases),
        "findings": "finding,kind,is_a\n" + "".join(f"{f},symptom,{parents.get(f, '')}\n" for f in findings),
        "evidence": "disease,grade,findings\n" + "".join(f"{d},{grade},{f}\n" for (f, d), grade in edges.items()),
    }
    return chance, findings, parents, edges, complications, tables


@pytest.mark.parametrize("seed", range(3))
def test_the_two_tables_equal_pagerank_on_each_patients_subnetwork(build, seed):
    chance, findings, parents, edges, complications, tables = random_network(seed)
    diagnoser = build(tables, WALK)

    def ancestors(finding):
        return {parents[finding], *ancestors(parents[finding])} if finding in parents else set()

    for _ in range(10):
        stated = chance.sample(findings, 4)
        sources = set(stated).union(*map(ancestors, stated))
        subnetwork = networkx.DiGraph([("sink", "sink")])
        for finding in sources:
            unused = WALK.sink
            for (start, disease), grade in edges.items():
                if start == finding and any(finding in ancestors(f) and (f, disease) in edges for f in sources):
                    unused += WEIGHTS[grade]
                elif start == finding:
                    subnetwork.add_edge(finding, disease, weight=WEIGHTS[grade])
            subnetwork.add_edge(finding, "sink", weight=unused)
        for disease in diagnoser.network.diseases.names:
            subnetwork.add_edge(disease, "sink", weight=1)
            subnetwork.add_edges_from(
                ((disease, to) for to in complications.get(disease, ())), weight=WALK.complication
            )
        ranks = networkx.pagerank(subnetwork, personalization=dict.fromkeys(sources, 1), tol=1e-13, max_iter=1000)
        _, scored = diagnoser.assess(diagnoser.batch_reader.read([Note("1", "，".join(stated))])[0])
        scale = len(sources) / (0.85 * 0.15) / WALK.standard
        assert scored.support == pytest.approx([ranks[name] * scale for name in diagnoser.network.diseases.names])


def test_the_published_method_is_the_papers_formula_and_threshold(build):
    chance, findings, _, edges, _, tables = random_network(7)
    diagnoser = build(tables, Settings(top=99).published())
    for _ in range(10):
        stated = chance.sample(findings, 5)
        votes = {}
        for (finding, disease), grade in edges.items():
            if finding in stated:
                total = sum(WEIGHTS[other] for (start, _), other in edges.items() if start == finding)
                votes[disease] = votes.get(disease, 0) + WEIGHTS[grade] / total
        (result,) = diagnoser.predict([Note("1", "，".join(stated))])
        assert scores(result) == pytest.approx({d: 0.15 + 0.85 * 0.15 * v for d, v in votes.items()}, abs=1e-4)
        assert set(selected(result)) == {disease for disease, vote in votes.items() if vote >= 1 - 1e-9}


def test_weights_and_threshold_are_settable(build):
    note = [Note("1", "腹痛，发热，停经")]
    assert build().predict(note)[0].diagnoses[0].name == "宫外孕"
    assert build(settings=Settings(weights=(1, 7, 3))).predict(note)[0].diagnoses[0].name == "阑尾炎"
    assert selected(build(settings=Settings(threshold=50)).predict(note)[0]) == []


def test_a_disease_that_explains_more_of_the_picture_gains(build):
    note = [Note("1", "右下腹痛，发热，停经，阑尾增粗")]
    flat, covering = (scores(build(settings=Settings(coverage=value)).predict(note)[0]) for value in (0, 2))
    assert covering["阑尾炎"] == flat["阑尾炎"]
    assert covering["宫外孕"] < flat["宫外孕"]


def test_a_result_that_a_report_hedges_still_counts(diagnose):
    assert scores(diagnose("CT考虑阑尾增粗")) == scores(diagnose("CT示阑尾增粗")) != {}
    assert scores(diagnose("考虑右下腹痛")) == {}


def test_chance_findings_can_be_switched_off(build):
    note = [Note("1", "CT示溃疡病")]
    usual, without = (scores(build(settings=s).predict(note)[0]) for s in (DEFAULTS, Settings(incidental=0)))
    assert "溃疡病" in usual.keys() - without.keys()


def test_evidence_has_spans_and_shares_that_add_up(diagnose):
    text = "右下腹痛，无发热，阑尾增粗"
    first = diagnose(text).diagnoses[0]
    assert (first.name, first.icd10, first.selected) == ("阑尾炎", "K35.800", True)
    assert {text[item.start : item.end] for item in first.evidence} == {"右下腹痛", "阑尾增粗"}
    assert sum(item.share for item in first.evidence) == pytest.approx(1, abs=0.002)
    assert [(item.finding, item.basis) for item in first.against] == [("发热", "absent")]


def test_a_repeated_or_more_general_finding_counts_once(diagnose):
    assert scores(diagnose("右下腹痛。腹痛。右下腹痛"))["阑尾炎"] == scores(diagnose("右下腹痛"))["阑尾炎"]


def test_a_denied_hallmark_counts_against_unless_it_is_also_present(diagnose):
    plain = scores(diagnose("发热"))["阑尾炎"]
    assert scores(diagnose("发热，无右下腹痛"))["阑尾炎"] < plain
    assert scores(diagnose("无发热。后发热"))["阑尾炎"] == plain


@pytest.mark.parametrize(
    "text", ["今日天气晴朗", "无腹痛、发热", "咳嗽", "初步诊断：阑尾炎", "如出现发热请就诊", "父亲发热"]
)
def test_a_note_with_no_usable_finding_gets_no_diagnosis(diagnose, text):
    assert (diagnose(text).diagnoses, diagnose(text).notice) == ([], NO_FINDINGS)


def test_a_note_from_another_specialty_selects_nothing(diagnose):
    result = diagnose("主诉：咳嗽\n现病史：伴发热")
    assert (selected(result), result.notice) == ([], POORLY_EXPLAINED)


def test_sex_and_age_limits_hold_whether_in_the_text_or_a_column(diagnose):
    assert "宫外孕" in scores(diagnose("女，30岁，右下腹痛"))
    assert "宫外孕" not in scores(diagnose("男，30岁，右下腹痛"))
    assert "宫外孕" not in scores(diagnose("右下腹痛", sex="male"))
    assert [bool(diagnose("果酱便", age=age).diagnoses) for age in (1, 14.5, 15)] == [True, True, False]


def test_a_removed_organ_rules_out_its_diseases(diagnose):
    assert "阑尾炎" not in scores(diagnose("既往阑尾切除。右下腹痛，发热"))


def test_a_stated_diagnosis_outweighs_a_suspected_one_and_that_an_opinion(diagnose):
    texts = ("CT示阑尾炎", "CT考虑阑尾炎", "门诊以阑尾炎收入院", "CT排除阑尾炎")
    stated, suspected, opinion, ruled_out = (scores(diagnose(text)).get("阑尾炎", 0) for text in texts)
    assert stated > suspected > opinion > ruled_out == 0


def test_an_opinion_is_flagged_when_the_findings_disagree(diagnose):
    (opinion,) = diagnose("右下腹痛，发热，阑尾增粗，门诊以溃疡病收入院").opinions
    assert (opinion.name, opinion.disputed) == ("溃疡病", True)
    assert not diagnose("右下腹痛，发热，门诊以阑尾炎收入院").opinions[0].disputed


def test_a_complication_ranks_above_its_known_cause_and_both_are_selected(diagnose):
    result = diagnose("溃疡病5年，常有饥饿痛。今突发上腹痛，板状腹")
    assert selected(result) == ["穿孔", "溃疡病"]
    assert [disease.name for disease in result.urgent] == ["穿孔"]
    assert [alarm.finding for alarm in result.alarms] == ["板状腹"]


def test_a_subtype_inherits_but_needs_evidence_of_its_own(diagnose):
    assert "胃溃疡" not in scores(diagnose("上腹痛，饥饿痛"))
    assert selected(diagnose("上腹痛，饥饿痛，餐后痛")) == ["胃溃疡"]


def test_the_next_questions_are_unmentioned_and_separate_the_leaders(diagnose):
    asked = {question.finding: question for question in diagnose("女，右下腹痛，发热").ask_next}
    assert asked.keys() >= {"阑尾增粗", "停经"}
    assert asked.keys().isdisjoint({"右下腹痛", "腹痛", "发热"})
    assert (asked["阑尾增粗"].favours, asked["阑尾增粗"].examinations) == ("阑尾炎", ("超声",))


def test_a_result_does_not_depend_on_its_batch(build):
    notes = [Note(str(i), text) for i, text in enumerate(["腹痛，发热", "上腹痛，板状腹", "无腹痛", "停经，右下腹痛"])]
    assert build().predict(notes) == [build().predict([note])[0] for note in notes]


def test_a_malformed_edit_is_skipped_with_a_warning_that_names_it(build):
    def mistype(knowledge):
        edges = [
            edge._replace(properties={"grade": 7}) if knowledge.concepts[edge.start].name == "果酱便" else edge
            for edge in knowledge.of("INDICATES")
        ]
        return replace(knowledge, edges={**knowledge.edges, "INDICATES": edges})

    with pytest.warns(KnowledgeWarning, match="果酱便 INDICATES 肠套叠"):
        assert build(edit=mistype).predict([Note("1", "果酱便")])[0].diagnoses == []
