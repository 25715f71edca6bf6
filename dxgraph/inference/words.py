"""A note becomes words, for the models that learn from them: identity and denials struck, then cut by jieba."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

from ahocorasick_rs import AhoCorasick, MatchKind

from dxgraph.domain.characters import fold
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.records import Record
from dxgraph.errors import InputError
from dxgraph.files.decoding import read_lines
from dxgraph.inference.jieba_dictionary import tagged_words, tokenizer
from dxgraph.inference.personal_names import without_names
from dxgraph.inference.privacy import anonymous_text, shared_terms
from dxgraph.text.clean import clean
from dxgraph.text.cues import word_lists
from dxgraph.text.lexicon import wordings
from dxgraph.text.sections import split_sections, without_headings

Denials = Literal["scope", "phrase", "keep"]

_PHRASE = re.compile(r"[^,。;!?\n\0]+")
_RUN = re.compile(r"[\u4e00-\u9fff]{2,}|[a-z]{2,}")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_CELLS = re.compile(r"[\s,|]+")
# Nouns, verbs and adjectives, and the set phrases and abbreviations under which jieba files many clinical words.
_CONTENT_TAGS = frozenset("nvalij")
_UNITS = re.compile(r"[cm]m|[kmnpu]g|[dfm]l|[mnpu]?mol|m?iu|mmhg|kpa|min|bpm")
_DENIES, _DENIES_BEFORE, _RESUMES, _PLAIN = range(4)
_CUES = {
    **dict.fromkeys(("resumes", "turns", "absorbs_denial"), _RESUMES),
    **dict.fromkeys(("denies", "denies_touch"), _DENIES),
    **dict.fromkeys(("denies_before", "normal"), _DENIES_BEFORE),
    **dict.fromkeys(("not_a_cue", "doubts", "doubts_either"), _PLAIN),
}
# What the reader takes apart in other ways.
_OTHER_CUES = {"未": _DENIES, "没": _DENIES, "(-)": _DENIES_BEFORE}


@dataclass(frozen=True)
class Preparation:
    """`denials`: strike what a denial covers (scope), its whole phrase, or nothing (keep)."""

    denials: Denials = "scope"
    content_words_only: bool = True

    def __post_init__(self) -> None:
        if self.denials not in get_args(Denials):
            raise InputError(f"`denials` must be scope, phrase or keep, not {self.denials!r}.")


class Segmenter:
    """Terms are matched on characters first, as jieba splits 糖类抗原19-9 whatever its dictionary says."""

    def __init__(self, terms: Iterable[str], preparation: Preparation) -> None:
        self.terms, self.preparation = sorted(terms), preparation
        self._find_terms = AhoCorasick(self.terms, MatchKind.LeftmostLongest).find_matches_as_indexes
        cues = _OTHER_CUES | {cue: role for kind, role in _CUES.items() for cue in word_lists("cues.csv")[kind]}
        # A term may hold a denial that is none: 无痛性黄疸. Beyond that, terms must not hide cues.
        roles = dict.fromkeys((term for term in self.terms if "无" in term or "未" in term), _PLAIN) | cues
        self._roles = list(roles.values())
        self._find_cues = AhoCorasick(list(roles), MatchKind.LeftmostLongest).find_matches_as_indexes

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.terms, self.preparation)

    def affirmed(self, text: str, identity: Iterable[str] = ()) -> str:
        """The folded text without identity, diagnoses, plans, headings and denials."""
        return self.without_denials(_body(text, identity))

    def without_denials(self, body: str) -> str:
        if self.preparation.denials == "keep":
            return body
        return "\n".join(part for phrase in _PHRASE.findall(body) for part in self._affirmed_parts(phrase))

    def cut(self, affirmed: str) -> list[str]:
        words: list[str] = []
        done = 0
        for index, start, end in (*self._find_terms(affirmed), (None, len(affirmed), 0)):
            for run in _RUN.findall(affirmed, done, start):
                words += _cut_run(run, self.preparation.content_words_only)
            if index is not None:
                words.append(self.terms[index])
            done = end
        return words

    def without_names(self, text: str) -> str:
        """A term is no name, whatever it looks like: 墨菲征."""
        parts, done = [], 0
        for _, start, end in self._find_terms(text):
            parts += [without_names(text[done:start]), text[start:end]]
            done = end
        return "".join([*parts, without_names(text[done:])])

    def terms_in(self, text: str) -> set[str]:
        return {self.terms[index] for index, _, _ in self._find_terms(text)}

    def _affirmed_parts(self, phrase: str) -> Iterator[str]:
        cues = [(self._roles[index], start, end) for index, start, end in self._find_cues(phrase)]
        if self.preparation.denials == "phrase" and any(role in (_DENIES, _DENIES_BEFORE) for role, _, _ in cues):
            return
        opened: int | None = 0
        for role, start, end in cues:
            if role == _DENIES and opened is not None:
                yield phrase[opened:start]
                opened = None
            elif role == _DENIES_BEFORE or (role == _RESUMES and opened is None):
                opened = end
        if opened is not None:
            yield phrase[opened:]


def prepare(records: Sequence[Record], terms: Iterable[str], preparation: Preparation) -> tuple[Segmenter, list[str]]:
    """A segmenter that is safe to save, as it knows only terms seen in several patients; and the texts to learn."""
    every_term = Segmenter(terms, preparation)
    bodies = [_body(record.note.text, record.identity) for record in records]
    found = map(every_term.terms_in, bodies)
    segmenter = Segmenter(shared_terms(found, [record.patient for record in records]), preparation)
    # Names go last: a false alarm in the middle of a denial would cut it short.
    return segmenter, [every_term.without_names(segmenter.without_denials(body)) for body in bodies]


def known_terms(knowledge: Knowledge, word_files: Iterable[Path] = ()) -> set[str]:
    """The graph's wordings, and every cell with Chinese in the user's lists, so that codes beside names do no harm."""
    terms = {wording for wording, _, _ in wordings(knowledge)}
    for path in word_files:
        cells = {cell.strip('"') for line in read_lines(path) for cell in _CELLS.split(fold(line))}
        if not (listed := set(filter(_CHINESE.search, cells))):
            raise InputError(f"{path}: it holds no Chinese word. A word list is text, with a word on each line.")
        terms |= listed
    # A short Latin term would be matched inside longer words, which are kept whole anyway.
    return {term for term in terms if len(term) > 1 and not (term.isascii() and term.isalpha())}


def _body(text: str, identity: Iterable[str]) -> str:
    cleaned = clean(text).text
    return without_headings(anonymous_text(cleaned, identity), split_sections(cleaned))


@lru_cache(maxsize=200_000)
def _cut_run(run: str, content_words_only: bool) -> tuple[str, ...]:
    if run.isascii():
        return () if content_words_only and _UNITS.fullmatch(run) else (run,)
    left_out = _function_words() if content_words_only else ()
    return tuple(word for word in tokenizer().cut(run) if len(word) > 1 and word not in left_out)


@cache
def _function_words() -> frozenset[str]:
    """Those tagged as neither noun, verb nor adjective. A word unknown to jieba is most often a clinical one."""
    return frozenset(word for word, tag in tagged_words() if tag[0] not in _CONTENT_TAGS)
