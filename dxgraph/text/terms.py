"""The third stage: the terms, cues and names in a note."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from dxgraph.domain.observations import Span
from dxgraph.text.lexicon import FREED_DENIAL, SWALLOWED_DENIAL, Lexicon, Word

_START = attrgetter("start")
_LONGEST_HIDDEN = 12
_SEES_SOMETHING_RED = re.compile("见红(?:[色斑肿疹丘点晕线细]|[、,及和]?白[细血])")  # and so is no 见红
_NOT_A_WORD = Word()
_DENIALS = frozenset({"denies", "denies_next", "denies_touch", "denies_before", "denies_enlargement", "normal"})
_UNASSERTED = _DENIALS | {"supposes", "doubts"}
# The 史 that ends the name 肝炎史 still dates the list before it.
_ACTIVE_IN_NAMES = frozenset({"allergy", "past_before", "relative_before", "left", "right", "both", "links"})


class Name(Struct, frozen=True, gc=False):
    """A finding's or a disease's name, over the tokens from `first` up to `last`.

    It is `whole` if it holds a denial (不能回纳) or a doubt (怀疑自己得了癌): then its signs say nothing by themselves.
    """

    concept: int
    start: int
    end: int
    first: int
    last: int
    whole: bool = False


class Tokens(Struct, frozen=True):
    """A token is an index into `words`, `starts` and `ends`. The last one is a full stop just past the text.

    `cues` lists the tokens of each kind, and `terms` those with a term. `heads` is 1 at each character of a name, a
    sign or a value: of the things that a cue can be about.
    """

    text: str
    words: list[Word]
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    cues: dict[str, list[int]]
    terms: list[int]
    names: list[Name]
    heads: bytearray

    def of(self, *kinds: str) -> list[int]:
        cues = self.cues
        return cues.get(kinds[0], []) if len(kinds) == 1 else sorted({t for kind in kinds for t in cues.get(kind, ())})

    def name_at(self, offset: int) -> Name | None:
        """The name that covers this character."""
        index = bisect_right(self.names, offset, key=_START) - 1
        return self.names[index] if index >= 0 and offset < self.names[index].end else None

    def has_head(self, start: int, end: int) -> bool:
        return self.heads.find(1, start, end) >= 0


def find_terms(body: str, lexicon: Lexicon, values: Iterable[Span] = ()) -> Tokens:
    """`values` are the spans of heads that another reader found."""
    text = body + "。"
    named = lexicon.name_layer.find(text)
    concepts = lexicon.name_layer.meanings
    if swallowed := [start for index, start, _ in named if concepts[index] == SWALLOWED_DENIAL]:
        text = FREED_DENIAL.join(text[after + 1 : at] for after, at in pairwise((-1, *swallowed, len(text))))
        named = lexicon.name_layer.find(text)
    indexes, starts, ends = zip(*lexicon.word_layer.find(text), strict=True)
    words = list(map(lexicon.word_layer.meanings.__getitem__, indexes))
    names = _names(text, named, words, starts, ends, lexicon)
    heads = bytearray(len(text))
    for start, end in values:
        heads[start:end] = b"\1" * (end - start)
    cues: dict[str, list[int]] = defaultdict(list)
    terms = []
    for token, word in enumerate(words):
        # The Ca of Ca 2.2mmol/L is no cancer.
        if word.latin and (
            _inside_a_latin_word(text, starts[token], ends[token])
            or (word.head and heads[starts[token]] and ends[token] - starts[token] < 3)
        ):
            words[token] = _NOT_A_WORD
            continue
        for kind in word.sought:
            cues[kind].append(token)
        if word.terms:
            terms.append(token)
            if word.head:
                heads[starts[token] : ends[token]] = b"\1" * (ends[token] - starts[token])
    for name in names:
        heads[name.start : name.end] = b"\1" * (name.end - name.start)
    return Tokens(text, words, starts, ends, cues, terms, names, heads)


def _names(
    text: str,
    found: list[tuple[int, int, int]],
    words: list[Word],
    starts: tuple[int, ...],
    ends: tuple[int, ...],
    lexicon: Lexicon,
) -> list[Name]:
    """The names that cut no word in two. The cues inside them are put out of action, in `words`."""
    names: list[Name] = []
    concepts = lexicon.name_layer.meanings
    waiting = found[::-1]
    while waiting:
        index, start, end = waiting.pop()
        if (names and start < names[-1].end) or (end - start == 2 and _SEES_SOMETHING_RED.match(text, start)):
            continue
        first = last = bisect_right(ends, start)
        while starts[last] < end:
            last += 1
        cut_at_end = first < last and ends[last - 1] > end
        if cut_at_end and _ends_inside(words[last - 1], starts[last - 1] <= start):
            continue
        # Cut at both ends, it is no name at all: 伴发冷汗 has no 发冷.
        if starts[first] < start and (
            ends[first] >= end or cut_at_end or not _may_start_inside(words[first], text, start, end, lexicon)
        ):
            # 昨夜惊厥: the 夜惊 that is not there has hidden a name that is.
            hidden = lexicon.name_layer.find(text[ends[first] : ends[first] + _LONGEST_HIDDEN])[:1]
            waiting += [
                (other, ends[first], ends[first] + length)
                for other, at, length in hidden
                if at == 0 and ends[first] < end
            ]
            continue
        if (text[start] < "{" or text[end - 1] < "{") and _inside_a_latin_word(text, start, end):
            continue
        whole = False
        for token in range(first, last):
            word = words[token]
            if word.cues and starts[token] >= start and ends[token] <= end:
                whole = whole or not word.cues.isdisjoint(_UNASSERTED)
                # 无固定压痛 may be a name, and 无固定压痛及反跳痛 still denies the rest of its list.
                if not ("denies" in word.cues and token == first and last - first > 2 and words[last - 1].head):
                    active = word.cues & _ACTIVE_IN_NAMES
                    words[token] = replace(word, cues=active, ends_run=False, normal=False, sought=tuple(active))
        if concepts[index] != SWALLOWED_DENIAL:
            names.append(Name(concepts[index], start, end, first, last, whole))
    return names


def _ends_inside(word: Word, covers_name: bool) -> bool:
    """肝大 is not in 肝大小, nor 出血 in 出血点. 胸闷 is in 胸闷痛."""
    return word.hides or bool(word.sites) or (covers_name and bool(word.terms))


def _may_start_inside(word: Word, text: str, start: int, end: int, lexicon: Lexicon) -> bool:
    """肠套叠 is in 小肠套叠, since the one site is part of the other. 背痛 is not in 手背痛."""
    if not word.sites or word.signs:
        return not word.hides and word.cues.isdisjoint(_DENIALS) and "this_episode" not in word.cues
    if text[start - 1] in "前后" and text[start - 2] in "年月周天日时":  # 3年前房颤
        return True
    opening = lexicon.word_layer.find(text[start:end])[:1]
    return any(
        at == 0 and not word.sites.isdisjoint(lexicon.word_layer.meanings[index].terms) for index, at, _ in opening
    )


def _inside_a_latin_word(text: str, start: int, end: int) -> bool:
    """The abbreviation MT is no part of MTB."""
    return ("a" <= text[start] <= "z" and "a" <= text[start - 1] <= "z") or (
        "a" <= text[end - 1] <= "z" and "a" <= text[end] <= "z"
    )
