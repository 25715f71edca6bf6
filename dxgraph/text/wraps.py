"""Which line breaks a printer or an editor made, and which the writer meant."""

import re
from collections.abc import Callable, Iterator

from dxgraph.domain.observations import Span
from dxgraph.text.headings import opens_with_heading

HAN = "[\u4e00-\u9fff]"
SplitsWord = Callable[[str, int, int], bool]
"""Whether a known word would cross this span of the text, if the span were taken out."""

_BREAK = re.compile(r"\n *")
_UNFINISHED = tuple(",、(及和或与父母")
_CONTINUATION = re.compile(
    r"[,。;、):或及]|\d[\d.]* ?(?:[×x*]10|[mμunp]?(?:g|mol|u)/)|\(?(?:[阴阳]性|[+-]{1,4})\)?(?=[,。;\n]|$)"
)
_HAN_ON_BOTH_SIDES = re.compile(f"{HAN} *\n *{HAN}")
_PROSE = re.compile("[,。、]")
_NARROWEST, _NARROWEST_ALONE = 15, 28  # characters in a wrapped line; and if only one line is that long
_RAGGED = 0.88  # of the widest line: proportional type fills lines unevenly


def soft_breaks(text: str, splits_word: SplitsWord) -> Iterator[Span]:
    """The breaks after a full line of prose, inside a word, or where a sentence plainly goes on."""
    full = _ends_of_full_lines(text)
    for found in _BREAK.finditer(text):
        newline, end = found.span()
        start = newline
        while start and text[start - 1] == " ":
            start -= 1
        if start == 0 or end == len(text) or "\n" in (text[start - 1], text[end]):
            continue
        if newline in full:
            # Spaces at the edge of a full line were in the sentence.
            if not opens_with_heading(text, end):
                yield newline, newline + 1
        elif _CONTINUATION.match(text, end) or (
            (
                text.endswith(_UNFINISHED, 0, start)
                or (_HAN_ON_BOTH_SIDES.match(text, start - 1) and splits_word(text, start, end))
            )
            and not opens_with_heading(text, end)
        ):
            yield start, end


def _ends_of_full_lines(text: str) -> set[int]:
    """A wrapped text has several lines of prose as long as its longest. A table's rows are as even, but no prose."""
    lines = text.split("\n")
    longest = max(map(len, lines))
    if longest < _NARROWEST:
        return set()
    # A Chinese character takes three bytes and two columns.
    widths = [(len(line) + len(line.encode())) // 2 for line in lines]
    least = _RAGGED * max(widths)
    counted = [number for number, line in enumerate(lines[:-1]) if len(line) == longest]
    measured = [number for number, width in enumerate(widths[:-1]) if width >= least]
    full = counted if len(counted) >= max(2, len(measured) * 2 // 3) else measured
    if not full or 2 * sum(bool(_PROSE.search(lines[number])) for number in full) < len(full):
        return set()
    ends, offset = [], -1
    for line in lines:
        ends.append(offset := offset + len(line) + 1)
    if len(full) == 1 and not (longest >= _NARROWEST_ALONE and _HAN_ON_BOTH_SIDES.match(text, ends[full[0]] - 1)):
        return set()
    return {ends[number] for number in full}
