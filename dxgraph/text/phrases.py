"""A sign with its sites and qualities, and what one clause leaves to the next."""

from dataclasses import dataclass, field

from msgspec import Struct

from dxgraph.domain.observations import Span
from dxgraph.text.lexicon import NO_TERMS, Terms
from dxgraph.text.terms import Name, Tokens


class Site(Struct, frozen=True, gc=False):
    """The sites of a sign, each with all that it is part of, and the tokens that name them."""

    terms: Terms = NO_TERMS
    tokens: tuple[int, ...] = ()


NO_SITE = Site()


class Phrase(Struct, frozen=True, gc=False):
    """`sign` is a token, and `anchor` the character whose qualifiers hold for the phrase.

    A `borrowed` site comes from another clause or item. `name` is the name within which the sign stands.
    A phrase that `describes` an earlier one adds qualities or sites to it, and has no sign of its own.
    """

    start: int
    end: int
    sign: int
    anchor: int
    site: Site
    qualities: Terms
    examination: int | None
    borrowed: bool = False
    name: Name | None = None
    describes: "Phrase | None" = None


@dataclass(slots=True)
class Context:
    """What one clause leaves to the next."""

    samples: Terms
    examination: int | None = None
    lesion: Site = NO_SITE  # the last that an examination found
    site: Site = NO_SITE
    qualities: Terms = NO_TERMS
    affirmed: list[Phrase] = field(default_factory=list)
    stale: bool = False  # whether `affirmed` is of the sentence before
    # For 疼痛 in a later sentence: where each kind of sign was last said to be.
    last_sited: dict[int, Phrase] = field(default_factory=dict)

    def end_part(self, ends_line: bool) -> None:
        """腹痛3天。空腹时加重: one more sentence may go on describing a symptom."""
        self.site, self.qualities = NO_SITE, NO_TERMS
        if self.stale or ends_line or self.examination is not None:
            self.affirmed = []
        self.stale = True
        if ends_line:
            self.last_sited = {}


def site_of(tokens: Tokens, sites: list[int]) -> Site:
    if len(sites) == 1:
        return Site(tokens.words[sites[0]].sites, (sites[0],))
    return Site(NO_TERMS.union(*(tokens.words[token].sites for token in sites)), tuple(sites)) if sites else NO_SITE


def joined(site: Site, added: Site) -> Site:
    return site if added is NO_SITE else Site(site.terms | added.terms, site.tokens + added.tokens)


def qualities_of(tokens: Tokens, qualities: list[int]) -> Terms:
    if len(qualities) == 1:
        return tokens.words[qualities[0]].qualities
    return NO_TERMS.union(*(tokens.words[token].qualities for token in qualities))


def borrowed_span(tokens: Tokens, phrase: Phrase) -> Span | None:
    """The words outside a phrase that give it its sign or its site."""
    if phrase.describes:
        return phrase.describes.start, phrase.describes.end
    if phrase.borrowed and phrase.site is not NO_SITE:
        return tokens.starts[phrase.site.tokens[0]], tokens.ends[phrase.site.tokens[-1]]
    return None
