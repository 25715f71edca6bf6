"""What a crawl may and may not do to reading and ranking."""

import json
from functools import partial

import pytest

import dxgraph
from dxgraph.domain.facts import Fact, Node, Ref, Source
from dxgraph.domain.network import NETWORK
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.bundled import KNOWLEDGE, bundled_folders, bundled_sources
from dxgraph.etl.crawls import UNRATED
from dxgraph.graph.connection import Graph
from dxgraph.graph.projections import page_rank
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.extraction import BatchReader, Extractor
from dxgraph.inference.noderank.network import Network
from dxgraph.text.reader import Reader


def crawl(profiles, **properties):
    findings = {name for profile in profiles.values() for name in profile}
    nodes = [Node("Finding", name) for name in findings] + [Node("Disease", d, properties.get(d, {})) for d in profiles]
    pairs = ((finding, disease) for disease, profile in profiles.items() for finding in profile)
    facts = [Fact(Ref("Finding", f), "INDICATES", Ref("Disease", d), UNRATED) for f, d in pairs]
    return Source("crawl", "reference", nodes, facts)


@pytest.fixture(scope="module")
def diagnoser_of(server):
    def build(*sources):
        knowledge = knowledge_of(sources, NETWORK)
        with Graph(server.start()) as graph:
            network = Network(knowledge, dxgraph.Settings(), partial(page_rank, graph))
        return Diagnoser(BatchReader(Reader(knowledge)), network)

    return build


def test_curated_matches_scores_and_selections_never_change(diagnoser_of):
    bundled = list(bundled_sources(bundled_folders()))
    lines = (KNOWLEDGE / "casebook" / "upper.jsonl").read_text("utf-8").splitlines()[:40]
    notes = [dxgraph.Note(id=str(n), text=json.loads(line)["text"]) for n, line in enumerate(lines)]
    # The worst crawl for these notes: its findings are their own words, cut anywhere, and it has pages on ours too.
    pieces = [{n.text[at : at + 2 + at % 4] for at in range(0, len(n.text), 3)} for n in notes]
    profiles = {f"爬来的病{n}": {piece for piece in own if piece.isalpha()} for n, own in enumerate(pieces)}
    known = [node.name for node in bundled[1].nodes if node.label == "Disease"]
    profiles |= dict(zip(known, list(profiles.values()), strict=False))
    plain, mixed = diagnoser_of(*bundled), diagnoser_of(*bundled, crawl(profiles))
    offered = 0
    for before, after in zip(plain.detailed().predict(notes), mixed.detailed().predict(notes), strict=True):
        assert set(before.mentions) <= set(after.mentions)
        selected = [found for found in before.diagnoses if found.selected]
        assert [found for found in after.diagnoses if found.selected] == selected
        assert not selected or after.diagnoses[0] == selected[0]
        assert (after.urgent, after.alarms, after.ask_next) == (before.urgent, before.alarms, before.ask_next)
        offered += any(found.name.startswith("爬来的病") for found in after.diagnoses)
        scores = [found.score for found in after.diagnoses]
        assert len(scores) <= 10 + len(selected)
        assert scores == sorted(scores, reverse=True)
    assert offered > len(notes) / 2


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("有哮鸣音", "present"),
        ("未闻及哮鸣音", "absent"),
        ("哮鸣音(-)", "absent"),
        ("哮鸣音、杵状指均阴性", "absent"),
        ("哮鸣音，心电图正常", "present"),
        ("有哮鸣音、杵状指病史", "history"),
        ("哮鸣音待排", "possible"),
    ],
)
def test_cues_reach_a_crawled_name(text, status):
    reader = Reader(knowledge_of([crawl({"哮喘": ["哮鸣音", "杵状指"]})], NETWORK))
    (read,) = Extractor(BatchReader(reader)).predict([dxgraph.Note(id="1", text=text)])
    assert (read.mentions[0].concept, read.mentions[0].status) == ("哮鸣音", status)


def test_a_crawled_disease_must_fit_the_patient_and_is_never_selected(diagnoser_of):
    names = ("小儿哮喘", "老年人哮喘", "妊娠哮喘", "附睾炎", "哮喘")
    limits = {"妊娠哮喘": {"departments": ["妇产科", "产科"]}, "附睾炎": {"icd10": "N45.900"}}
    diagnoser = diagnoser_of(crawl({name: ["哮鸣音", "胸闷", "气短"] for name in names}, **limits))
    notes = [dxgraph.Note(id="1", text=f"{who}，哮鸣音，胸闷，气短") for who in ("男，70岁", "女，30岁", "男，5岁")]
    results = diagnoser.predict(notes)
    assert [{found.name for found in result.diagnoses} - {"哮喘"} for result in results] == [
        {"老年人哮喘", "附睾炎"},
        {"妊娠哮喘"},
        {"小儿哮喘", "附睾炎"},
    ]
    assert not any(found.selected for result in results for found in result.diagnoses)


def test_a_drawn_edge_adds_to_a_crawled_profile_and_a_table_replaces_it(curated, medical, written):
    def evidence():
        found = dxgraph.diagnose("咳嗽，哮鸣音，嗳气", curated)[0].diagnoses
        return next({item.finding for item in each.evidence} for each in found if each.name == "哮喘")

    dxgraph.load(medical, curated)
    curated.write("MATCH (f {key: '嗳气'}), (d {key: '哮喘'}) CREATE (f)-[:INDICATES {grade: 'common'}]->(d)")
    assert evidence() == {"咳嗽", "哮鸣音", "嗳气"}
    dxgraph.load(written("t.csv", "disease,grade,findings\n哮喘,hallmark,哮鸣音\n"), curated)
    assert evidence() == {"哮鸣音", "嗳气"}
