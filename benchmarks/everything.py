"""Each command and its Python call, on a small and a large input.

    python benchmarks/everything.py DATA [WORD...]

It works in a scratch home, on a server of its own. Words choose the rows whose names hold one. A command's time
includes starting Python; a call's is taken in a process that has its imports already.
"""

import os
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from measuring import timed
from recombined import write_notes

import dxgraph

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


class Job(NamedTuple):
    """`undo` returns the graph to where it was, so that the call has the same work as the command."""

    name: str
    size: str
    command: tuple[object, ...]
    call: Callable[[], object] | None = None
    undo: Callable[[], object] = lambda: None


def head(source: Path, lines: int) -> Path:
    path = Path(f"{lines}-{source.name}")
    with source.open("rb") as file:
        path.write_bytes(b"".join(islice(file, lines)))
    return path


def predicting(data: Path) -> Iterator[Job]:
    dxgraph.train_classifier("casebook:liver", "classifier")
    predictors = {
        "diagnose": dxgraph.diagnoser,
        "extract": dxgraph.extractor,
        "differential": dxgraph.differential_ranker,
        "syndrome": dxgraph.differentiator,
        "classify --model classifier": partial(dxgraph.classifier, "classifier"),
    }
    notes = {f"{n:,} notes": write_notes(data, Path(f"{n}.jsonl"), n, seed=7) for n in (5, 5_000)}
    tables = {"9 people": EXAMPLES / "checkup.csv", "35,940 people": data / "labs" / "nhanes-train.csv"}
    runs = [(name, build, notes, "out.jsonl") for name, build in predictors.items()]
    runs += [("diagnose", dxgraph.diagnoser, notes, output) for output in ("out.xlsx", "out.html")]
    for command, build, inputs, output in (*runs, ("diabetes", dxgraph.screener, tables, "out.jsonl")):
        for size, path in inputs.items():
            name = f"{command.split()[0]} -o {output}"
            yield Job(name, size, (*command.split(), path, "-o", output), partial(write, build, path, output))


def write(build: Callable[[], object], path: Path, output: str) -> None:
    dxgraph.predict_to_file(build(), path, output)


def learning(data: Path) -> Iterator[Job]:
    records = data / "diagnosis" / "records-all.jsonl"
    for size, path in (("100 records", head(records, 100)), ("444 records", records)):
        yield Job("labels", size, ("labels", path), partial(dxgraph.label_links, path))
        for task in ("diagnosis", "differential", "classifier"):
            train, evaluate = (getattr(dxgraph, f"{verb}_{task}") for verb in ("train", "evaluate"))
            yield Job(f"train {task}", size, ("train", task, path, "--out", "model"), partial(train, path, "model"))
            yield Job(f"evaluate {task}", size, ("evaluate", task, path), partial(evaluate, path))


def curating(data: Path) -> Iterator[Job]:
    yield Job("status", "bundled", ("status",))
    yield Job("up", "bundled", ("up",), lambda: dxgraph.connect().close())
    yield Job("embed labs", "bundled", ("embed", "labs", "--out", "vectors"), partial(dxgraph.embed, "labs", "vectors"))
    crawl = data / "knowledge" / "medical.json"
    for size, path in (("100 crawled", head(crawl, 100)), ("8,792 crawled", crawl)):
        load, unload = partial(dxgraph.load, path, source="crawl"), partial(dxgraph.unload, "crawl")
        yield Job("load", size, ("load", path, "--source", "crawl"), load, unload)
        yield Job("check", size, ("check",), dxgraph.check)
        yield Job("query", size, ("query", "disease-profile"), partial(dxgraph.query, "disease-profile"))
        yield Job("analyze", size, ("analyze", "central"), partial(dxgraph.analyze, "central"))
        export = partial(dxgraph.export, "all.graphml", overwrite=True)
        yield Job("export", size, ("export", "all.graphml", "--overwrite"), export)
        yield Job("backup", size, ("backup", "all.dump", "--overwrite"))
        yield Job("restore", size, ("restore", "all.dump", "--yes"))
        yield Job("unload", size, ("unload", "crawl"), unload, load)


def main(data: Path, words: list[str]) -> None:
    warnings.simplefilter("ignore")
    print(f"first `up`, with the jars fetched: {timed('up').seconds:.1f} s\n")
    print("| command | input | command, s | MB | Python call, s |\n| --- | --- | --- | --- | --- |")
    for jobs in (predicting, learning, curating):
        for job in jobs(data):
            if words and not any(word in job.name for word in words):
                continue
            run, call = timed(*job.command), ""
            if job.call:
                job.undo()
                began = time.perf_counter()
                job.call()
                call = f"{time.perf_counter() - began:.2f}"
            print(f"| `{job.name}` | {job.size} | {run.seconds:.1f} | {run.megabytes:.0f} | {call} |", flush=True)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("NEO4J_URI", None)
        os.environ["DXGRAPH_HOME"] = scratch
        os.chdir(scratch)
        try:
            main(folder, sys.argv[2:])
        finally:
            timed("down")
            os.chdir(folder)
