"""The whole `diagnose` command beside NetworkX's PageRank alone, and beside medspaCy with NetworkX, in one run.

    python benchmarks/diagnose_speed.py DATA [--medspacy PYTHON]

medspaCy needs an older numpy, so it runs in an environment of its own, whose interpreter --medspacy names.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from measuring import timed
from peers import networkx_ranker
from recombined import write_notes

import dxgraph
from dxgraph.api.diagnosis import network_knowledge
from dxgraph.text.cues import word_lists
from dxgraph.text.lexicon import NAMED_LABELS, wordings

NOTES, PEER_NOTES = 20_000, 3_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--medspacy", type=Path)
    arguments = parser.parse_args()
    with dxgraph.connect() as graph:
        knowledge = network_knowledge(graph)
    weights = dxgraph.Settings().grade_weights
    edges = [(edge.start, edge.end, weights[edge.properties["grade"]]) for edge in knowledge.of("INDICATES")]
    with tempfile.TemporaryDirectory() as scratch:
        notes = write_notes(arguments.data, Path(scratch, "notes.jsonl"), NOTES)
        one = statistics.median(timed("diagnose", "--text", "右下腹痛1天，发热").seconds for _ in range(5))
        usage = statistics.median(timed("--help").seconds for _ in range(5))
        print(f"diagnose --text {one:.2f} s, --help {usage:.2f} s")

        ours = timed("diagnose", notes, "-o", Path(scratch, "out.jsonl"))
        print(f"dxgraph diagnose       {NOTES / ours.seconds:6.0f} notes/s, {ours.megabytes:.0f} MB a process at most")

        # Findings are drawn as notes have them: the more diseases one belongs to, the more often it is written.
        rank, findings, chance = networkx_ranker(edges), [start for start, _, _ in edges], random.Random(0)
        patients = [chance.sample(findings, 10) for _ in range(PEER_NOTES)]
        rank(patients[0])
        began = time.perf_counter()
        for patient in patients:
            rank(patient)
        peer = PEER_NOTES / (time.perf_counter() - began)
        print(
            f"NetworkX PageRank alone {peer:5.0f} notes/s; dxgraph is {NOTES / ours.seconds / peer:.1f} times as fast"
        )

        if arguments.medspacy:
            named = {
                wording: place
                for wording, place, _ in wordings(knowledge)
                if knowledge.concepts[place].label in NAMED_LABELS
            }
            cues = word_lists("cues.csv")
            shared = {"names": named, "edges": edges, "before": cues["denies"], "after": cues["denies_before"]}
            Path(scratch, "vocabulary.json").write_text(json.dumps(shared), "utf-8")
            script = Path(__file__).with_name("peers.py")
            subprocess.run([arguments.medspacy, script, Path(scratch, "vocabulary.json"), notes], check=True)


if __name__ == "__main__":
    main()
