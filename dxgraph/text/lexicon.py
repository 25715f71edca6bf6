"""The graph's names and terms, with the cues, compiled for one pass over a note."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind
from msgspec import Struct

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.text import forms
from dxgraph.text.clean import standard_characters
from dxgraph.text.cues import word_lists

Terms = frozenset[int]
Meaning = TypeVar("Meaning")
NO_TERMS: Terms = frozenset()
NAMED_LABELS = ("Finding", "Disease")
SWALLOWED_DENIAL = -1
"""In `name_layer`, in place of a concept: 无尿频, whose 无 the name 无尿 would swallow."""
FREED_DENIAL = "\x05"
"""The cue that then stands in for the 无."""

_ABBREVIATION = re.compile("[a-z].*|.*[a-z]").fullmatch
_LAYOUT_CUES = {
    "\n": "line_break",
    " ": "space",
    **{
        mark.ljust(length, "\0"): kind
        for mark, kind in ((forms.YES, "answers_yes"), (forms.NO, "answers_no"), (forms.UNANSWERED, "unanswered"))
        for length in range(1, 32)
    },
    forms.UNTICKED: "unticked",
    FREED_DENIAL: "denies",
}
# 肝脾未及 and 肝不大 deny a sign that they do not name. grammar.csv says which term it is.
_IMPLIED_SIGNS = {
    "denies_touch": "touch",
    "denies_enlargement": "enlargement",
    "normal": "normality",
    "answers_no": "normality",
}
_BOUNDS = {
    "comma",
    "full_stop",
    "line_break",
    "space",
    "dot",
    "lists",
    "left",
    "right",
    "both",
    "not_a_cue",
    "attributive",
    "resumes",
}
_RUN_ENDS = {"comma", "semicolon", "full_stop", "line_break", "joins", "turns"}
_WINDOW = 8


class Word(Struct, frozen=True, gc=False):
    """A wording's cue kinds, and its terms by role, each with all that it `IS_A`.

    `terms` are the ones that it names itself. A word that `hides` only keeps shorter words from being read in it.
    A `head` is a sign that cues can be about. A run of terms ends with its clause, and at 伴 or 但.
    """

    cues: frozenset[str] = frozenset()
    sites: Terms = NO_TERMS
    signs: Terms = NO_TERMS
    qualities: Terms = NO_TERMS
    examinations: Terms = NO_TERMS
    terms: tuple[int, ...] = ()
    hides: bool = False
    latin: bool = False
    head: bool = False
    normal: bool = False
    ends_run: bool = False
    sought: tuple[str, ...] = ()  # its cue kinds, less those that only ever bound a scope


class Layer(Generic[Meaning]):
    """Wordings that compete for the longest match."""

    def __init__(self, meanings: Mapping[str, Meaning]) -> None:
        self.meanings = list(meanings.values())
        self.find: Callable[[str], list[tuple[int, int, int]]] = AhoCorasick(
            list(meanings), MatchKind.LeftmostLongest, False, Implementation.ContiguousNFA
        ).find_matches_as_indexes


class Lexicon:
    """Three layers, so that a name never hides a term, and a crawled name never displaces a curated one."""

    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy) -> None:
        self.names: dict[str, int] = {}
        reference: dict[str, int] = {}
        terms: dict[str, list[int]] = defaultdict(list)
        tests: list[str] = []
        for wording, place, tier in wordings(knowledge):
            concept = knowledge.concepts[place]
            if concept.label == "Term":
                terms[wording].append(place)
            elif concept.label == "Indicator":
                tests += [wording] if concept.properties.get("specimen") and not wording.isascii() else []
            elif concept.label in NAMED_LABELS and tier == "curated":
                self.names.setdefault(wording, place)
            elif concept.label in NAMED_LABELS and len(wording) > 1 and concept.tier == "reference":
                # A crawl has pages on symptoms too, and a note that says 瘫痪 has not named its disease.
                reference[wording] = place if concept.label == "Finding" else reference.get(wording, place)
        self.roles = {place: term.properties.get("role") for place, term in knowledge.labelled("Term").items()}
        self._terms = terms
        self.words = _words(terms, self.roles, hierarchy)
        self.words |= {test: Word(hides=True) for test in tests if len(test) > 1 and test not in self.words}
        self.word_layer = Layer(self.words)
        swallowing = [word for word in (*self.names, *self.words) if not _denies(self.words.get(word))]
        deniable = {*self.names, *(wording for wording in terms if not self.words[wording].hides)}
        # Syn(+) is Syn阳性. By now its (+) is the mark of a form's answer.
        positive = {name[:-2]: place for name, place in self.names.items() if name.endswith("阳性", 2)}
        ticked = {test + forms.YES + "\0" * blanks: place for test, place in positive.items() for blanks in range(5)}
        self.name_layer = Layer(
            ticked | self.names | dict.fromkeys(_swallowed_denials(swallowing, deniable), SWALLOWED_DENIAL)
        )
        crawled = {wording: place for wording, place in reference.items() if wording not in self.names}
        self.reference_layer = Layer(crawled) if crawled else None

    def listed_terms(self, kind: str) -> Terms:
        """The terms that grammar.csv lists under this kind, as far as the graph has them."""
        return frozenset(place for name in word_lists("grammar.csv")[kind] for place in self._terms.get(name, ())[:1])

    def splits_word(self, text: str, start: int, end: int) -> bool:
        """Whether a word crosses the span, or a site's sign is left alone after it: 腰|痛."""
        before, after = text[max(0, start - _WINDOW) : start], text[end : end + _WINDOW]
        if ":" in before[-3:]:  # an answer, and the next question
            return False
        cut, joined = len(before), before + after
        words = self.word_layer.find(joined)
        names = self.name_layer.find(joined)
        # 无|尿频 is not 无尿.
        if any(first == cut - 1 and self.name_layer.meanings[index] == SWALLOWED_DENIAL for index, first, _ in names):
            return False
        if any(first < cut < last for _, first, last in (*words, *names)):
            return True
        meanings = self.word_layer.meanings
        return any(
            meanings[site].sites and meanings[sign].head and (site_end, first, last) == (cut, cut, cut + 1)
            for (site, _, site_end), (sign, first, last) in pairwise(words)
        )


def wordings(knowledge: Knowledge) -> Iterator[tuple[str, int, str]]:
    """Names, then aliases, so that where they clash the name wins. They are spelt as a clean note is."""
    named = [(concept.name, place, concept.tier) for place, concept in enumerate(knowledge.concepts)]
    named += knowledge.aliases
    spelt = standard_characters("\x1f".join(text.replace("\x1f", " ") for text, _, _ in named)).split("\x1f")
    for text, (_, place, tier) in zip(spelt, named, strict=False):
        if wording := text.strip():
            yield wording, place, tier


def _words(terms: Mapping[str, list[int]], roles: Mapping[int, object], hierarchy: Hierarchy) -> dict[str, Word]:
    cues: dict[str, set[str]] = defaultdict(set)
    for kind, listed in (*word_lists("cues.csv").items(), *((kind, [cue]) for cue, kind in _LAYOUT_CUES.items())):
        for cue in listed:
            cues[cue].add(kind)
    # 不含胆汁 may be a term, and 不含胆汁及咖啡样物 still denies the rest of its list.
    denials = tuple(word_lists("cues.csv")["denies"])
    for wording in terms:
        if wording.startswith(denials) and wording not in cues:
            denied = (terms.get(wording.removeprefix(denial), ()) for denial in denials if wording.startswith(denial))
            if any(roles[term] == "sign" for places in denied for term in places):
                cues[wording].add("denies_list")
    implied = {kind: terms.get(word_lists("grammar.csv")[name][0], [])[:1] for kind, name in _IMPLIED_SIGNS.items()}
    by_role: dict[tuple[int, ...], list[Terms]] = {}
    words = {}
    for wording in (*terms, *cues):
        kinds = cues.get(wording, set())
        own = tuple(terms.get(wording) or (place for kind in kinds & implied.keys() for place in implied[kind]))
        if own not in by_role:
            meant = set(own).union(*map(hierarchy.__getitem__, own))
            by_role[own] = [
                frozenset(place for place in meant if roles.get(place) == role)
                for role in ("site", "sign", "quality", "exam")
            ]
        sites, signs, qualities, examinations = by_role[own]
        hides = bool(own) and not any(by_role[own])
        words[wording] = Word(
            frozenset(kinds),
            sites,
            signs,
            qualities,
            examinations,
            own,
            hides,
            latin=bool(_ABBREVIATION(wording)),
            head=bool(signs) and kinds.isdisjoint(implied),
            normal=not kinds.isdisjoint(("normal", "answers_no")),
            ends_run=not kinds.isdisjoint(_RUN_ENDS),
            sought=tuple(kinds - _BOUNDS),
        )
    return words


def _denies(word: Word | None) -> bool:
    return word is not None and any(kind.startswith("denies") or kind == "normal" for kind in word.cues)


def _swallowed_denials(words: Iterable[str], deniable: set[str]) -> Iterator[str]:
    ordered = sorted(deniable)
    for word in words:
        if word[0] in "无未" and (rest := word[1:]):
            for denied in ordered[bisect_left(ordered, rest) : bisect_left(ordered, rest + "\uffff")]:
                if denied != rest and word[0] + denied not in deniable:
                    yield word[0] + denied
