"""Aliases that cannot be synonyms of their finding: fragments of sentences, and phrases that lack its site."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick, MatchKind

from dxgraph.domain.characters import fold
from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge

# A phrase that starts or ends with one of these waits for the rest of its sentence.
_DANGLING = re.compile(
    r"^(?:[的均即就则而且或及与和也又都却并]|之?后(?=[均即就则又才可]))(?!往)"
    r"|(?:[的地均即就则而且或与也又都却并于在为呈见有可能被把向从不未已较更仍,]|(?<![触扪闻探])及)$"
)
# An eponym, a drug or an abbreviation stands for its site.
_NAMES_ITS_OWN_SITE = re.compile(r"[a-z]{2}|(?:征|试验|综合征|病|症|小体|细胞|术)$")


def false_aliases(knowledge: Knowledge, hierarchy: Hierarchy) -> Iterator[tuple[str, str]]:
    """The kind of fault and a message, for each curated alias of a finding that is no synonym on its face."""
    terms = _Terms(knowledge, hierarchy)
    for text, place, tier in knowledge.aliases:
        finding = knowledge.concepts[place]
        if tier != "curated" or finding.label != "Finding":
            continue
        alias, name = fold(text), fold(finding.name)
        if len(alias) < 2 or _DANGLING.search(alias) or terms.only_describe(alias):
            yield "fragment", f"The alias {text} of {finding.name} is a fragment. Write the whole phrase, or `parts`."
        elif (site := terms.missing_site(name, alias)) and not _NAMES_ITS_OWN_SITE.search(alias):
            yield "no site", f"The alias {text} of {finding.name} lacks the site {site}. Add it, or write `parts`."


class _Terms:
    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy) -> None:
        self._terms, self._hierarchy = knowledge.labelled("Term"), hierarchy
        meanings: dict[str, set[int]] = defaultdict(set)
        for place, term in self._terms.items():
            meanings[fold(term.name)].add(place)
        for text, place, _ in knowledge.aliases:
            if place in self._terms and text.strip():
                meanings[fold(text)].add(place)
        self._meanings = list(meanings.values())
        self._longest = AhoCorasick(list(meanings), MatchKind.LeftmostLongest).find_matches_as_indexes
        self._every = AhoCorasick(list(meanings)).find_matches_as_indexes

    def only_describe(self, alias: str) -> bool:
        """Whether it is a site alone, or qualities that lead up to a sign which never comes: 节段性."""
        found = self._longest(alias)
        if sum(end - start for _, start, end in found) < len(alias):
            return False
        roles = {self._role(place) for index, _, _ in found for place in self._meanings[index]}
        return roles == {"site"} or (roles == {"quality"} and alias[-1] in "性样状形后时")

    def missing_site(self, name: str, alias: str) -> str | None:
        """The first site in a finding's name, if the alias has neither one of the name's sites nor a part of one."""
        named = [
            place
            for index, _, _ in self._longest(name)
            for place in sorted(self._meanings[index])
            if self._role(place) == "site"
        ]
        wanted = self._sites_around(named)
        had = self._sites_around([place for index, _, _ in self._every(alias, True) for place in self._meanings[index]])
        return self._terms[named[0]].name if named and wanted.isdisjoint(had) else None

    def _sites_around(self, places: list[int]) -> set[int]:
        return {kin for place in places for kin in (place, *self._hierarchy[place]) if self._role(kin) == "site"}

    def _role(self, place: int) -> str | None:
        return self._terms[place].properties.get("role") if place in self._terms else None
