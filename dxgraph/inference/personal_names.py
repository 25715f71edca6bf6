"""Names that stand in a note's prose, with no column or heading to announce them.

Counting patients cannot stop these: a file may give each admission of one patient an id of its own. So a name is told
by its shape: it begins a word, does not simply spell words, and has characters that jieba's dictionary holds in
people's names far oftener than elsewhere. A false alarm costs a model one word.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from dxgraph.inference.jieba_dictionary import tagged_words, tokenizer

# Log odds of a name.
_LIKELY, _SURE = 1.0, 4.0
_RUN = re.compile(r"[\u4e00-\u9fff]{2,}")
_TWO_CHARACTER_SURNAME = re.compile("欧阳|司马|司徒|上官|诸葛|东方|皇甫|尉迟|公孙|慕容|令狐|夏侯|端木|南宫|宇文|长孙")
_DISEASE = re.compile("[氏病症征瘤性]|骨折|现象|畸形")
# A character in so few words is there for its sound or for a family.
_RARE_WORDS = 3


class _Dictionary(NamedTuple):
    """The log odds of each character as a surname and in a given name, and the names of people and places."""

    surname: dict[str, float]
    given: dict[str, float]
    names: frozenset[str]


def without_names(text: str) -> str:
    """Text of the same length, in which whatever may be a name is line breaks."""
    characters = list(text)
    for run in _RUN.finditer(text):
        for start, end, _ in _names_in(run[0]):
            characters[run.start() + start : run.start() + end] = "\n" * (end - start)
    return "".join(characters)


def names_a_patient(label: str) -> bool:
    """Whether free text in a diagnosis's place holds a name, other than one that a disease is named after."""
    sure = (run[end - 1 :] for run in _RUN.findall(label) for _, end, odds in _names_in(run) if odds >= _SURE)
    return any(not _DISEASE.search(rest) for rest in sure)


@lru_cache(maxsize=200_000)
def _names_in(run: str) -> list[tuple[int, int, float]]:
    """The start, end and odds of each."""
    words = list(tokenizer().cut(run, HMM=False))
    spelled = [len(word) > 1 and word not in _dictionary().names for word in words for _ in word]
    return [
        (start, end, odds)
        for start in accumulate(map(len, words[:-1]), initial=0)
        for end, odds in _ends(run, start)
        if odds >= _LIKELY and not all(spelled[start:end])
    ]


def _ends(run: str, start: int) -> Iterator[tuple[int, float]]:
    """Where a name that starts here could end, with its odds."""
    surname, given, _ = _dictionary()
    if _TWO_CHARACTER_SURNAME.match(run, start):
        yield min(start + 4, len(run)), _SURE
    elif (odds := surname.get(run[start], _LIKELY)) > -1:
        for end, character in enumerate(run[start + 1 : start + 3], start + 2):
            yield end, (odds := odds + given.get(character, 0))


@cache
def _dictionary() -> _Dictionary:
    tagged = tagged_words()
    names = frozenset(word for word, tag in tagged if tag.startswith(("nr", "ns")))
    people = [word for word, tag in tagged if tag.startswith("nr") and len(word) == 3]
    in_words = Counter(character for word, _ in tagged if word not in names for character in word)

    def odds(in_names: Counter[str]) -> dict[str, float]:
        scale = in_words.total() / in_names.total()
        return {c: math.log((in_names[c] + 0.2) * scale / (in_words[c] + 0.2 * scale)) for c in in_names + in_words}

    first = odds(Counter(name[0] for name in people))
    surname = {c: max(value, _LIKELY) if in_words[c] <= _RARE_WORDS else value for c, value in first.items()}
    return _Dictionary(surname, odds(Counter(character for name in people for character in name[1:])), names)
