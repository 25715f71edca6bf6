"""The last stage: phrases and names become concepts of the graph, and what is said twice is said once."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.observations import Side, Span
from dxgraph.text.grammar import ends_with_a_node
from dxgraph.text.lexicon import NO_TERMS, Lexicon, Terms
from dxgraph.text.phrases import NO_SITE, Phrase, Site, borrowed_span
from dxgraph.text.qualify.scopes import Scope
from dxgraph.text.terms import Name, Tokens
from dxgraph.text.ways import WayIndex

_SIDES: tuple[Side, ...] = ("left", "right", "both")
_LIST_MARKS = frozenset("、及和与或,")


class Link(Struct, frozen=True, gc=False):
    """A concept at a span of the clean text. The qualifiers at `anchor` hold for it."""

    concept: int
    start: int
    end: int
    anchor: int
    phrase: Phrase | None = None
    borrowed: Span | None = None


class Links(NamedTuple):
    """`unlinked` are the phrases that make no finding: a sign at a site, or a normal examination."""

    linked: list[Link]
    unlinked: list[Phrase]


class ConceptLinker:
    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy, lexicon: Lexicon, ways: WayIndex) -> None:
        self._hierarchy, self._ways = hierarchy, ways
        self._diseases = frozenset(knowledge.labelled("Disease"))
        self._tissues = lexicon.listed_terms("tissues")
        self._signs_alone = lexicon.listed_terms("signs_alone")
        self._signs_at_a_site = lexicon.listed_terms("signs_at_a_site")
        self._relief, self._radiation = (
            frozenset(term for term in lexicon.roles if not general.isdisjoint((term, *hierarchy[term])))
            for general in map(lexicon.listed_terms, ("relief", "radiation"))
        )

    def link(self, tokens: Tokens, phrases: list[Phrase], polarity: list[Scope | None], results: list[Span]) -> Links:
        """`results` are the sections of examination results."""
        linked: list[Link] = []
        unlinked: list[Phrase] = []
        outdone: set[int] = set()  # the starts of names
        for phrase in phrases:
            start, end, name = phrase.start, phrase.end, phrase.name
            if tokens.words[phrase.sign].normal:
                for examined in _normal_examinations(tokens, phrase):
                    found = self._normal(tokens, examined)
                    linked += [Link(concept, examined.start, end, end - 1, examined) for concept in found]
                    unlinked += [] if found or examined.examination is None else [examined]
                continue
            found = self._wholes(tokens, phrase)
            if phrase.describes:
                found = self._beyond(tokens, phrase, phrase.describes, found, polarity)
            elif name:
                # The 结石 of a 胆囊结石 that is only named is no result.
                if name.concept in self._diseases and not _is_reported(phrase, results):
                    found = tuple(concept for concept in found if concept in self._diseases)
                if self._outdoes(tokens, phrase, name, found):
                    outdone.add(name.start)
                    start, end = min(start, name.start), max(end, name.end)
                elif (polarity[name.start] is None) == (polarity[phrase.anchor] is None):
                    found = tuple(concept for concept in found if concept not in self._hierarchy[name.concept])
            if found and len(phrase.site.tokens) > 1 and polarity[phrase.anchor]:
                found = self._one_by_one(tokens, phrase, found)
            if found:
                borrowed = borrowed_span(tokens, phrase)
                linked += [Link(concept, start, end, phrase.anchor, phrase, borrowed) for concept in found]
            elif (
                not phrase.describes
                and (not name or name.start in outdone)
                and self._says_something(tokens, phrase, polarity[phrase.anchor] is not None)
            ):
                unlinked.append(phrase)
        linked += [
            Link(name.concept, name.start, name.end, name.start) for name in tokens.names if name.start not in outdone
        ]
        return Links(linked, unlinked)

    def _wholes(self, tokens: Tokens, phrase: Phrase) -> tuple[int, ...]:
        words, site, qualities, wholes = tokens.words, phrase.site, phrase.qualities, self._ways.wholes
        examinations = NO_TERMS if phrase.examination is None else words[phrase.examination].examinations
        signs = words[phrase.sign].signs
        if qualities and (relief := qualities & self._relief):
            # What relieves a pain does not bring it on: 餐后缓解 is no 餐后痛.
            relieved = wholes(signs, site.terms, qualities, examinations, (relief,))
            return (*relieved, *wholes(signs, site.terms, NO_TERMS, examinations))
        if qualities and (radiation := qualities & self._radiation) and site.tokens and site.tokens[-1] > phrase.sign:
            # Where a pain radiates to is not where it is.
            own = NO_TERMS.union(*(words[token].sites for token in site.tokens if token < phrase.sign))
            target = NO_TERMS.union(*(words[token].sites for token in site.tokens if token > phrase.sign))
            radiating = wholes(signs, site.terms, qualities, examinations, (radiation, target))
            return (*radiating, *wholes(signs, own, qualities - radiation, examinations))
        if len(site.tokens) > 1 and not self._tissues.isdisjoint(last := words[site.tokens[-1]].sites):
            # What is enlarged in 胰头淋巴结肿大 is the node.
            between = tokens.text[tokens.ends[site.tokens[-2]] : tokens.starts[site.tokens[-1]]]
            if ends_with_a_node(tokens.text, tokens.ends[site.tokens[-1]]) and _LIST_MARKS.isdisjoint(between):
                found = wholes(signs, site.terms, qualities, examinations, (last,))
                return found or wholes(signs, last, qualities, examinations)
            if len(between) < 2 and (found := wholes(signs, site.terms, qualities, examinations, (last,))):
                return found
        return wholes(signs, site.terms, qualities, examinations)

    def _one_by_one(self, tokens: Tokens, phrase: Phrase, found: tuple[int, ...]) -> tuple[int, ...]:
        """肝脾不大 denies 肝大 and 脾大, and not merely that both hold."""
        if len(self._hierarchy[found[0]]) < 2:
            return found
        alone = (replace(phrase, site=Site(tokens.words[token].sites, (token,))) for token in phrase.site.tokens)
        made = {concept for one in alone for concept in self._wholes(tokens, one)}
        each = made & self._hierarchy[found[0]]
        return (*sorted(each), *found[1:]) if len(each) > 1 else found

    def _normal(self, tokens: Tokens, phrase: Phrase) -> tuple[int, ...]:
        """A normal organ in a report is no normal examination."""
        examinations = NO_TERMS if phrase.examination is None else tokens.words[phrase.examination].examinations
        of_an_organ = phrase.site is not NO_SITE and not phrase.borrowed
        using: Terms = phrase.site.terms if of_an_organ else examinations
        signs = tokens.words[phrase.sign].signs
        return self._ways.wholes(signs, phrase.site.terms, NO_TERMS, examinations, (using,)) if using else ()

    def _beyond(
        self, tokens: Tokens, phrase: Phrase, earlier: Phrase, found: tuple[int, ...], polarity: list[Scope | None]
    ) -> tuple[int, ...]:
        """What a description says beyond the sign that it describes. A denied one denies no more than its own words."""
        known = set(self._wholes(tokens, earlier))
        if polarity[phrase.anchor]:
            words = tokens.words
            affirmed = [
                words[token].qualities
                for token in range(earlier.sign + 1, len(words))
                if tokens.starts[token] < phrase.end and not polarity[tokens.starts[token]]
            ]
            qualities = earlier.qualities.union(*affirmed) & phrase.qualities
            known.update(
                self._wholes(tokens, Phrase(0, 0, earlier.sign, 0, earlier.site, qualities, earlier.examination))
            )
        known = known.union(*map(self._hierarchy.__getitem__, known))
        return tuple(concept for concept in found if concept not in known)

    def _outdoes(self, tokens: Tokens, phrase: Phrase, name: Name, found: tuple[int, ...]) -> bool:
        """Whether the phrase says all that the name within it does, or shows that the name is not meant."""
        if name.concept in found or any(name.concept in self._hierarchy[concept] for concept in found):
            return True
        # A bare sign as the name of a finding with a site: 肌紧张 is the abdomen's, but not in 颈肌紧张.
        is_bare = name.start == tokens.starts[phrase.sign] and not tokens.words[phrase.sign].sites
        return is_bare and phrase.site is not NO_SITE and not phrase.borrowed and name.concept in self._ways.need_a_site

    def _says_something(self, tokens: Tokens, phrase: Phrase, denied: bool) -> bool:
        """肿胀 does by itself, and 狭窄 if denied or with a site. 下降 and 鲜红色 only ever are parts of findings."""
        signs = tokens.words[phrase.sign].signs
        sited = phrase.site is not NO_SITE and (not phrase.borrowed or phrase.examination is not None)
        if not self._signs_alone.isdisjoint(signs):
            return sited or tokens.ends[phrase.sign] - tokens.starts[phrase.sign] > 1
        return (sited or denied) and not self._signs_at_a_site.isdisjoint(signs)


def _is_reported(phrase: Phrase, results: list[Span]) -> bool:
    return phrase.examination is not None or any(start <= phrase.start < end for start, end in results)


def _normal_examinations(tokens: Tokens, phrase: Phrase) -> Iterator[Phrase]:
    """What 正常 is said of: its site, or else each examination of the list before it (胃镜、肠镜均未见异常)."""
    if tokens.text[phrase.end] not in ',。;、.)" \n\0':  # 未见异常强化
        return
    if not phrase.borrowed:
        yield phrase
        return
    token, words, text = phrase.examination, tokens.words, tokens.text
    if (
        token is None
        or tokens.has_head(tokens.ends[token], phrase.start)
        or any(words[between].sites for between in range(token + 1, phrase.sign))
    ):
        return
    if len(text[tokens.ends[token] : phrase.start]) > 8 or "余" in text[tokens.ends[token] : phrase.start]:
        return
    site = phrase.site
    while True:
        yield Phrase(tokens.starts[token], phrase.end, phrase.sign, phrase.anchor, site, NO_TERMS, token, True)
        token, site = token - 1, NO_SITE
        while token > 0 and words[token].sites and not words[token].examinations:
            token -= 1
        if token < 1 or "lists" not in words[token].cues or not words[token - 1].examinations:
            return
        token -= 1


def site_and_side(tokens: Tokens, phrase: Phrase) -> tuple[int | None, Side | None]:
    """A phrase's last site, which is its most exact, and the side before its sites: 左股骨颈."""
    if phrase.site is NO_SITE:
        return None, None
    words, first, last = tokens.words, phrase.site.tokens[0], phrase.site.tokens[-1]
    word = words[last]
    site = next((term for term in word.terms if term in word.sites), None)
    for token in range(last - 1, first - 2, -1):
        if token >= 0 and (cues := words[token].cues) and tokens.starts[token + 1] - tokens.ends[token] < 2:
            for side in _SIDES:
                if side in cues:
                    return site, side
    return site, None
