"""Time the managed server, loading and reading on invented knowledge, in a temporary home.

Usage: python benchmarks/graph_speed.py
"""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from dxgraph.domain.facts import Fact, Node, Ref, Source, Tier
from dxgraph.domain.knowledge import Scope
from dxgraph.etl.loading import load, unload
from dxgraph.graph.connection import Graph
from dxgraph.graph.reading import read_knowledge
from dxgraph.server.managed import ManagedServer

SCOPE = Scope(("Finding", "Disease"), ("INDICATES",))


def invented(tier: Tier, concepts: int, aliases: int, edges: int) -> Source:
    chance = random.Random(0)
    findings = [Ref("Finding", f"{tier}发现{number}") for number in range(concepts * 3 // 4)]
    diseases = [Ref("Disease", f"{tier}疾病{number}") for number in range(concepts // 4)]
    wordings = [Ref("Alias", f"{tier}别名{number}") for number in range(aliases)]
    nodes = [Node(*ref, {"kind": "invented"}) for ref in findings + diseases] + [Node(*ref) for ref in wordings]
    facts = [Fact(wording, "NAMES", chance.choice(findings)) for wording in wordings]
    for pair in chance.sample(range(len(findings) * len(diseases)), edges):
        finding, disease = divmod(pair, len(diseases))
        properties = {"grade": chance.choice(["occasional", "common", "exam"]), "when": "present"}
        facts.append(Fact(findings[finding], "INDICATES", diseases[disease], properties))
    return Source(tier, tier, nodes, facts)


def timed(step: str, action: Callable[[], object], times: int = 1) -> None:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    print(f"{median(seconds):6.2f} s  {step}", flush=True)


def measure(graph: Graph) -> None:
    curated, crawl = invented("curated", 4_000, 12_000, 25_000), invented("reference", 18_000, 0, 100_000)
    timed("load 4,000 concepts, 12,000 aliases and 25,000 edges", lambda: load(graph, curated))
    timed("read them (median of 5)", lambda: read_knowledge(graph, SCOPE), 5)
    timed("load 18,000 more concepts and 100,000 more edges", lambda: load(graph, crawl))
    timed("read all (median of 5)", lambda: read_knowledge(graph, SCOPE), 5)
    timed("load the second source again", lambda: load(graph, crawl))
    timed("unload it", lambda: unload(graph, crawl.name))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        server = ManagedServer(Path(home))
        try:
            timed("first start", server.start)
            with Graph(server.address) as connected:
                measure(connected)
        finally:
            timed("stop", server.stop)
