"""First-place precision of `syndrome` against physicians' own locations and natures, with its speed.

    python benchmarks/syndrome_accuracy.py DATA/tcm/elements-gold.jsonl [--model DIR]

A third of the cases, fixed by their ids, is sealed: its errors were never read while the knowledge was written.
"""

import argparse
import json
import time
import zlib
from pathlib import Path
from statistics import mean

import dxgraph


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    cases = [json.loads(line) for line in arguments.gold.read_text("utf-8-sig").splitlines() if line.strip()]
    models = [arguments.model] if arguments.model else []
    for method in ("graph", "kdsd", "blend") if models else ("graph",):
        predictor = dxgraph.differentiator(models=models, method=method)
        list(dxgraph.predict(predictor, "咳嗽"))
        began = time.process_time()
        results = {result.id: result for result in dxgraph.predict(predictor, arguments.gold)}
        print(f"{method}: {len(results) / (time.process_time() - began):,.0f} notes a CPU second")
        print(f"  no syndrome named for {sum(not result.syndromes for result in results.values())} of {len(results)}")
        for part, remainders in (("open", (1, 2)), ("sealed", (0,)), ("all", (0, 1, 2))):
            chosen = [case for case in cases if zlib.crc32(case["id"].encode()) % 3 in remainders]
            for kind in ("locations", "natures"):
                pairs = [(case[kind], getattr(results[case["id"]], kind)) for case in chosen if case.get(kind)]
                precision = mean(bool(ranked) and ranked[0].name in wanted for wanted, ranked in pairs)
                print(f"  {part:<7}{kind:<10} P@1 {precision:.3f} of {len(pairs)}")


if __name__ == "__main__":
    main()
