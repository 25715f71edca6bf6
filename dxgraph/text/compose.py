"""The fifth stage: each sign with its sites, qualities and examination, as a phrase."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from dxgraph.text.descriptions import description_of, descriptions_of, only_describes
from dxgraph.text.grammar import ends_like_a_site, ends_with_a_node, unknown_characters
from dxgraph.text.lexicon import NO_TERMS, Terms
from dxgraph.text.phrases import NO_SITE, Context, Phrase, Site, joined, qualities_of, site_of
from dxgraph.text.qualify.scopes import ANSWERS, PART_ENDS, Scope
from dxgraph.text.sections import Section
from dxgraph.text.terms import Name, Tokens

_ITEM_ENDS = ANSWERS | {"lists", "space", "dot", "affirms", "denies_before"}
_NUMBERED = re.compile(r"(?<=\d)\. ?[\u4e00-\u9fff]")  # the point of 8.左肾
_UNKNOWN_IN_A_SITE = 3  # characters


class Composition(NamedTuple):
    """`reports` are (start, end, token): the stretches of text that an examination governs, in order."""

    phrases: list[Phrase]
    reports: list[tuple[int, int, int]]


def compose(tokens: Tokens, sections: list[Section], polarity: list[Scope | None], samples: Terms) -> Composition:
    """`samples` are the examinations of tissue from a lesion that was just described."""
    words, starts = tokens.words, tokens.starts
    name_at = {token: name for name in tokens.names for token in range(name.first, name.last)}
    reports = _reports(tokens, sections)
    pending = iter([*reports, (len(tokens.text), len(tokens.text) + 1, 0)])
    report = next(pending)
    phrases: list[Phrase] = []
    context = Context(samples)
    section_starts = {section.start for section in sections}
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
            if tokens.ends[closing] in section_starts:
                context.lesion = NO_SITE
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
    tokens: Tokens, run: range, name_at: dict[int, Name], polarity: list[Scope | None], context: Context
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
            if context.examination is not None and "this_episode" in word.cues:
                context.site = NO_SITE  # the story goes on, and the report's sites stay behind
            if not _ITEM_ENDS.isdisjoint(word.cues):
                if phrases and qualities and not sites:
                    _add_what_trails(tokens, phrases, [], qualities, polarity)
                elif qualities and not sites and context.affirmed and "denies" in words[token + 1].cues:
                    # 肝大，质硬、无压痛
                    descriptions += descriptions_of(tokens, [], qualities, False, polarity, context)
                    qualities = []
                if sites and _is_left_behind(tokens, sites[-1], token):
                    sites, qualities = [], []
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
                context.site = site_of(tokens, sites or [token])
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
            context.site = site_of(tokens, sites) if sites else context.site
            sites, qualities, item = [], [], token + 1
        elif word.signs and not ("denies_touch" in word.cues and tokens.has_head(ends[token], starts[run.stop])):
            phrases.append(_phrase(tokens, item, token, sites, qualities, name, polarity, context))
            sites, qualities, item, linked = [], [], token + 1, False
    if phrases:
        own = sites and _trailing_sites_are_own(tokens, phrases[-1], sites, linked)
        if own or (qualities and not sites):
            _add_what_trails(tokens, phrases, sites, qualities, polarity)
        _remember(tokens, phrases, polarity, context)
        if sites and not own:
            context.site = site_of(tokens, sites)
    elif context.affirmed and not named and (qualities or (linked and sites)) and only_describes(tokens, run):
        return descriptions_of(tokens, sites, qualities, linked, polarity, context)
    elif sites:
        # 无肉眼血尿 does not turn the talk to the urine.
        denied = sites[-1] in name_at and polarity[starts[sites[-1]]]
        lost = denied or (context.examination is None and _finds_something_unknown(tokens, sites[-1], run.stop))
        context.site = NO_SITE if lost else site_of(tokens, sites)
    elif qualities and qualities[-1] == run.stop - 1 and not polarity[starts[qualities[-1]]]:
        context.qualities = qualities_of(tokens, qualities)
    return descriptions + phrases


def _is_left_behind(tokens: Tokens, site: int, mark: int) -> bool:
    """Whether an item with no known sign is complete, and so shares no sign with the next: 肾动脉显影欠佳、膀胱结石."""
    if tokens.heads[tokens.starts[site]] and not ANSWERS.isdisjoint(tokens.words[mark].cues):
        return True  # 咳痰(+) 咯血(-)
    said = tokens.text[tokens.ends[site] : tokens.starts[mark]]
    if len(said) > _UNKNOWN_IN_A_SITE and unknown_characters(said) > _UNKNOWN_IN_A_SITE:
        return True
    return _NUMBERED.match(tokens.text, tokens.starts[mark]) is not None


def _trailing_sites_are_own(tokens: Tokens, last: Phrase, sites: list[int], linked: bool) -> bool:
    """疼痛位于右下腹, 肿大的胆囊 and 腹膜后肿大淋巴结 have their sites after them. 腹痛大便未解 has not."""
    between = tokens.text[last.end : tokens.starts[sites[0]]]
    if between.startswith(("、", ".")):
        return False
    if linked or len(between) > 1:
        return linked
    return last.site is NO_SITE or last.borrowed or ends_with_a_node(tokens.text, tokens.ends[sites[0]])


def _finds_something_unknown(tokens: Tokens, site: int, closing: int) -> bool:
    """After 关节处有一胼胝, a sign with no site is the callus's."""
    last = tokens.text[tokens.ends[closing - 1] : tokens.starts[closing]]
    if len(last) < 2:
        return False
    return any("resumes" in word.cues for word in tokens.words[site + 1 : closing]) and unknown_characters(last) > 1


def _phrase(
    tokens: Tokens,
    item: int,
    sign: int,
    sites: list[int],
    qualities: list[int],
    name: Name | None,
    polarity: list[Scope | None],
    context: Context,
) -> Phrase:
    starts, anchor = tokens.starts, tokens.ends[sign] - 1
    start = starts[min(sites[0] if sites else sign, qualities[0] if qualities else sign)]
    if qualities and not polarity[anchor]:
        qualities = [token for token in qualities if not polarity[starts[token]]]  # 非喷射性呕吐
    described = qualities_of(tokens, qualities) if qualities else context.qualities
    context.qualities = NO_TERMS
    if sites:
        site = NO_SITE if _unknown_site_follows(tokens, sites[-1], sign) else site_of(tokens, sites)
        context.site = site
    elif _opens_with_unknown_words(tokens, item, sign):
        site = context.site = NO_SITE
    else:
        site = _borrowed_site(tokens, sign, context)
    return Phrase(start, anchor + 1, sign, anchor, site, described, context.examination, not sites, name)


def _borrowed_site(tokens: Tokens, sign: int, context: Context) -> Site:
    """The last site that was named; but in 腹痛，伴呕吐，疼痛剧烈 the pain's own, since 呕吐物 was only implied."""
    site = context.site
    if site is NO_SITE or tokens.words[site.tokens[-1]].signs:
        for kind in tokens.words[sign].signs:
            if earlier := context.last_sited.get(kind):
                return earlier.site
    return site


def _remember(tokens: Tokens, phrases: list[Phrase], polarity: list[Scope | None], context: Context) -> None:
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
            added = site_of(tokens, [token for token in sites if token in agreeing])
            own = phrase.borrowed and added is not NO_SITE
            phrases[index] = phrase = replace(
                phrase,
                end=tokens.ends[agreeing[-1]],
                site=added if own and not qualities else joined(phrase.site, added),
                qualities=phrase.qualities | qualities_of(tokens, [token for token in qualities if token in agreeing]),
                borrowed=phrase.borrowed and not own,
            )
        if not denied and len(agreeing) < len(sites) + len(qualities) and not phrase.describes:
            phrases.append(description_of(tokens, phrase, sites, qualities, phrase.qualities))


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
