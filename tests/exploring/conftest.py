import pytest
from typer.testing import CliRunner

import dxgraph
from dxgraph.cli import app

# A finding hierarchy, a subtype, an alias of each kind of concept, and a lab value with its limits.
WARD = {
    "diseases": "disease,icd10,aliases,urgency,is_a,complications\n甲病,K90.001,Jia病,urgent,,乙病\n"
    "乙病,K90.002,,routine,,\n甲病一型,K90.003,,urgent,甲病,\n丙病,K90.004,,routine,,",
    "findings": "finding,kind,aliases,is_a,measure,examination\n"
    "腹痛,symptom,肚子疼,,,\n右下腹痛,symptom,,腹痛,,\n"
    "发热,sign,,,,\n高热,sign,,发热,,\n黄疸,sign,,,,\n瘙痒,symptom,,,,\n咳嗽,symptom,,,,\n"
    "血清甲素浓度明显升高,lab,,,甲素 high,验血",
    "evidence": "disease,grade,findings\n甲病,common,右下腹痛|发热\n甲病,hallmark,黄疸\n"
    "甲病,exam,血清甲素浓度明显升高\n"
    "乙病,common,腹痛|瘙痒\n乙病,against,发热\n甲病一型,occasional,黄疸\n甲病一型,common,高热\n"
    "丙病,hallmark,咳嗽\n丙病,common,腹痛",
    "rivals": "disease,rival,rank,told_by\n甲病,乙病,1,黄疸",
    "indicators": "indicator,unit,aliases\n甲素,U/L,JS",
    "ranges": "range_of,age_min,low,high,generally_high,severely_high\n甲素,1,7,40,200,400",
    "critical": "critical_of,high\n甲素,1000",
}


@pytest.fixture
def command():
    """Runs the command line in this process. Our own errors are raised, and a usage error has its status."""

    def run(*arguments, status=0, typed=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout

    return run


@pytest.fixture
def small_graph(empty_graph):
    """Two groups of diseases that share only 发热. 甲 and 乙 differ in their tests alone, and 甲一型 is a 甲."""
    evidence = {
        "甲": {"腹痛": "common", "黄疸": "hallmark", "发热": "occasional", "甲抗体": "exam"},
        "乙": {"腹痛": "common", "黄疸": "hallmark", "发热": "occasional", "乙抗体": "exam"},
        "丙": {"腹痛": "hallmark", "黄疸": "common"},
        "甲一型": {"瘙痒": "occasional"},
        "丁": {"咳嗽": "common", "咯血": "hallmark", "发热": "occasional"},
        "戊": {"咳嗽": "hallmark", "咯血": "common"},
    }
    empty_graph.write(
        """UNWIND $facts AS fact
        MERGE (d:Disease {name: fact[0]})
        MERGE (f:Finding {name: fact[1], kind: CASE WHEN fact[1] ENDS WITH '抗体' THEN 'lab' ELSE 'symptom' END})
        CREATE (f)-[:INDICATES {grade: fact[2]}]->(d)
        WITH count(*) AS facts
        MATCH (a {name: '甲'}), (subtype {name: '甲一型'}), (b {name: '乙'})
        CREATE (subtype)-[:IS_A]->(a)-[:HAS_DIFFERENTIAL]->(b), (:Alias {name: '老甲'})-[:NAMES]->(a)""",
        facts=[[disease, *fact] for disease, profile in evidence.items() for fact in profile.items()],
    )
    return empty_graph


@pytest.fixture
def ward_files(tmp_path):
    (folder := tmp_path / "ward").mkdir()
    for name, text in WARD.items():
        (folder / f"{name}.csv").write_text(text, "utf-8")
    return folder


@pytest.fixture
def ward(empty_graph, ward_files):
    dxgraph.load(ward_files, empty_graph)
    return empty_graph
