"""Each ordinary mistake is named, changes nothing in silence, and is really mended by the Cypher that comes with it."""

import random
from typing import NamedTuple

import pytest

import dxgraph
from dxgraph.domain.network import NETWORK
from dxgraph.errors import InputError, KnowledgeWarning
from dxgraph.etl.mistakes import mends
from dxgraph.etl.mistakes.validating import graph_mistakes, valid_knowledge, validated_part
from dxgraph.graph.connection import Graph
from dxgraph.graph.knowledge import knowledge_in

TABLES = {
    "diseases": "disease,icd10,aliases,urgency,age_min\n甲罗病,K35.800,老甲病,urgent,5\n乙病,K29.500,,routine,\n",
    "findings": "finding,kind,aliases,is_a,measure\n腹痛,symptom,肚子疼,,\n绞痛,symptom,,腹痛,\n发热,sign,,,体温>=38\n"
    "丙痨,history,丙痨病,,\n",
    "evidence": "disease,grade,findings\n甲罗病,hallmark,绞痛|丙痨\n乙病,common,腹痛|发热\n",
    "indicators": "indicator,unit\n体温,℃\n",
    "ranges": "range_of,low,high,values_per_grade\n体温,36,37.2,0\n",
}
BOUND = (
    "MATCH (d:Disease {key: '甲啰病'}), (e:Disease {key: '乙病'}), (pain:Finding {key: '腹痛'}), "
    "(f:Finding {key: '发热'})-[r:INDICATES]->(e), (colic:Finding {key: '绞痛'}), "
    "(f)-[m]->(:Indicator)-->(range:Range) "
)
EDGE = "CREATE (f)-[:INDICATES {grade: 'common'}]->(d)"
ALIASES = "CREATE (:Alias {name: '发烧'})-[:NAMES]->(f), (:Alias {name: \"it's 热\"})-[:NAMES]->(f)"
NEW = "CREATE (:Finding {name: '跳痛'})-[:INDICATES {grade: 'common'}]->(d)"


class Case(NamedTuple):
    """`meanwhile` and `mended` are the sound edits whose knowledge it must equal before and after its mend."""

    edit: str
    kind: str
    shown: str
    mended: str = ""
    meanwhile: str | None = ""
    blank: str = ""


STOPS = None
CASES = [
    Case(
        "CREATE (:Disease {name: '甲罗病', icd10: 'Z00', urgency: 'routine'})", "duplicate", "'K35.800' and not 'Z00'"
    ),
    Case("CREATE (f)-[:INDICATES {grade: 'common'}]->(:Disease {name: ' 甲羅病'})", "duplicate", "second", EDGE, EDGE),
    Case("CREATE (:Disease {name: '老甲病', icd10: 'Z00'})", "duplicate", "alias of the disease 甲罗病"),
    Case(
        "CREATE (:Disease {name: '发热'})-[:INDICATES {grade: 'common'}]->(d)", "duplicate", "the finding", EDGE, EDGE
    ),
    Case("CREATE (:Finding {name: '乙病', kind: 'history'})", "duplicate", "beside the disease 乙病"),
    Case("CREATE (:Disease {name: '乙病', sex: 'F'})", "duplicate", "`sex`", *["SET e.sex = 'female'"] * 2),
    Case("SET d.name = '乙病'", "name taken", "甲罗病 was renamed 乙病"),
    Case("SET e.name = '老甲病'", "name taken", "an alias of the disease 甲罗病"),
    Case("SET f.name = '乙病'", "name taken", "the name of the disease 乙病"),
    Case("CREATE (:Alias {name: '肚子疼'})-[:NAMES]->(f)", "clashing alias", "the finding 腹痛, which keeps it"),
    Case("REMOVE d.name", "no name", "甲罗病"),
    Case("CREATE (:Finding {nmae: '跳痛'})-[:INDICATES {grade: 'common'}]->(d)", "no name", "`nmae` '跳痛'", NEW),
    Case(
        "CREATE (:Alias {text: '烧'})-[:NAMES]->(f)",
        "no name",
        "发热",
        "CREATE (:Alias {name: '烧'})-[:NAMES]->(f)",
        blank="烧",
    ),
    Case("SET d = {name: '甲罗病', sex: 'male'}", "wiped", "`urgency`", *["SET d.sex = 'male'"] * 2),
    Case("SET f:Disease", "two labels", ":Disease"),
    Case("REMOVE d.icd10", "no code", "甲罗病", meanwhile="REMOVE d.icd10", blank="K35.800"),
    Case("SET d.icd10 = '阑尾炎'", "bad code", "'阑尾炎'"),
    Case("SET d.urgency = 'high'", "bad value", "'high'", meanwhile=STOPS),
    Case("SET e.urgency = 'urgnet'", "bad value", "'urgnet'", "SET e.urgency = 'urgent'", STOPS),
    Case("SET d.sex = 1", "bad value", "is 1", "SET d.sex = 'male'", STOPS, "male"),
    Case("SET f.alarm = 'maybe'", "bad value", "'maybe'", "SET f.alarm = true", STOPS, "yes"),
    Case("SET d.age_max = 2", "bad value", "`age_min` 5 is above `age_max` 2", meanwhile=STOPS),
    Case("SET f.kind = ['sign', 'lab']", "bad value", "['sign', 'lab']"),
    Case("SET d.prevalence = [1, 2]", "bad value", "[1, 2]", "SET d.prevalence = [3.0]", blank="3"),
    Case("SET range.cutoffs = [40, 30]", "bad value", "[40, 30]"),
    Case("SET e.urgncy = 'urgent'", "unknown property", "`urgncy`", "SET e.urgency = 'urgent'"),
    Case("SET e.`Age Min` = 3", "unknown property", "`Age Min`", "SET e.age_min = 3"),
    Case("SET e.性别 = '女'", "unknown property", "`sex`", "SET e.sex = 'female'"),
    Case("SET f.aliases = ['发烧', \"it's 热\"]", "unknown property", "`aliases`", ALIASES),
    Case('SET f.aliases = "发烧、it\'s 热"', "unknown property", "`aliases`", ALIASES),
    Case("SET pain.alias = '肚子疼'", "unknown property", "`alias`"),
    Case("SET d.is_a = '乙病'", "unknown property", "IS_A", "CREATE (d)-[:IS_A]->(e)"),
    Case("SET r.grade = 'often'", "bad value", "'often'"),
    Case("REMOVE r.grade", "missing value", "`grade`"),
    Case("REMOVE m.threshold", "missing value", "threshold"),
    Case("CREATE (f)-[:INDICATES]->(e)", "missing value", "skipped", EDGE.replace("(d)", "(e)"), blank="common"),
    Case("CREATE (f)-[:INDICATES]->(d)", "missing value", "unrated", EDGE, EDGE.replace("common", "unrated"), "common"),
    Case(EDGE.replace("common", "comon"), "bad value", "'comon'", EDGE),
    Case(EDGE.replace("grade", "Grade"), "unknown property", "`Grade`", EDGE),
    Case(
        EDGE.replace("common", "excludes"),
        "bad value",
        "CONTRADICTS",
        "CREATE (f)-[:CONTRADICTS {grade: 'excludes'}]->(d)",
    ),
    Case("CREATE (f)<-[:INDICATES {grade: 'common'}]-(d)", "reversed", "甲罗病 -INDICATES-> 发热", EDGE),
    Case(
        "CREATE (f)-[:NAMES]->(:Alias {name: '烧'})", "reversed", "NAMES", "CREATE (f)<-[:NAMES]-(:Alias {name: '烧'})"
    ),
    Case("CREATE (f)-[:INDICATES {grade: 'common'}]->(pain)", "wrong ends", "to the finding 腹痛"),
    Case(EDGE.replace("INDICATES", "SUGGESTS"), "wrong ends", "If you meant INDICATES", EDGE),
    Case("CREATE (pain)-[:IS_A]->(colic)", "cycle", "腹痛 -IS_A-> 绞痛"),
    Case(EDGE.replace("INDICATES", "INDICATE"), "unknown type", "-INDICATE->", EDGE),
    Case(EDGE.replace("INDICATES", "indicates"), "unknown type", "-indicates->", EDGE),
    Case("CREATE (d)-[:HAS_SYMPTOM {grade: 'common'}]->(f)", "unknown type", "HAS_SYMPTOM", EDGE),
    Case("CREATE (d)-[:RESEMBLES]->(e)", "unknown type", "RESEMBLES"),
    Case(NEW.replace("Finding", "Findng"), "unknown label", ":Findng", NEW),
    Case(NEW.replace("Finding", "症状"), "unknown label", ":症状", NEW),
    Case(NEW.replace(":Finding", ""), "unknown label", "no label", NEW),
    Case("REMOVE e:Disease SET e:disease", "unknown label", ":disease", meanwhile="DETACH DELETE e"),
    Case("CREATE (unbound)-[:INDICATES {grade: 'common'}]->(d)", "unknown label", "empty node"),
    Case(f"{EDGE.replace('common', 'hallmark')} {EDGE}", "edges disagree", "'hallmark'", EDGE, EDGE),
    Case(f"{EDGE} CREATE (f)-[:CONTRADICTS {{grade: 'against'}}]->(d)", "edges disagree", "'against'", EDGE, EDGE),
]
SPELLINGS = [
    ("SET e.urgency = 'Urgent', e.sex = '女'", "SET e.urgency = 'urgent', e.sex = 'female'"),
    ("SET e.urgency = '紧急', e.sex = 'F'", "SET e.urgency = 'urgent', e.sex = 'female'"),
    ("SET r.grade = 'Hallmark ', r.when = '既往'", "SET r.grade = 'hallmark', r.when = 'history'"),
    ("SET d.age_min = '５', d.age_max = '14岁', d.icd10 = 'k35.800 ', d.sex = '不限'", "SET d.age_max = 14.0"),
    (
        "SET d.prevalence = '12', f.alarm = 'no', d.lethal = 1",
        "SET d.prevalence = [12.0], f.alarm = false, d.lethal = true",
    ),
    (
        "CREATE (d)-[:HAS_DIFFERENTIAL {told_by: '绞痛'}]->(e)",
        "CREATE (d)-[:HAS_DIFFERENTIAL {told_by: ['绞痛']}]->(e)",
    ),
]


@pytest.fixture(scope="class")
def ward(server, wipe, tmp_path_factory):
    """Tests of it edit inside transactions that they roll back."""
    folder = tmp_path_factory.mktemp("ward")
    for name, text in TABLES.items():
        (folder / f"{name}.csv").write_text(text, "utf-8")
    with Graph(server.start()) as graph:
        wipe(graph)
        dxgraph.load(folder, graph, source="ward")
        yield graph


def after(graph, edit, blank=None):
    """The content's hash and the mistakes. With a `blank` to fill in, the mends are run first."""
    with graph.transaction() as transaction:
        if edit:
            assert transaction.write(f"{BOUND}{edit} RETURN 1")
        part, mistakes = validated_part(transaction, NETWORK)
        if blank is not None:
            for mistake in mistakes:
                transaction.write(mistake.problem().mend.replace("'?'", mends.literal(blank)))
            part, mistakes = validated_part(transaction, NETWORK)
        transaction.roll_back()
    return knowledge_in(part).hash, mistakes


class TestEdits:
    @pytest.mark.parametrize("case", CASES, ids=lambda case: case.edit)
    def test_a_mistake_is_named_set_aside_and_mended(self, ward, case):
        content, (mistake,) = after(ward, case.edit)
        assert (mistake.kind, mistake.stops) == (case.kind, case.meanwhile is STOPS)
        assert case.shown in mistake.text
        if not mistake.stops:
            assert content == after(ward, case.meanwhile)[0]
        assert after(ward, case.edit, case.blank) == (after(ward, case.mended)[0], [])

    @pytest.mark.parametrize(("typed", "plain"), SPELLINGS)
    def test_an_unambiguous_spelling_is_accepted(self, ward, typed, plain):
        assert after(ward, typed) == (after(ward, plain)[0], [])

    @pytest.mark.parametrize(
        "edit",
        [
            f"{EDGE} CREATE (f)-[:INDICATES {{grade: 'common', when: 'present', weight: 0.8}}]->(d)",
            "CREATE (f)-[:INDICATES {grade: 'exam'}]->(e)",
            "SET d.name = '老甲病', f.name = '发烧', e.note = '待审', e.reviewed_by = '某', e:Reviewed",
            "CREATE (:Doctor {name: '某'})-[:TREATS]->(d)-[:MY_NOTE]->(e), (:Symptom {name: '别人的'})",
        ],
    )
    def test_a_sound_edit_is_no_mistake(self, ward, edit):
        assert after(ward, edit)[1] == []

    @pytest.mark.parametrize(
        "edit",
        [
            "CREATE (:Disease {name: '丁病', icd10: 'K10'}), (:Disease {name: '丁病', icd10: 'K20'})",
            "SET d = {icd10: 'K10'}",
        ],
    )
    def test_a_node_whose_truth_cannot_be_told_stops_predictors(self, ward, edit):
        assert [mistake.stops for mistake in after(ward, edit)[1]] == [True]

    def test_mistakes_made_together_are_all_mended(self, ward):
        chance = random.Random(16)
        for _ in range(4):
            with ward.transaction() as transaction:
                for case in chance.sample([case for case in CASES if not case.blank], 4):
                    transaction.write(BOUND + case.edit)
                # One mistake may hide another, as a misspelt label hides its node's fields.
                for _ in range(3):
                    for mistake in validated_part(transaction, NETWORK)[1]:
                        transaction.write(mistake.mend)
                assert graph_mistakes(transaction)[1] == []
                transaction.roll_back()

    def test_any_text_stays_text_in_a_mend(self, ward):
        pieces = [
            "'",
            '"',
            "\\",
            "u0027",
            "\\u0027",
            "`",
            "\n",
            "\x1b",
            "$x",
            "//",
            "})",
            "痛",
            "𠮷",
            "\U000e0001",
            " ",
        ]
        chance = random.Random(16)
        texts = ["".join(chance.choices(pieces, k=6)) for _ in range(200)]
        assert mends.literal(texts).isprintable()
        assert ward.read(f"RETURN {mends.literal(texts)} AS texts") == [{"texts": texts}]
        name = "丁'\\\"病}) //\n`"
        made = f"CREATE (:Disease {{name: {mends.literal(name)}, icd10: 'K10'}})"
        assert after(ward, f"{made} {made}", "") == (after(ward, made)[0], [])


def load(graph, written, **tables):
    return dxgraph.load([written(f"{name}.csv", text) for name, text in tables.items()], graph)


def test_predictors_warn_or_refuse_and_check_prints_the_mend(empty_graph, written):
    load(empty_graph, written, **TABLES)
    empty_graph.write(BOUND + "SET d.urgency = 'Urgent' CREATE (:Disease {name: '甲罗病', icd10: 'Z00'})")
    with pytest.warns(KnowledgeWarning, match="second :Disease named 甲罗病"):
        first = dxgraph.diagnose("绞痛，丙痨病史", empty_graph)[0].diagnoses[0]
    assert (first.icd10, first.urgency) == ("K35.800", "urgent")
    empty_graph.write("MATCH (d {key: '乙病'}) SET d.sex = '孕妇'")
    for predictor in (dxgraph.diagnose, dxgraph.extract, dxgraph.differential):
        with pytest.raises(InputError, match="`sex` of the disease 乙病 is '孕妇'"):
            predictor("绞痛", empty_graph)
    assert [problem.mend[:5] for problem in dxgraph.check(empty_graph)] == ["MATCH"] * 2


def test_a_predictor_shows_only_the_first_mistakes(empty_graph):
    empty_graph.write("UNWIND range(1, 30) AS n CREATE (:Disease {name: '测试病' + n})")
    with pytest.warns(KnowledgeWarning) as caught:
        valid_knowledge(empty_graph, NETWORK)
    assert [str(warning.message) for warning in caught[5:]] == ["…and 25 more, which `dxgraph check` lists."]


@pytest.mark.parametrize("dry_run", [True, False])
@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("disease,urgency,sex\n丁病,紧急,F\n", "no code: .*new.csv, row 2: The disease 丁病"),
        ("disease,was\n乙病,甲罗病\n", "name taken: .*new.csv, row 2: The disease 甲罗病 was renamed 乙病"),
        ("disease,grade,findings\n乙病,Hallmark,发热\n", "edges disagree: .*from diseases.*from new"),
    ],
)
def test_a_load_names_the_row(empty_graph, written, table, message, dry_run):
    load(empty_graph, written, **TABLES)
    with pytest.warns(KnowledgeWarning, match=message):
        dxgraph.load(written("new.csv", table), empty_graph, dry_run=dry_run)
    problems = [problem for problem in dxgraph.check(empty_graph) if problem.mend]
    assert len(problems) == (not dry_run)
    for problem in problems:
        empty_graph.write(problem.mend.replace("'?'", "'K10'"))
    assert graph_mistakes(empty_graph)[1] == []


def test_a_row_whose_ages_cross_is_refused(empty_graph, written):
    with pytest.raises(InputError, match="row 2: `age_min` 60 is above `age_max` 18"):
        load(empty_graph, written, diseases="disease,age_min,age_max\n丁病,60,18\n")


def test_a_disease_named_as_a_finding_keeps_that_findings_evidence(empty_graph, written):
    load(empty_graph, written, **TABLES)
    load(empty_graph, written, new="disease,icd10,aliases\n丙痨,A16.200,丙痨病\n")
    (result,) = dxgraph.diagnose("绞痛。既往丙痨病。", empty_graph)
    assert graph_mistakes(empty_graph)[1] == []
    assert "丙痨" in [evidence.finding for evidence in result.diagnoses[0].evidence]


def test_a_namesake_that_no_load_has_reported_is_named(empty_graph, written):
    load(empty_graph, written, **TABLES)
    empty_graph.write(
        "MATCH (f:Finding {name: '发热'}) "
        "CREATE (f)-[:INDICATES {grade: 'common'}]->(:Disease {name: '丙痨', icd10: 'A16.200'})"
    )
    (mistake,) = graph_mistakes(empty_graph)[1]
    assert mistake.kind == "finding and disease"
    empty_graph.write(mistake.mend)
    assert graph_mistakes(empty_graph)[1] == []


def test_a_misspelt_reviewer_is_named_and_departments_become_a_list(empty_graph, written):
    load(empty_graph, written, **TABLES)
    empty_graph.write(
        "MATCH (:Finding {name: '发热'})-[r:INDICATES]->(d) "
        "SET r.reviewd_by = '甲', d.reviewed_by = '甲', d.reviewed_on = date(), d.departments = '儿科|急诊科'"
    )
    (network, _), (mistake,) = graph_mistakes(empty_graph)
    assert "If you meant `reviewed_by`" in mistake.text
    assert ["儿科", "急诊科"] in [node.properties.get("departments") for node in network.nodes.values()]
