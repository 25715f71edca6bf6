"""A small, consistent part of the bundled tables: the digestive diseases, and the concepts that they use.

Most of a load is wordings, so a concept keeps its first, and those that a test, the manual or an example writes.
"""

import csv
import json
import re
import shutil
from collections import defaultdict
from pathlib import Path

from ahocorasick_rs import AhoCorasick

from dxgraph.domain.characters import key_of

_CONCEPTS = ("disease", "finding", "term")
_ROOT = Path(__file__).parents[2]
_WRITTEN_IN = (
    "tests/**/*.py",
    "*.md",
    "docs/*.md",
    "examples/*.jsonl",
    "dxgraph/cypher/**/*.*",
    "dxgraph/text/**/*.py",
)
_NOT_NETWORK = ("labs", "tcm", "language")


def write_digestive_tables(whole, folder):
    tables = {path.relative_to(whole): _rows(path) for path in sorted(whole.glob("*/**/*.csv"))}
    network = {path: rows for path, rows in tables.items() if rows and path.parts[0] not in _NOT_NETWORK}
    written = _written(network)
    network = {path: [_trimmed(row, written) for row in rows] for path, rows in network.items()}
    kept, left_out = _choose(network, written, _rows(whole / "complaint_rivals.csv"))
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


def _wordings(row):
    return [key_of(word) for word in (row.get("aliases") or row.get("wordings") or "").split("|") if word]


def _written(network):
    rows = [row for rows in network.values() for row in rows]
    words = list({word for row in rows for word in (_subject(row)[1], *_wordings(row))})
    files = [*(file for pattern in _WRITTEN_IN for file in _ROOT.glob(pattern)), *_ROOT.glob("dxgraph/*/language/*")]
    text = key_of("|".join(file.read_text("utf-8") for file in files))
    return set(AhoCorasick(words).find_matches_as_strings(text, overlapping=True))


def _trimmed(row, written):
    if not (column := "wordings" if "term" in row else "aliases" if "finding" in row else None) or column not in row:
        return row
    first, *rest = row[column].split("|")
    return row | {column: "|".join([first, *(word for word in rest if key_of(word) in written)])}


def _choose(network, written, complaints):
    """The concepts to keep, and a test for a cell's item that names another department's disease."""
    about, kept = defaultdict(list), set()
    for path, rows in network.items():
        for row in rows:
            about[subject := _subject(row)].append(row)
            if path.parts[0] == "gastro" and "disease" in row:
                kept.update([subject] if "icd10" in row else [])
            elif path.parts[0] in ("gastro", "shared") and _is_read_unused(row, written):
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


def _is_read_unused(row, written):
    """Terms and lab results shape how a note is read, even if no digestive disease has them."""
    is_written = not written.isdisjoint([_subject(row)[1], *_wordings(row)])
    return ("term" in row and is_written) or row.get("measure")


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
