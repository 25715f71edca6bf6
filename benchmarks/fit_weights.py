"""Fits the diagnoser's bundled numbers, and shows what each is worth.

    python benchmarks/fit_weights.py DATA SCORER [--write] [--worth]

It fits on the invented cases in `cases/`, and on the part of DATA that SCORER marks `for_fitting`. Nobody has read
their errors, or the model would be too sure: only totals are printed. `--write` replaces the bundled table.
"""

import argparse
import csv
import json
import re
import runpy
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

import dxgraph
from dxgraph.api.diagnosis import network_knowledge
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.records import Label
from dxgraph.etl.bundled import KNOWLEDGE
from dxgraph.graph.projections import page_rank
from dxgraph.inference.diagnosis.learning.examples import example_of
from dxgraph.inference.diagnosis.learning.fitting import Example, FitSettings, MainProblem, fit_main, fit_others
from dxgraph.inference.diagnosis.predictor import Diagnoser, Learned
from dxgraph.inference.diagnosis.selection import OTHER_TERMS
from dxgraph.inference.diagnosis.terms import DISEASE_TERMS, MAIN_TERMS
from dxgraph.inference.extraction import BatchReader
from dxgraph.inference.linking import Linker
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.settings import WALK
from dxgraph.inference.noderank.tables import PageRank
from dxgraph.text.reader import Reader, ReadNote

GRID = {"contrast": (0.4, 0.7, 1), "sink": (45, 135, 400), "breadth": (0.1, 0.25, 0.4), "implied": (0.1, 0.25, 0.5)}
FIT = FitSettings(term_freedom=3.0)
# No case has a department, so that weight is set by hand: the odds of another department's disease fall 20 times.
NOTHING = dict.fromkeys((*MAIN_TERMS, *OTHER_TERMS), 0.0) | {"elsewhere": -3.0}
# Invented cases are easier than real ones, and would make the model too sure.
INVENTED = 0.15
FOLDS = 5
RECORD_LENGTH = 300  # characters; no exam case is longer
# Users also type a bare complaint, so every third case is fitted on again by its opening alone, at half its weight.
OPENING = re.compile(r"(?s).{12,40}?[，。；,;]")


class Case(NamedTuple):
    read: ReadNote
    labels: tuple[Label, ...]
    real: bool
    whole: bool = True


def cases_of(data: Path, for_fitting: Callable[[str], bool], reader: Reader) -> Iterator[Case]:
    linker = Linker(reader)
    real = [data / "diagnosis" / f"{kind}-all.jsonl" for kind in ("vignettes", "records")]
    for path in (*sorted((Path(__file__).parent / "cases").glob("*.jsonl")), *real):
        for number, case in enumerate(map(json.loads, path.read_text("utf-8").splitlines())):
            if path not in real:
                labels = [
                    Label(label.name, (label.icd10[:3],) if label.icd10 else ())
                    for label in linker.link([Label(name) for name in case["diagnoses"]])
                ]
            elif for_fitting(case["id"]):
                labels = [Label(label["name"], tuple(label["icd10"])) for label in case["diagnoses"]]
            else:
                continue
            yield Case(reader.read(dxgraph.Note("", case["text"])), tuple(labels), path in real)
            if number % 3 == 0 and (opening := OPENING.match(case["text"])):
                yield Case(reader.read(dxgraph.Note("", opening[0])), tuple(labels), path in real, whole=False)


def examples_of(diagnoser: Diagnoser, cases: list[Case]) -> list[Example]:
    categories = np.array([(code or "")[:3] for code in diagnoser.network.diseases.codes])
    examples = []
    for read, labels, real, whole in cases:
        main = np.isin(categories, labels[0].codes if labels else ())
        recorded = np.isin(categories, [code for label in labels for code in label.codes])
        weight = (1 if real else INVENTED) * (1 if whole else 0.5)
        examples.append(example_of(diagnoser, read, main, recorded, labels)._replace(weight=weight))
    return examples


def as_listed(case: Case, example: Example) -> Example:
    """An exam case's one answer rules out its rivals, but says nothing of what else the note states."""
    if len(case.read.cleaned.text) > RECORD_LENGTH or len(case.labels) > 1:
        return example
    stated = [OTHER_TERMS.index(name) for name in ("also_stated", "also_known", "also_value")]
    rivals = ~example.others[:, stated].any(axis=1)
    return example._replace(others=example.others[rivals], recorded=example.recorded[rivals])


def folds_of(examples: list[Example]) -> Iterator[tuple[list[Example], list[Example]]]:
    """In runs, so that a case and its opening seldom part."""
    folds = [number // 20 % FOLDS for number in range(len(examples))]
    for fold in range(FOLDS):
        yield tuple([e for e, f in zip(examples, folds, strict=True) if (f == fold) == held] for held in (False, True))


def cross_validated(examples: list[Example], no_priors: sparse.csr_array, without: tuple[str, ...] = ()) -> str:
    """The weighted log loss of the main diagnosis, and top-1 among the cases inside the graph."""
    loss, firsts = 0.0, []
    for training, held in folds_of(examples):
        weights = fit_main(training, NOTHING, no_priors, FIT, without)[0]
        values = np.array([weights[name] for name in MAIN_TERMS])
        loss += MainProblem(held, no_priors, FIT.doubt).loss(values)[0]
        for terms, right, *_ in held:
            if not right[-1]:
                firsts.append(len(right) > 1 and right[(values[: len(DISEASE_TERMS)] @ terms.values).argmax()])
    return f"{loss / sum(example.weight for example in examples):.4f} | {np.mean(firsts):.3f}"


def without_rows(knowledge: Knowledge) -> Iterator[tuple[str, Knowledge]]:
    kinds = [concept.properties.get("kind") for concept in knowledge.concepts]
    plain = [edge for edge in knowledge.of("INDICATES") if kinds[edge.start] != "pattern"]
    yield "the patterns", replace(knowledge, edges={**knowledge.edges, "INDICATES": plain})


def fit(knowledge: Knowledge, rank: PageRank, data: Path, scorer: str, worth: bool) -> dict[str, float]:
    batch_reader = BatchReader(Reader(knowledge))
    cases = list(cases_of(data, runpy.run_path(scorer)["for_fitting"], batch_reader.reader))
    no_priors = sparse.csr_array((len(knowledge.labelled("Disease")), 0))

    def diagnoser(walk: dict[str, float], knowledge: Knowledge = knowledge) -> Diagnoser:
        return Diagnoser(batch_reader, Network(knowledge, dxgraph.Settings.of(walk), rank))

    def loss(walk: dict[str, float]) -> float:
        return fit_main(examples_of(diagnoser(walk), cases), NOTHING, no_priors, FIT)[2]

    walk = {name: float(GRID[name][1]) for name in WALK}
    for name in WALK:
        walk = min((walk | {name: value} for value in GRID[name]), key=loss)
    examples = examples_of(diagnoser(walk), cases)
    weights = fit_main(examples, NOTHING, no_priors, FIT)[0]
    # What else is recorded depends on the main diagnosis.
    whole = [case for case in cases if case.whole]
    listing = list(map(as_listed, whole, examples_of(diagnoser(walk).reweighted(Learned(weights)), whole)))
    weights |= fit_others(listing, NOTHING, FIT)
    real = [case.real for case in whole]
    print(f"{len(real)} cases, {sum(real)} of them real")
    if worth:
        print("| without | weight | log loss | top-1 |\n| --- | --- | --- | --- |")
        print(f"| nothing | | {cross_validated(examples, no_priors)} |")
        for name in (name for name in MAIN_TERMS if not NOTHING[name]):
            print(f"| `{name}` | {weights[name]:.2f} | {cross_validated(examples, no_priors, (name,))} |")
        for name, neutral in {"contrast": 1, "sink": 0, "breadth": 0, "implied": 0}.items():
            plain = examples_of(diagnoser(walk | {name: neutral}), cases)
            print(f"| `{name}` | {walk[name]:g} | {cross_validated(plain, no_priors)} |")
        for name, fewer in without_rows(knowledge):
            print(f"| {name} | | {cross_validated(examples_of(diagnoser(walk, fewer), cases), no_priors)} |")
        print_worth_of_others(listing, weights)
    return walk | weights


def print_worth_of_others(examples: list[Example], weights: dict[str, float]) -> None:
    print("\n| without | weight | log loss |\n| --- | --- | --- |")
    for name in ("nothing", *OTHER_TERMS):
        losses = []
        for training, held in folds_of(examples):
            values = np.array(list(fit_others(training, NOTHING, FIT, (name,)).values()))
            for example in held:
                logits = example.others @ values
                losses += (np.logaddexp(0, logits) - logits * example.recorded).tolist()
        cells = f"`{name}` | {weights[name]:.2f}" if name in weights else f"{name} |"
        print(f"| {cells} | {np.mean(losses):.3f} |")


def write(numbers: dict[str, float]) -> None:
    with (KNOWLEDGE / "fitted.csv").open("w", encoding="utf-8", newline="") as table:
        rows = [(name, f"{value:.3g}") for name, value in numbers.items()]
        csv.writer(table, lineterminator="\n").writerows([("name", "value"), *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scorer")
    parser.add_argument("--write", action="store_true", help="replace dxgraph/knowledge/fitted.csv")
    parser.add_argument("--worth", action="store_true", help="cross-validate without each term")
    arguments = parser.parse_args()
    with dxgraph.connect() as graph:
        numbers = fit(
            network_knowledge(graph), partial(page_rank, graph), arguments.data, arguments.scorer, arguments.worth
        )
    print(numbers)
    if arguments.write:
        write(numbers)


if __name__ == "__main__":
    main()
