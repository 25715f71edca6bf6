"""Each classifier at chapter level, cross-validated on the records and on the vignettes of all specialties.

python benchmarks/classifier.py DATA [--sweeps]

DATA has diagnosis/{records,vignettes}-all.jsonl. Only figures are printed, never a record.
"""

import argparse
import time
from pathlib import Path

from parts import parts_of

import dxgraph
from dxgraph.evaluation.classifier import scores_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sweeps", action="store_true")
    arguments = parser.parse_args()
    for name in ("records-all", "vignettes-all"):
        file, settings = arguments.data / "diagnosis" / f"{name}.jsonl", dxgraph.ClassifierSettings(level="chapter")
        choices = dxgraph.evaluate_classifier(file, settings, sweeps=arguments.sweeps).choices
        print(f"{name}: micro-F1 open, sealed and all [95%]; then macro F1, precision and false-negative rate of all")
        by_part = (scores_of(choices, ids)[0] for ids in parts_of(choices.records).values())
        for opened, sealed, whole in zip(*by_part, strict=True):
            figures = "{:.3f} [{:.3f}, {:.3f}]  {:.3f}  {:.3f}  {:.3f}".format(*whole[1:])
            print(f"  {whole.method:<32}{opened.micro_f1:.3f}  {sealed.micro_f1:.3f}  {figures}", flush=True)
    print(f"{time.process_time():.0f} s of processor time")


if __name__ == "__main__":
    main()
