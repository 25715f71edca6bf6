import pytest
from typer.testing import CliRunner

from dxgraph.cli import app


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
