"""The accuracy of `diagnose`, `differential` and `extract` with the bundled knowledge, on the open and the sealed part.

    python benchmarks/diagnose_accuracy.py DATA SCORER

SCORER is the score.py that comes with the data. Only figures are printed, never a case.
"""

import runpy
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import mean

import msgspec

import dxgraph
from dxgraph.domain.icd import chapter_of
from dxgraph.domain.results import Predictor

PARTS = ("open", "sealed")
Pairs = list[tuple[dict, dict]]


def main(data: Path, scorer_path: str) -> None:
    scorer = runpy.run_path(scorer_path)
    with dxgraph.connect() as graph:
        default, reader = dxgraph.diagnoser(graph), dxgraph.extractor(graph)
        paper, differential = dxgraph.diagnoser(graph, method="paper"), dxgraph.differential_ranker(graph)
    categories = {code[:3] for code in default.network.diseases.codes if code}

    @cache
    def pairs_of(file: str, predictor: Predictor, edit: Callable[[str], str] = str) -> dict[str, Pairs]:
        cases = scorer["read"](str(data / f"{file}.jsonl"))
        notes = [dxgraph.Note(id=key, text=edit(case["text"])) for key, case in cases.items()]
        parts: dict[str, Pairs] = {part: [] for part in PARTS}
        for result in dxgraph.predict(predictor, notes):
            parts[scorer["part_of"](result.id)].append((cases[result.id], msgspec.to_builtins(result)))
        return parts

    def show(title: str, task: Callable[[Pairs], dict[str, float]], parts: dict[str, Pairs]) -> None:
        for part, pairs in parts.items():
            figures = (f"{name} {value:.3f}" for name, value in task(pairs).items())
            print(f"{title:<44}{part:<8}n {len(pairs)}", *figures)

    def coverage(pairs: Pairs) -> dict[str, float]:
        return {"covered": mean(not categories.isdisjoint(gold["diagnoses"][0]["icd10"]) for gold, _ in pairs)}

    for kind in ("vignettes", "records"):
        file = f"diagnosis/{kind}-all"
        for task in (coverage, scorer["diagnosis"], scorer["confidence"], scorer["triage"]):
            show(f"{kind}, {task.__name__}", task, pairs_of(file, default))
        show(f"{kind}, as published", scorer["diagnosis"], pairs_of(file, paper))
        show(f"{kind}, digestive", scorer["diagnosis"], pairs_of(f"diagnosis/{kind}-digestive", default))
        chapters: dict[str, Pairs] = defaultdict(list)
        for pair in pairs_of(file, default)["sealed"]:
            chapters[chapter_of(pair[0]["diagnoses"][0]["icd10"][0]) or ""].append(pair)
        for chapter, pairs in sorted(chapters.items()):
            show(f"{kind}, {chapter}", scorer["diagnosis"], {"sealed": pairs})
    records = "diagnosis/records-all"
    show("records without opinions", scorer["diagnosis"], pairs_of(records, default, scorer["without_opinions"]))
    show("records, other specialties", scorer["scope"], pairs_of(records, default))
    show("records, differential", scorer["differential"], pairs_of(records, differential))
    show(
        "digestive records, differential", scorer["differential"], pairs_of("diagnosis/records-digestive", differential)
    )
    assertions = pairs_of("extraction/assertions", reader)
    show("negation", scorer["negation"], {"all": [pair for pairs in assertions.values() for pair in pairs]})


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
