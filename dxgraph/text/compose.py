"""The fifth stage: each sign with its sites, qualities and examination, as a phrase."""

from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from dxgraph.domain.observations import Span
from dxgraph.text.grammar import ends_like_a_site, unknown_characters
from dxgraph.text.lexicon import NO_TERMS, Terms
from dxgraph.text.qualify.scopes import ANSWERS, PART_ENDS, Scope
from dxgraph.text.sections import Section
from dxgraph.text.terms import Name, Tokens

_ITEM_ENDS = ANSWERS | {"lists", "space", "dot", "affirms", "denies_before"}
_SIGNS_DESCRIBED = 4
_UNKNOWN_IN_A_DESCRIPTION = 4  # characters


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


class Composition(NamedTuple):
    """`reports` are (start, end, token): the stretches of text that an examination governs, in order."""

    phrases: list[Phrase]
    reports: list[tuple[int, int, int]]


@dataclass(slots=True)
class _Context:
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


def compose(tokens: Tokens, sections: list[Section], polarity: list[Scope | None], samples: Terms) -> Composition:
    """`samples` are the examinations of tissue from a lesion that was just described."""
    words, starts = tokens.words, tokens.starts
    name_at = {token: name for name in tokens.names for token in range(name.first, name.last)}
    reports = _reports(tokens, sections)
    pending = iter([*reports, (len(tokens.text), len(tokens.text) + 1, 0)])
    report = next(pending)
    phrases: list[Phrase] = []
    context = _Context(samples)
    terms = iter([*tokens.terms, len(words)])
    first, term = 0, next(terms)
    for closing in [token for token, word in enumerate(words) if word.ends_run]:
        if term < closing:
            while report[1] <= starts[first]:
                report = next(pending)
            context.examination = report[2] if report[0] < starts[first] else None
            phrases += _phrases_of_run(tokens, range(first, closing), name_at, polarity, context)
            while term <= closing:
                term = next(terms)
        if not PART_ENDS.isdisjoint(words[closing].cues):
            context.end_part(ends_line="line_break" in words[closing].cues)
        first = closing + 1
    return Composition(phrases, reports)


def _reports(tokens: Tokens, sections: list[Section]) -> list[tuple[int, int, int]]:
    """An examination governs up to the next one: to the end of its sentence at most, or of a section of results."""
    starts, text = tokens.starts, tokens.text
    examinations = [token for token in tokens.terms if tokens.words[token].examinations]
    reports = []
    for token, following in zip(examinations, [*examinations[1:], -1], strict=False):
        start = starts[token]
        section = next((section for section in sections if start < section.end), sections[-1])
        end = min(starts[following], section.end)
        if section.kind != "exams":
            stops = (text.find(stop, tokens.ends[token] + 2, end) for stop in "。\n")
            end = min([end, *(stop for stop in stops if stop >= 0)])
        reports.append((start, end, token))
    return reports


def _phrases_of_run(
    tokens: Tokens, run: range, name_at: dict[int, Name], polarity: list[Scope | None], context: _Context
) -> list[Phrase]:
    """A run is a clause, or its part before or after 伴 or 但. A sign takes the sites and qualities before it."""
    text, words, starts, ends = tokens.text, tokens.words, tokens.starts, tokens.ends
    phrases: list[Phrase] = []
    descriptions: list[Phrase] = []
    sites: list[int] = []
    qualities: list[int] = []
    item, linked, named = run.start, False, False
    for token in run:
        word = words[token]
        if word.cues:
            linked = linked or "links" in word.cues
            if not _ITEM_ENDS.isdisjoint(word.cues):
                if phrases and qualities and not sites:
                    _add_what_trails(tokens, phrases, [], qualities, polarity)
                elif qualities and not sites and context.affirmed and "denies" in words[token + 1].cues:
                    # 肝大，质硬、无压痛
                    descriptions += _descriptions(tokens, [], qualities, False, polarity, context)
                    qualities = []
                if not sites:
                    # 质软、光滑的肿物 lists the qualities of a sign to come.
                    item, qualities = token + 1, qualities if "lists" in word.cues and not phrases else []
        if not word.terms:
            continue
        name = name_at.get(token)
        if name and not _is_composed(tokens, name):
            # 头晕 gives its 头 to no other sign.
            if context.examination is not None and word.sites:
                context.site = Site(word.sites, (token,))
            sites, qualities, item, named = [], [], token + 1, True
            continue
        if word.examinations:
            context.examination = token
            if sites or word.sites:
                context.site = _site_of(tokens, sites or [token])
            else:
                # 胃窦溃疡，活检：腺癌
                context.site = NO_SITE if context.samples.isdisjoint(word.examinations) else context.lesion
            context.affirmed, sites, item = [], [], token + 1
            continue
        if word.sites:
            if sites and ends[token - 1] < starts[token] and ends_like_a_site(text[ends[token - 1] : starts[token]]):
                sites = []
            sites.append(token)
        if word.qualities:
            qualities.append(token)
        if word.signs and context.examination is None and word.normal:
            context.site = _site_of(tokens, sites) if sites else context.site
            sites, qualities, item = [], [], token + 1
        elif word.signs and not ("denies_touch" in word.cues and tokens.has_head(ends[token], starts[run.stop])):
            phrases.append(_phrase(tokens, item, token, sites, qualities, name, polarity, context))
            sites, qualities, item, linked = [], [], token + 1, False
    if phrases:
        # 疼痛位于右下腹, 肿大的胆囊 and 未触及肝脾 have their sites after them. 腹痛大便未解 has not.
        last = phrases[-1]
        own = sites and (linked or ((last.site is NO_SITE or last.borrowed) and starts[sites[0]] - last.end < 2))
        if own or (qualities and not sites):
            _add_what_trails(tokens, phrases, sites, qualities, polarity)
        _remember(tokens, phrases, polarity, context)
        if sites and not own:
            context.site = _site_of(tokens, sites)
    elif context.affirmed and not named and (qualities or (linked and sites)) and _only_describes(tokens, run):
        return _descriptions(tokens, sites, qualities, linked, polarity, context)
    elif sites:
        context.site = _site_of(tokens, sites)
    elif qualities and qualities[-1] == run.stop - 1 and not polarity[starts[qualities[-1]]]:
        context.qualities = _qualities_of(tokens, qualities)
    return descriptions + phrases


def _phrase(
    tokens: Tokens,
    item: int,
    sign: int,
    sites: list[int],
    qualities: list[int],
    name: Name | None,
    polarity: list[Scope | None],
    context: _Context,
) -> Phrase:
    starts, anchor = tokens.starts, tokens.ends[sign] - 1
    start = starts[min(sites[0] if sites else sign, qualities[0] if qualities else sign)]
    if qualities and not polarity[anchor]:
        qualities = [token for token in qualities if not polarity[starts[token]]]  # 非喷射性呕吐
    described = _qualities_of(tokens, qualities) if qualities else context.qualities
    context.qualities = NO_TERMS
    if sites:
        site = NO_SITE if _unknown_site_follows(tokens, sites[-1], sign) else _site_of(tokens, sites)
        context.site = site
    elif _opens_with_unknown_words(tokens, item, sign):
        site = context.site = NO_SITE
    else:
        site = _borrowed_site(tokens, sign, context)
    return Phrase(start, anchor + 1, sign, anchor, site, described, context.examination, not sites, name)


def _borrowed_site(tokens: Tokens, sign: int, context: _Context) -> Site:
    """The last site that was named; but in 腹痛，伴呕吐，疼痛剧烈 the pain's own, since 呕吐物 was only implied."""
    site = context.site
    if site is NO_SITE or tokens.words[site.tokens[-1]].signs:
        for kind in tokens.words[sign].signs:
            if earlier := context.last_sited.get(kind):
                return earlier.site
    return site


def _remember(tokens: Tokens, phrases: list[Phrase], polarity: list[Scope | None], context: _Context) -> None:
    if context.stale:
        context.affirmed, context.stale = [], False
    for phrase in phrases:
        word = tokens.words[phrase.sign]
        if not polarity[phrase.anchor] and not phrase.describes and not word.normal:
            context.affirmed.append(phrase)
            if phrase.site is not NO_SITE and phrase.examination is None:
                context.last_sited.update(dict.fromkeys(word.signs, phrase))
            elif phrase.site is not NO_SITE:
                context.lesion = phrase.site
    last = phrases[-1]
    if last.name and not last.borrowed and polarity[last.anchor] and polarity[last.name.start]:
        context.site = NO_SITE  # 无腹痛 does not turn the talk to the abdomen, as 腹部无压痛 does
    elif context.site is NO_SITE and not last.describes:
        context.site = last.site


def _add_what_trails(
    tokens: Tokens, phrases: list[Phrase], sites: list[int], qualities: list[int], polarity: list[Scope | None]
) -> None:
    """Gives the last sign, and those that share its site, the words after it. In 腹痛不放射 only those are denied."""
    first = len(phrases) - 1
    while first and phrases[first].borrowed and not phrases[first - 1].describes:
        first -= 1
    denied = polarity[phrases[-1].anchor] is not None
    agreeing = [token for token in sorted(sites + qualities) if (polarity[tokens.starts[token]] is not None) == denied]
    for index in range(first, len(phrases)):
        phrase = phrases[index]
        if agreeing and not phrase.describes:
            added = _site_of(tokens, [token for token in sites if token in agreeing])
            own = phrase.borrowed and added is not NO_SITE
            phrases[index] = phrase = replace(
                phrase,
                end=tokens.ends[agreeing[-1]],
                site=added if own and not qualities else _joined(phrase.site, added),
                qualities=phrase.qualities | _qualities_of(tokens, [token for token in qualities if token in agreeing]),
                borrowed=phrase.borrowed and not own,
            )
        if not denied and len(agreeing) < len(sites) + len(qualities) and not phrase.describes:
            phrases.append(_description(tokens, phrase, sites, qualities, phrase.qualities))


def _descriptions(
    tokens: Tokens,
    sites: list[int],
    qualities: list[int],
    linked: bool,
    polarity: list[Scope | None],
    context: _Context,
) -> list[Phrase]:
    """腹痛，向右肩放射 or 腹部疼痛，以右下腹为著: a clause with no sign describes the signs before it."""
    linked = linked or all(tokens.words[token].qualities for token in sites)  # 排便时 implies its site
    site = _site_of(tokens, sites)
    if sites and not linked:
        context.site = site
    descriptions = []
    for earlier in context.affirmed[-_SIGNS_DESCRIBED:]:
        if linked or not sites or not site.terms.isdisjoint(earlier.site.terms):
            # 持续性腹痛伴阵发性加剧 is one statement, but 餐后腹痛，休息后缓解 is two.
            same_clause = "," not in tokens.text[earlier.end : tokens.starts[min(sites + qualities)]]
            kept = earlier.qualities if same_clause else NO_TERMS
            affirmed = [token for token in qualities if not polarity[tokens.starts[token]]]
            if affirmed and len(affirmed) < len(qualities):  # 持续不缓解
                descriptions.append(_description(tokens, earlier, [], affirmed, kept))
            descriptions.append(_description(tokens, earlier, sites, qualities, kept))
    return descriptions


def _description(tokens: Tokens, earlier: Phrase, sites: list[int], qualities: list[int], kept: Terms) -> Phrase:
    start, end = tokens.starts[min(sites + qualities)], tokens.ends[max(sites + qualities)]
    site = _joined(earlier.site, _site_of(tokens, sites))
    described = kept | _qualities_of(tokens, qualities)
    return Phrase(start, end, earlier.sign, end - 1, site, described, earlier.examination, describes=earlier)


def _only_describes(tokens: Tokens, run: range) -> bool:
    """进食后可缓解 does. 夜间入院 and 少量输液治疗 are about something else."""
    text, starts, ends = tokens.text, tokens.starts, tokens.ends
    if unknown_characters(text[ends[run.stop - 1] : starts[run.stop]]):
        return False
    gaps = (text[ends[token - 1] : starts[token]] for token in run if ends[token - 1] < starts[token])
    return sum(map(unknown_characters, gaps)) <= _UNKNOWN_IN_A_DESCRIPTION


def _is_composed(tokens: Tokens, name: Name) -> bool:
    """Whether a name's words also count as terms: those of 上腹痛 do, and those of 出血热 and 不能回纳 do not."""
    return not name.whole and tokens.ends[name.last - 1] >= name.end and bool(tokens.words[name.last - 1].terms)


def _opens_with_unknown_words(tokens: Tokens, item: int, sign: int) -> bool:
    """They may name a site that we do not know, whose sign must not fall to the site before."""
    text, starts, ends = tokens.text, tokens.starts, tokens.ends
    previous_end = ends[item - 1] if item else 0
    for token in range(item, sign + 1):
        if previous_end < starts[token]:
            gap = text[previous_end : starts[token]]
            if ends_like_a_site(gap) or unknown_characters(gap) > (token > item + 1) + (len(gap) > 6):
                return True
        previous_end = ends[token]
    return False


def _unknown_site_follows(tokens: Tokens, site: int, sign: int) -> bool:
    """The cyst of 肝镰状韧带囊肿 is not the liver's."""
    starts, ends = tokens.starts, tokens.ends
    for token in range(site + 1, sign + 1):
        if ends[token - 1] < starts[token] and ends_like_a_site(tokens.text[ends[token - 1] : starts[token]]):
            return True
    return False


def _site_of(tokens: Tokens, sites: list[int]) -> Site:
    if len(sites) == 1:
        return Site(tokens.words[sites[0]].sites, (sites[0],))
    return Site(NO_TERMS.union(*(tokens.words[token].sites for token in sites)), tuple(sites)) if sites else NO_SITE


def _joined(site: Site, added: Site) -> Site:
    return site if added is NO_SITE else Site(site.terms | added.terms, site.tokens + added.tokens)


def _qualities_of(tokens: Tokens, qualities: list[int]) -> Terms:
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
