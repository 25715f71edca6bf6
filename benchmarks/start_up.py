"""The first start in a new home, once the jars are downloaded, and how long one note then takes.

python benchmarks/start_up.py
"""

import os
import statistics
import tempfile

from measuring import timed

import dxgraph
from dxgraph.server.distribution import fetch, pinned_jars

NOTE = "男，25岁。右下腹痛2天，伴恶心、呕吐。麦氏点压痛。白细胞15×10^9/L。"
REPEATS = 3


def main() -> None:
    fetch(pinned_jars())
    os.environ.pop("NEO4J_URI", None)
    with tempfile.TemporaryDirectory() as home:
        os.environ["DXGRAPH_HOME"] = home
        try:
            first = timed("up")
            print(f"the first `up`: {first.seconds:.1f} s, {first.megabytes:.0f} MB")
            print(f"`diagnose --text`: {statistics.median(diagnose() for _ in range(REPEATS)):.1f} s")
            print(f"the same after an edit: {statistics.median(map(diagnose_after_edit, range(REPEATS))):.1f} s")
            timed("down")
            print(f"a later `up`: {timed('up').seconds:.1f} s")
        finally:
            timed("down")


def diagnose() -> float:
    return timed("diagnose", "--text", NOTE).seconds


def diagnose_after_edit(number: int) -> float:
    with dxgraph.connect() as graph:
        graph.write("MATCH (d:Disease {name: '急性阑尾炎'}) SET d.description = $text", text=str(number))
    return diagnose()


if __name__ == "__main__":
    main()
