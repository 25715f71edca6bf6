"""A clause with no sign of its own adds qualities and sites to the signs before it."""

from dxgraph.text.grammar import unknown_characters
from dxgraph.text.lexicon import NO_TERMS, Terms
from dxgraph.text.phrases import Context, Phrase, Site, joined, qualities_of, site_of
from dxgraph.text.qualify.scopes import Scope
from dxgraph.text.terms import Tokens

_COMPARES = ("明显", "显著")  # 饭后明显 says when it is worse, and not that it is severe
_SIGNS_DESCRIBED = 4
_UNKNOWN_IN_A_DESCRIPTION = 4  # characters


def descriptions_of(
    tokens: Tokens,
    sites: list[int],
    qualities: list[int],
    linked: bool,
    polarity: list[Scope | None],
    context: Context,
) -> list[Phrase]:
    """腹痛，向右肩放射 or 腹部疼痛，以右下腹为著: a clause with no sign describes the signs before it."""
    linked = linked or all(tokens.words[token].qualities for token in sites)  # 排便时 implies its site
    site = site_of(tokens, sites)
    if sites and not linked:
        context.site = site
    if len(qualities) > 1 and tokens.text.endswith(_COMPARES, 0, tokens.ends[qualities[-1]]):
        qualities = qualities[:-1]
    descriptions = []
    for earlier in context.affirmed[-_SIGNS_DESCRIBED:]:
        if not qualities and _is_superseded(tokens, earlier, context.affirmed[-_SIGNS_DESCRIBED:]):
            continue
        if linked or not sites or _is_the_site_of(tokens, site, earlier):
            # 持续性腹痛伴阵发性加剧 is one statement, but 餐后腹痛，休息后缓解 is two.
            same_clause = "," not in tokens.text[earlier.end : tokens.starts[min(sites + qualities)]]
            kept = earlier.qualities if same_clause else NO_TERMS
            affirmed = [token for token in qualities if not polarity[tokens.starts[token]]]
            if affirmed and len(affirmed) < len(qualities):  # 持续不缓解
                descriptions.append(description_of(tokens, earlier, [], affirmed, kept))
            descriptions.append(description_of(tokens, earlier, sites, qualities, kept))
    return descriptions


def _is_the_site_of(tokens: Tokens, site: Site, earlier: Phrase) -> bool:
    """Its own site, or a part of it in the very next clause. 会厌肿物，声带光滑 tells of two places."""
    between = tokens.text[earlier.end : tokens.starts[site.tokens[0]]]
    is_next = between.count(",") < 2 and "。" not in between
    return site.terms <= earlier.site.terms or (is_next and NO_TERMS < earlier.site.terms <= site.terms)


def _is_superseded(tokens: Tokens, earlier: Phrase, affirmed: list[Phrase]) -> bool:
    """腹膨隆，未见肠型，全腹压痛，脐周为著: the site is named afresh, and only the later sign is meant."""
    return any(
        not later.borrowed
        and not later.site.terms.isdisjoint(earlier.site.terms)
        and tokens.text.count(",", earlier.end, later.start) > 1
        for later in affirmed
    )


def description_of(tokens: Tokens, earlier: Phrase, sites: list[int], qualities: list[int], kept: Terms) -> Phrase:
    start, end = tokens.starts[min(sites + qualities)], tokens.ends[max(sites + qualities)]
    site = joined(earlier.site, site_of(tokens, sites))
    described = kept | qualities_of(tokens, qualities)
    return Phrase(start, end, earlier.sign, end - 1, site, described, earlier.examination, describes=earlier)


def only_describes(tokens: Tokens, run: range) -> bool:
    """进食后可缓解 does. 夜间入院 and 少量输液治疗 are about something else."""
    text, starts, ends = tokens.text, tokens.starts, tokens.ends
    if unknown_characters(text[ends[run.stop - 1] : starts[run.stop]]):
        return False
    gaps = (text[ends[token - 1] : starts[token]] for token in run if ends[token - 1] < starts[token])
    return sum(map(unknown_characters, gaps)) <= _UNKNOWN_IN_A_DESCRIPTION
