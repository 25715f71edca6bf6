"""What `train diagnosis` gains, from the bundled network and from ones whose grades are all equal.

    python benchmarks/train_diagnosis.py DATA_FOLDER [--compare]

DATA_FOLDER holds diagnosis/vignettes-digestive.jsonl and diagnosis/records-digestive.jsonl. The graph is not changed.
"""

import argparse
import time
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import dxgraph
from dxgraph.api.diagnosis import network_knowledge
from dxgraph.domain.knowledge import Knowledge
from dxgraph.errors import InputWarning
from dxgraph.graph.projections import page_rank
from dxgraph.inference.noderank.learning.classes import Marking
from dxgraph.inference.noderank.learning.fitting import FitSettings
from dxgraph.inference.noderank.learning.study import Study
from dxgraph.inference.noderank.learning.training import learn
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.predictor import Diagnoser
from dxgraph.inference.reading import NoteReading
from dxgraph.text.reader import Reader


def with_equal_grades(knowledge: Knowledge, grade: str) -> Knowledge:
    edges = [edge._replace(properties={**edge.properties, "grade": grade}) for edge in knowledge.of("INDICATES")]
    return replace(knowledge, edges={**knowledge.edges, "INDICATES": edges})


def print_comparison(files: list[Path]) -> None:
    found = dxgraph.evaluate_diagnosis(files, methods=["all"], weight_groups=True)
    print(f"\n{found.classes} classes, knowledge {found.knowledge}\n")
    print("| method | top-1 | top-5 | Hamming loss | one-error | ranking loss | average precision | micro-F1 |")
    print("| --- " * 8 + "|")
    for name, method in found.methods.items():
        top1, _, top5, _, hamming, *rest = method.figures.values()
        cells = [f"{hamming.mean:.4f} ± {hamming.sd:.4f}", *(f"{one.mean:.3f} ± {one.sd:.3f}" for one in rest)]
        print(f"| `{name}` | {top1.pooled} | {top5.pooled.value:.3f} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3, help="how many ways to cut the folds")
    parser.add_argument("--compare", action="store_true", help="add the table of every method, Text-CNN included")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", InputWarning)
    files = [arguments.data / "diagnosis" / f"{name}-digestive.jsonl" for name in ("vignettes", "records")]
    with dxgraph.connect() as graph:
        bundled = network_knowledge(graph)
        reading = NoteReading(Reader(bundled))
        records = dxgraph.labelled_records(files, reader=reading.reader)
        print(f"{len(records)} records, knowledge {bundled.hash}, 5 folds, 95% intervals\n")
        print("| network | seed | top-1 before | after | change in top-1 | change in micro-F1 | kept | CPU seconds |")
        print("| --- " * 8 + "|")
        equal = {f"all {grade}": with_equal_grades(bundled, grade) for grade in ("occasional", "common", "exam")}
        for name, knowledge in {"bundled": bundled, **equal}.items():
            network = Network(knowledge, dxgraph.Settings(), partial(page_rank, graph))
            study = Study(Diagnoser(reading, network), records, Marking())
            for seed in range(arguments.seeds):
                start = time.process_time()
                _, found = learn(study, np.arange(len(records)), FitSettings(), 5, seed)
                print(
                    f"| {name} | {seed} | {found.top1_before:.3f} | {found.top1_after:.3f} | {found.top1_change:+.3f} "
                    f"| {found.f1_change:+.3f} | {'learned' if found.gained else 'own'} "
                    f"| {time.process_time() - start:.1f} |"
                )
    if arguments.compare:
        print_comparison(files)


if __name__ == "__main__":
    main()
