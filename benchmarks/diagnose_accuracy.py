"""The accuracy of `diagnose` and `extract` with the bundled knowledge, on the open and the sealed part of the data.

    python benchmarks/diagnose_accuracy.py DATA SCORER

SCORER is the score.py that comes with the data. Only figures are printed, never a case.
"""

import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import msgspec

import dxgraph
from dxgraph.domain.results import Predictor

PARTS = ("open", "sealed")


def main(data: Path, scorer_path: str) -> None:
    scorer = runpy.run_path(scorer_path)
    with dxgraph.connect() as graph:
        default, reader = dxgraph.diagnoser(graph), dxgraph.extractor(graph)
        paper = dxgraph.diagnoser(graph, method="paper")

    def show(title: str, task: str, file: str, predictor: Predictor, edit: Callable[[str], str] = str) -> None:
        path = str(data / f"{file}.jsonl")
        notes = [dxgraph.Note(id=key, text=edit(case["text"])) for key, case in scorer["read"](path).items()]
        predicted = {result.id: msgspec.to_builtins(result) for result in dxgraph.predict(predictor, notes)}
        for part in PARTS:
            figures = scorer["score"](task, path, predicted, part)
            print(f"{title:<30}{part:<8}", *(f"{name} {value:.3g}" for name, value in figures.items()))

    diseases = default.network.diseases
    urgent_codes = {code[:3] for code, urgent in zip(diseases.codes, diseases.urgent, strict=True) if urgent}
    urgent_names = {name for name, urgent in zip(diseases.names, diseases.urgent, strict=True) if urgent}
    mixed_codes = {code[:3] for code, urgent in zip(diseases.codes, diseases.urgent, strict=True) if not urgent}

    def urgent_recall(pairs: list[tuple[dict, dict]]) -> dict[str, float]:
        """A case is urgent if its diagnosis names an urgent disease, or all of its ICD category is urgent."""
        shown = []
        for gold, got in pairs:
            main = gold["diagnoses"][0]
            if not (urgent_codes - mixed_codes).isdisjoint(main["icd10"]) or main["name"] in urgent_names:
                listed = scorer["categories"](got["diagnoses"])[:5] + scorer["categories"](got["urgent"])
                shown.append(not set(listed).isdisjoint(main["icd10"]))
        return {"urgent": len(shown), "shown": mean(shown)}

    scorer["TASKS"]["urgent"] = urgent_recall
    vignettes, records = "diagnosis/vignettes-digestive", "diagnosis/records-digestive"
    show("vignettes", "diagnosis", vignettes, default)
    show("urgent vignettes", "urgent", vignettes, default)
    show("records", "diagnosis", records, default)
    show("records without opinions", "diagnosis", records, default, scorer["without_opinions"])
    show("other specialties", "scope", "diagnosis/records-all", default)
    show("negation", "negation", "extraction/assertions", reader)
    for name, file in (("vignettes", vignettes), ("records", records)):
        show(f"{name}, confidence", "confidence", file, default)
        show(f"{name}, as published", "diagnosis", file, paper)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
