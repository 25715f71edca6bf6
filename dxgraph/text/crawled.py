"""Names that only a reference source knows. They are read beside the curated ones, and change nothing for those."""

import re
from collections.abc import Callable

from dxgraph.text.cues import word_lists
from dxgraph.text.phrases import Head
from dxgraph.text.qualifiers import DOUBTED, FAMILY, NEGATED, PAST, Hit

# The cues that follow a name, with what may stand between. The scan knows only those before it.
_FOLLOWING = (
    ("negates_before", NEGATED, r"(?:[征试验:]{0,3}|[^,。;\n]{0,20}均)"),
    ("family_before", FAMILY, r"(?:、[^,。;\n]{1,20}?)?等?"),
    ("past_before", PAST, r"(?:、[^,。;\n]{1,20}?)?等?"),
    ("doubts_before", DOUBTED, ""),
)


class CrawledNames:
    def __init__(self, by_kind: Callable[[Hit], Hit]) -> None:
        self._by_kind = by_kind
        cues = word_lists("cues.csv")
        choices = (f"{gap}({'|'.join(map(re.escape, cues[kind]))})" for kind, _, gap in _FOLLOWING)
        self._following = re.compile("|".join(choices)).match

    def hits(self, heads: list[Head], curated: list[Hit], text: str) -> list[Hit]:
        """A name counts unless one of its ends cuts a curated match, as 无尿 does in 无尿频 and 肝炎 in 乙型肝炎."""
        within = bytearray(len(text) + 1)
        for start, end, *_ in curated:
            if end > start:
                within[start + 1 : end] = b"\1" * (end - start - 1)
        found = []
        for head in heads:
            if not (within[head.start] or within[head.end]):
                flags, cue = head.flags, head.cue
                if (after := self._following(text, head.end)) and after.lastindex:
                    flags, cue = flags | _FOLLOWING[after.lastindex - 1][1], cue or after[after.lastindex]
                found.append(self._by_kind((head.start, head.end, head.concept, flags, cue)))
        return found
