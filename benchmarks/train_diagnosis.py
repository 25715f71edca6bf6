"""What `train diagnosis` gains, from the bundled network and from one whose grades are shuffled.

    python benchmarks/train_diagnosis.py DATA [--compare]

DATA holds diagnosis/vignettes-digestive.jsonl and diagnosis/records-digestive.jsonl. The graph is not changed.
"""

import argparse
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from parts import parts_of

import dxgraph
from dxgraph.api.diagnosis import network_knowledge
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.records import Record
from dxgraph.errors import InputWarning
from dxgraph.evaluation.diagnosis import Method, Tested, fixed, trained
from dxgraph.graph.projections import page_rank
from dxgraph.inference.diagnosis.learning.classes import Marking
from dxgraph.inference.diagnosis.learning.fitting import FitSettings
from dxgraph.inference.diagnosis.learning.saved import with_weights
from dxgraph.inference.diagnosis.learning.study import Study
from dxgraph.inference.diagnosis.learning.training import fit
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.extraction import BatchReader
from dxgraph.inference.noderank.network import Network
from dxgraph.metrics.bootstrap import bootstrap
from dxgraph.metrics.folds import Fold, patient_folds
from dxgraph.metrics.multilabel import first_rank
from dxgraph.text.reader import Reader


def networks(bundled: Knowledge) -> Iterator[tuple[str, Knowledge]]:
    edges = bundled.of("INDICATES")
    grades = Random(0).sample([edge.properties["grade"] for edge in edges], len(edges))
    shuffled = [e._replace(properties={**e.properties, "grade": g}) for e, g in zip(edges, grades, strict=True)]
    yield "bundled", bundled
    yield "shuffled", replace(bundled, edges={**bundled.edges, "INDICATES": shuffled})


def unchecked(study: Study) -> Method:
    """The learned weights, whether or not training would keep them."""

    def method(fold: Fold) -> Tested:
        weights = fit(study, fold[0], FitSettings())
        return fixed(study, with_weights(study.diagnoser, weights))(fold)

    return method


def came_first(study: Study, method: Method, folds: list[Fold]) -> np.ndarray:
    hits = np.zeros(len(study.records))
    for fold in folds:
        hits[fold[1]] = first_rank(study.classes.main[fold[1]], method(fold).ranking.scores) == 1
    return hits


def print_changes(name: str, study: Study, seed: int) -> None:
    classes = study.classes
    folds = patient_folds(classes.patients, 5, seed, classes.first.tolist())
    methods = fixed(study, study.diagnoser), unchecked(study), trained(study, seed)
    before, *after = (came_first(study, method, folds) for method in methods)
    for part, ids in parts_of(study.records).items():
        rows = [row for row, record in enumerate(study.records) if record.note.id in ids]
        patients = [classes.patients[row] for row in rows]
        changes = [bootstrap(lambda drawn, c=(hits - before)[rows]: c[drawn].mean(), patients) for hits in after]
        print(f"| {name} | {part}, {len(rows)} | {before[rows].mean():.3f} | {changes[0]:+.3f} | {changes[1]:+.3f} |")


def print_comparison(records: list[Record]) -> None:
    parts = parts_of(records)
    training, test = ([record for record in records if record.note.id in parts[part]] for part in ("open", "sealed"))
    found = dxgraph.evaluate_diagnosis(training, test=test, methods=["all"], weight_groups=True)
    print(f"\nTrained on the open part, tested on the {found.records} sealed records; {found.classes} classes\n")
    print("| method | top-1 | top-5 | Hamming loss | one-error | ranking loss | average precision | micro-F1 |")
    print("| --- " * 8 + "|")
    for name, method in found.methods.items():
        top1, _, top5, _, hamming, *rest = method.figures.values()
        cells = [f"{top5.mean:.3f}", f"{hamming.mean:.4f}", *(f"{one.mean:.3f}" for one in rest)]
        print(f"| `{name}` | {top1.pooled} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="settles the folds")
    parser.add_argument("--compare", action="store_true", help="add the table of every method, Text-CNN included")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", InputWarning)
    files = [arguments.data / "diagnosis" / f"{name}-digestive.jsonl" for name in ("vignettes", "records")]
    with dxgraph.connect() as graph:
        bundled = network_knowledge(graph)
        batch_reader = BatchReader(Reader(bundled))
        records = dxgraph.labelled_records(files, reader=batch_reader.reader)
        print(f"{len(records)} records, knowledge {bundled.hash}, 5 folds, 95% intervals\n")
        print("| grades | part | top-1 before | change with learned weights | change with `train diagnosis` |")
        print("| --- " * 5 + "|")
        for name, knowledge in networks(bundled):
            network = Network(knowledge, dxgraph.Settings(), partial(page_rank, graph))
            print_changes(name, Study(Diagnoser(batch_reader, network), records, Marking()), arguments.seed)
    if arguments.compare:
        print_comparison(dxgraph.labelled_records(files))


if __name__ == "__main__":
    main()
