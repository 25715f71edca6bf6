"""Labelled passages, from span JSONL or BIO files."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from random import Random
from typing import Any

from dxgraph.errors import InputError
from dxgraph.files.decoding import BAD_BYTES, is_damaged, read_lines
from dxgraph.files.limits import NOTE_CHARACTERS
from dxgraph.files.records import json_rows
from dxgraph.files.rows import Row
from dxgraph.inference.extractor.tags import Passage, Span

_TEXTS = ("text", "originaltext")
_SPANS = ("mentions", "spans", "entities", "label", "labels")
_FIELDS = (("start", "end", "label"), ("start_offset", "end_offset", "label"), ("start_pos", "end_pos", "label_type"))
_TAG = re.compile(r"O|[BIMES][-_].+", re.IGNORECASE)
_MOST_LABELS = 100


def read_passages(paths: Iterable[Path]) -> list[Passage]:
    passages: list[Passage] = []
    for path in paths:
        try:
            found = list(_span_file(path) if _holds_json(path) else _bio_file(path))
        except UnicodeError as error:
            raise InputError(f"{path}: {BAD_BYTES}. Save it again as UTF-8.") from error
        if not found:
            raise InputError(f"{path}: it holds no passages.")
        passages += found
    return passages


def passage_of(row: Row) -> Passage:
    """Offsets count in the text as stored, so it is not stripped."""
    if row.error:
        raise InputError(row.error)
    text, spans = (next((row.raw[key] for key in keys if key in row.raw), None) for keys in (_TEXTS, _SPANS))
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"{row.origin}: it has no `text`.")
    if not isinstance(spans, list | tuple):
        raise InputError(f"{row.origin}: it has no list of `mentions`. A passage with none needs an empty list.")
    found = {_span(span, text, f"{row.origin}, mention {number}") for number, span in enumerate(spans, 1)}
    return _checked(Passage(text, sorted(found)), row.origin)


def split(passages: Sequence[Passage], share: float, seed: int) -> tuple[list[Passage], list[Passage]]:
    """Passages to train on, and a share to score on. Copies of a text stay together, and every label is trained."""
    texts = sorted({passage.text for passage in passages})
    held = set(Random(seed).sample(texts, round(share * len(texts))))
    trained = {label for passage in passages if passage.text not in held for *_, label in passage.spans}
    held -= {passage.text for passage in passages if any(label not in trained for *_, label in passage.spans)}
    return [p for p in passages if p.text not in held], [p for p in passages if p.text in held]


def check_labels(passages: Sequence[Passage]) -> None:
    count = len({label for passage in passages for *_, label in passage.spans})
    if not count:
        raise InputError("The passages hold no labelled span, so there is nothing to learn or to score.")
    if count > _MOST_LABELS:
        raise InputError(f"There are {count:,} labels, past the limit of {_MOST_LABELS}. A label is a kind, like 症状.")


def _holds_json(path: Path) -> bool:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.suffix.lower() in (".xlsx", ".xls"):
        raise InputError(f"{path}: spans are not read from a workbook. Save them as JSON lines or as BIO text.")
    first = next(filter(str.strip, read_lines(path)), "")
    return path.suffix.lower() in (".json", ".jsonl", ".ndjson") or first.lstrip().startswith(('{"', "[{"))


def _span_file(path: Path) -> Iterator[Passage]:
    return map(passage_of, json_rows(path, (*_TEXTS, *_SPANS).__contains__))


def _span(given: Any, text: str, origin: str) -> Span:
    wording = None
    if isinstance(given, Mapping):
        fields = {str(name).lower(): value for name, value in given.items()}
        given = next(([fields[name] for name in names] for names in _FIELDS if set(names) <= fields.keys()), None)
        wording = fields.get("text")
    if not isinstance(given, list | tuple) or len(given) != 3:
        raise InputError(f"{origin}: it needs `start`, `end` and `label`.")
    start, end, label = given
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(text):
        raise InputError(f"{origin}: its offsets must be whole numbers, with 0 <= start < end <= {len(text)}.")
    if not isinstance(label, str) or not label.strip():
        raise InputError(f"{origin}: its label must be a name.")
    if wording not in (None, text[start:end]):
        raise InputError(f"{origin}: its `text` is not what stands at {start}:{end}. Count from 0, with `end` outside.")
    return start, end, label.strip()


def _checked(passage: Passage, origin: str) -> Passage:
    if len(passage.text) > NOTE_CHARACTERS:
        raise InputError(f"{origin}: the passage is longer than the limit of {NOTE_CHARACTERS:,} characters.")
    for (start, end, _), (next_start, next_end, _) in pairwise(passage.spans):
        if next_start < end:
            raise InputError(
                f"{origin}: the mentions at {start}:{end} and {next_start}:{next_end} overlap. "
                "A character has one tag, so keep one of them."
            )
    return passage


def _bio_file(path: Path) -> Iterator[Passage]:
    lines = enumerate(read_lines(path), 1)
    for blank, block in groupby(lines, lambda line: not line[1].strip() or line[1].startswith("-DOCSTART-")):
        if not blank:
            yield _bio_passage([(f"{path}, line {number}", line.rstrip()) for number, line in block])


def _bio_passage(lines: list[tuple[str, str]]) -> Passage:
    text, unfinished = "", None
    spans: list[Span] = []
    for origin, line in lines:
        if is_damaged(line):
            raise InputError(f"{origin}: {BAD_BYTES}.")
        # A line that begins with a space tags that space.
        columns = [" ", *line.split()] if line[0].isspace() and len(line.split()) == 1 else line.split()
        if len(columns) < 2 or not _TAG.fullmatch(columns[-1]):
            raise InputError(f"{origin}: expected a character, a space or tab, and a tag: O, B-label or I-label.")
        mark, label = columns[-1][0].upper(), columns[-1][2:]
        if mark in "IME" and label != unfinished:
            raise InputError(f"{origin}: {columns[-1]} does not follow B-{label} or I-{label}.")
        start, text = len(text), text + columns[0]
        if label:
            spans.append((spans.pop()[0] if mark in "IME" else start, len(text), label))
        unfinished = label if mark in "BIM" else None
    return _checked(Passage(text, spans), lines[0][0])
