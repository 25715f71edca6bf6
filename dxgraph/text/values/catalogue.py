"""All that is worked out once from the knowledge, for every note to share."""

from bisect import bisect_right

from dxgraph.domain.knowledge import Knowledge
from dxgraph.labs.ranges import ADULT_AGE
from dxgraph.text.values import unnamed
from dxgraph.text.values.grader import Graders
from dxgraph.text.values.meanings import Meanings
from dxgraph.text.values.names import Names
from dxgraph.text.values.plain import PlainResults
from dxgraph.text.values.quantities import PHRASED_KEYS
from dxgraph.text.values.specimen_words import specimen_words
from dxgraph.text.values.value import Person


class Catalogue:
    def __init__(self, knowledge: Knowledge) -> None:
        self.words, self.graders = specimen_words(), Graders(knowledge)
        indicators, places = self.graders.indicators, self.graders.places
        named = {place: indicators[place] for key, place in places.items() if key not in PHRASED_KEYS}
        self.names = Names(named, places, self.words, sorted(unnamed.MARKS))
        self.meanings = Meanings(self.graders, self.words)
        ranges = [found for indicator in named.values() for layer in indicator.range_layers for found in layer]
        self._age_limits = sorted({found.age_min for found in ranges} | {found.age_max for found in ranges})
        self._plain: dict[tuple[str | None, int], PlainResults] = {}

    def plain_results(self, person: Person) -> PlainResults:
        sex, age = person
        group = sex, bisect_right(self._age_limits, ADULT_AGE if age is None else age)
        return self._plain.get(group) or self._plain.setdefault(group, PlainResults(self.graders, person))
