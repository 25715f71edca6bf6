"""Loading medical.json beside a query for each edge, and what it and icd10.txt do to `diagnose`, in a temporary home.

python benchmarks/users_graphs.py DATA
"""

import argparse
import json
import os
import random
import tempfile
import time
from pathlib import Path
from statistics import mean, median

from measuring import timed
from parts import is_sealed

import dxgraph
from dxgraph.domain.results import Diagnoses
from dxgraph.graph.connection import Graph
from dxgraph.server.managed import ManagedServer

SAMPLE, WARM_UP = 2_000, 200
CRAWLED_EDGES = """
MATCH (start)-[edge {source: 'medical'}]->(end)
RETURN labels(start)[0] AS from, type(edge) AS type, labels(end)[0] AS to, start.key AS start, end.key AS end,
       edge {.*, source: 'sample'} AS properties
"""


def edges_a_second_one_by_one(graph: Graph, edges: list[dict]) -> float:
    """Each edge is a parameterised query and a transaction, which finds both ends in the unique index on `key`."""
    with graph.driver.session(database=graph.address.database) as session:
        for number, edge in enumerate(random.Random(0).sample(edges, WARM_UP + SAMPLE)):
            if number == WARM_UP:
                began = time.perf_counter()
            match = f"MATCH (a:{edge['from']} {{key: $start}}), (b:{edge['to']} {{key: $end}})"
            session.run(f"{match} CREATE (a)-[r:{edge['type']}]->(b) SET r = $properties", edge).consume()
    rate = SAMPLE / (time.perf_counter() - began)
    graph.write("MATCH ()-[edge {source: 'sample'}]->() DELETE edge")
    return rate


def rank_of(case: dict, result: Diagnoses) -> float:
    """The place of the main diagnosis among the ranking's ICD-10 categories. An uncoded disease takes a place too."""
    categories = dict.fromkeys((found.icd10 or "")[:3] or found.name for found in result.diagnoses)
    right = (place for place, category in enumerate(categories, 1) if category in case["diagnoses"][0]["icd10"])
    return next(right, float("inf"))


def diagnose(graph: Graph, data: Path, title: str) -> list[Diagnoses]:
    diagnoser, everything = dxgraph.diagnoser(graph), []
    for name in ("vignettes-digestive", "vignettes-all"):
        lines = (data / "diagnosis" / f"{name}.jsonl").read_text("utf-8").splitlines()
        cases = [json.loads(line) for line in lines if line.strip()]
        began = time.process_time()
        results = diagnoser.predict([dxgraph.Note(id=str(case["id"]), text=case["text"]) for case in cases])
        print(f"{title}, {name}: {(time.process_time() - began) / len(cases) * 1000:.2f} ms of CPU a note")
        for part, wanted in (("open", {False}), ("sealed", {True}), ("all", {False, True})):
            ranks = [
                rank_of(c, result) for c, result in zip(cases, results, strict=True) if is_sealed(result.id) in wanted
            ]
            print(f"  {part:<7}top-1 {mean(r <= 1 for r in ranks):.3f}, top-5 {mean(r <= 5 for r in ranks):.3f}")
        everything += results
    seconds = median(timed("diagnose", "--text", "右下腹痛1天，发热").seconds for _ in range(3))
    print(f"{title}: diagnose --text {seconds:.1f} s (median of 3)", flush=True)
    return everything


def measure(graph: Graph, data: Path) -> None:
    before = diagnose(graph, data, "bundled")
    seconds = timed("load", data / "knowledge" / "medical.json").seconds
    edges = graph.read(CRAWLED_EDGES)
    rate, slow = len(edges) / seconds, edges_a_second_one_by_one(graph, edges)
    print(f"load medical.json: {seconds:.1f} s for {len(edges):,} edges, {rate:,.0f} a second")
    print(f"a query for each of {SAMPLE:,} edges: {slow:,.0f} a second, so load is {rate / slow:.1f} times as fast")
    print(f"load icd10.txt: {timed('load', data / 'knowledge' / 'icd10.txt').seconds:.1f} s")
    diagnose(graph, data, "with both")
    print(f"unload both: {timed('unload', 'medical').seconds + timed('unload', 'icd10').seconds:.1f} s")
    print(f"every result is as it was before: {diagnose(graph, data, 'unloaded') == before}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as home:
        os.environ["DXGRAPH_HOME"] = home
        os.environ.pop("NEO4J_URI", None)
        try:
            with dxgraph.connect() as graph:
                measure(graph, data)
        finally:
            ManagedServer(Path(home)).stop()


if __name__ == "__main__":
    main()
