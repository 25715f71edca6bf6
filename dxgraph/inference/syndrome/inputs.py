"""A note as KDSD reads it: [CLS] chief complaint [SEP] findings [SEP], with each mention's entity on its characters."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dxgraph.inference.neural.alphabet import Alphabet
from dxgraph.text.tcm import TcmNote

_CLAUSE = re.compile(r"[^,。;\n]+[,。;\n]?")


class Example(NamedTuple):
    """Tokens 1 to `complaint` are the chief complaint. `links` is (n, 2): a token, and a finding that covers it."""

    tokens: list[int]
    complaint: int
    links: np.ndarray


def example_of(text: str, read: TcmNote, alphabet: Alphabet, length: int) -> Example:
    """`text` is folded and anonymous, at the note's own offsets."""
    complaint = list(range(*read.complaint))[: length // 4] if read.complaint else []
    body = _within(text, read, length - len(complaint) - 1)
    first, second = (alphabet.encode("".join(text[offset] for offset in part)) for part in (complaint, body))
    offsets = np.array([-1, *complaint, -1, *body])
    links = {
        (token, seen.finding)
        for seen in read.findings
        for token in np.flatnonzero((offsets >= seen.start) & (offsets < seen.end)).tolist()
    }
    return Example(first + second[1:], len(complaint), np.array(sorted(links), dtype=np.int64).reshape(-1, 2))


def entity_inputs(examples: Sequence[Example], vectors: np.ndarray) -> np.ndarray:
    """F-MT-KER's input, (examples, tokens, d): on each character, the sum of its entities' vectors, or zeros."""
    fused = np.zeros((len(examples), max(len(example.tokens) for example in examples), vectors.shape[1]), np.float32)
    for row, example in enumerate(examples):
        np.add.at(fused[row], example.links[:, 0], vectors[example.links[:, 1]])
    return fused


def _within(text: str, read: TcmNote, room: int) -> list[int]:
    """The offsets to read. A long note loses its clauses without findings, then its middle: the pulse is last."""
    clauses = [range(*clause.span()) for clause in _CLAUSE.finditer(text)]
    if sum(map(len, clauses)) > room:
        starts = {seen.start for seen in read.findings}
        clauses = [clause for clause in clauses if not starts.isdisjoint(clause)] or clauses
    offsets = [offset for clause in clauses for offset in clause]
    return offsets if len(offsets) <= room else offsets[: room // 2] + offsets[room // 2 - room :]
