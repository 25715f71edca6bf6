"""A text of any length as pieces that the encoder can take."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from dxgraph.domain.characters import fold

_SENTENCE_ENDS = "。\n"
_PAUSES = (_SENTENCE_ENDS, ";!?", ",", "、 ")


class Window(NamedTuple):
    """The network reads `text[left:right]`, and its answer is kept for `text[start:end]`."""

    left: int
    start: int
    end: int
    right: int


def pieces(text: str, size: int, uncuttable: Container[int] = ()) -> Iterator[tuple[int, int]]:
    """Ranges of at most `size` that tile the text, each ending at the strongest pause in its last two thirds."""
    text, start = fold(text), 0
    while len(text) - start > size:
        # Leave a third of a window over, as a few characters alone have no context.
        latest = min(start + size, len(text) - size // 3)
        ends = [end for end in range(latest, start + size // 3, -1) if end not in uncuttable] or [latest]
        end = next((end for marks in _PAUSES for end in ends if text[end - 1] in marks), ends[0])
        yield start, end
        start = end
    if text:
        yield start, len(text)


def margin_of(size: int) -> int:
    return size // 8


def windows(text: str, size: int) -> Iterator[Window]:
    """Where a cut falls inside a sentence, a span may cross it, so both sides also read a margin beyond it."""

    def margin(cut: int) -> int:
        return 0 if text[cut - 1] in _SENTENCE_ENDS else margin_of(size)

    for start, end in pieces(text, size):
        yield Window(max(0, start - margin(start)), start, end, min(len(text), end + margin(end)))
