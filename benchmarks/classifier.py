"""Each classifier at chapter level, cross-validated on the records and on the vignettes of all specialties.

python benchmarks/classifier.py DATA [--sweeps]

Then how often one trained on digestive cases abstains: on other such cases, and on those of far specialties.
DATA has diagnosis/{records,vignettes}-all.jsonl. Only figures are printed, never a record.
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from parts import parts_of

import dxgraph
from dxgraph.domain.records import Record
from dxgraph.evaluation.classifier import combinations, scores_of
from dxgraph.inference.classifier.labels import classes_of

# Mind, nerves, eyes and ears, airways, skin, joints, and injuries.
FAR_CHAPTERS = "FGHJLMS"


def abstention(records: Sequence[Record]) -> None:
    chapters = [{name[0] for name in classes_of(record, "chapter")} for record in records]
    digestive = [record.note for record, own in zip(records, chapters, strict=True) if "K" in own]
    far = [record.note for record, own in zip(records, chapters, strict=True) if own and own <= set(FAR_CHAPTERS)]
    print(f"  trained on the casebook, abstains on {len(digestive)} digestive and {len(far)} far cases")
    for method, settings in combinations(dxgraph.ClassifierSettings(level="category"), sweeps=False).items():
        with TemporaryDirectory() as folder:
            dxgraph.train_classifier("casebook", folder, settings)
            shares = [mean(bool(r.notice) for r in dxgraph.classify(notes, folder)) for notes in (digestive, far)]
        print("  {:<32}{:.2f}  {:.2f}".format(method, *shares), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sweeps", action="store_true")
    arguments = parser.parse_args()
    for name in ("records-all", "vignettes-all"):
        file, settings = arguments.data / "diagnosis" / f"{name}.jsonl", dxgraph.ClassifierSettings(level="chapter")
        choices = dxgraph.evaluate_classifier(file, settings, sweeps=arguments.sweeps).choices
        print(f"{name}: micro-F1 open, sealed and all [95%]; then macro F1, precision and false-negative rate of all")
        print("  and last, the share of records with no label selected")
        by_part = (scores_of(choices, ids)[0] for ids in parts_of(choices.records).values())
        for opened, sealed, whole in zip(*by_part, strict=True):
            figures = "{:.3f} [{:.3f}, {:.3f}]  {:.3f}  {:.3f}  {:.3f}".format(*whole[1:])
            figures += f"  {1 - choices.chosen[whole.method].any(axis=1).mean():.2f}"
            print(f"  {whole.method:<32}{opened.micro_f1:.3f}  {sealed.micro_f1:.3f}  {figures}", flush=True)
        abstention(choices.records)
    print(f"{time.process_time():.0f} s of processor time")


if __name__ == "__main__":
    main()
