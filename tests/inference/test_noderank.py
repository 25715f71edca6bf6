"""NodeRank on real GDS, against NetworkX and the paper's closed form."""

import random
from dataclasses import replace

import networkx
import pytest

from dxgraph.domain.notes import Note
from dxgraph.errors import InputError, KnowledgeWarning
from dxgraph.inference.noderank.settings import FITTED, Settings

# Nothing but the walk: equal sources, and no derived links.
WALK = Settings(contrast=1, breadth=0, implied=0)
WEIGHTS = {"occasional": 1, "common": 3, "exam": 7}


def random_network(seed):
    chance = random.Random(seed)
    findings, diseases = [f"征{chr(0x4E01 + i)}象" for i in range(20)], [f"疾{chr(0x5E01 + i)}" for i in range(8)]
    parents = {findings[i]: findings[chance.randrange(i)] for i in range(10, 20)}
    edges = {(f, d): chance.choice(list(WEIGHTS)) for f in findings for d in chance.sample(diseases, 3)}
    tables = {
        "diseases": "disease\n" + "\n".join(diseases),
        "findings": "finding,kind,is_a\n" + "".join(f"{f},symptom,{parents.get(f, '')}\n" for f in findings),
        "evidence": "disease,grade,findings\n" + "".join(f"{d},{grade},{f}\n" for (f, d), grade in edges.items()),
    }
    return chance, findings, parents, edges, tables


@pytest.mark.parametrize("seed", range(3))
def test_the_support_equals_pagerank_on_each_patients_subnetwork(diagnoser_of, seed):
    chance, findings, parents, edges, tables = random_network(seed)
    diagnoser = diagnoser_of(tables, WALK)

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
        ranks = networkx.pagerank(subnetwork, personalization=dict.fromkeys(sources, 1), tol=1e-13, max_iter=1000)
        votes = diagnoser.assess(diagnoser.reader.read(Note("1", "，".join(stated)))).votes
        scale = len(sources) / (0.85 * 0.15) / WALK.standard
        assert votes.support == pytest.approx([ranks[name] * scale for name in diagnoser.network.diseases.names])


def test_the_published_method_is_the_papers_formula_and_threshold(diagnoser_of):
    chance, findings, _, edges, tables = random_network(7)
    diagnoser = diagnoser_of(tables, Settings(top=99).published())
    for _ in range(10):
        stated = chance.sample(findings, 5)
        votes = {}
        for (finding, disease), grade in edges.items():
            if finding in stated:
                total = sum(WEIGHTS[other] for (start, _), other in edges.items() if start == finding)
                votes[disease] = votes.get(disease, 0) + WEIGHTS[grade] / total
        (result,) = diagnoser.predict([Note("1", "，".join(stated))])
        scores = {diagnosis.name: diagnosis.score for diagnosis in result.diagnoses}
        assert scores == pytest.approx({d: 0.15 + 0.85 * 0.15 * v for d, v in votes.items()}, abs=1e-4)
        selected = {diagnosis.name for diagnosis in result.diagnoses if diagnosis.selected}
        assert selected == {disease for disease, vote in votes.items() if vote >= 1 - 1e-9}


def test_a_malformed_edit_is_skipped_with_a_warning_that_names_it(diagnoser_of):
    def mistype(knowledge):
        edges = [edge._replace(properties={"grade": 7}) for edge in knowledge.of("INDICATES")]
        return replace(knowledge, edges={**knowledge.edges, "INDICATES": edges})

    tables = {
        "diseases": "disease\n肠套叠\n",
        "findings": "finding,kind\n果酱便,symptom\n",
        "evidence": "disease,grade,findings\n肠套叠,hallmark,果酱便\n",
    }
    with pytest.warns(KnowledgeWarning, match="果酱便 INDICATES 肠套叠"):
        assert diagnoser_of(tables, edit=mistype).predict([Note("1", "果酱便")])[0].diagnoses == []


def test_at_most_thirty_numbers_are_fitted():
    assert len(FITTED) <= 30


@pytest.mark.parametrize("make", [lambda: Settings(coverage=2), lambda: Settings.of({"coverage": 2})])
def test_a_retired_setting_is_refused_by_name(make):
    with pytest.raises(InputError, match="`coverage` is gone"):
        make()


def test_an_unknown_term_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"`suport=2` is no setting.*support"):
        Settings.of({"suport": 2})
