"""Spans as BIO tags, and back. Tag 0 is O; label `i` begins with tag `2i + 1` and goes on with `2i + 2`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

Span = tuple[int, int, str]


class Passage(NamedTuple):
    """A text with its spans, in order and not overlapping."""

    text: str
    spans: Sequence[Span]


def tags_of(passage: Passage, labels: Sequence[str]) -> list[int]:
    tags = [0] * len(passage.text)
    for start, end, label in passage.spans:
        begins = 2 * labels.index(label) + 1
        tags[start:end] = [begins] + [begins + 1] * (end - start - 1)
    return tags


def continues(tag: int) -> bool:
    return tag > 0 and tag % 2 == 0


def spans_of(tags: Iterable[int], labels: Sequence[str]) -> list[Span]:
    spans: list[Span] = []
    for place, tag in enumerate(tags):
        if tag:
            spans.append((spans.pop()[0] if continues(tag) else place, place + 1, labels[(tag - 1) // 2]))
    return spans


def illegal_moves(count: int) -> np.ndarray:
    """`[a, b]` is true if tag `b` may not follow `a`. What may not follow O, in row 0, may not come first either."""
    return np.array([[continues(b) and a not in (b - 1, b) for b in range(count)] for a in range(count)])


class Transitions(NamedTuple):
    """A CRF's scores for the first tag [tags], each move [from, to] and the last tag [tags]."""

    first: np.ndarray
    moves: np.ndarray
    last: np.ndarray

    def best_tags(self, emissions: np.ndarray) -> list[int]:
        """Viterbi over the legal paths, for emissions [characters, tags]. It needs no torch."""
        illegal = illegal_moves(len(self.first))
        into = np.where(illegal, -np.inf, self.moves).T.copy()
        best = np.empty(emissions.shape)
        best[0] = np.where(illegal[0], -np.inf, self.first) + emissions[0]
        for place in range(1, len(emissions)):
            np.add((into + best[place - 1]).max(axis=1), emissions[place], out=best[place])
        tags = [int((best[-1] + self.last).argmax())]
        for before in best[-2::-1]:
            tags.append(int((into[tags[-1]] + before).argmax()))
        return tags[::-1]
