"""Wrote graph.json.xz, export/ and backup.dump. It runs only at the release: see README.md."""

import base64
import json
import lzma
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from neo4j.time import DateTime

import dxgraph

HERE = Path(__file__).resolve().parent

# A load follows these, so the sources' rows remember the deletions.
EARLY_EDITS = """
MATCH (:Finding {name: '嗳气'})-[r:INDICATES]->(:Disease {name: '胃食管反流病'}) SET r.grade = 'hallmark'
MATCH (d:Disease {name: '胃食管反流病'}) SET d.urgency = 'soon', d.icd10 = 'K21.902'
MATCH (d:Disease {name: '蛲虫病'}) SET d.name = '本院蛲虫症'
MATCH (:Finding {name: '腰大肌试验'})-[r:INDICATES]->(:Disease {name: '急性阑尾炎'}) DELETE r
MATCH (a:Alias {name: 'GERD'}) DETACH DELETE a
MATCH (f:Finding {name: '闭孔内肌试验'}) DETACH DELETE f
MATCH (d:Disease {name: '青岚热'}) SET d.urgency = 'urgent'
"""
# No load has seen these.
LATE_EDITS = """
MATCH (:Finding {name: '结肠充气试验'})-[r:INDICATES]->(:Disease {name: '急性阑尾炎'}) DELETE r
MATCH (a:Alias {name: '打饱嗝'}) DETACH DELETE a
MATCH (d:Disease {name: '肛裂'}) DETACH DELETE d
MATCH (d:Disease {name: '急性阑尾炎'})
    CREATE (:Alias {name: '踏石征'})-[:NAMES]->(:Finding {name: '踮足落地征', kind: 'sign'})
    -[:INDICATES {grade: 'common'}]->(d)
MATCH (own:Finding {name: '踮足落地征'}), (f:Finding {name: '反跳痛'}) CREATE (own)-[:IS_A]->(f)
MATCH (f:Finding {name: '烧心'}) CREATE (:Alias {name: '揣着炭炉'})-[:NAMES]->(f)
MATCH (site:Term {name: '脐周'}), (sign:Term {name: '靛斑'})
    CREATE (site)<-[:COMPOSED_OF {slots: ['脐周+靛斑 1']}]-(f:Finding {name: '脐区靛征', kind: 'sign'}),
    (f)-[:COMPOSED_OF {slots: ['脐周+靛斑 2']}]->(sign)
"""
CASES = {
    "with-text": ("男，25岁。转移性右下腹痛1天，麦氏点压痛，踏石征，无腹泻。", "--save-text"),
    "without-text": ("女，40岁。云门区靛斑，闻铃幻听。", "--save"),
}


def run(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "dxgraph", *map(str, arguments)], check=True)


@contextmanager
def new_home() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        os.environ["DXGRAPH_HOME"] = folder
        try:
            yield Path(folder)
        finally:
            run("down")


def edit(statements: str) -> None:
    with dxgraph.connect() as graph:
        for statement in statements.strip().replace("\n    ", " ").splitlines():
            assert graph.run(statement, {}, write=True).summary.counters.contains_updates, statement


def save_cases(scratch: Path) -> None:
    for name, (text, option) in CASES.items():
        (scratch / "note.jsonl").write_text(json.dumps({"id": name, "text": text}), "utf-8")
        run("diagnose", scratch / "note.jsonl", option)


def tagged(value: object) -> dict[str, str]:
    """The property types that JSON lacks."""
    if isinstance(value, DateTime):
        return {"$datetime": value.iso_format()}
    return {"$bytes": base64.b64encode(value).decode()}


def dump(file: Path) -> None:
    """Every constraint, index, node and relationship. A relationship's ends are places in the list of nodes."""
    with dxgraph.connect() as graph:
        schema = graph.read("SHOW CONSTRAINTS YIELD createStatement") + graph.read(
            "SHOW INDEXES YIELD createStatement, owningConstraint, type "
            "WHERE owningConstraint IS NULL AND type <> 'LOOKUP' RETURN createStatement"
        )
        nodes = graph.read("MATCH (n) RETURN id(n) AS id, labels(n) AS labels, properties(n) AS fields ORDER BY id")
        edges = graph.read("MATCH (a)-[r]->(b) RETURN id(a) AS a, type(r) AS type, id(b) AS b, properties(r) AS fields")
    places = {node["id"]: place for place, node in enumerate(nodes)}
    content = {
        "schema": [row["createStatement"] for row in schema],
        "nodes": [[node["labels"], node["fields"]] for node in nodes],
        "relationships": [[places[edge["a"]], edge["type"], places[edge["b"]], edge["fields"]] for edge in edges],
    }
    file.write_bytes(lzma.compress(json.dumps(content, ensure_ascii=False, sort_keys=True, default=tagged).encode()))


def main() -> None:
    subprocess.run(["git", "diff", "--quiet", "c575444", "."], cwd=Path(dxgraph.__file__).parent, check=True)
    os.environ.pop("NEO4J_URI", None)
    with new_home() as scratch:
        # Her table first says `routine`, and comes to agree with her edit, which pins it.
        shutil.copytree(HERE / "tables" / "ward", scratch / "ward")
        diseases = scratch / "ward" / "diseases.csv"
        diseases.write_text(diseases.read_text("utf-8").replace("urgent", "routine"), "utf-8")
        run("load", scratch / "ward")
        edit(EARLY_EDITS)
        run("load")
        run("load", HERE / "tables" / "ward")
        edit(LATE_EDITS)
        save_cases(scratch)
        dump(HERE / "graph.json.xz")
        for part in ("tcm", "gastro", "labs"):
            run("unload", f"bundled-{part}")
        run("export", HERE / "export", "--overwrite")
        run("export", HERE / "export.graphml", "--overwrite")
    # A store never shrinks, so the small backup needs a new one.
    with new_home() as scratch:
        run("load", HERE / "export")
        save_cases(scratch)
        run("backup", HERE / "backup.dump", "--overwrite")


if __name__ == "__main__":
    main()
