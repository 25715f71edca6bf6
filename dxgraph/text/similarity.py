"""The last resort for a phrase that names nothing: a known wording that is one slip of the pen away."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

SHORTEST, LONGEST = 5, 12
# A slip in one of these changes the meaning: side, direction, denial, degree and normality.
DECISIVE = frozenset(
    "左右上下前后内外高低升降增减大小多少长短快慢急缓强弱阴阳有无未不非正常异好差佳可清粗软硬平进退良恶"
)


class Similarity:
    """Never across side, organ or direction: the characters that differ must not be part of a site or such a word."""

    def __init__(self, names: Mapping[str, int], sites: Iterable[str]) -> None:
        self._names = names
        self._decisive = DECISIVE.union(*sites)
        # One edit leaves the first two or the last two characters as they were, and the length nearly so.
        self._by_start: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(LONGEST + 2)]
        self._by_end: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(LONGEST + 2)]
        for wording in names:
            if SHORTEST <= len(wording) <= LONGEST:
                for length in range(len(wording) - 1, len(wording) + 2):
                    self._by_start[length][wording[:2]].append(wording)
                    self._by_end[length][wording[-2:]].append(wording)

    def nearest(self, phrase: str) -> int | None:
        length = len(phrase)
        if length > LONGEST:
            return None
        for candidates in (self._by_start[length].get(phrase[:2]), self._by_end[length].get(phrase[-2:])):
            if candidates and (best := process.extractOne(phrase, candidates, scorer=OSA.distance, score_cutoff=1)):
                differing = set(phrase) ^ set(best[0])
                if self._decisive.isdisjoint(differing) and not any(map(str.isascii, differing)):
                    return self._names[best[0]]
        return None
