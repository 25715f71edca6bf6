"""Knowledge tables, and the checker, on small networks and on the bundled one."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from dxgraph.domain.facts import Node, Source
from dxgraph.domain.network import MANIFESTATION_KINDS, NETWORK, RESULT_KINDS
from dxgraph.errors import InputError, InputWarning
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.bundled import KNOWLEDGE
from dxgraph.etl.check import check_network
from dxgraph.etl.tables import read_source

SOUND = {
    "diseases": "disease,icd10\n甲病,K29.500\n乙病,K35.800\n",
    "findings": "finding,kind,aliases,is_a\n腹痛,symptom,肚子痛,\n发热,symptom,,\n",
    "evidence": "disease,grade,findings\n甲病,common,腹痛\n乙病,common,发热\n",
}


@pytest.fixture
def read(tmp_path):
    def knowledge(encoding="utf-8", **changed):
        for name, text in (SOUND | changed).items():
            (tmp_path / f"{name}.csv").write_text(text, encoding)
        return knowledge_of([read_source([tmp_path], "mine")], NETWORK)

    return knowledge


def test_a_table_as_a_spreadsheet_saves_it_reads_the_same(read):
    findings = "我们的症状表\n\nFinding;Kind;Aliases;Is A\n腹痛;Symptom;肚子痛;\n;;;\n发热;SYMPTOM;;\n"
    assert read().hash == read("gbk", findings=findings).hash


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"evidence": "disease,grade,findings\n甲病,often,腹痛\n"}, r"evidence.csv, row 2: `grade` is 'often'"),
        ({"evidence": "disease,grade,findings\n甲病,common,腹疼\n"}, r"row 2: no Finding or Disease is named 腹疼"),
        ({"evidence": "disease,grade,findings\n甲病,common,腹痛\n甲病,exam,腹痛\n"}, r"row 3: `grade` .* row 2"),
        ({"diseases": "disease,icd10\n甲病,胃炎\n"}, r"diseases.csv, row 2: `icd10`"),
        ({"diseases": "disease,prevalence\n甲病,1|2\n"}, r"row 2: `prevalence`"),
        ({"diseases": SOUND["diseases"] + "合计,\n"}, r"row 4: 合计 is no name"),
        ({"diseases": "name,code\n甲病,K29\n"}, r"no knowledge table"),
    ],
)
def test_a_bad_row_is_named(read, table, message):
    with pytest.raises(InputError, match=message):
        read(**table)


def test_full_width_numbers_read_the_same(read):
    assert len({read(more=f"disease,prevalence\n甲病,{rate}\n").hash for rate in ("12.5", "１２．５")}) == 1


def test_a_mistyped_column_is_reported(read):
    with pytest.warns(InputWarning, match="`urgncy`"):
        read(diseases="disease,urgncy\n甲病,urgent\n乙病,\n")


@pytest.mark.parametrize(
    ("table", "kinds"),
    [
        ({}, set()),
        ({"findings": "finding,aliases\n腹痛,难受\n发热,难受\n"}, {"clashing alias"}),
        ({"findings": "finding,is_a\n腹痛,发热\n发热,腹痛\n"}, {"cycle"}),
        ({"findings": "finding\n腹痛\n发热\n黄疸\n"}, {"orphan"}),
        ({"evidence": "disease,grade,findings\n甲病,common,腹痛\n乙病,common,发热|腹痛\n"}, {"not told apart"}),
        ({"rivals": "disease,rival,told_by\n甲病,乙病,发热\n"}, {"rival"}),
        ({"terms": "term,role\n热,quality\n", "more": "finding,parts\n发热,热\n"}, {"bad parts"}),
        ({"findings": "finding,aliases\n腹痛,小时后均\n发热,\n"}, {"fragment"}),
        ({"terms": "term,role\n腹,site\n", "findings": "finding,aliases\n腹痛,绞痛\n发热,\n"}, {"no site"}),
    ],
)
def test_check_finds_each_kind_of_fault(read, table, kinds):
    assert {problem.kind for problem in check_network(read(**table))} == kinds


def test_a_crawled_namesake_is_no_fault(read, tmp_path):
    evidence = SOUND["evidence"] + "甲病,common,乙病\n"
    read(evidence=evidence, rivals="disease,rival,told_by\n甲病,乙病,腹痛|乙病\n", more="finding\n腹痛\n")
    crawl = Source("crawl", "reference", [Node("Finding", "乙病")], [])
    mine = knowledge_of([read_source([tmp_path], "mine")], NETWORK)
    both = replace(mine, concepts=[*mine.concepts, *knowledge_of([crawl], NETWORK).concepts])
    assert check_network(both) == check_network(mine)


def test_the_bundled_network_is_at_least_the_papers_size(bundled_knowledge):
    indicating = {edge.start for edge in bundled_knowledge.of("INDICATES")}
    kinds = Counter(bundled_knowledge.concepts[place].properties.get("kind") for place in indicating)
    assert len(bundled_knowledge.labelled("Disease")) >= 182
    assert sum(kinds[kind] for kind in MANIFESTATION_KINDS) >= 1146
    assert sum(kinds[kind] for kind in RESULT_KINDS) >= 513


def test_every_bundled_disease_is_described_and_has_rivals_and_cases(bundled_knowledge):
    # Nothing tells a vague diagnosis (盆腔肿物待查) from its rivals but the lack of their findings.
    vague = {place for place, one in bundled_knowledge.labelled("Disease").items() if one.properties.get("nonspecific")}
    differentials = bundled_knowledge.of("HAS_DIFFERENTIAL")
    rivals = Counter(edge.start for edge in differentials if edge.properties.get("told_by") or edge.start in vague)
    aliased = {alias.concept for alias in bundled_knowledge.aliases}
    lines = [line for file in (KNOWLEDGE / "casebook").glob("*.jsonl") for line in file.read_text("utf-8").splitlines()]
    cases = Counter(json.loads(line)["diagnoses"][0] for line in lines)
    lacking = [
        disease.name
        for place, disease in bundled_knowledge.labelled("Disease").items()
        if not {"icd10", "prevalence", "urgency", "course", "departments"} <= disease.properties.keys()
        or place not in aliased
        or rivals[place] < 3
        or cases[disease.name] < 2
    ]
    assert lacking == []
