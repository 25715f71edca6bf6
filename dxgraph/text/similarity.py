"""The last resort for a phrase that names nothing: a known wording that is one slip of the pen away."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

SHORTEST, LONGEST = 5, 12
# For a phrase of each length, how many characters one edit leaves whole at one end or the other.
_KEPT = [max(2, (length - 1) // 2) for length in range(LONGEST + 2)]
# A slip in one of these changes the meaning: side, direction, denial, degree and normality.
DECISIVE = frozenset(
    "左右上下前后内外高低升降增减大小多少长短快慢急缓强弱阴阳有无未不非正常异好差佳可清粗软硬平进退良恶欠"
)


class Similarity:
    """Never across side, organ or direction: the characters that differ must not be part of a site or such a word."""

    def __init__(self, names: Mapping[str, int], sites: Iterable[str]) -> None:
        self._names = names
        self._decisive = DECISIVE.union(*sites)
        # One edit leaves the start or the end as it was, and the length nearly so.
        self._by_start: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(LONGEST + 2)]
        self._by_end: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(LONGEST + 2)]
        for wording in names:
            if SHORTEST <= len(wording) <= LONGEST:
                for length in range(len(wording) - 1, len(wording) + 2):
                    self._by_start[length][wording[: _KEPT[length]]].append(wording)
                    self._by_end[length][wording[-_KEPT[length] :]].append(wording)

    def nearest(self, phrase: str) -> int | None:
        length = len(phrase)
        if length > LONGEST:
            return None
        kept = _KEPT[length]
        for candidates in (self._by_start[length].get(phrase[:kept]), self._by_end[length].get(phrase[-kept:])):
            if candidates and (best := process.extractOne(phrase, candidates, scorer=OSA.distance, score_cutoff=1)):
                differing = set(phrase) ^ set(best[0])
                if self._decisive.isdisjoint(differing) and not any(map(str.isascii, differing)):
                    return self._names[best[0]]
        return None
