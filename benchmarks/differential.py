"""Recall of recorded differentials: with no training on digestive records, and cross-validated on all specialties.

python benchmarks/differential.py DATA [--only untrained|trained] [--topics 30,100]

DATA has diagnosis/{records,vignettes}-{digestive,all}.jsonl. Only figures are printed, never a record.
"""

import argparse
import time
from pathlib import Path

from parts import parts_of

import dxgraph
from dxgraph.evaluation.differential import recalls


def show(evaluation) -> None:
    print("part    method                topics  records  listed  recall@5 [95%]        recall@10 [95%]")
    for part, ids in parts_of(evaluation.offers.records).items():
        for row in recalls(evaluation.offers, ids):
            if row.group == "all":
                figures = "  ".join("{:.3f} [{:.3f}, {:.3f}]".format(*cells) for cells in (row[5:8], row[8:]))
                print(
                    f"{part:<8}{row.method:<22}{row.topics or '-':>6}{row.records:>9}{row.differentials:>8}  {figures}"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("untrained", "trained"))
    parser.add_argument("--topics", default="30,100", help="`auto` lets Balance Similarity choose in each fold")
    arguments = parser.parse_args()
    folder = arguments.data / "diagnosis"
    if arguments.only != "trained":
        print("records-digestive, no training")
        show(dxgraph.evaluate_differential(folder / "records-digestive.jsonl", untrained=True))
    if arguments.only != "untrained":
        print("records-all, five folds, with vignettes-all in each training part")
        topics = () if arguments.topics == "auto" else tuple(map(int, arguments.topics.split(",")))
        show(
            dxgraph.evaluate_differential(
                folder / "records-all.jsonl",
                training=dxgraph.TopicSettings(topics),
                also_train_on=folder / "vignettes-all.jsonl",
                word_lists=[arguments.data / "knowledge" / "icd10.txt"],
            )
        )
    print(f"{time.process_time():.0f} s of processor time")


if __name__ == "__main__":
    main()
