"""A small, consistent part of the bundled tables: the digestive diseases, and the concepts that they use."""

import csv
import json
import re
import shutil
from collections import defaultdict

from dxgraph.domain.characters import key_of

_CONCEPTS = ("disease", "finding", "term")
_NOT_NETWORK = ("labs", "tcm", "language")


def write_digestive_tables(whole, folder):
    tables = {path.relative_to(whole): _rows(path) for path in sorted(whole.glob("*/**/*.csv"))}
    network = {path: rows for path, rows in tables.items() if rows and path.parts[0] not in _NOT_NETWORK}
    kept, left_out = _choose(network, _rows(whole / "complaint_rivals.csv"))
    for name in _NOT_NETWORK:
        shutil.copytree(whole / name, folder / name)
    for path in whole.glob("*.csv"):
        shutil.copy(path, folder)
    for path, rows in network.items():
        rows = [_without(row, left_out) for row in rows if _subject(row) in kept or _subject(row)[0] not in _CONCEPTS]
        if rows := [row for row in rows if row.get("findings") != "" and row.get("rival") != ""]:
            home = path if path.parts[0] in ("shared", "gastro") else f"shared/{'-'.join(path.parts)}"
            _write(folder / home, rows)
    (folder / "casebook").mkdir()
    for path in whole.glob("casebook/*.jsonl"):
        lines = path.read_text("utf-8").splitlines(keepends=True)
        if lines := [line for line in lines if ("disease", key_of(json.loads(line)["diagnoses"][0])) in kept]:
            (folder / "casebook" / path.name).write_text("".join(lines), "utf-8")
    return folder


def _choose(network, complaints):
    """The concepts to keep, and a test for a cell's item that names another department's disease."""
    about, kept = defaultdict(list), set()
    for path, rows in network.items():
        for row in rows:
            about[subject := _subject(row)].append(row)
            if path.parts[0] == "gastro" and "disease" in row:
                kept.update([subject] if "icd10" in row else [])
            elif path.parts[0] in ("gastro", "shared") and _is_read_unused(row):
                kept.add(subject)
    # A digestive complaint has rivals in other departments.
    listed = ([("disease", key_of(name)) for name in row["rivals"].split("|")] for row in complaints)
    kept |= {rival for rivals in listed if rivals[0] in kept for rival in rivals} & about.keys()

    def named(row, column, item):
        for name in re.split("[+/!]", key_of(item)) if column == "parts" else [key_of(item)]:
            yield from [(label, name) for label in _labels(row, column) if (label, name) in about][:1]

    def left_out(row, column, item):
        return any(concept[0] == "disease" and concept not in kept for concept in named(row, column, item))

    waiting = list(kept)
    while waiting:
        for row in about[waiting.pop()]:
            items = [(column, item) for column, cell in _without(row, left_out).items() for item in cell.split("|")]
            fresh = {concept for column, item in items for concept in named(row, column, item)} - kept
            kept |= fresh
            waiting += fresh
    return kept, left_out


def _is_read_unused(row):
    """Terms and lab results shape how a note is read, even if no digestive disease has them."""
    return "term" in row or row.get("measure")


def _labels(row, column):
    """What a column's names may mean, the first that is defined."""
    if column in ("rival", "complications") or (column == "is_a" and "disease" in row):
        return ("disease", "finding") if column == "is_a" else ("disease",)
    if (column == "parts" and row.get("kind") != "pattern") or (column == "is_a" and "term" in row):
        return ("term",)
    return ("finding", "disease") if column in ("findings", "told_by", "is_a", "parts") else ()


def _without(row, left_out):
    return {
        column: "|".join(item for item in cell.split("|") if not (_labels(row, column) and left_out(row, column, item)))
        for column, cell in row.items()
    }


def _subject(row):
    column, name = next(iter(row.items()))
    return column, key_of(name)


def _rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, restval=""))


def _write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
